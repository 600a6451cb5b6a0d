/* Modulo 2^255 - 19 in five limbs of 51 bits, for one lane with a 64 x 64 -> 128 multiplier. See
 * field/p25519.h.
 *
 * With magnitudes up to 4, limbs are below 2^53.1 and columns below 77 x 2^106.2, so carries fit in 62 bits.
 * Column 4 has no factor 19, so 19 times its carry fits too. */
#ifndef LC_FIELD_P25519_R51_H
#define LC_FIELD_P25519_R51_H

#define FE_LIMBS 5
#define FE_SHIFT(i) (51 * (i))
#define FE_WRAP 19
#define FE_UNIT(i) (UINT64_C(17) << 47)
#define FE_MUL_FITS(m, n) ((m) <= 4 && (n) <= 4)

#define R51_MASK ((UINT64_C(1) << 51) - 1)

/* 19 a. */
INLINE vec limbs_wrap(vec a) { return a * 19; }

/* Adds column k to the carry in `sum`, and moves its low bits to limb k. One column at a time keeps the
 * whole product in registers. */
INLINE void r51_carry_column(vec *restrict r, uint128 *sum, uint128 column, int k, const vec *plus) {
    *sum += plus ? column + plus[k] : column;
    r[k] = (vec)*sum & R51_MASK;
    *sum = (vec)(*sum >> 51);
    reload_operands();
    if (k < 4) return;
    vec first = r[0] + 19 * (vec)*sum;
    r[0] = first & R51_MASK;
    r[1] += first >> 51;
}

INLINE void limbs_mul(vec *restrict r, const vec *a, const vec *b) {
    uint128 sum = 0;
    vec wrapped[5];
    UNROLLED(int i = 1; i < 5; i++) wrapped[i] = v_opaque(19 * b[i]);
    UNROLLED(int k = 0; k < 5; k++) {
        uint128 column = 0;
        UNROLLED(int i = 0; i < 5; i++) column += (uint128)a[i] * (i <= k ? b[k - i] : wrapped[k + 5 - i]);
        r51_carry_column(r, &sum, column, k, NULL);
    }
}

/* r = a^2 or, if twice, 2 a^2; plus `plus` unless it is NULL. */
INLINE void limbs_sqr(vec *restrict r, const vec *a, bool twice, const vec *plus) {
    const vec wrapped[5] = {[3] = v_opaque(19 * a[3]), v_opaque(19 * a[4])};
    uint128 sum = 0;
    UNROLLED(int k = 0; k < 5; k++) {
        uint128 column = 0;
        UNROLLED(int i = 0; i < 5; i++) {
            int j = (k + 5 - i) % 5;
            if (i <= j) column += (uint128)(a[i] << ((i < j) + twice)) * (i + j < 5 ? a[j] : wrapped[j]);
        }
        r51_carry_column(r, &sum, column, k, plus);
    }
}

/* r = a k + plus, for k below 2^17. */
INLINE void limbs_mul_small(vec *restrict r, const vec *a, uint32_t k, const vec *plus) {
    uint128 sum = 0;
    UNROLLED(int i = 0; i < 5; i++) r51_carry_column(r, &sum, (uint128)a[i] * k, i, plus);
}

#include "field/p25519.h"

#endif
