/* Elligator 2, from a field element to a point of edwards25519 (RFC 9380, sections 6.7.1 and 6.8.2).
 * Constant time.
 *
 * It finds a point (s, t) of the Montgomery curve t^2 = g(s) = s^3 + A s^2 + s, with A = 486662. For an input
 * u let w = 2 u^2 and D = 1 + w, which is never 0. The candidates are s = -A / D and w times that. The second
 * has w times the g of the first, and 2 is no square, so one of the two is on the curve. */
#ifndef LC_CURVE_ELLIGATOR_H
#define LC_CURVE_ELLIGATOR_H

#include "curve/edwards.h"
#include "field/p25519_plain.h"

/* The even root of -A - 2. tests/c/constants.py derives it. */
static const uint64_t ELLIGATOR_SCALE[4] = {0xcc6e04aaff457e06, 0xc5a1d3d14b7d1a82, 0xd27b08dc03fc4f7e,
                                            0x0f26edf460a006bb};

/* r = the Edwards point of the Montgomery point (top / bottom, t): x = SCALE s / t and y = (s - 1) / (s + 1).
 * No point has s = -1. Only (0, 0) has t = 0, and it gives (0, -1). */
OUTLINE void elligator_to_edwards(ge *r, const fe *top, const fe *bottom, const fe *t) {
    ge_completed point;
    fe_times_constant(&point.e, top, ELLIGATOR_SCALE);
    fe_mul_apart(&point.g, bottom, t);
    fe_take_if(&point.g, fe_is_zero(t), bottom);
    fe_minus(&point.h, top, bottom);
    fe_plus(&point.f, top, bottom);
    ge_finish(r, &point);
}

/* Maps up to FE_CHAINS vectors. For u = 0 the standard gives the identity and this gives the point of order
 * 2, which makes no difference once the cofactor is cleared. */
OUTLINE void elligator_map(ge *r, const fe u[FE_CHAINS], int chains) {
    fe w[FE_CHAINS], d[FE_CHAINS], top[FE_CHAINS], bottom[FE_CHAINS], root[FE_CHAINS], one, a, square, other;
    vec is_square[FE_CHAINS];
    fe_set_small(&one, 1);
    fe_set_small(&a, 486662);
    for (int c = 0; c < FE_CHAINS; c++) {
        /* g(-A / D) = A (A^2 w - D^2) / D^3 */
        fe_sqr_apart(&w[c], &u[c]);
        fe_plus(&w[c], &w[c], &w[c]);
        fe_plus(&d[c], &w[c], &one);
        fe_sqr_apart(&square, &d[c]);
        fe_mul_apart(&bottom[c], &square, &d[c]);
        fe_times_constant(&top[c], &w[c], (const uint64_t[4]){UINT64_C(486662) * 486662});
        fe_minus(&top[c], &top[c], &square);
        fe_times(&top[c], &top[c], &a);
    }
    fe_sqrt_ratio(root, is_square, top, bottom, chains);
    for (int c = 0; c < chains; c++) {
        /* Where g is no square, root^2 = i g. Then w g is the square of (1 - i) u root, as (1 - i)^2 = 2 / i.
         */
        fe_mul_apart(&other, &root[c], &u[c]);
        fe_times_constant(&square, &other, FE_SQRT_MINUS_1);
        fe_minus(&other, &other, &square);
        fe_take_if(&root[c], ~is_square[c], &other);
        /* t is odd for the first candidate, and even for the second. */
        fe_flip_if(&root[c], fe_is_odd(&root[c]) ^ is_square[c]);

        fe_take_if(&w[c], is_square[c], &one);
        fe_mul_apart(&top[c], &w[c], &a);
        fe_flip_if(&top[c], v_set(UINT64_MAX));
        elligator_to_edwards(&r[c], &top[c], &d[c], &root[c]);
    }
}

#endif
