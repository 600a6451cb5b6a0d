/* The Kummer ladder of one row, with a point's four coordinates in the four lanes, as in "Kummer strikes
 * back". Constant time.
 *
 * A transform across lanes leaves its middle two results exchanged, and the next one puts them back. So
 * points are (x, y, z, t), and their transforms have the order (0, 2, 1, 3). */
#ifndef LC_CURVE_KUMMER_QUAD_H
#define LC_CURVE_KUMMER_QUAD_H

#include "curve/kummer.h"

/* The Hadamard transform across the lanes, with ~x = -x - 1 in place of -x. So each lane is off by a
 * constant, which the caller removes by subtracting the result for 0. */
INLINE vec kummer_butterflies(vec a, bool negated) {
    const uint64_t minus = UINT64_MAX, first = negated ? minus : 0;
    a = (a ^ (vec){first, minus, 0, minus}) + (v_shuffle(a, a, (int[]){1, 0, 3, 2}) ^ (vec){0, first, 0, 0});
    return (a ^ (vec){0, 0, minus, minus}) + v_shuffle(a, a, (int[]){2, 3, 0, 1});
}

/* As kummer_hadamard, but across the lanes, and with the middle two results exchanged. */
INLINE void kummer_quad_hadamard(f127 *r, const f127_wide *a, bool negated, int bits) {
    vec carry = v_set(0);
    CHECK(a->bits <= bits);
    EACH_F127_LIMB(i) {
        vec bias = f127_bias(i, bits) - kummer_butterflies(v_set(0), negated);
        f127_carry_step(r, &carry, kummer_butterflies(a->column[i], negated) + bias, i);
    }
    f127_carry_end(r, carry, bits + 3);
}

/* r = H(r). */
OUTLINE void kummer_quad_transform(f127 *r) {
    f127_wide wide;
    f127_widen(&wide, r);
    kummer_quad_hadamard(r, &wide, false, F127_PRODUCT_BITS);
}

/* r = H(k a), where k's first entry stands for its negative. */
INLINE void kummer_quad_scaled(f127 *r, const f127_wide *a, vec k) {
    f127_wide scaled;
    f127_scale(&scaled, a, k);
    kummer_quad_hadamard(r, &scaled, true, F127_SCALED_BITS);
}

/* As kummer_step. The steps of the sum and of the doubling alternate, so that the CPU works on one while
 * the other waits for its carries. */
INLINE void kummer_quad_step(f127 *restrict u, f127 *restrict v, vec mask, const f127 *d) {
    const vec k = {KUMMER_K[0], KUMMER_K[2], KUMMER_K[1], KUMMER_K[3]}, e = v_load(KUMMER_E);
    f127_wide sum, twice;
    f127 chosen;
    f127_select(&chosen, mask, v, u);
    f127_mul_wide(&sum, u, v);
    f127_sqr_wide(&twice, &chosen);
    kummer_quad_scaled(v, &sum, k);
    kummer_quad_scaled(u, &twice, k);
    f127_sqr_wide(&sum, v);
    f127_sqr_wide(&twice, u);
    f127_carry(v, &sum, F127_PRODUCT_BITS);
    kummer_quad_scaled(u, &twice, e);
    f127_mul_wide(&sum, v, d);
    kummer_quad_hadamard(v, &sum, false, F127_PRODUCT_BITS);
}

/* The point in lane 0 of p, with a coordinate in each lane. */
INLINE void kummer_quad_of(f127 *r, const kummer_point *p) {
    for (int i = 0; i < F127_LIMBS; i++) {
        for (int c = 0; c < 4; c++) r->limb[i][c] = p->at[c].limb[i][0];
    }
}

/* Every lane of r = the point whose coordinates are the lanes of p. */
INLINE void kummer_quad_spread(kummer_point *r, const f127 *p) {
    for (int i = 0; i < F127_LIMBS; i++) {
        for (int c = 0; c < 4; c++) r->at[c].limb[i] = v_set(p->limb[i][c]);
    }
}

/* As kummer_ladder, where all lanes hold the same row. */
OUTLINE void kummer_quad_ladder(kummer_point *r, const vec n[4], const kummer_ratios *p) {
    f127 u, v, d;
    vec previous = v_set(0);
    for (int c = 0; c < 4; c++) f127_constant(&r->at[c], KUMMER_IDENTITY[c]);
    kummer_quad_of(&u, r);
    kummer_quad_transform(&u);
    kummer_from_ratios(r, p);
    kummer_quad_of(&v, r);
    kummer_quad_transform(&v);
    f127_constant(&r->at[0], 1);
    for (int c = 0; c < 3; c++) r->at[c + 1] = p->at[c];
    kummer_quad_of(&d, r);
    for (int i = KUMMER_SCALAR_BITS - 1; i >= 0; i--) {
        vec bit = v_bit_mask(n, i);
        kummer_quad_step(&u, &v, bit ^ previous, &d);
        previous = bit;
    }
    f127_select(&u, previous, &v, &u);
    kummer_quad_transform(&u);
    kummer_quad_spread(r, &u);
}

#endif
