/* One randomised equation for many rows, each of which claims that R = a_1 P_1 + a_2 P_2 + ...
 *
 * Let c_k be a_k modulo 8, T = R - c_1 P_1 - c_2 P_2 - ..., and z a row's weight. If every claim is true,
 *
 *     8 (sum of z T - sum of z (a_1 - c_1) P_1 - sum of z (a_2 - c_2) P_2 - ...) = 0,
 *
 * and every bit sum of the T is free of torsion. A cofactored equation ignores torsion and takes c_k = 0, and
 * so does a product with B, which has none. docs/verification.md has the argument. */
#ifndef LC_SCHEME_EQUATION_H
#define LC_SCHEME_EQUATION_H

#include "curve/base.h"
#include "curve/pippenger.h"
#include "scheme/group_codecs.h"

#define RESIDUE_SIZES 5

/* c for one row, from -4 to 3. */
INLINE int equation_residue(const lc_summand *summand, size_t row) {
    return (summand->scalars.rows[summand->scalars.stride * row] + 4) % 8 - 4;
}

/* |c|, from 0 to 4. */
INLINE size_t equation_residue_size(const lc_summand *summand, size_t row) {
    const int c = equation_residue(summand, row);
    return (size_t)(c < 0 ? -c : c);
}

typedef struct {
    ge_block block;
    size_t by_size[BLOCK_ROWS];
} residues_scratch;

/* Lists `count` rows from `start` by the size of c, smallest first. */
OUTLINE void equation_sort_by_residue(size_t *sorted, const lc_summand *summand, size_t start, size_t count) {
    size_t place[RESIDUE_SIZES + 1] = {0};
    for (size_t i = start; i < start + count; i++) place[equation_residue_size(summand, i) + 1]++;
    for (size_t size = 1; size < RESIDUE_SIZES; size++) place[size] += place[size - 1];
    for (size_t i = start; i < start + count; i++) sorted[place[equation_residue_size(summand, i)]++] = i;
}

/* r -= c P for a row in each lane, in up to four additions. The last lane needs the most. */
OUTLINE void equation_subtract_residue(ge *r, const lc_summand *summand, const size_t row[LANES],
                                       const ge_niels_row *identity) {
    const ge_niels_row *terms = summand->terms;
    for (size_t done = 0; done < equation_residue_size(summand, row[LANES - 1]); done++) {
        ge_addends addends;
        ge_completed sum;
        EACH_LANE(lane) {
            const bool adds = done < equation_residue_size(summand, row[lane]);
            addends.row[lane] = adds ? terms[summand->index[row[lane]]].at : identity->at;
            addends.negative[lane] = 0 - (uint64_t)(equation_residue(summand, row[lane]) > 0);
        }
        ge_add_niels_rows_vartime(&sum, r, &addends);
        ge_finish(r, &sum);
    }
}

/* Reads the left side R of a row into each lane, from whatever form its caller keeps it in. */
typedef void equation_reader(ge *r, const void *source, const size_t row[LANES]);

/* Writes each row's R - c P as a term. `left` may be the source. */
OUTLINE void equation_write_left(ge_niels_row *left, equation_reader *read, const void *source,
                                 const lc_summand *summand, size_t count, residues_scratch *s) {
    ge_niels_row identity;
    ge_niels_row_identity(&identity);
    for (size_t start = 0; start < count; start += BLOCK_ROWS) {
        const size_t rows = min_size(count - start, BLOCK_ROWS);
        equation_sort_by_residue(s->by_size, summand, start, rows);
        for (size_t first = 0; first < rows; first += LANES) {
            size_t row[LANES];
            ge p;
            EACH_LANE(lane) row[lane] = s->by_size[lane_row(first, lane, rows)];
            read(&p, source, row);
            equation_subtract_residue(&p, summand, row, &identity);
            ge_block_put(&s->block, first / LANES, &p);
        }
        ge_block_normalize(&s->block, vectors_for(rows), true);
        for (size_t first = 0; first < rows; first += LANES) {
            fe_row *at[LANES];
            ge_niels niels;
            EACH_LANE(lane) at[lane] = left[s->by_size[lane_row(first, lane, rows)]].at;
            ge_niels_from_halves(&niels, &s->block.x[first / LANES], &s->block.y[first / LANES]);
            ge_scatter_niels(at, &niels);
        }
    }
}

