/* The Montgomery ladder of one row, on the quad (X, Z, X', Z') of its two points: a step's nine products run
 * as three. Constant time. */
#ifndef LC_CURVE_MONTGOMERY_QUAD_H
#define LC_CURVE_MONTGOMERY_QUAD_H

#include "curve/montgomery.h"
#include "field/p25519_quad.h"

/* As mont_step, with the names of RFC 7748 in the comments. `known` is (0, a24, 1, u). */
OUTLINE void mont_quad_step(fe *points, vec mask, const fe *known) {
    fe left, right, first, scaled;
    quad_shuffle(&right, points, points, (int[]){2, 3, 0, 1});
    fe_select(&first, mask, &right, points);
    quad_sum(&left,
             (quad_term[]){{&first, {0, 1, 2, 3}, {1, -1, 1, 1}}, {&first, {1, 0, 3, 2}, {1, 1, -1, 1}}}, 2);
    fe_settle(&left); /* A, B, D, C */
    quad_shuffle(&right, &left, &left, (int[]){0, 1, 0, 1});
    quad_mul(&first, &left, &right); /* AA, BB, DA, CB */
    quad_sum(&right,
             (quad_term[]){{&first, {1, 0, 3, 2}, {1, 1, 1, 1}}, {&first, {0, 1, 2, 3}, {0, -1, 1, -1}}}, 2);
    quad_mul(&scaled, &right, known); /* of BB, E, DA + CB, DA - CB */
    quad_sum(&left,
             (quad_term[]){{&scaled, {0, 1, 2, 3}, {1, 1, 1, 1}}, {&first, {0, 0, 2, 2}, {1, 1, 0, 0}}}, 2);
    quad_mul(points, &left, &right); /* 2 x 3 */
}

/* As mont_ladder, where all lanes hold the same row. */
OUTLINE void mont_quad_ladder(fe *restrict x, fe *restrict z, const vec k[4], const fe *u) {
    fe points, known, a24;
    vec previous = v_set(0);
    fe_set_small(x, 1);
    fe_set_small(z, 0);
    quad_of_lane(&points, (const fe *[]){x, z, u, x}, 0);
    fe_set_small(&a24, MONT_A24);
    quad_of_lane(&known, (const fe *[]){z, &a24, x, u}, 0);
    for (int i = 254; i >= 0; i--) {
        vec bit = i == 254 ? v_set(UINT64_MAX) : i < 3 ? v_set(0) : v_bit_mask(k, i);
        mont_quad_step(&points, bit ^ previous, &known);
        previous = bit;
    }
    if (FE_SUMS_CARRY) fe_carry(&points); /* a step leaves a loose product */
    quad_spread(x, &points, 0);
    quad_spread(z, &points, 1);
}

#endif
