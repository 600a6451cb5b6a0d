/* Sums of a few products k P with shared doublings and fixed signed windows. Unlike a NAF, a fixed window
 * adds at the same steps in every lane. The scalars are integers: the result is exact for any point. */
#ifndef LC_CURVE_STRAUS_H
#define LC_CURVE_STRAUS_H

#include "curve/edwards_rows.h"
#include "scalar/digits.h"

#define STRAUS_MAX_WIDTH 5

/* Each lane's scalar, below 2^253, and 0, 1, ..., 2^(width-1) times its point. */
typedef struct {
    ge_cached_row multiple[(1 << (STRAUS_MAX_WIDTH - 1)) + 1][LANES];
    sc k[LANES];
    uint64_t negative[LANES]; /* masks: subtract the product */
} straus_term;

/* Stores each lane's point as its multiple number `index`. */
INLINE void straus_keep(straus_term *term, size_t index, const ge_cached *cached) {
    fe_row *at[LANES];
    EACH_LANE(lane) at[lane] = term->multiple[index][lane].at;
    ge_scatter_cached(at, cached);
}

/* Fills in the multiples of p. */
OUTLINE void straus_prepare(straus_term *term, const ge *p, unsigned width) {
    ge multiple[(1 << (STRAUS_MAX_WIDTH - 2)) + 1], current;
    ge_cached once, cached;
    ge_completed next;
    const size_t last = (size_t)1 << (width - 1);
    fe_set_small(&cached.plus, 1);
    fe_set_small(&cached.minus, 1);
    fe_set_small(&cached.t2d, 0);
    fe_set_small(&cached.z2, 2);
    straus_keep(term, 0, &cached);
    ge_to_cached(&once, p);
    straus_keep(term, 1, &once);
    const ge *previous = p;
    for (size_t i = 2; i <= last; i++) {
        ge *r = i <= last / 2 ? &multiple[i] : &current;
        if (i % 2) {
            ge_add_cached(&next, previous, &once);
        } else {
            ge_double(&next, i == 2 ? p : &multiple[i / 2]);
        }
        ge_finish(r, &next);
        ge_to_cached(&cached, r);
        straus_keep(term, i, &cached);
        previous = r;
    }
}

/* Returns whether any lane has something to add. */
INLINE bool straus_choose_vartime(ge_addends *r, const straus_term *term, unsigned window, unsigned width) {
    uint64_t any = 0;
    EACH_LANE(lane) {
        sc_digit digit = sc_signed_digit(&term->k[lane], window, width);
        r->row[lane] = term->multiple[digit.size][lane].at;
        r->negative[lane] = digit.negative ^ term->negative[lane];
        any |= digit.size;
    }
    return any;
}

/* r = the sum of the terms' products. The longest scalar sets the number of doublings. */
OUTLINE void straus_vartime(ge *r, const straus_term *terms, size_t count, unsigned width) {
    sc all = {{0}};
    for (size_t t = 0; t < count; t++) {
        EACH_LANE(lane)
            for (int i = 0; i < 4; i++) all.word[i] |= terms[t].k[lane].word[i];
    }
    const unsigned top = sc_length_vartime(&all) / width;
    ge_completed sum;
    fe_set_small(&sum.e, 0);
    fe_set_small(&sum.f, 1);
    fe_set_small(&sum.g, 1);
    fe_set_small(&sum.h, 1);
    for (unsigned window = top + 1; window-- > 0;) {
        for (unsigned i = 0; window < top && i < width; i++) {
            ge_finish_xyz(r, &sum);
            ge_double(&sum, r);
        }
        for (size_t t = 0; t < count; t++) {
            ge_addends addends;
            if (!straus_choose_vartime(&addends, &terms[t], window, width)) continue;
            ge_finish(r, &sum);
            ge_add_cached_rows_vartime(&sum, r, &addends);
        }
    }
    ge_finish(r, &sum);
}

#endif
