/* ristretto255 (RFC 9496, section 4.3). An element is any of four points that differ by a point of order
 * dividing 4, so only these maps know the group: all arithmetic is that of the Edwards curve. Constant time.
 * Functions that take `chains` work on that many vectors, whose square roots are interleaved. */
#ifndef LC_CURVE_RISTRETTO_H
#define LC_CURVE_RISTRETTO_H

#include "curve/edwards.h"
#include "field/p25519_plain.h"

/* sqrt(-d - 1), 1 / sqrt(-d - 1), 1 - d^2 and (d - 1)^2, with the signs that the standard gives the roots. */
static const uint64_t RISTRETTO_ROOT[4] = {0x7e97f6a0497b2e1b, 0xaf9d8e0c1b7854bd, 0x0f3cfcc931f5d1fd,
                                           0x376931bf2b8348ac};
static const uint64_t RISTRETTO_INVERSE_ROOT[4] = {0x99c8fdaa805d40ea, 0x9d2f16175a4172be, 0x16c27b91fe01d840,
                                                   0x786c8905cfaffca2};
static const uint64_t RISTRETTO_1_MINUS_DD[4] = {0xe27c09c1945fc176, 0x2c81a138cd5e350f, 0x9994abddbe70dfe4,
                                                 0x029072a8b2b3e0d7};
static const uint64_t RISTRETTO_D_MINUS_1_SQUARED[4] = {0x31ad5aaa44ed4d20, 0xd29e4a2cb01e1999,
                                                        0x4cdcd32f529b4eeb, 0x5968b37af66c2241};

/* Decodes the rows from `first` into r. `good` gets a mask of the canonical encodings; the other lanes of r
 * hold no point. */
OUTLINE void ristretto_decode(ge *r, vec *good, const uint8_t *rows, size_t stride, size_t first,
                              size_t count, int chains) {
    fe one[FE_CHAINS], s[FE_CHAINS], top[FE_CHAINS], bottom[FE_CHAINS], v[FE_CHAINS], w[FE_CHAINS],
        root[FE_CHAINS], t;
    vec is_square[FE_CHAINS];
    for (int c = 0; c < FE_CHAINS; c++) {
        vec given[4], canonical[4], wrong = v_set(0);
        v_read_rows(given, 4, rows, stride, first + (size_t)c * LANES, count);
        fe_from_words(&s[c], given);
        fe_to_words(canonical, &s[c]);
        for (int i = 0; i < 4; i++) wrong |= given[i] ^ canonical[i];
        good[c] = v_is_zero(wrong | (given[0] & 1));

        /* y = top / bottom = (1 - s^2) / (1 + s^2) */
        fe_set_small(&one[c], 1);
        fe_sqr_apart(&t, &s[c]);
        fe_minus(&top[c], &one[c], &t);
        fe_plus(&bottom[c], &one[c], &t);

        /* x^2 = 4 s^2 / v, with v = -(d top^2 + bottom^2). One root of w = v bottom^2 gives both quotients.
         */
        fe_sqr_apart(&v[c], &top[c]);
        fe_times_constant(&v[c], &v[c], GE_D);
        fe_sqr_apart(&t, &bottom[c]);
        fe_plus(&v[c], &v[c], &t);
        fe_flip_if(&v[c], v_set(UINT64_MAX));
        fe_mul_apart(&w[c], &v[c], &t);
    }
    fe_sqrt_ratio(root, is_square, one, w, chains);
    for (int c = 0; c < chains; c++) {
        ge *p = &r[c];
        fe_mul_apart(&t, &root[c], &bottom[c]); /* 1 / sqrt(v) */
        fe_plus(&p->x, &s[c], &s[c]);
        fe_times(&p->x, &p->x, &t);
        fe_abs(&p->x);
        fe_times(&t, &t, &root[c]);
        fe_times(&t, &t, &v[c]); /* 1 / bottom */
        fe_mul_apart(&p->y, &top[c], &t);
        ge_from_xy(p);
        good[c] &= is_square[c] & ~fe_is_odd(&p->t) & ~fe_is_zero(&p->y);
    }
}

