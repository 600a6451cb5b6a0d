/* Multiplication by a fixed point with no doublings. Window i of its table holds 0, 1, ..., 2^(width-1) times
 * 2^(width i) P, and a product is one signed addition a window. The digits add up to the scalar as an
 * integer, so the result is exact for points of any order. */
#ifndef LC_CURVE_COMB_H
#define LC_CURVE_COMB_H

#include "curve/edwards_rows.h"
#include "scalar/digits.h"

#define COMB_ENTRIES(width) (((size_t)1 << ((width) - 1)) + 1)
#define COMB_ROWS(width) (SC_WINDOWS(width) * COMB_ENTRIES(width))

typedef struct {
    ge_block block;
    ge_row bases[LANES * SC_WINDOWS(LC_COMB_MIN_WIDTH)];
    fe_row *destination[FE_BLOCK][LANES];
} comb_scratch;

/* Makes the first `count` vectors of the block affine, and writes each point to its destination. */
OUTLINE void comb_flush(comb_scratch *s, size_t count) {
    ge_block_normalize(&s->block, count, true);
    for (size_t i = 0; i < count; i++) {
        ge_niels niels;
        ge_niels_from_halves(&niels, &s->block.x[i], &s->block.y[i]);
        ge_scatter_niels(s->destination[i], &niels);
    }
}

/* Builds tables, one after another, for the first `points` lanes of p. The lanes then share out the windows
 * of all of them, so that one point alone keeps every lane busy. */
OUTLINE void comb_build(ge_niels_row *tables, const ge *p, size_t points, unsigned width, comb_scratch *s) {
    const size_t windows = SC_WINDOWS(width), entries = COMB_ENTRIES(width), jobs = points * windows;
    ge base = *p, multiple;
    for (size_t i = 0; i < windows; i++) {
        if (i) ge_double_times(&base, &base, width);
        ge_store(&s->bases[i], windows, &base);
    }
    size_t waiting = 0;
    for (size_t first = 0; first < jobs; first += LANES) {
        fe_row *at[LANES];
        ge_cached step;
        ge_completed sum;
        EACH_LANE(lane) at[lane] = s->bases[lane_row(first, lane, jobs)].at;
        ge_gather(&base, at);
        ge_to_cached(&step, &base);
        ge_identity(&multiple);
        for (size_t entry = 0; entry < entries; entry++) {
            if (entry) {
                ge_add_cached(&sum, &multiple, &step);
                ge_finish(&multiple, &sum);
            }
            EACH_LANE(lane)
                s->destination[waiting][lane] = tables[lane_row(first, lane, jobs) * entries + entry].at;
            ge_block_put(&s->block, waiting++, &multiple);
            if (waiting == FE_BLOCK) {
                comb_flush(s, waiting);
                waiting = 0;
            }
        }
    }
    if (waiting) comb_flush(s, waiting);
}

/* Points each lane at the entry for its scalar's digit in this window, and starts to fetch it. */
INLINE void comb_choose_vartime(ge_addends *r, const ge_niels_row *const table[LANES], const sc k[LANES],
                                unsigned window, unsigned width) {
    EACH_LANE(lane) {
        sc_digit digit = sc_signed_digit(&k[lane], window, width);
        r->row[lane] = table[lane][window * COMB_ENTRIES(width) + digit.size].at;
        r->negative[lane] = digit.negative;
        prefetch_row(r->row[lane], sizeof(ge_niels_row));
    }
}

/* r += k P, with a table and a scalar below 2^253 for each lane. */
OUTLINE void comb_add_vartime(ge *r, const ge_niels_row *const table[LANES], const sc k[LANES],
                              unsigned width) {
    const unsigned windows = SC_WINDOWS(width);
    ge_addends addends[2];
    comb_choose_vartime(&addends[0], table, k, 0, width);
    for (unsigned i = 0; i < windows; i++) {
        if (i + 1 < windows) comb_choose_vartime(&addends[~i & 1], table, k, i + 1, width);
        ge_accumulate_rows_vartime(r, r, &addends[i & 1]);
    }
    ge_tighten(r);
}

#endif
