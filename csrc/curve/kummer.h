/* The Gaudry-Schost Kummer surface modulo 2^127 - 1, one point per lane. Constant time.
 *
 * H is the Hadamard transform, and products of points are entry by entry. A ladder step is
 *   2P = E H(K H(P)^2)^2,   P + Q = D H(K H(P) H(Q))^2,
 * where E, K and D are proportional to the inverses of the identity, of H(identity) and of P - Q. */
#ifndef LC_CURVE_KUMMER_H
#define LC_CURVE_KUMMER_H

#define KUMMER_SCALAR_BITS 251
#define EACH_COORDINATE(c) UNROLLED(int c = 0; c < 4; c++)

/* Unrolling a step's loops makes their multipliers constants. With five limbs, though, the unrolled step
 * would not fit the micro-operation cache. */
#if F127_LIMBS < 5
#define STEP_LOOP UNROLLED
#else
#define STEP_LOOP for
#endif

/* x, y, z and t, up to a common factor. */
typedef struct {
    f127 at[4];
} kummer_point;

typedef struct {
    f127_wide at[4];
} kummer_wide;

/* x/y, x/z and x/t. With a 1 in front, this is also D. */
typedef struct {
    f127 at[3];
} kummer_ratios;

static const int64_t KUMMER_IDENTITY[4] = {11, -22, -19, -3};

/* K and E without signs. The first entry of each is negative, and kummer_transform_scaled negates it. */
static const uint64_t KUMMER_K[4] = {833, 2499, 1617, 561}, KUMMER_E[4] = {114, 57, 66, 418};

/* r = H(x, y, z, t) or, if negated, H(-x, y, z, t), for columns below 2^bits. A bias on x reaches all four
 * results, and their carry chains run side by side. */
INLINE void kummer_hadamard(kummer_point *restrict r, const kummer_wide *a, bool negated, int bits) {
    f127_column carry[4] = {0};
    CHECKED(EACH_COORDINATE(c) CHECK(a->at[c].bits <= bits);)
    EACH_F127_LIMB(i) {
        f127_column x = a->at[0].column[i], y = a->at[1].column[i];
        f127_column z = a->at[2].column[i], t = a->at[3].column[i];
        x = negated ? f127_bias(i, bits) - x : f127_bias(i, bits) + x;
        f127_column plus = f127_opaque(z + t), minus = f127_opaque(z - t);
        f127_column first = f127_opaque(x + y), second = f127_opaque(x - y);
        f127_column h[4] = {first + plus, first - plus, second + minus, second - minus};
        EACH_COORDINATE(c) f127_carry_step(&r->at[c], &carry[c], h[c], i);
    }
    EACH_COORDINATE(c) f127_carry_end(&r->at[c], carry[c], bits + 3);
}

/* r = H(a), for four products. */
OUTLINE void kummer_transform_products(kummer_point *restrict r, const kummer_wide *a) {
    kummer_hadamard(r, a, false, F127_PRODUCT_BITS);
}

/* r = H(a), for four products that were scaled by KUMMER_K or KUMMER_E. */
OUTLINE void kummer_transform_scaled(kummer_point *restrict r, const kummer_wide *a) {
    kummer_hadamard(r, a, true, F127_SCALED_BITS);
}

/* r = H(r). Twice gives 4r, the same point. */
OUTLINE void kummer_transform(kummer_point *r) {
    kummer_wide wide;
    EACH_COORDINATE(c) f127_widen(&wide.at[c], &r->at[c]);
    kummer_transform_products(r, &wide);
}

/* r = k a^2. */
INLINE void kummer_sqr_scaled(f127_wide *restrict r, const f127 *a, uint64_t k) {
    f127_wide square;
    f127_sqr_wide(&square, a);
    f127_scale(r, &square, v_set(k));
}

/* One ladder step, from u = H(P) and v = H(Q) to u = H(2P), or H(2Q) where the mask is set, and v = H(P + Q).
 * d holds the ratios of P - Q. The sum is symmetric, so nothing is swapped. */
