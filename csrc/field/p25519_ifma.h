/* Modulo 2^255 - 19 in five limbs of 51 bits, for a 52 x 52 multiplier that gives each half of a product
 * apart. See field/p25519.h.
 *
 * Only magnitude 1 fits the multiplier. The low half of a product is then below 2^52, and the high half,
 * which counts twice in the next column, below 1.13 x 2^50. The largest folded column is column 0, with
 * 1 + 19 x 4 low halves and 19 x 5 high ones: below 131 x 2^52, or magnitude 247. */
#ifndef LC_FIELD_P25519_IFMA_H
#define LC_FIELD_P25519_IFMA_H

#define FE_LIMBS 5
#define FE_SHIFT(i) (51 * (i))
#define FE_WRAP 19
#define FE_UNIT(i) (UINT64_C(17) << 47)
#define FE_MUL_FITS(m, n) ((m) == 1 && (n) == 1)
#define FE_LOOSE_MAG 256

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

/* Adds 19 times the upper five columns to the lower five. They are too wide for the multiplier, so this
 * takes a shift and additions. */
INLINE void ifma_fold(vec *restrict r, const vec c[10]) {
    UNROLLED(int k = 0; k < 5; k++) r[k] = (c[k] + c[k + 5]) + (ifma_twice(c[k + 5]) + (c[k + 5] << 4));
}

/* The high halves come first and are doubled, so that the low ones can join the same ten sums. */
INLINE void limbs_mul_loose(vec *restrict r, const vec *a, const vec *b) {
    vec c[10] = {0};
    UNROLLED(int i = 4; i >= 0; i--) {
        UNROLLED(int j = 4; j >= 0; j--) c[i + j + 1] = v_madd52hi(c[i + j + 1], a[i], b[j]);
    }
    UNROLLED(int k = 1; k < 10; k++) c[k] = ifma_twice(c[k]);
    UNROLLED(int i = 4; i >= 0; i--) {
        UNROLLED(int j = 4; j >= 0; j--) c[i + j] = v_madd52lo(c[i + j], a[i], b[j]);
    }
    ifma_fold(r, c);
}

/* A doubled limb does not fit the multiplier, so the ten sums are doubled instead: after the terms that count
 * four times, and again after those that count twice. */
INLINE void limbs_sqr_loose(vec *restrict r, const vec *a) {
    vec c[10] = {0};
    UNROLLED(int i = 0; i < 5; i++) {
        UNROLLED(int j = i + 1; j < 5; j++) c[i + j + 1] = v_madd52hi(c[i + j + 1], a[i], a[j]);
    }
    UNROLLED(int k = 2; k < 9; k++) c[k] = ifma_twice(c[k]);
    UNROLLED(int i = 0; i < 5; i++) {
        c[2 * i + 1] = v_madd52hi(c[2 * i + 1], a[i], a[i]);
        UNROLLED(int j = i + 1; j < 5; j++) c[i + j] = v_madd52lo(c[i + j], a[i], a[j]);
    }
    UNROLLED(int k = 1; k < 10; k++) c[k] = ifma_twice(c[k]);
    UNROLLED(int i = 0; i < 5; i++) c[2 * i] = v_madd52lo(c[2 * i], a[i], a[i]);
    ifma_fold(r, c);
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
