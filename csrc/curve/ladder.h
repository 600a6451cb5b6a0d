/* k P for an Edwards point, by way of the Montgomery ladder and the y-recovery of Okeya and Sakurai: the
 * variable-base half of the EdDSA paper's separate method. Exact for points of any order. Constant time.
 *
 * The Montgomery point is u = (1 + y) / (1 - y), v = c u / x, with c^2 = -(A + 2) and A = 486662. */
#ifndef LC_CURVE_LADDER_H
#define LC_CURVE_LADDER_H

#include "curve/edwards.h"
#include "curve/montgomery.h"
#include "field/p25519_plain.h"

/* The element whose inverse ladder_mul needs: (Z - Y) X, or 1 where that is zero, so that rows can share one
 * inversion. */
OUTLINE void ladder_denominator(fe *r, const ge *p) {
    fe one;
    fe_set_small(&one, 1);
    fe_minus(r, &p->z, &p->y);
    fe_times(r, r, &p->x);
    fe_take_if(r, fe_is_zero(&p->x), &one);
}

/* 2X and 2Z of p, of magnitude 1. Carries p. */
OUTLINE void ladder_to_xz(fe *x, fe *z, mont *p) {
    fe_carry(&p->plus);
    fe_carry(&p->minus);
    fe_plus(x, &p->plus, &p->minus);
    fe_minus(z, &p->plus, &p->minus);
}

/* The Edwards point k P, from X1/Z1 = u(k P), X2/Z2 = u((k + 1) P), and P's u and v/c. Its v is
 * (Z2 ((X1 + u Z1 + 2A Z1) (u X1 + Z1) - 2A Z1^2) - (X1 - u Z1)^2 X2) / (2 v Z1^2 Z2), so c enters squared.
 * Wrong where X1, Z1 or Z2 is zero. */
OUTLINE void ladder_recover(ge *r, const fe x[2], const fe z[2], const fe *u, const fe *v_over_c) {
    fe uz, az, left, right, t;
    ge_completed point;
    fe_mul_apart(&uz, u, &z[0]);
    fe_times_constant(&az, &z[0], (const uint64_t[4]){2 * 486662});

    /* left = Z2 ((X1 + u Z1 + 2A Z1) (u X1 + Z1) - 2A Z1^2) */
    fe_plus(&left, &x[0], &uz);
    fe_plus(&left, &left, &az);
    fe_mul_apart(&t, u, &x[0]);
    fe_plus(&t, &t, &z[0]);
    fe_times(&left, &left, &t);
    fe_mul_apart(&t, &az, &z[0]);
    fe_minus(&left, &left, &t);
    fe_times(&left, &left, &z[1]);

    /* right = (X1 - u Z1)^2 X2 */
    fe_minus(&t, &x[0], &uz);
    fe_sqr_apart(&right, &t);
    fe_times(&right, &right, &x[1]);

    /* The Edwards x = 2 (A + 2) (v / c) X1 Z1 Z2 / (right - left) */
    fe_minus(&point.g, &right, &left);
    fe_times_constant(&t, v_over_c, (const uint64_t[4]){2 * 486664});
    fe_times(&t, &t, &x[0]);
    fe_times(&t, &t, &z[0]);
    fe_mul_apart(&point.e, &t, &z[1]);

    /* The Edwards y = (X1 - Z1) / (X1 + Z1) */
    fe_minus(&point.h, &x[0], &z[0]);
    fe_plus(&point.f, &x[0], &z[0]);
    ge_finish(r, &point);
}

/* r = p in the masked lanes. */
OUTLINE void ladder_take_if(ge *r, vec mask, const ge *p) {
    fe_take_if(&r->x, mask, &p->x);
    fe_take_if(&r->y, mask, &p->y);
    fe_take_if(&r->z, mask, &p->z);
    fe_take_if(&r->t, mask, &p->t);
}

/* r = k p, for little-endian words k below 2^253. `inverse` is that of ladder_denominator. r is not p. */
OUTLINE void ladder_mul(ge *r, const vec k[4], const ge *p, const fe *inverse) {
    fe u, v_over_c, x[2], z[2];
    fe_plus(&u, &p->z, &p->y);
    fe_times(&u, &u, inverse);
    fe_mul_apart(&v_over_c, &u, &p->z);
    fe_times(&u, &u, &p->x);

    mont pair[2];
    vec previous = v_set(0);
    fe_set_small(&z[0], 1);
    pair[0].plus = pair[0].minus = z[0];
    mont_from_xz(&pair[1], &u, &z[0]);
    for (int i = 252; i >= 0; i--) {
        vec bit = v_bit_mask(k, i);
        mont_step(&pair[0], &pair[1], bit ^ previous, &u);
        previous = bit;
    }
    for (int i = 0; i < 2; i++) ladder_to_xz(&x[i], &z[i], &pair[i]);
    fe_swap_if(&x[0], &x[1], previous);
    fe_swap_if(&z[0], &z[1], previous);
    ladder_recover(r, x, z, &u, &v_over_c);

    /* Correct the lanes where the formulas above divide by zero; a later case overrides an earlier one. Where
     * x = 0, p has order 1 or 2, the ladder's result is meaningless, and k p is p or the identity. */
    const vec k_is_odd = previous, x_is_zero = fe_is_zero(&p->x);
    ge other = *p;
    ge_negate_if(&other, v_set(UINT64_MAX));
    ladder_take_if(r, fe_is_zero(&z[1]), &other); /* (k + 1) p is the identity */
    const vec at_infinity = fe_is_zero(&z[0]);
    ge_identity(&other);
    fe_flip_if(&other.y, ~at_infinity & ~x_is_zero);
    ladder_take_if(r, at_infinity | fe_is_zero(&x[0]) | x_is_zero, &other); /* k p has order 1 or 2 */
    ladder_take_if(r, x_is_zero & k_is_odd, p);
}

#endif
