/* The Montgomery ladder of one row, on the quad (X, Z, X', Z') of its two points: a step's nine products run
 * as two products and a square. Constant time. */
#ifndef LC_CURVE_MONTGOMERY_QUAD_H
#define LC_CURVE_MONTGOMERY_QUAD_H

#include "curve/montgomery.h"
#include "field/p25519_quad.h"

/* As mont_step, with the names of RFC 7748 in the comments. Lanes 2 and 3 of `known` hold 1 and u. */
OUTLINE void mont_quad_step(fe *points, vec mask, const fe *known) {
    fe left, right, first, sums, squares, f;
    quad_shuffle(&right, points, points, (int[]){2, 3, 0, 1});
    fe_select(&first, mask, &right, points);
    quad_sum(&left,
             (quad_term[]){{&first, {0, 1, 2, 3}, {1, -1, 1, 1}}, {&first, {1, 0, 3, 2}, {1, 1, -1, 1}}}, 2);
    fe_settle(&left); /* A, B, D, C */
    quad_shuffle(&right, &left, &left, (int[]){0, 1, 0, 1});
    fe_mul_apart(&first, &left, &right); /* AA, BB, DA, CB */
    quad_sum(&sums,
             (quad_term[]){{&first, {0, 1, 2, 3}, {1, -1, 1, -1}}, {&first, {1, 0, 3, 2}, {0, 1, 1, 1}}}, 2);
    fe_settle(&sums); /* AA, E, DA + CB, DA - CB */
    fe_sqr_apart(&squares, &sums);
    quad_shuffle(&first, &first, &first, (int[]){1, 0, 3, 2});
    fe_mul_small_add(&f, &sums, MONT_A24, &first);
    quad_shuffle(&right, &first, &f, (int[]){0, 5, 2, 3});
    quad_shuffle(&right, &right, known, (int[]){0, 1, 6, 7}); /* BB, AA + a24 E, 1, u */
    quad_shuffle(&left, &sums, &squares, (int[]){0, 1, 6, 7});
    fe_mul_loose(points, &left, &right);
}

/* As mont_ladder, where all lanes hold the same row. */
OUTLINE void mont_quad_ladder(fe *restrict x, fe *restrict z, const vec k[4], const fe *u) {
    fe points, known;
    vec previous = v_set(0);
    fe_set_small(x, 1);
    fe_set_small(z, 0);
    quad_of_lane(&points, (const fe *[]){x, z, u, x}, 0);
    quad_shuffle(&known, x, u, (int[]){0, 1, 2, 7});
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