OUTLINE void kummer_step(kummer_point *restrict u, kummer_point *restrict v, vec mask,
                         const kummer_ratios *d) {
    kummer_wide twice, sum;
    STEP_LOOP(int c = 0; c < 4; c++) {
        f127 chosen;
        f127_wide product;
        f127_mul_wide(&product, &u->at[c], &v->at[c]);
        f127_scale(&sum.at[c], &product, v_set(KUMMER_K[c]));
        f127_select(&chosen, mask, &v->at[c], &u->at[c]);
        kummer_sqr_scaled(&twice.at[c], &chosen, KUMMER_K[c]);
    }
    kummer_transform_scaled(v, &sum);
    kummer_transform_scaled(u, &twice);
    STEP_LOOP(int c = 1; c < 4; c++) {
        f127 square;
        f127_wide wide;
        f127_sqr_wide(&wide, &v->at[c]);
        f127_carry(&square, &wide, F127_PRODUCT_BITS);
        kummer_sqr_scaled(&twice.at[c], &u->at[c], KUMMER_E[c]);
        f127_mul_wide(&sum.at[c], &square, &d->at[c - 1]);
    }
    f127_sqr_wide(&sum.at[0], &v->at[0]);
    kummer_sqr_scaled(&twice.at[0], &u->at[0], KUMMER_E[0]);
    kummer_transform_products(v, &sum);
    kummer_transform_scaled(u, &twice);
}

/* The point whose ratios are (u, v, w): (uvw, vw, uw, uv). */
OUTLINE void kummer_from_ratios(kummer_point *r, const kummer_ratios *a) {
    for (int c = 0; c < 3; c++) f127_mul(&r->at[c + 1], &a->at[(c + 1) % 3], &a->at[(c + 2) % 3]);
    f127_mul(&r->at[0], &a->at[0], &r->at[1]);
}

/* r = n p, for the low KUMMER_SCALAR_BITS of the little-endian words n. Defined off the surface too. */
OUTLINE void kummer_ladder(kummer_point *r, const vec n[4], const kummer_ratios *p) {
    kummer_point v;
    vec previous = v_set(0);
    for (int c = 0; c < 4; c++) f127_constant(&r->at[c], KUMMER_IDENTITY[c]);
    kummer_from_ratios(&v, p);
    kummer_transform(r);
    kummer_transform(&v);
    for (int i = KUMMER_SCALAR_BITS - 1; i >= 0; i--) {
        vec bit = v_bit_mask(n, i);
        kummer_step(r, &v, bit ^ previous, p);
        previous = bit;
    }
    for (int c = 0; c < 4; c++) f127_select(&r->at[c], previous, &v.at[c], &r->at[c]);
    kummer_transform(r);
}

/* A mask for q^2 + 344574175176 xyzt = 0, where
 *   q = 306475 (x^2 + y^2 + z^2 + t^2) + 240875 (xy + zt) - 12259 (xz + yt) - 485875 (xt + yz). */
OUTLINE vec kummer_is_on_surface(const kummer_point *p) {
    static const int64_t weight[4] = {306475, 240875, -12259, -485875};
    f127 q, sum, k;
    f127_constant(&q, 0);
    for (int step = 0; step < 4; step++) {
        f127_constant(&sum, 0);
        f127_constant(&k, weight[step]);
        for (int c = 0; c < 4; c++) {
            if (c <= (c ^ step)) f127_mul_add(&sum, &p->at[c], &p->at[c ^ step], &sum);
        }
        f127_mul_add(&q, &sum, &k, &q);
    }
    f127_constant(&k, 344574175176);
    for (int c = 0; c < 4; c++) f127_mul(&k, &k, &p->at[c]);
    f127_mul_add(&q, &q, &q, &k);
    return f127_is_zero(&q);
}

#endif
