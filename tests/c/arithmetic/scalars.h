/* Arithmetic modulo L, and halving. */
#include "scalar/halve.h"

INLINE number sc_number(const sc *a) { return number_of_words(a->word, 4); }

/* Words of all ones, of zero or of L, which are where carries go wrong. */
OUTLINE void draw_scalar_words(uint64_t *words, int count) {
    for (int i = 0; i < count; i++) words[i] = mixed_limb(UINT64_MAX, SC_L.word[i % 4] - (i % 4 != 2));
}

OUTLINE void test_scalars(void) {
    uint64_t wide[8];
    sc a, b, r, s;
    draw_scalar_words(wide, 8);
    draw_scalar_words(a.word, 4);
    draw_scalar_words(b.word, 4);
    sc_reduce(&r, wide);
    expect_reduced("sc_reduce", MOD_L, &(claim){sc_number(&r), 1, number_of_words(wide, 8), ONE, 0, ZERO});
    s = a;
    sc_mul(&s, &s, &b);
    expect_reduced("sc_mul", MOD_L, &(claim){sc_number(&s), 1, sc_number(&a), sc_number(&b), 0, ZERO});
    a = r;
    sc_add(&a, &a, &s);
    expect_reduced("sc_add", MOD_L, &(claim){sc_number(&a), 1, sc_number(&r), ONE, 1, sc_number(&s)});
    b = s;
    sc_sub(&b, &r, &b);
    expect_reduced("sc_sub", MOD_L, &(claim){sc_number(&b), 1, sc_number(&r), ONE, -1, sc_number(&s)});
}

/* Halves random scalars, but `awkward` in one lane unless it is NULL. Counts the random ones by the length of
 * their pair. */
OUTLINE void test_halving(size_t lengths[257], const uint8_t *awkward, size_t its_lane) {
    sc h[LANES];
    sc_halves halves[LANES];
    EACH_LANE(lane) {
        uint64_t wide[8];
        for (int i = 0; i < 8; i++) wide[i] = random_word();
        sc_reduce(&h[lane], wide);
    }
    if (awkward) h[its_lane] = sc_load(awkward);
    sc_halve_vartime(halves, h);
    EACH_LANE(lane) {
        const sc *u = &halves[lane].u, *v = &halves[lane].v;
        /* The pair is not unique, and fused products may round to another, so it stays out of the digest. */
        claim k = {ZERO,        1, sc_number(v), sc_number(&h[lane]), halves[lane].u_negative ? 1 : -1,
                   sc_number(u)};
        expect_congruent("halving: u = v h modulo 8L", MOD_8L, &k);
        if (!(v->word[0] & 1) || !sc_is_reduced(v) || !sc_is_reduced(u))
            fail("halving: v odd, u and v below L");
        unsigned u_bits = sc_length_vartime(u), v_bits = sc_length_vartime(v);
        if (!awkward || lane != its_lane) lengths[u_bits > v_bits ? u_bits : v_bits]++;
    }
}

/* The best pair fits 131 bits for 99.7% of scalars, and each further bit leaves out a quarter as many. */
OUTLINE void expect_short(const char *what, const size_t lengths[257]) {
    size_t all = 0, over_131 = 0, over_136 = 0;
    for (int bits = 0; bits <= 256; bits++) {
        all += lengths[bits];
        over_131 += bits > 131 ? lengths[bits] : 0;
        over_136 += bits > 136 ? lengths[bits] : 0;
    }
    if (100 * over_131 > all || 2000 * over_136 > all) fail(what);
}

OUTLINE void test_halves(void) {
    size_t alone[257] = {0}, beside_awkward[257] = {0};
    for (int i = 0; i < 8192 / LANES; i++) test_halving(alone, NULL, 0);
    expect_short("halving: random scalars give short pairs", alone);
    for (size_t i = 0; i < AWKWARD_SCALAR_COUNT; i++) {
        EACH_LANE(lane) test_halving(beside_awkward, AWKWARD_SCALARS + 32 * i, lane);
    }
    expect_short("halving: an awkward scalar leaves the other lanes short", beside_awkward);
}
