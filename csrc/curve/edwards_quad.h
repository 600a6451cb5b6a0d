/* One Edwards point as the quad (Y, T, Z, X): an addition is two products and a doubling a square and a
 * product (Hisil, Wong, Carter and Dawson's parallel formulas). Constant time, unless named _vartime. */
#ifndef LC_CURVE_EDWARDS_QUAD_H
#define LC_CURVE_EDWARDS_QUAD_H

#include "curve/edwards.h"
#include "field/p25519_quad.h"
#include "scalar/sparse.h"

/* It may be a loose product, since every formula starts with a sum. */
typedef struct {
    fe ytzx;
} gq;

/* (Y + X, Y - X, 2Z, 2dT), of magnitude up to 2. */
typedef struct {
    fe parts;
} gq_cached;

/* r = the point in one lane of p. */
INLINE void gq_of_lane(gq *r, const ge *p, int lane) {
    quad_of_lane(&r->ytzx, (const fe *[]){&p->y, &p->t, &p->z, &p->x}, lane);
}

/* Every lane of r = the point p. */
INLINE void gq_spread(ge *r, const gq *p) {
    fe *const parts[4] = {&r->y, &r->t, &r->z, &r->x};
    UNROLLED(int l = 0; l < 4; l++) {
        quad_spread(parts[l], &p->ytzx, l);
        if (FE_SUMS_CARRY) fe_carry(parts[l]);
    }
}

/* From (H, E, G, F), as in ge_completed, to (HG, EH, GF, FE). */
INLINE void gq_finish(gq *r, fe *hegf) {
    fe next;
    fe_settle(hegf);
    quad_shuffle(&next, hegf, hegf, (int[]){2, 0, 3, 1});
    fe_mul_loose(&r->ytzx, hegf, &next);
}

OUTLINE void gq_double(gq *p) {
    const fe *a = &p->ytzx;
    fe sum, squares;
    quad_sum(&sum, (quad_term[]){{a, {0, 0, 2, 3}, {1, 1, 1, 1}}, {a, {3, 3, 3, 3}, {0, 1, 0, 0}}}, 2);
    fe_sqr_loose(&squares, &sum); /* of Y, X + Y, Z and X */
    quad_sum(&sum,
             (quad_term[]){{&squares, {0, 0, 0, 0}, {1, -1, 1, -1}},
                           {&squares, {3, 3, 3, 3}, {1, -1, -1, 1}},
                           {&squares, {1, 1, 2, 2}, {0, 1, 0, 1}},
                           {&squares, {1, 1, 2, 2}, {0, 0, 0, 1}}},
             4);
    gq_finish(p, &sum);
}

/* r = (Y + X, Y - X, Z, T) times the factors, as a loose product. */
OUTLINE void gq_scale_parts(fe *restrict r, const gq *p, const fe *factors) {
    const fe *a = &p->ytzx;
    fe parts;
    quad_sum(&parts, (quad_term[]){{a, {0, 0, 2, 1}, {1, 1, 1, 1}}, {a, {3, 3, 3, 3}, {1, -1, 0, 0}}}, 2);
    fe_mul_loose(r, &parts, factors); /* 3 x 2 */
}

OUTLINE void gq_to_cached(gq_cached *r, const gq *p) {
    fe factors;
    vec words[4];
    for (int i = 0; i < 4; i++) words[i] = (vec){i == 0, i == 0, i == 0 ? 2 : 0, GE_2D[i]};
    fe_from_words(&factors, words);
    gq_scale_parts(&r->parts, p, &factors);
    if (FE_SUMS_CARRY) fe_carry(&r->parts);
}

/* p += q. */
OUTLINE void gq_add(gq *p, const gq_cached *q) {
    fe products, sum;
    gq_scale_parts(&products, p, &q->parts);
    quad_sum(
        &sum,
        (quad_term[]){{&products, {1, 0, 3, 2}, {1, 1, 1, 1}}, {&products, {0, 1, 2, 3}, {1, -1, 1, -1}}}, 2);
    gq_finish(p, &sum);
}

/* Takes the lanes of p in groups of `ways`, 2 or 4, and adds up each group, its member l times 2^(shift l).
 * Lane i gets the sum of group i, and the lanes past the last group repeat it. */
OUTLINE void gq_merge_lanes(ge *p, int ways, unsigned shift) {
    gq total[2], next;
    gq_cached cached;
    for (int group = 0; group < LANES / ways; group++) {
        gq_of_lane(&total[group], p, group * ways + ways - 1);
        for (int l = ways - 2; l >= 0; l--) {
            for (unsigned i = 0; i < shift; i++) gq_double(&total[group]);
            gq_of_lane(&next, p, group * ways + l);
            gq_to_cached(&cached, &next);
            gq_add(&total[group], &cached);
        }
    }
    ge first;
    gq_spread(&first, &total[0]);
    gq_spread(p, &total[LANES / ways - 1]);
    ge_select(p, (vec){UINT64_MAX}, &first, p);
}

#define GQ_WIDTH 5
#define GQ_MULTIPLES (1 << (GQ_WIDTH - 2))

/* The odd multiples of the point in one lane of p, each followed by its negative. */
OUTLINE void gq_odd_multiples(gq_cached multiple[GQ_MULTIPLES][2], const ge *p, int lane) {
    gq sum, twice;
    gq_cached step;
    gq_of_lane(&sum, p, lane);
    twice = sum;
    gq_double(&twice);
    gq_to_cached(&step, &twice);
    for (int i = 0; i < GQ_MULTIPLES; i++) {
        gq_cached *pair = multiple[i];
        if (i) gq_add(&sum, &step);
        gq_to_cached(pair, &sum);
        quad_sum(&pair[1].parts, &(quad_term){&pair->parts, {1, 0, 2, 3}, {1, 1, 1, -1}}, 1);
    }
}

/* r = the sum of k[l] times lane l of p, over lanes 0 and 1, subtracted where `negative`. The scalars are
 * below 2^253. */
OUTLINE void gq_straus_vartime(gq *r, const ge *p, const sc k[2], const bool negative[2]) {
    gq_cached multiple[2][GQ_MULTIPLES][2];
    sc_sparse digits[2];
    ge identity;
    for (int l = 0; l < 2; l++) {
        gq_odd_multiples(multiple[l], p, l);
        sc_naf_vartime(&digits[l], &k[l], GQ_WIDTH);
    }
    ge_identity(&identity);
    gq_of_lane(r, &identity, 0);
    int top = SC_SIGNED_BITS - 1;
    while (top >= 0 && !digits[0].at[top] && !digits[1].at[top]) top--;
    for (int i = top; i >= 0; i--) {
        if (i < top) gq_double(r);
        for (int l = 0; l < 2; l++) {
            const int rank = digits[l].at[i];
            if (rank) gq_add(r, &multiple[l][(rank < 0 ? -rank : rank) - 1][(rank < 0) != negative[l]]);
        }
    }
}

#endif
