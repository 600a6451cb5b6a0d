/* Modulo 2^127 - 1 in four limbs of 26 bits and one of 23, for 32 x 32 -> 64 multipliers. See field/p127.h.
 *
 * 2^130 is 8. In units of 2^26 the limbs are at most 1.5, 1.001, 1, 1 and 1/8, so in units of 2^52 columns 0
 * to 3 of a product are below 21, and column 4 is below 4. */
#ifndef LC_FIELD_P127_R26_H
#define LC_FIELD_P127_R26_H

#define F127_LIMBS 5
#define F127_RADIX 26
#define F127_SLACK(i) ((i) == 0 ? UINT64_C(1) << 25 : (i) == 1 ? 1 << 12 : 0)
#define F127_PRODUCT_BITS 57
#define F127_PRODUCT_TOP_BITS 54
#define F127_SCALED_BITS 43

typedef vec f127_column;

INLINE void f127_columns_mul(vec *restrict c, const vec *a, const vec *b) {
    UNROLLED(int j = 0; j < 5; j++) {
        vec plain = b[j], wrapped = plain << 3;
        UNROLLED(int i = 0; i < 5; i++) {
            vec product = v_mul32(a[i], i + j < 5 ? plain : wrapped);
            c[(i + j) % 5] = v_opaque(j ? c[(i + j) % 5] + product : product);
        }
    }
}

INLINE void f127_columns_sqr(vec *restrict c, const vec *a) {
    UNROLLED(int i = 0; i < 5; i++) c[2 * i % 5] = v_opaque(v_mul32(a[i], i < 3 ? a[i] : a[i] << 3));
    UNROLLED(int i = 0; i < 4; i++) {
        vec twice = a[i] + a[i];
        UNROLLED(int j = i + 1; j < 5; j++)
            c[(i + j) % 5] = v_opaque(c[(i + j) % 5] + v_mul32(twice, i + j < 5 ? a[j] : a[j] << 3));
    }
}

/* Every carry is below 2^31: the top limb is 3 bits narrower than the others, and so is its column. A limb
 * plus the carry of the column below therefore fits the multiplier. */
INLINE void f127_columns_scale(vec *restrict r, const vec *c, vec k) {
    UNROLLED(int i = 0; i < 5; i++) {
        vec limb = c[i] & (i < 4 ? (1 << 26) - 1 : (1 << 23) - 1), carry = i ? c[i - 1] >> 26 : c[4] >> 23;
        r[i] = v_mul32(limb + carry, k);
    }
}

#include "field/p127.h"

#endif
