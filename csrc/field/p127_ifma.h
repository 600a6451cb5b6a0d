/* Modulo 2^127 - 1 in limbs of 43, 43 and 41 bits, for a 52 x 52 multiplier that gives each half of a product
 * apart. See field/p127.h.
 *
 * 2^129 is 4, and the multiplier has room for a limb times 4. A column is three low halves, each below 2^52,
 * and the high halves of the column before, which come to less than 2^47.
 *
 * This field gains least from IFMA: three limbs need 9 products of two instructions where five need 25 of
 * one, and the carries, transforms and small constants remain. */
#ifndef LC_FIELD_P127_IFMA_H
#define LC_FIELD_P127_IFMA_H

#define F127_LIMBS 3
#define F127_RADIX 43
#define F127_SLACK(i) ((i) == 0 ? UINT64_C(1) << 23 : (i) == 1)
#define F127_PRODUCT_BITS 54
#define F127_PRODUCT_TOP_BITS 54
#define F127_SCALED_BITS 44

typedef vec f127_column;

/* The halves of each column. A Kummer step has four products side by side, so 24 independent sums. */
typedef struct {
    vec low[3], high[3];
} r43_sums;

/* Adds both halves of a b to a column. */
INLINE void r43_add_product(r43_sums *s, int column, vec a, vec b) {
    s->high[column] = v_madd52hi(s->high[column], a, b);
    s->low[column] = v_madd52lo(s->low[column], a, b);
}

/* Makes columns of the sums. A high half counts 2^9 times in the next column, or 2^11 times where it wraps.
 * The multiplier shifts and adds in one instruction. */
INLINE void r43_join(vec *restrict c, const r43_sums *s) {
    UNROLLED(int i = 0; i < 3; i++) c[i] = v_madd52lo(s->low[i], s->high[(i + 2) % 3], v_set(i ? 512 : 2048));
}

INLINE void f127_columns_mul(vec *restrict c, const vec *a, const vec *b) {
    r43_sums s = {0};
    UNROLLED(int j = 0; j < 3; j++) {
        UNROLLED(int i = 0; i < 3; i++) r43_add_product(&s, (i + j) % 3, a[i], i + j < 3 ? b[j] : b[j] << 2);
    }
    r43_join(c, &s);
}

/* The factors 2 and 4 come from doublings, since on Intel a shift would compete with the multiplier. */
INLINE void f127_columns_sqr(vec *restrict c, const vec *a) {
    const vec twice[3] = {a[0] + a[0], a[1] + a[1], a[2] + a[2]};
    r43_sums s = {0};
    r43_add_product(&s, 0, a[0], a[0]);
    r43_add_product(&s, 1, twice[0], a[1]);
    r43_add_product(&s, 2, twice[0], a[2]);
    r43_add_product(&s, 0, twice[1], twice[2] + twice[2]);
    r43_add_product(&s, 1, twice[2], twice[2]);
    r43_add_product(&s, 2, a[1], a[1]);
    r43_join(c, &s);
}

/* One round of carries makes the columns fit the multiplier. The carry of each product is then the high half
 * of the limb times a shifted k, where the shift moves the end of the limb to bit 52. */
INLINE void f127_columns_scale(vec *restrict r, const vec *c, vec k) {
    const int bits[3] = {43, 43, 41};
    vec limb[3];
    UNROLLED(int i = 0; i < 3; i++)
        limb[i] = (c[i] & (UINT64_MAX >> (64 - bits[i]))) + (c[(i + 2) % 3] >> bits[(i + 2) % 3]);
    UNROLLED(int i = 0; i < 3; i++) {
        vec low = v_madd52lo(v_set(0), limb[i], k) & (UINT64_MAX >> (64 - bits[i]));
        r[i] = v_madd52hi(low, limb[(i + 2) % 3], k << (52 - bits[(i + 2) % 3]));
    }
}

#include "field/p127.h"

#endif
