/* Multiples of the base point B: a wide comb for public scalars, and a narrow one, read whole, for secrets.
 */
#ifndef LC_CURVE_BASE_H
#define LC_CURVE_BASE_H

#include "curve/comb.h"

#define PUBLIC_WIDTH 10
#define SECRET_WIDTH (PICK_BITS + 1)
#define SECRET_ENTRIES (1 << PICK_BITS)

struct lc_public_base {
    ge_niels_row row[COMB_ROWS(PUBLIC_WIDTH)];
};

/* Each word of a window's entries 1 to SECRET_ENTRIES lies side by side, as v_pick wants it. */
typedef struct {
    uint64_t word[3][5][SECRET_ENTRIES];
} secret_window;

struct lc_secret_base {
    secret_window window[SC_WINDOWS(SECRET_WIDTH)];
};

typedef struct {
    comb_scratch comb;
    ge_niels_row row[COMB_ROWS(SECRET_WIDTH)];
} base_scratch;

static void base_build_public(lc_public_base *table, void *scratch) {
    ge b;
    ge_base(&b);
    comb_build(table->row, &b, 1, PUBLIC_WIDTH, scratch);
}

static void base_build_secret(lc_secret_base *table, void *scratch) {
    base_scratch *s = scratch;
    ge b;
    ge_base(&b);
    comb_build(s->row, &b, 1, SECRET_WIDTH, &s->comb);
    for (size_t i = 0; i < SC_WINDOWS(SECRET_WIDTH); i++) {
        for (size_t entry = 0; entry < SECRET_ENTRIES; entry++) {
            const fe_row *row = s->row[i * COMB_ENTRIES(SECRET_WIDTH) + entry + 1].at;
            for (int w = 0; w < 15; w++) table->window[i].word[w / 5][w % 5][entry] = row[w / 5].word[w % 5];
        }
    }
}

/* r += k B. */
INLINE void base_add_vartime(ge *r, const lc_public_base *base, const sc k[LANES]) {
    const ge_niels_row *table[LANES];
    EACH_LANE(lane) table[lane] = base->row;
    comb_add_vartime(r, table, k, PUBLIC_WIDTH);
}

/* The entry for each lane's signed digit. half is 1/2, packed: the identity is (1/2, 1/2, 0). */
OUTLINE void base_pick(ge_niels *r, const secret_window *window, vec size, vec negative, const vec half[5]) {
    v_picker picker;
    vec zero = v_is_zero(size), plus[5], minus[5], t2d[5];
    v_picker_set(&picker, size - 1);
    UNROLLED(int i = 0; i < 5; i++) {
        vec a = v_select(zero, half[i], v_pick(&picker, window->word[0][i]));
        vec b = v_select(zero, half[i], v_pick(&picker, window->word[1][i]));
        plus[i] = v_select(negative, b, a), minus[i] = v_select(negative, a, b);
        t2d[i] = v_pick(&picker, window->word[2][i]) & ~zero;
    }
    fe_unpack(&r->plus, plus), fe_unpack(&r->minus, minus), fe_unpack(&r->t2d, t2d);
    CHECKED(uint64_t mag = FE_SUMS_CARRY       ? 1
                           : FE_MUL_FITS(3, 3) ? 3
                                               : 2; /* as ge_niels_from_halves leaves them */
            fe_set_mag(&r->plus, mag); fe_set_mag(&r->minus, mag); fe_set_mag(&r->t2d, 1);)
    fe_negate_if(&r->t2d, negative);
}

/* A secret scalar, clamped and then reduced, which changes no multiple of B. */
INLINE void base_clamped_scalar(sc *r, const uint8_t bytes[32]) {
    sc a = sc_load(bytes);
    sc_clamp(&a);
    sc_reduce(r, (uint64_t[8]){a.word[0], a.word[1], a.word[2], a.word[3]});
}

/* r = k B, in constant time, for scalars below 2^253. */
OUTLINE void base_mul(ge *r, const lc_secret_base *base, const sc k[LANES]) {
    fe one_half;
    vec half[5];
    fe_constant(&one_half, GE_HALF), fe_pack(half, &one_half);
    ge_identity(r);
    for (unsigned i = 0; i < SC_WINDOWS(SECRET_WIDTH); i++) {
        uint64_t size[LANES], negative[LANES];
        ge_niels addend;
        ge_completed sum;
        EACH_LANE(lane) {
            sc_digit digit = sc_signed_digit(&k[lane], i, SECRET_WIDTH);
            size[lane] = digit.size, negative[lane] = digit.negative;
        }
        base_pick(&addend, &base->window[i], v_load(size), v_load(negative), half);
        ge_add_niels(&sum, r, &addend);
        ge_finish(r, &sum);
    }
}

/* Fills a block with k B for `count` reduced scalars, in constant time. */
OUTLINE void base_mul_block(ge_block *block, const lc_secret_base *base, const sc *k, size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        sc lanes[LANES];
        ge p;
        EACH_LANE(lane) lanes[lane] = k[lane_row(first, lane, count)];
        base_mul(&p, base, lanes);
        ge_block_put(block, first / LANES, &p);
    }
}

#endif
