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

INLINE vec limbs_wrap(vec a) { return a * 19; }

/* Two rounds in which the limbs do not wait for each other. */
INLINE void r51_carry(vec *restrict r, const uint128 c[5], const vec *plus) {
    vec t[5];
    UNROLLED(int i = 0; i < 5; i++) {
        vec carry = (vec)(c[(i + 4) % 5] >> 51);
        t[i] = ((vec)c[i] & R51_MASK) + (i ? carry : 19 * carry) + (plus ? plus[i] : 0);
    }
    UNROLLED(int i = 0; i < 5; i++) r[i] = (t[i] & R51_MASK) + (i ? t[i - 1] >> 51 : 19 * (t[4] >> 51));
}

INLINE void limbs_mul(vec *restrict r, const vec *a, const vec *b) {
    uint128 c[5] = {0};
    UNROLLED(int k = 0; k < 5; k++) {
        UNROLLED(int i = 0; i < 5; i++) c[k] += (uint128)a[i] * (i <= k ? b[k - i] : 19 * b[k + 5 - i]);
    }
    r51_carry(r, c, NULL);
}

INLINE void limbs_sqr(vec *restrict r, const vec *a, bool twice, const vec *plus) {
    uint128 c[5] = {0};
    UNROLLED(int k = 0; k < 5; k++) {
        UNROLLED(int i = 0; i < 5; i++) {
            int j = (k + 5 - i) % 5;
            if (i <= j) c[k] += (uint128)(a[i] << ((i < j) + twice)) * (i + j < 5 ? a[j] : 19 * a[j]);
        }
    }
    r51_carry(r, c, plus);
}

INLINE void limbs_mul_small(vec *restrict r, const vec *a, uint32_t k, const vec *plus) {
    uint128 c[5];
    UNROLLED(int i = 0; i < 5; i++) c[i] = (uint128)a[i] * k;
    r51_carry(r, c, plus);
}

#include "field/p25519.h"

#endif
