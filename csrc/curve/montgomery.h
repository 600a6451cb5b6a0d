/* The ladder on v^2 = u^3 + 486662 u^2 + u and its twist, one point per lane, with u = X/Z. Constant time.
 * Numbers in comments are magnitudes. */
#ifndef LC_CURVE_MONTGOMERY_H
#define LC_CURVE_MONTGOMERY_H

#define MONT_A24 121665 /* (486662 - 2) / 4 */

/* A point as X + Z and X - Z, of magnitudes 2 and 3, which is how the formulas use it. */
typedef struct {
    fe plus, minus;
} mont;

INLINE void mont_from_xz(mont *r, const fe *x, const fe *z) {
    fe_add(&r->plus, x, z);
    fe_sub(&r->minus, x, z);
}

/* X and Z of 2p, as loose products. p keeps its value, but its limbs may be carried. */
OUTLINE void mont_double(fe *restrict x, fe *restrict z, mont *p) {
    fe aa, bb, e, f;
    fe_settle(&p->minus);
    fe_sqr_apart(&aa, &p->plus);
    fe_sqr_apart(&bb, &p->minus);
    fe_sub(&e, &aa, &bb);
    fe_mul_small_add(&f, &e, MONT_A24, &aa);
    fe_mul_loose(x, &aa, &bb);
    fe_mul_loose(z, &e, &f); /* 3 x 1 */
}

/* One ladder step: p becomes 2p, or 2q where the mask is set, and q becomes p + q. u is that of p - q. The
 * sum is symmetric, so nothing is swapped. The doubling and the addition are interleaved, so that few
 * products wait for the one before. */
OUTLINE void mont_step(mont *restrict p, mont *restrict q, vec mask, const fe *u) {
    fe da, cb, aa, bb, e, f, zz, x, z, sum_x, sum_z;
    mont chosen, cross;
    fe_mul_loose(&da, &q->minus, &p->plus); /* 3 x 2 */
    fe_select(&chosen.minus, mask, &q->minus, &p->minus);
    fe_settle(&chosen.minus);
    fe_select(&chosen.plus, mask, &q->plus, &p->plus);
    fe_mul_loose(&cb, &p->minus, &q->plus);
    fe_sqr_loose(&bb, &chosen.minus);
    mont_from_xz(&cross, &da, &cb);
    fe_settle(&cross.minus);
    fe_sqr_loose(&aa, &chosen.plus);
    fe_sqr_loose(&zz, &cross.minus);
    fe_tighten(&aa);
    fe_tighten(&bb);
    fe_mul_loose(&x, &aa, &bb);
    fe_sub(&e, &aa, &bb);
    fe_mul_small_add(&f, &e, MONT_A24, &aa);
    fe_sqr_loose(&sum_x, &cross.plus);
    fe_tighten(&zz);
    fe_mul_loose(&z, &e, &f); /* 3 x 1 */
    fe_mul_loose(&sum_z, &zz, u);
    mont_from_xz(p, &x, &z);
    fe_sub(&q->minus, &sum_x, &sum_z); /* first, as the next step begins with it */
    fe_add(&q->plus, &sum_x, &sum_z);
}

/* X and Z, of magnitude 1, of k times the point u. The little-endian words k count as clamped: bits 0 to 2
 * and 255 as clear, and bit 254 as set. So the first step and the last three only double. */
OUTLINE void mont_ladder(fe *restrict x, fe *restrict z, const vec k[4], const fe *u) {
    mont p, q;
    vec previous = v_set(0);
    fe_set_small(z, 1);
    mont_from_xz(&p, u, z);
    mont_double(x, z, &p);
    mont_from_xz(&q, x, z);
    for (int i = 253; i >= 3; i--) {
        vec bit = v_bit_mask(k, i);
        mont_step(&p, &q, bit ^ previous, u);
        previous = bit;
    }
    fe_select(&p.plus, previous, &q.plus, &p.plus);
    fe_select(&p.minus, previous, &q.minus, &p.minus);
    for (int i = 0; i < 3; i++) {
        mont_double(x, z, &p);
        mont_from_xz(&p, x, z);
    }
    fe_carry(x);
    fe_carry(z);
}

#endif