/* Gives the field element s whose bytes are the encoding of each point. */
OUTLINE void ristretto_encode(fe *s, const ge *points, int chains) {
    fe one[FE_CHAINS], u[FE_CHAINS], xy[FE_CHAINS], w[FE_CHAINS], root[FE_CHAINS], t;
    vec is_square[FE_CHAINS];
    for (int c = 0; c < FE_CHAINS; c++) {
        const ge *p = &points[c < chains ? c : 0];
        /* u = Z^2 - Y^2 and w = u (XY)^2 */
        fe_plus(&t, &p->z, &p->y);
        fe_minus(&u[c], &p->z, &p->y);
        fe_times(&u[c], &u[c], &t);
        fe_mul_apart(&xy[c], &p->x, &p->y);
        fe_sqr_apart(&t, &xy[c]);
        fe_set_small(&one[c], 1);
        fe_mul_apart(&w[c], &u[c], &t);
    }
    fe_sqrt_ratio(root, is_square, one, w, chains);
    for (int c = 0; c < chains; c++) {
        const ge *p = &points[c];
        fe x = p->x, y = p->y, scale, other_scale, z_inverse;
        fe_mul_apart(&scale, &root[c], &xy[c]);
        fe_mul_apart(&other_scale, &root[c], &u[c]);
        fe_mul_apart(&t, &scale, &other_scale);
        fe_mul_apart(&z_inverse, &t, &p->t);

        /* Move to the one of the four points where neither xy nor x is odd. */
        fe_mul_apart(&t, &p->t, &z_inverse);
        vec rotate = fe_is_odd(&t);
        fe_times_constant(&t, &p->y, FE_SQRT_MINUS_1);
        fe_take_if(&x, rotate, &t);
        fe_times_constant(&t, &p->x, FE_SQRT_MINUS_1);
        fe_take_if(&y, rotate, &t);
        fe_times_constant(&t, &other_scale, RISTRETTO_INVERSE_ROOT);
        fe_take_if(&scale, rotate, &t);
        fe_mul_apart(&t, &x, &z_inverse);
        fe_flip_if(&y, fe_is_odd(&t));

        /* s = |scale (Z - y)| */
        fe_minus(&t, &p->z, &y);
        fe_mul_apart(&s[c], &t, &scale);
        fe_abs(&s[c]);
    }
}

/* A mask of the lanes where p and q stand for the same element. */
OUTLINE vec ristretto_equal(const ge *p, const ge *q) {
    fe a, b;
    fe_mul_apart(&a, &p->x, &q->y);
    fe_mul_apart(&b, &p->y, &q->x);
    vec same = fe_equal(&a, &b);
    fe_mul_apart(&a, &p->y, &q->y);
    fe_mul_apart(&b, &p->x, &q->x);
    return same | fe_equal(&a, &b);
}

/* The sum of the Elligator images of two field elements. */
OUTLINE void ristretto_from_uniform(ge *sum, const fe seed[2]) {
    _Static_assert(FE_CHAINS >= 2, "the two square roots are interleaved");
    fe one, d, r[2], u[FE_CHAINS], v[FE_CHAINS], s[FE_CHAINS], t, n;
    vec is_square[FE_CHAINS];
    ge image[2];
    fe_set_small(&one, 1);
    fe_constant(&d, GE_D);
    for (int c = 0; c < 2; c++) {
        /* r = sqrt(-1) seed^2, u = (r + 1) (1 - d^2) and v = -(1 + r d) (r + d) */
        fe_sqr_apart(&t, &seed[c]);
        fe_times_constant(&r[c], &t, FE_SQRT_MINUS_1);
        fe_plus(&t, &r[c], &one);
        fe_times_constant(&u[c], &t, RISTRETTO_1_MINUS_DD);
        fe_mul_apart(&t, &r[c], &d);
        fe_plus(&t, &t, &one);
        fe_flip_if(&t, v_set(UINT64_MAX));
        fe_plus(&n, &r[c], &d);
        fe_mul_apart(&v[c], &t, &n);
    }
    fe_sqrt_ratio(s, is_square, u, v, 2);
    for (int c = 0; c < 2; c++) {
        ge_completed point;
        /* Where u / v is no square, s becomes -|s seed|. */
        fe_mul_apart(&t, &s[c], &seed[c]);
        fe_flip_if(&t, ~fe_is_odd(&t));
        fe_take_if(&s[c], ~is_square[c], &t);

        /* n = -(r - 1) (d - 1)^2 - v for a square, and r (r - 1) (d - 1)^2 - v otherwise. */
        fe_minus(&t, &r[c], &one);
        fe_times_constant(&t, &t, RISTRETTO_D_MINUS_1_SQUARED);
        fe_mul_apart(&n, &t, &r[c]);
        fe_take_if(&n, is_square[c], &t);
        fe_flip_if(&n, is_square[c]);
        fe_minus(&n, &n, &v[c]);

        /* x = 2 s v / (n sqrt(-d - 1)) and y = (1 - s^2) / (1 + s^2) */
        fe_times_constant(&point.g, &n, RISTRETTO_ROOT);
        fe_plus(&t, &s[c], &s[c]);
        fe_mul_apart(&point.e, &t, &v[c]);
        fe_sqr_apart(&t, &s[c]);
        fe_minus(&point.h, &one, &t);
        fe_plus(&point.f, &one, &t);
        ge_finish(&image[c], &point);
    }
    ge_add(sum, &image[0], &image[1]);
}

#endif
