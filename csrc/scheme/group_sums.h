/* Sums of points: row by row, of runs of rows, and weighted by public scalars. api/groups.h describes the
 * kernels, which are the `static` functions. */
#ifndef LC_SCHEME_GROUP_SUMS_H
#define LC_SCHEME_GROUP_SUMS_H

#include "curve/pippenger.h"
#include "scheme/group_rows.h"

/* Writes left + right, or left - right, for the rows that the lanes work on. */
OUTLINE void group_add_vector(lc_point *out, const lc_column *left, const lc_column *right, bool subtract,
                              size_t first, size_t count) {
    ge p, q;
    group_read(&p, left, first, count);
    group_read(&q, right, first, count);
    if (subtract) ge_negate_if(&q, v_set(UINT64_MAX));
    ge_add(&p, &p, &q);
    group_write(out, first, count, &p);
}

static void group_add(lc_point *out, const lc_column *p, const lc_column *q, bool subtract, size_t count) {
    for (size_t first = 0; first < count; first += LANES) group_add_vector(out, p, q, subtract, first, count);
    wipe_stack();
}

/* Apart from its kernel, so that the points lie in the part of the stack that is wiped. */
OUTLINE void group_select_row(uint8_t *out, uint8_t flag, const uint8_t *p, const uint8_t *q) {
    const uint64_t mask = ct_mask(flag & 1);
    for (size_t at = 0; at < sizeof(lc_point); at += 8)
        store64(out + at, (load64(p + at) & mask) | (load64(q + at) & ~mask));
}

static void group_select(lc_point *out, const lc_column *flags, const lc_column *p, const lc_column *q,
                         size_t count) {
    for (size_t i = 0; i < count; i++)
        group_select_row((uint8_t *)&out[i], flags->rows[flags->stride * i], p->rows + p->stride * i,
                         q->rows + q->stride * i);
    wipe_stack();
}

/* Writes the sum of the rows from `start` up to `end`. Each lane adds up its share of the rows, and then the
 * lanes are added in pairs until one is left. */
OUTLINE void group_sum_run(lc_point *out, const lc_column *points, size_t start, size_t end) {
    ge total, p;
    for (size_t first = start; first < end; first += LANES) {
        uint64_t in_run[LANES];
        EACH_LANE(lane) in_run[lane] = first + lane < end ? UINT64_MAX : 0;
        group_read(&p, points, first, end);
        if (end - first < LANES) group_keep_if(&p, v_load(in_run));
        if (first > start) ge_add(&p, &p, &total);
        total = p;
    }
    ge_add_lanes(&total, end - start);
    if (start < end) group_write(out, 0, 1, &total);
}

static void group_sum(lc_point *out, const lc_column *points, const int64_t *ends, size_t runs) {
    for (size_t i = 0; i < runs; i++)
        group_sum_run(&out[i], points, i ? (size_t)ends[i - 1] : 0, (size_t)ends[i]);
    wipe_stack();
}

static void group_msm_terms(void *terms, const lc_column *points, size_t count, void *scratch) {
    for (size_t start = 0; start < count; start += BLOCK_ROWS) {
        const size_t rows = min_size(count - start, BLOCK_ROWS);
        group_read_block(scratch, points, start, rows);
        ge_block_to_niels((ge_niels_row *)terms + start, scratch, rows);
    }
}

static void group_msm_vartime(lc_point *out, const void *terms, const uint8_t *scalars, size_t count,
                              void *work) {
    sc all = {{0}};
    ge total;
    for (size_t i = 0; i < 4 * count; i++) all.word[i % 4] |= load64(scalars + 8 * i);
    const unsigned bits = (unsigned)min_size(sc_length_vartime(&all), SC_SIGNED_BITS - 1);
    pippenger_vartime(&total, &(pippenger_terms){terms, scalars, count}, 1, bits, false, work);
    group_write(out, 0, 1, &total);
}

#endif
