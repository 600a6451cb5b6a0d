/* The field modulo 2^255 - 19, at every magnitude that its contract allows. */

/* What sums and differences may be fed, and so the most that the other functions can meet. */
static const uint64_t MAGNITUDES[] = {1, 2, 3, 4, FE_LOOSE_MAG, 3 * FE_LOOSE_MAG};
enum { MAGNITUDE_COUNT = sizeof MAGNITUDES / sizeof *MAGNITUDES };

/* An element, and the magnitude that the contract gives it. */
typedef struct {
    fe value;
    uint64_t mag;
} element;

OUTLINE limb_form fe_form(uint64_t mag) {
    limb_form form = {.count = FE_LIMBS, .prime_gap = FE_WRAP - 1};
    EACH_LIMB(i) {
        form.shift[i] = FE_SHIFT(i);
        form.most[i] = mag * FE_UNIT(i);
        form.mask[i] = FE_MASK(i);
    }
    return form;
}

OUTLINE void fe_draw(element *r, uint64_t mag, size_t round) {
    limb_form form = fe_form(r->mag = mag);
    draw_limbs(r->value.limb, &form, round);
    CHECKED(fe_set_mag(&r->value, mag);)
}

OUTLINE number fe_number(const char *what, const fe *a, uint64_t mag, size_t lane) {
    limb_form form = fe_form(mag);
    return number_of_limbs(what, a->limb, &form, lane);
}

#define NUMBER(a) fe_number(what, &(a)->value, (a)->mag, lane)

/* r, of magnitude mag, is x a b + y c. A missing b is 1, and a missing c is 0. */
OUTLINE void fe_expect(const char *what, const fe *r, uint64_t mag, int64_t x, const element *a,
                       const element *b, int64_t y, const element *c) {
    EACH_LANE(lane) {
        claim k = {fe_number(what, r, mag, lane), x, NUMBER(a), b ? NUMBER(b) : ONE, y, c ? NUMBER(c) : ZERO};
        expect_congruent(what, MOD_P25519, &k);
    }
}

OUTLINE void test_fe_products(const element *a, const element *b) {
    fe r = a->value;
    fe_mul(&r, &r, &b->value);
    fe_expect("fe_mul, r = a", &r, 1, 1, a, b, 0, NULL);
    r = b->value;
    fe_mul(&r, &a->value, &r);
    fe_expect("fe_mul, r = b", &r, 1, 1, a, b, 0, NULL);
    fe_mul(&r, &a->value, &b->value);
    fe_expect("fe_mul", &r, 1, 1, a, b, 0, NULL);
    fe_mul_loose(&r, &a->value, &b->value);
    fe_expect("fe_mul_loose", &r, FE_LOOSE_MAG, 1, a, b, 0, NULL);
}

OUTLINE void test_fe_squares(const element *a, const element *c) {
    fe r = a->value;
    fe_mul(&r, &r, &r);
    fe_expect("fe_mul, r = a = b", &r, 1, 1, a, a, 0, NULL);
    r = a->value;
    fe_sqr(&r, &r);
    fe_expect("fe_sqr, r = a", &r, 1, 1, a, a, 0, NULL);
    fe_sqr(&r, &a->value);
    fe_expect("fe_sqr", &r, 1, 1, a, a, 0, NULL);
    fe_sqr_loose(&r, &a->value);
    fe_expect("fe_sqr_loose", &r, FE_LOOSE_MAG, 1, a, a, 0, NULL);
    fe_sqr_sub(&r, &a->value, false, &c->value);
    fe_expect("fe_sqr_sub", &r, 1, 1, a, a, -1, c);
    if (a->mag > 1) return;
    fe_sqr_sub(&r, &a->value, true, &c->value);
    fe_expect("fe_sqr_sub, twice", &r, 1, 2, a, a, -1, c);
}

OUTLINE void test_fe_mul_small(const element *a, const element *c, size_t round) {
    const uint32_t k = round < PATTERNS ? (1 << 17) - 1 : (uint32_t)mixed_limb((1 << 17) - 1, 121665);
    fe r;
    fe_mul_small_add(&r, &a->value, k, &c->value);
    fe_expect("fe_mul_small_add", &r, 1, k, a, NULL, 1, c);
}

OUTLINE void test_fe_sums(const element *a, const element *b) {
    for (int alias = 0; alias < 3; alias++) {
        fe x = a->value, y = b->value, apart, *r = alias == 0 ? &apart : alias == 1 ? &x : &y;
        fe_add(r, &x, &y);
        fe_expect("fe_add", r, FE_SUMS_CARRY ? 1 : a->mag + b->mag, 1, a, NULL, 1, b);
        if (b->mag > FE_LOOSE_MAG) continue;
        x = a->value;
        y = b->value;
        fe_sub(r, &x, &y);
        fe_expect("fe_sub", r, FE_SUMS_CARRY ? 1 : a->mag + 2, 1, a, NULL, -1, b);
    }
}