OUTLINE void equation_read_terms(ge *r, const void *terms, const size_t row[LANES]) {
    ge_addends addends = {0};
    EACH_LANE(lane) addends.row[lane] = ((const ge_niels_row *)terms)[row[lane]].at;
    ge_from_niels_rows_vartime(r, &addends);
}

static void equation_subtract_residues_vartime(void *left, const lc_summand *summand, size_t count,
                                               void *scratch) {
    equation_write_left(left, equation_read_terms, left, summand, count, scratch);
}

/* sum += a z, for z below 2^128. Seven words hold the sum of 2^64 such products. */
INLINE void equation_add_product(uint64_t sum[8], const sc *a, const sc *z) {
    uint64_t product[6];
    uint128 column = 0;
    words_mul(product, z->word, 2, a->word, 4);
    UNROLLED(int i = 0; i < 7; i++) {
        column = (column >> 64) + sum[i] + (i < 6 ? product[i] : 0);
        sum[i] = (uint64_t)column;
    }
}

/* Writes the coefficient of each point that the rows from `start` up to `stop` have in one summand: the sum
 * of z (a - c) over that point's rows, modulo L. */
OUTLINE void equation_coefficients(uint8_t *out, const lc_weighted *in, const lc_summand *summand,
                                   size_t start, size_t stop) {
    const bool is_base = !summand->terms;
    uint64_t sum[8] = {0};
    for (size_t i = start; i < stop; i++) {
        const int c = is_base || in->cofactored ? 0 : equation_residue(summand, i);
        const uint64_t high = c < 0 ? UINT64_MAX : 0;
        sc z = sc_load(in->weights + 32 * i),
           a = sc_load(summand->scalars.rows + summand->scalars.stride * i);
        /* a - c is neither negative nor past 2^256, so words that wrap give it exactly. */
        words_sub(&a, &a, &(sc){{(uint64_t)c, high, high, high}});
        equation_add_product(sum, &a, &z);
        if (i + 1 == stop || (!is_base && summand->index[i + 1] != summand->index[i])) {
            sc_reduce(&a, sum);
            sc_store(out, &a);
            out += 32;
            memset(sum, 0, sizeof sum);
        }
    }
}

typedef struct {
    pippenger_work pippenger;
    uint8_t coefficients[LC_MOST_TERMS][32];
} equation_work;

/* Ranges of rows that share the lanes, so their number is a power of 2. Range i has its sums in lane i. */
typedef struct {
    const int64_t *starts, *stops;
    size_t count;
} equation_ranges;

/* r = the sum of z T for each range. Also writes their bit sums, unless that output is NULL. */
OUTLINE void equation_sum_left(ge *r, lc_point *bit_sums, const lc_weighted *in, equation_ranges ranges,
                               equation_work *work) {
    pippenger_terms sums[LANES] = {0};
    for (size_t i = 0; i < ranges.count; i++) {
        const size_t start = (size_t)ranges.starts[i], rows = (size_t)ranges.stops[i] - start;
        sums[i] = (pippenger_terms){(const ge_niels_row *)in->left + start, in->weights + 32 * start, rows};
    }
    const size_t stride =
        pippenger_vartime(r, sums, ranges.count, in->weight_bits, bit_sums, &work->pippenger);
    for (size_t i = 0; bit_sums && i < ranges.count; i++) {
        for (size_t bit = 0; bit < in->weight_bits; bit += LANES) {
            fe_row *at[LANES];
            ge sum;
            EACH_LANE(lane)
                at[lane] = work->pippenger.bit_sums[i * stride + lane_row(bit, lane, in->weight_bits)].at;
            ge_gather(&sum, at);
            group_write(bit_sums + i * in->weight_bits, bit, in->weight_bits, &sum);
        }
    }
}

