/* The field modulo 2^127 - 1, with limbs and columns up to their bounds. */
#include "curve/kummer.h"

OUTLINE limb_form f127_form(void) {
    limb_form form = {.count = F127_LIMBS};
    EACH_F127_LIMB(i) {
        form.shift[i] = F127_RADIX * i;
        form.mask[i] = F127_MASK(i);
        form.most[i] = F127_MASK(i) + F127_SLACK(i);
    }
    return form;
}

OUTLINE void f127_draw(f127 *r, size_t round) {
    limb_form form = f127_form();
    draw_limbs(r->limb, &form, round);
}

OUTLINE number f127_number(const char *what, const f127 *a, size_t lane) {
    limb_form form = f127_form();
    return number_of_limbs(what, a->limb, &form, lane);
}

enum { COLUMN_SIZE = sizeof(f127_column) / LANES };

/* Columns below 2^bits. They may be wider than a word, so the top bits are drawn and the rest follow. */
OUTLINE void f127_draw_wide(f127_wide *r, int bits, size_t round) {
    const int extra = bits > 64 ? bits - 64 : 0;
    limb_form form = f127_form();
    vec top[F127_LIMBS];
    for (int i = 0; i < F127_LIMBS; i++) form.most[i] = UINT64_MAX >> (64 - bits + extra);
    draw_limbs(top, &form, round);
    for (int i = 0; i < F127_LIMBS; i++) {
        const f127_column high = top[i], odd = high & 1;
        r->column[i] = (high << extra) + (odd << extra) - odd;
    }
    CHECKED(f127_set_bits(r, bits);)
}

OUTLINE number f127_wide_number(const char *what, const f127_wide *a, int bits, size_t lane) {
    number n = {.count = F127_LIMBS};
    for (int i = 0; i < F127_LIMBS; i++) {
        n.shift[i] = F127_RADIX * i;
        memcpy(&n.part[i], (const uint8_t *)&a->column[i] + COLUMN_SIZE * lane, COLUMN_SIZE);
        if (n.part[i] >> bits) {
            say("a column is too large\n");
            fail(what);
        }
    }
    return n;
}

/* r, or else the wide product, is a b + c. A missing c is 0. */
OUTLINE void f127_expect(const char *what, const f127 *r, const f127_wide *wide, const f127 *a, const f127 *b,
                         const f127 *c) {
    EACH_LANE(lane) {
        claim k = {r ? f127_number(what, r, lane) : f127_wide_number(what, wide, F127_PRODUCT_BITS, lane),
                   1,
                   f127_number(what, a, lane),
                   f127_number(what, b, lane),
                   1,
                   c ? f127_number(what, c, lane) : ZERO};
        expect_congruent(what, MOD_P127, &k);
    }
}

OUTLINE void test_f127_products(const f127 *a, const f127 *b, const f127 *c) {
    f127_wide wide;
    f127_mul_wide(&wide, a, b);
    f127_expect("f127_mul_wide", NULL, &wide, a, b, NULL);
    f127_sqr_wide(&wide, a);
    f127_expect("f127_sqr_wide", NULL, &wide, a, a, NULL);
    for (int alias = 0; alias < 4; alias++) {
        f127 x[4] = {*a, *b, *c}, *r = &x[alias];
        f127_mul(r, &x[0], &x[1]);
        f127_expect("f127_mul", r, NULL, a, b, NULL);
        x[0] = *a;
        f127_sqr(r, &x[0]);
        f127_expect("f127_sqr", r, NULL, a, a, NULL);
        x[0] = *a;
        x[1] = *b;
        x[2] = *c;
        f127_mul_add(r, &x[0], &x[1], &x[2]);
        f127_expect("f127_mul_add", r, NULL, a, b, c);
    }
}