OUTLINE void test_fe_choices(const element *a, const element *b, size_t round) {
    const char *what = "fe_select, fe_swap_if or fe_negate_if";
    const uint64_t mag = a->mag > b->mag ? a->mag : b->mag;
    fe chosen = a->value, x = a->value, y = b->value, negated = a->value;
    vec mask;
    draw_mask(&mask, round);
    fe_select(&chosen, mask, &chosen, &b->value);
    fe_swap_if(&x, &y, mask);
    if (a->mag == 1) fe_negate_if(&negated, mask);
    EACH_LANE(lane) {
        const bool set = lane_word(&mask, lane);
        claim k = {fe_number(what, &chosen, mag, lane), 1, NUMBER(set ? a : b), ONE, 0, ZERO};
        expect_congruent(what, MOD_P25519, &k);
        k.result = fe_number(what, &y, mag, lane);
        expect_congruent(what, MOD_P25519, &k);
        k.result = fe_number(what, &x, mag, lane);
        k.a = NUMBER(set ? b : a);
        expect_congruent(what, MOD_P25519, &k);
        if (a->mag > 1) continue;
        k.result = fe_number(what, &negated, FE_SUMS_CARRY ? 1 : 2, lane);
        k.x = set ? -1 : 1;
        k.a = NUMBER(a);
        expect_congruent(what, MOD_P25519, &k);
    }
}

OUTLINE void test_fe_reduction(const element *a) {
    const char *what = "fe_to_words";
    fe r = a->value;
    fe_carry(&r);
    fe_expect("fe_carry", &r, 1, 1, a, NULL, 0, NULL);
    vec words[4], zero = fe_is_zero(&a->value), odd = fe_is_odd(&a->value), equal = fe_equal(&a->value, &r);
    fe_to_words(words, &a->value);
    EACH_LANE(lane) {
        claim k = {number_of_lane(words, 4, lane), 1, NUMBER(a), ONE, 0, ZERO};
        const uint128 *word = k.result.part;
        expect_reduced(what, MOD_P25519, &k);
        if (lane_word(&zero, lane) != (word[0] | word[1] | word[2] | word[3] ? 0 : UINT64_MAX))
            fail("fe_is_zero");
        if (lane_word(&odd, lane) != (word[0] & 1 ? UINT64_MAX : 0)) fail("fe_is_odd");
        if (lane_word(&equal, lane) != UINT64_MAX) fail("fe_equal");
    }
}

/* Each lane's element goes to a row, and comes back in the next lane. */
OUTLINE void test_fe_rows(const element *a) {
    const char *what = "fe_scatter and fe_gather";
    fe_row rows[LANES], *to[LANES];
    const fe_row *from[LANES];
    fe r;
    EACH_LANE(lane) {
        to[lane] = &rows[lane];
        from[(lane + 1) % LANES] = &rows[lane];
    }
    fe_scatter(to, 0, &a->value);
    fe_gather(&r, from, 0);
    EACH_LANE(lane) {
        claim k = {fe_number(what, &r, a->mag, (lane + 1) % LANES), 1, NUMBER(a), ONE, 0, ZERO};
        expect_congruent(what, MOD_P25519, &k);
    }
}

OUTLINE void test_fe_from_words(size_t round) {
    const char *what = "fe_from_words";
    vec words[4];
    fe r;
    draw_words(words, 4, 18, round);
    fe_from_words(&r, words);
    words[3] &= UINT64_MAX >> 1;
    EACH_LANE(lane) {
        claim k = {fe_number(what, &r, 1, lane), 1, number_of_lane(words, 4, lane), ONE, 0, ZERO};
        expect_congruent(what, MOD_P25519, &k);
    }
}

OUTLINE void test_fe_invert(const element *a) {
    const char *what = "fe_invert";
    fe r = a->value;
    vec zero = fe_is_zero(&r);
    fe_invert(&r, &r);
#ifdef QUADS
    for (int lane = 0; lane < LANES; lane++) { /* division steps must give the same */
        fe one, expected;
        quad_spread(&one, &a->value, lane);
        quad_spread(&expected, &r, lane);
        fe_invert_one(&one, &one);
        EACH_LANE(l) {
            claim k = {fe_number(what, &one, 1, l), 1, fe_number(what, &expected, 1, l), ONE, 0, ZERO};
            expect_congruent("fe_invert_one", MOD_P25519, &k);
        }
    }
#endif
    EACH_LANE(lane) {
        claim k = {ONE, 1, fe_number(what, &r, 1, lane), NUMBER(a), 0, ZERO};
        if (lane_word(&zero, lane)) {
            k.result = ZERO;
            k.b = ONE;
        }
        expect_congruent(what, MOD_P25519, &k);
    }
}

OUTLINE void test_p25519(size_t round) {
    element a, b;
    test_fe_from_words(round);
    for (int i = 0; i < MAGNITUDE_COUNT; i++) {
        const uint64_t m = MAGNITUDES[i];
        fe_draw(&a, m, round);
        test_fe_reduction(&a);
        if (m <= 4) test_fe_rows(&a);
        if (i == 0 && round < 2 * PATTERNS) test_fe_invert(&a);
        for (int j = 0; j < MAGNITUDE_COUNT; j++) {
            const uint64_t n = MAGNITUDES[j];
            fe_draw(&b, n, round);
            if (FE_MUL_FITS(m, n)) test_fe_products(&a, &b);
            if (FE_MUL_FITS(m, m) && n <= 3) test_fe_squares(&a, &b);
            if (FE_MUL_FITS(m, 1) && n <= 3 * FE_LOOSE_MAG) test_fe_mul_small(&a, &b, round);
            if (round < 2 * PATTERNS) {
                test_fe_sums(&a, &b);
                test_fe_choices(&a, &b, round);
            }
        }
    }
}

#undef NUMBER
