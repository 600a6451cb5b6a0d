/* Membership of the subgroup of order L for two exponentiations, a quarter of the cost of multiplying by L.
 * Constant time.
 *
 * The group is cyclic of order 8L, so the question is whether P is a multiple of 8. Let (u, v) be P on the
 * Montgomery curve, with A = 486662. The curve E': t^2 = s (s - A - 2) (s - A + 2) maps two to one onto the
 * doubles, which are the points where u has a root w; then P comes from s = A + 2u + 2v/w, t = 2sw. What is
 * left is a class modulo 4, which the Tate pairing with a point T of order 4 on E' reads as a quartic symbol:
 * that of l^2 / (s - A - 2), where l = t - slope (s - A - 2) is the tangent at T. T is the one that pairs to
 * 1 with (0, 0), the kernel. The function is zero or undefined only above points of small order.
 *
 * tests/c/constants.py derives the constants. */
#ifndef LC_CURVE_SUBGROUP_H
#define LC_CURVE_SUBGROUP_H

#include "curve/edwards.h"
#include "field/p25519_plain.h"

/* 2 sqrt(-A - 2), where v = sqrt(-A - 2) u / x, and the slope at T. */
static const uint64_t SUBGROUP_SCALE[4] = {0x98dc0955fe8afc0c, 0x8b43a7a296fa3505, 0xa4f611b807f89efd,
                                           0x1e4ddbe8c1400d77};
static const uint64_t SUBGROUP_SLOPE[4] = {0x165db7106377bbda, 0x9ca5ee38d7b56c9c, 0x3de05885280b5910,
                                           0x141b0b6806563d50};

/* Masks of the lanes that hold a multiple of B, for up to FE_CHAINS vectors. Does not read T. */
OUTLINE void subgroup_contains(vec *inside, const ge *points, int chains) {
    fe top[FE_CHAINS], bottom[FE_CHAINS], w[FE_CHAINS], f[FE_CHAINS], power[FE_CHAINS], one, t, gap, line;
    vec is_double[FE_CHAINS];
    fe_set_small(&one, 1);
    for (int c = 0; c < FE_CHAINS; c++) {
        const ge *p = &points[c < chains ? c : 0];
        fe_plus(&top[c], &p->z, &p->y);
        fe_minus(&bottom[c], &p->z, &p->y);
        f[c] = one;
    }
    fe_sqrt_ratio(w, is_double, top, bottom, chains); /* w^2 = u = (Z + Y) / (Z - Y) */
    for (int c = 0; c < chains; c++) {
        const ge *p = &points[c];
        /* gap = (s - A - 2) X = 2 (w^2 - 1) X + SCALE w Z */
        fe_sqr_apart(&t, &w[c]);
        fe_minus(&t, &t, &one);
        fe_plus(&t, &t, &t);
        fe_mul_apart(&gap, &t, &p->x);
        fe_mul_apart(&t, &w[c], &p->z);
        fe_times_constant(&t, &t, SUBGROUP_SCALE);
        fe_plus(&gap, &gap, &t);

        /* line = l X = 2 w (gap + (A + 2) X) - SLOPE gap */
        fe_times_constant(&t, &p->x, (const uint64_t[4]){486664});
        fe_plus(&t, &t, &gap);
        fe_mul_apart(&line, &t, &w[c]);
        fe_plus(&line, &line, &line);
        fe_times_constant(&t, &gap, SUBGROUP_SLOPE);
        fe_minus(&line, &line, &t);

        /* f = line^2 (gap X)^3 differs from the function by a fourth power. */
        fe_times(&gap, &gap, &p->x);
        fe_times(&line, &line, &gap);
        fe_sqr_apart(&t, &line);
        fe_mul_apart(&f[c], &t, &gap);
    }
    fe_pow_p58(power, f, chains);
    for (int c = 0; c < chains; c++) {
        fe_sqr_apart(&t, &power[c]);
        fe_times(&t, &t, &f[c]); /* the quartic symbol of f: (p - 1) / 4 = 2 (p - 5) / 8 + 1 */
        inside[c] = (is_double[c] & fe_equal(&t, &one)) | ge_is_identity(&points[c]);
    }
}

#endif
