/* Modulo 2^255 - 19 in five limbs of 51 bits, for a 52 x 52 multiplier that gives each half of a product
 * apart. See field/p25519.h.
 *
 * Only magnitude 1 fits the multiplier. Its bound is the limbs of 2p, just below 2^52, so that a negation
 * fits with no carry. Both halves of a product are then below 2^52, and the high one counts twice in the next
 * column. The largest folded column is column 0, with 1 + 19 x 4 low halves and 19 x 5 high ones: 267 in all.
 */
#ifndef LC_FIELD_P25519_IFMA_H
#define LC_FIELD_P25519_IFMA_H

#define FE_LIMBS 5
#define FE_SHIFT(i) (51 * (i))
#define FE_WRAP 19
#define FE_UNIT(i) ((UINT64_C(1) << 52) - ((i) ? 2 : 38))
#define FE_MUL_FITS(m, n) ((m) == 1 && (n) == 1)
#define FE_LOOSE_MAG 272

#define IFMA_MASK ((UINT64_C(1) << 51) - 1)

/* 19 a, for a below 2^47. */
INLINE vec limbs_wrap(vec a) { return v_madd52lo(v_set(0), a, v_set(19)); }

/* 2 a, as a sum: on Intel, a shift would compete with the multiplier for its execution port. */
INLINE vec ifma_twice(vec a) { return a + a; }

/* Carries every column at once, so that none waits for another. Carries are below 2^13. */
INLINE void ifma_carry(vec *restrict r, const vec c[5]) {
    r[0] = v_madd52lo(c[0] & IFMA_MASK, c[4] >> 51, v_set(19));
    UNROLLED(int k = 1; k < 5; k++) r[k] = (c[k] & IFMA_MASK) + (c[k - 1] >> 51);
}

/* 18 upper + 2 twofold, with one doubling for both. A column five limbs up counts 19 times, and is too wide
 * for the multiplier. The caller adds the 19th, as the start of a sum of products, where it costs nothing.
 * Without the barriers, clang would turn these sums into slower multiplications. */
INLINE vec ifma_fold(vec upper, vec twofold) {
    return v_opaque(ifma_twice(v_opaque(twofold + upper)) + v_opaque(upper << 4));
}

/* The high halves come first, so that their sums can be doubled before the low ones join them. */
INLINE void limbs_mul_loose(vec *restrict r, const vec *a, const vec *b) {
    vec c[10] = {0};
    UNROLLED(int i = 4; i >= 0; i--) {
        UNROLLED(int j = 4; j >= 0; j--) c[i + j + 1] = v_madd52hi(c[i + j + 1], a[i], b[j]);
    }
    UNROLLED(int k = 5; k < 10; k++) c[k] = ifma_twice(c[k]);
    UNROLLED(int i = 4; i > 0; i--) {
        UNROLLED(int j = 5 - i; j < 5; j++) c[i + j] = v_madd52lo(c[i + j], a[i], b[j]);
    }
    UNROLLED(int k = 4; k >= 0; k--) c[k] = ifma_fold(c[k + 5], c[k]);
    UNROLLED(int i = 0; i < 5; i++) {
        UNROLLED(int j = 4 - i; j >= 0; j--) c[i + j + 5] = v_madd52lo(c[i + j + 5], a[i], b[j]);
    }
    UNROLLED(int k = 4; k >= 0; k--) r[k] = c[k] + c[k + 5];
}

/* The terms of column k of a square that count four times: the high halves of mixed products. */
INLINE vec ifma_fourfold_terms(const vec *a, int k) {
    vec sum = v_set(0);
    UNROLLED(int i = 0; i < 5; i++) {
        int j = k - 1 - i;
        if (i < j && j < 5) sum = v_madd52hi(sum, a[i], a[j]);
    }
    return sum;
}

/* sum plus the terms that count twice: the low halves of mixed products, and the high half of a limb's
 * square. */
INLINE vec ifma_add_twofold_terms(vec sum, const vec *a, int k) {
    if (k % 2) sum = v_madd52hi(sum, a[k / 2], a[k / 2]);
    UNROLLED(int i = 0; i < 5; i++) {
        int j = k - i;
        if (i < j && j < 5) sum = v_madd52lo(sum, a[i], a[j]);
    }
    return sum;
}

/* An even column, from half of all its terms but the one that counts once: the low half of a limb's square.
 */
INLINE vec ifma_even_column(vec half, const vec *a, int k) {
    return v_madd52lo(ifma_twice(half), a[k / 2], a[k / 2]);
}

/* A doubled limb does not fit the multiplier, so the sums are doubled instead. An odd upper column has no
 * term that counts once, so half of it is folded into half of the lower one, and they share their last
 * doubling. */
INLINE void limbs_sqr_loose(vec *restrict r, const vec *a) {
    vec upper[5], lower[5];
    UNROLLED(int k = 0; k < 5; k++) upper[k] = ifma_fourfold_terms(a, k + 5);
    UNROLLED(int k = 0; k < 5; k++) lower[k] = ifma_fourfold_terms(a, k);
    UNROLLED(int k = 0; k < 5; k++) upper[k] = ifma_add_twofold_terms(ifma_twice(upper[k]), a, k + 5);
    UNROLLED(int k = 1; k < 5; k += 2) {
        lower[k] = ifma_add_twofold_terms(ifma_twice(lower[k]), a, k);
        upper[k] = ifma_even_column(upper[k], a, k + 5);
    }
    UNROLLED(int k = 4; k >= 0; k--) {
        if (k % 2) {
            r[k] = ifma_fold(upper[k], lower[k]) + upper[k];
        } else {
            vec half = ifma_fold(upper[k], lower[k]);
            half += ifma_add_twofold_terms(upper[k], a, k);
            r[k] = ifma_even_column(half, a, k);
        }
    }
}

INLINE void limbs_mul(vec *restrict r, const vec *a, const vec *b) {
    vec c[5];
    limbs_mul_loose(c, a, b);
    ifma_carry(r, c);
}

/* r = a^2 or, if twice, 2 a^2; plus `plus` unless it is NULL. */
INLINE void limbs_sqr(vec *restrict r, const vec *a, bool twice, const vec *plus) {
    vec c[5];
    limbs_sqr_loose(c, a);
    UNROLLED(int k = 0; k < 5; k++) {
        if (twice) c[k] = ifma_twice(c[k]);
        if (plus) c[k] += plus[k];
    }
    ifma_carry(r, c);
}

/* r = a k + plus, for k below 2^17. */
INLINE void limbs_mul_small(vec *restrict r, const vec *a, uint32_t k, const vec *plus) {
    vec c[5];
    UNROLLED(int i = 0; i < 5; i++) {
        vec high = v_madd52hi(v_set(0), a[(i + 4) % 5], v_set(k));
        c[i] = v_madd52lo(plus[i], a[i], v_set(k));
        c[i] = i ? c[i] + ifma_twice(high) : v_madd52lo(c[i], high, v_set(38));
    }
    ifma_carry(r, c);
}

/* Two chains of squarings fit the registers, which saves a fifth of their time on Zen 5. Inlining the
 * products into the point formulas gains under 1% there. */
#define FE_SQUARES_IN_REGISTERS true

#include "field/p25519.h"

#endif