/* r += the sum of z (a - c) P for each range, where the summand has points of its own. */
OUTLINE void equation_add_points(ge *r, const lc_weighted *in, const lc_summand *summand,
                                 equation_ranges ranges, equation_work *work) {
    pippenger_terms sums[LANES] = {0};
    ge sum;
    for (size_t i = 0; i < ranges.count; i++) {
        const size_t start = (size_t)ranges.starts[i], stop = (size_t)ranges.stops[i];
        const size_t points = (size_t)(summand->index[stop - 1] - summand->index[start] + 1);
        equation_coefficients(work->coefficients[start], in, summand, start, stop);
        sums[i] = (pippenger_terms){(const ge_niels_row *)summand->terms + summand->index[start],
                                    work->coefficients[start], points};
    }
    pippenger_vartime(&sum, sums, ranges.count, SC_SIGNED_BITS - 1, false, &work->pippenger);
    ge_add(r, r, &sum);
}

/* r += the sum of z a B for each range. */
OUTLINE void equation_add_base(ge *r, const lc_weighted *in, const lc_summand *summand,
                               equation_ranges ranges, const lc_public_base *base) {
    sc coefficient[LANES] = {0};
    for (size_t i = 0; i < ranges.count; i++) {
        uint8_t bytes[32];
        equation_coefficients(bytes, in, summand, (size_t)ranges.starts[i], (size_t)ranges.stops[i]);
        coefficient[i] = sc_load(bytes);
    }
    base_add_vartime(r, base, coefficient);
}

static void equation_sums_vartime(lc_point *totals, lc_point *bit_sums, const lc_weighted *in,
                                  const int64_t *starts, const int64_t *stops, size_t count,
                                  const lc_public_base *base, void *work) {
    for (size_t first = 0, together = LANES; first < count; first += together) {
        while (together > count - first) together /= 2;
        const equation_ranges ranges = {starts + first, stops + first, together};
        ge left, right;
        equation_sum_left(&left, bit_sums ? bit_sums + first * in->weight_bits : NULL, in, ranges, work);
        if (!totals) continue;
        ge_identity(&right);
        for (const lc_summand *summand = in->summands; summand < in->summands + in->summand_count;
             summand++) {
            if (summand->terms) {
                equation_add_points(&right, in, summand, ranges, work);
            } else {
                equation_add_base(&right, in, summand, ranges, base);
            }
        }
        ge_negate_if(&right, v_set(UINT64_MAX));
        ge_add(&left, &left, &right);
        ge_double_times(&left, &left, 3);
        group_write(totals, first, first + together, &left);
    }
}

/* Coordinates are below p, so equal numbers are equal bytes. The zeros of an unwritten sum do not pass. */
INLINE bool equation_is_identity_vartime(const lc_point *p) {
    static const uint8_t zero[32];
    return !memcmp(p->x, zero, 32) && !memcmp(p->y, p->z, 32) && memcmp(p->z, zero, 32);
}

/* The one place where a set of rows is accepted. */
static void equation_holds_vartime(uint8_t *flags, const lc_point *totals, const lc_point *bit_sums,
                                   size_t bits, size_t count) {
    for (size_t i = 0; i < count; i++) flags[i] = !totals || equation_is_identity_vartime(&totals[i]);
    for (size_t first = 0; bit_sums && first < count * bits; first += CHAIN_ROWS) {
        const size_t sums = min_size(count * bits - first, CHAIN_ROWS);
        uint8_t torsion_free[CHAIN_ROWS] = {0};
        group_test_subgroup(torsion_free, &(lc_column){(const uint8_t *)(bit_sums + first), sizeof *bit_sums},
                            0, sums);
        for (size_t i = 0; i < sums; i++) flags[(first + i) / bits] &= torsion_free[i];
    }
}

#endif
