/* Modulo 2^127 - 1 in two words, for one lane with a 64 x 64 -> 128 multiplier. See field/p127.h.
 *
 * The top limb is at most 2^63, so the middle of a product fits 128 bits with the carry from below. */
#ifndef LC_FIELD_P127_R64_H
#define LC_FIELD_P127_R64_H

#define F127_LIMBS 2
#define F127_RADIX 64
#define F127_SLACK(i) ((uint64_t)(i))
#define F127_PRODUCT_BITS 65
#define F127_PRODUCT_TOP_BITS 65
#define F127_SCALED_BITS 77

typedef uint128 f127_column;

/* The columns of low + 2^64 middle + 2^128 high. */
INLINE void r64_fold(uint128 *restrict c, uint128 low, uint128 middle, uint128 high) {
    middle += low >> 64;
    high = (high + (middle >> 64)) << 1;
    c[0] = (uint128)(uint64_t)low + (uint64_t)high;
    c[1] = (uint64_t)middle + (high >> 64);
}

INLINE void f127_columns_mul(uint128 *restrict c, const vec *a, const vec *b) {
    r64_fold(c, (uint128)a[0] * b[0], (uint128)a[0] * b[1] + (uint128)a[1] * b[0], (uint128)a[1] * b[1]);
}

INLINE void f127_columns_sqr(uint128 *restrict c, const vec *a) {
    r64_fold(c, (uint128)a[0] * a[0], (uint128)a[0] * a[1] << 1, (uint128)a[1] * a[1]);
}

INLINE void f127_columns_scale(uint128 *restrict r, const uint128 *c, vec k) {
    r[0] = c[0] * k;
    r[1] = c[1] * k;
}

#include "field/p127.h"

#endif