OUTLINE void test_f127_scale(const f127_wide *a, size_t round) {
    const char *what = "f127_scale";
    uint64_t factor[LANES];
    f127_wide r;
    EACH_LANE(lane) factor[lane] = round < PATTERNS ? F127_MAX_SCALE : mixed_limb(F127_MAX_SCALE, 2047);
    f127_scale(&r, a, v_load(factor));
    EACH_LANE(lane) {
        claim k = {f127_wide_number(what, &r, F127_SCALED_BITS, lane),
                   (int64_t)factor[lane],
                   f127_wide_number(what, a, F127_PRODUCT_BITS, lane),
                   ONE,
                   0,
                   ZERO};
        expect_congruent(what, MOD_P127, &k);
    }
}

/* The transform is the field's only subtraction, and its largest carry. */
OUTLINE void test_f127_hadamard(bool scaled, size_t round) {
    const char *what = "kummer_hadamard", *signs[4] = {"++++", "++--", "+-+-", "+--+"};
    const int bits = scaled ? F127_SCALED_BITS : F127_PRODUCT_BITS;
    kummer_wide a;
    kummer_point r;
    /* Each entry is all ones or all zeros in lane 0 during the first 16 rounds, in every combination. */
    for (int c = 0; c < 4; c++) f127_draw_wide(&a.at[c], bits, round < 16 ? round >> c & 1 : round);
    (scaled ? kummer_transform_scaled : kummer_transform_products)(&r, &a);
    EACH_LANE(lane) {
        for (int row = 0; row < 4; row++) {
            claim k = {f127_number(what, &r.at[row], lane), 1, ZERO, ONE, -1, ZERO};
            for (int c = 0; c < 4; c++) {
                const number term = f127_wide_number(what, &a.at[c], bits, lane);
                number *side = signs[row][c] == '-' || (scaled && c == 0) ? &k.c : &k.a;
                side->count = F127_LIMBS;
                for (int i = 0; i < F127_LIMBS; i++) {
                    side->shift[i] = term.shift[i];
                    side->part[i] += term.part[i];
                }
            }
            expect_congruent(what, MOD_P127, &k);
        }
    }
}

OUTLINE void test_f127_words(const f127 *a, size_t round) {
    const char *what = "f127_to_words or f127_from_words";
    vec words[2], zero = f127_is_zero(a);
    f127 r;
    f127_to_words(words, a);
    EACH_LANE(lane) {
        claim k = {number_of_lane(words, 2, lane), 1, f127_number(what, a, lane), ONE, 0, ZERO};
        expect_reduced(what, MOD_P127, &k);
        if (lane_word(&zero, lane) != (k.result.part[0] | k.result.part[1] ? 0 : UINT64_MAX))
            fail("f127_is_zero");
    }
    draw_words(words, 2, 0, round);
    f127_from_words(&r, words);
    words[1] &= UINT64_MAX >> 1;
    EACH_LANE(lane) {
        claim k = {f127_number(what, &r, lane), 1, number_of_lane(words, 2, lane), ONE, 0, ZERO};
        expect_congruent(what, MOD_P127, &k);
    }
}

OUTLINE void test_f127_invert(const f127 *a) {
    const char *what = "f127_invert";
    vec zero = f127_is_zero(a);
    f127 r = *a;
    f127_invert(&r, &r);
    EACH_LANE(lane) {
        claim k = {ONE, 1, f127_number(what, &r, lane), f127_number(what, a, lane), 0, ZERO};
        if (lane_word(&zero, lane)) {
            k.result = ZERO;
            k.b = ONE;
        }
        expect_congruent(what, MOD_P127, &k);
    }
}

OUTLINE void test_p127(size_t round) {
    f127 a, b, c;
    f127_draw(&a, round);
    f127_draw(&b, round);
    f127_draw(&c, round);
    test_f127_products(&a, &b, &c);
    f127_wide product;
    f127_mul_wide(&product, &a, &b);
    test_f127_scale(&product, round);
    /* A product's top column is narrower than the rest, as its top limb is, and a radix may rely on that. */
    f127_draw_wide(&product, F127_PRODUCT_BITS, round);
    product.column[F127_TOP] >>= F127_RADIX - F127_BITS(F127_TOP);
    test_f127_scale(&product, round);
    test_f127_hadamard(false, round);
    test_f127_hadamard(true, round);
    test_f127_words(&a, round);
    if (round < 2 * PATTERNS) test_f127_invert(&a);
}
