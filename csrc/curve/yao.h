/* Several products of one point, which share its doublings, by Yao's method. With signed digits d_i,
 *
 *   k P = the sum over s = 1, 2, ..., 2^(width-1) of (the sum of +-2^(width i) P over the i with |d_i| >= s).
 *
 * Each lane adds its powers in order of falling digits, so the inner sums are among its running totals, and
 * all lanes add at every step. The scalars are integers: the result is exact for any point. */
#ifndef LC_CURVE_YAO_H
#define LC_CURVE_YAO_H

#include "curve/edwards_rows.h"
#include "scalar/digits.h"

#define YAO_WIDTH 5
#define YAO_WINDOWS SC_WINDOWS(YAO_WIDTH)
#define YAO_LARGEST (1 << (YAO_WIDTH - 1))

typedef struct {
    ge_cached_row power[YAO_WINDOWS][LANES]; /* 2^(width i) P */
    ge_addends addends[YAO_WINDOWS];         /* each lane's powers, largest digit first */
    ge total[YAO_WINDOWS + 1];               /* total[j] is the sum of the first j addends */
} yao_scratch;

/* Fills in the powers of p. */
OUTLINE void yao_prepare(yao_scratch *s, const ge *p) {
    ge power = *p;
    for (unsigned window = 0; window < YAO_WINDOWS; window++) {
        ge_cached cached;
        fe_row *at[LANES];
        if (window) ge_double_times(&power, &power, YAO_WIDTH);
        ge_to_cached(&cached, &power);
        EACH_LANE(lane) at[lane] = s->power[window][lane].at;
        ge_scatter_cached(at, &cached);
    }
}

/* Orders one lane's addends by a counting sort. Sets at_least[d] to the number of digits of size d or more.
 */
OUTLINE void yao_sort_vartime(yao_scratch *s, uint8_t at_least[YAO_LARGEST + 1], const sc *k, size_t lane) {
    sc_digit digit[YAO_WINDOWS];
    uint8_t having[YAO_LARGEST + 1] = {0}, larger = 0;
    UNROLLED(unsigned window = 0; window < YAO_WINDOWS; window++) {
        digit[window] = sc_signed_digit(k, window, YAO_WIDTH);
        having[digit[window].size]++;
    }
    for (unsigned size = YAO_LARGEST + 1; size-- > 0;) {
        at_least[size] = larger;
        larger = (uint8_t)(larger + having[size]);
    }
    for (unsigned window = 0; window < YAO_WINDOWS; window++) {
        ge_addends *next = &s->addends[at_least[digit[window].size]++];
        next->row[lane] = s->power[window][lane].at;
        next->negative[lane] = digit[window].negative;
    }
}

/* Lane l of r is lane l of from[l]. */
OUTLINE void yao_merge_lanes(ge *restrict r, const ge *const from[LANES]) {
    *r = *from[0];
    UNROLLED(size_t lane = 1; lane < LANES; lane++) {
        uint64_t only[LANES] = {0};
        only[lane] = UINT64_MAX;
        const vec mask = v_load(only);
        fe_select(&r->x, mask, &from[lane]->x, &r->x);
        fe_select(&r->y, mask, &from[lane]->y, &r->y);
        fe_select(&r->z, mask, &from[lane]->z, &r->z);
        fe_select(&r->t, mask, &from[lane]->t, &r->t);
    }
}

/* r = k P, for the point that was prepared and a scalar below 2^253 in each lane. */
OUTLINE void yao_mul_vartime(ge *r, yao_scratch *s, const sc k[LANES]) {
    uint8_t at_least[LANES][YAO_LARGEST + 1];
    unsigned steps = 0;
    EACH_LANE(lane) {
        yao_sort_vartime(s, at_least[lane], &k[lane], lane);
        if (at_least[lane][1] > steps) steps = at_least[lane][1];
    }
    ge_identity(&s->total[0]);
    for (unsigned step = 0; step < steps; step++) {
        ge_completed sum;
        ge_add_cached_rows_vartime(&sum, &s->total[step], &s->addends[step]);
        ge_finish(&s->total[step + 1], &sum);
    }
    for (unsigned size = 1; size <= YAO_LARGEST; size++) {
        const ge *own[LANES];
        ge inner;
        EACH_LANE(lane) own[lane] = &s->total[at_least[lane][size]];
        yao_merge_lanes(&inner, own);
        if (size == 1) {
            *r = inner;
        } else {
            ge_add(r, r, &inner);
        }
    }
}

#endif
