/* The sums of one randomised equation for many rows. With c = h mod 8, T = R + c A and a weight z for each
 * row, a set of valid rows has
 *
 *     8 (sum z T + sum z (h - c) A - (sum z S) B) = 0,
 *
 * and under the cofactorless rules every bit sum of the T is free of torsion. The cofactored rules take
 * c = 0. docs/verification.md has the argument. */
#ifndef LC_SCHEME_ED25519_EQUATION_H
#define LC_SCHEME_ED25519_EQUATION_H

#include "curve/base.h"
#include "curve/pippenger.h"
#include "scheme/ed25519_screen.h"
#include "scheme/group_rows.h"

#define RESIDUE_SIZES 5

/* c, from -4 to 3. */
INLINE int equation_residue(const lc_hashed *row, unsigned rules) {
    return rules & LC_COFACTORED ? 0 : (row->challenge[0] + 4) % 8 - 4;
}

/* |c| under cofactorless rules, from 0 to 4. */
INLINE size_t equation_residue_size(const lc_hashed *row) {
    const int c = equation_residue(row, 0);
    return (size_t)(c < 0 ? -c : c);
}

/* Writes the points in the form that the buckets add. */
OUTLINE void equation_point_terms(ge_niels_row *terms, const lc_decoded *points, size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        ge p;
        ge_niels niels;
        fe_read_rows(&p.x, points->x, sizeof *points, first, count);
        fe_read_rows(&p.y, points->y, sizeof *points, first, count);
        ge_affine_to_niels(&niels, &p);
        ge_store_niels(terms, first, count, &niels);
    }
}

typedef struct {
    ge_block block;
    size_t by_size[BLOCK_ROWS];
} terms_scratch;

/* Lists `count` rows from `start` by the size of c, smallest first. */
OUTLINE void equation_sort_by_residue(size_t *sorted, const lc_hashed *rows, size_t start, size_t count) {
    size_t place[RESIDUE_SIZES + 1] = {0};
    for (size_t i = start; i < start + count; i++) place[equation_residue_size(&rows[i]) + 1]++;
    for (size_t size = 1; size < RESIDUE_SIZES; size++) place[size] += place[size - 1];
    for (size_t i = start; i < start + count; i++) sorted[place[equation_residue_size(&rows[i])]++] = i;
}

/* r = T for a row in each lane, by adding its key's term up to four times. The last lane needs the most. */
OUTLINE void equation_add_residue(ge *r, const lc_signed *in, const size_t row[LANES],
                                  const ge_niels_row *key_terms, const ge_niels_row *identity) {
    lc_decoded commitments[LANES];
    EACH_LANE(lane) commitments[lane] = in->commitments[row[lane]];
    ge_read_decoded(r, commitments, 0, LANES);
    for (size_t done = 0; done < equation_residue_size(&in->rows[row[LANES - 1]]); done++) {
        ge_addends addends;
        ge_completed sum;
        EACH_LANE(lane) {
            const lc_hashed *own = &in->rows[row[lane]];
            const bool adds = done < equation_residue_size(own);
            addends.row[lane] = adds ? key_terms[in->key_index[row[lane]]].at : identity->at;
            addends.negative[lane] = 0 - (uint64_t)(equation_residue(own, 0) < 0);
        }
        ge_add_niels_rows_vartime(&sum, r, &addends);
        ge_finish(r, &sum);
    }
}

static void equation_terms_vartime(void *row_terms, void *key_terms, const lc_signed *in, size_t count,
                                   size_t keys, unsigned rules, void *scratch) {
    terms_scratch *s = scratch;
    ge_niels_row identity;
    equation_point_terms(key_terms, in->keys, keys);
    if (rules & LC_COFACTORED) {
        equation_point_terms(row_terms, in->commitments, count);
        return;
    }
    ge_niels_row_identity(&identity);
    for (size_t start = 0; start < count; start += BLOCK_ROWS) {
        const size_t rows = min_size(count - start, BLOCK_ROWS);
        equation_sort_by_residue(s->by_size, in->rows, start, rows);
        for (size_t first = 0; first < rows; first += LANES) {
            size_t row[LANES];
            ge p;
            EACH_LANE(lane) row[lane] = s->by_size[lane_row(first, lane, rows)];
            equation_add_residue(&p, in, row, key_terms, &identity);
            ge_block_put(&s->block, first / LANES, &p);
        }
        ge_block_normalize(&s->block, vectors_for(rows), true);
        for (size_t first = 0; first < rows; first += LANES) {
            fe_row *at[LANES];
            ge_niels niels;
            EACH_LANE(lane)
                at[lane] = ((ge_niels_row *)row_terms)[s->by_size[lane_row(first, lane, rows)]].at;
            ge_niels_from_halves(&niels, &s->block.x[first / LANES], &s->block.y[first / LANES]);
            ge_scatter_niels(at, &niels);
        }
    }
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

/* Gives the weight of B, and of each key, in the equation of the rows from `start` up to `stop`. */
OUTLINE void equation_weigh(sc *base_weight, uint8_t *key_weights, const lc_weighted *in, size_t start,
                            size_t stop) {
    const int64_t *key_index = in->rows.key_index;
    uint64_t of_base[8] = {0}, of_key[8] = {0};
    for (size_t i = start; i < stop; i++) {
        const lc_hashed *row = &in->rows.rows[i];
        const int c = equation_residue(row, in->rules);
        const uint64_t high = c < 0 ? UINT64_MAX : 0;
        sc z = sc_load(in->weights + 32 * i), s = sc_load(row->signature + 32), h = sc_load(row->challenge);
        equation_add_product(of_base, &s, &z);
        /* h - c is neither negative nor past 2^256, so words that wrap give it exactly. */
        words_sub(&h, &h, &(sc){{(uint64_t)c, high, high, high}});
        equation_add_product(of_key, &h, &z);
        if (i + 1 == stop || key_index[i + 1] != key_index[i]) {
            sc_reduce(&h, of_key);
            sc_store(key_weights + 32 * (key_index[i] - key_index[start]), &h);
            memset(of_key, 0, sizeof of_key);
        }
    }
    sc_reduce(base_weight, of_base);
    sc_sub(base_weight, &(sc){{0}}, base_weight);
}

typedef struct {
    pippenger_buckets buckets;
    uint8_t key_weights[LC_MOST_TERMS][32];
    ge_row row_windows[LANES][PIPPENGER_MAX_WINDOWS], key_windows[LANES][PIPPENGER_MAX_WINDOWS];
    ge_row bit_sums[2 * LC_WEIGHT_BITS]; /* a last step's idle lanes write past the weights' bits */
} equation_work;

/* The sums of `ranges` ranges of rows, at most LANES. Each range has all the lanes for its buckets, and then
 * one for the doublings, which take as long for one range as for a vector of them. */
OUTLINE void equation_sum_vector(lc_point *totals, lc_point *bit_sums, const lc_weighted *in,
                                 const int64_t *starts, const int64_t *stops, size_t ranges,
                                 const lc_public_base *base, equation_work *work) {
    const int64_t *key_index = in->rows.key_index;
    size_t most_rows = 0, most_keys = 0;
    for (size_t i = 0; i < ranges; i++) {
        most_rows = max_size(most_rows, (size_t)(stops[i] - starts[i]));
        most_keys = max_size(most_keys, (size_t)(key_index[stops[i] - 1] - key_index[starts[i]] + 1));
    }
    const pippenger_plan of_rows = pippenger_choose(most_rows, in->weight_bits, false);
    const pippenger_plan of_keys = pippenger_choose(most_keys, SC_SIGNED_BITS, true);
    sc base_weight[LANES];
    ge p, q;
    for (size_t i = 0; i < ranges; i++) {
        const size_t start = (size_t)starts[i], stop = (size_t)stops[i], first_key = (size_t)key_index[start];
        for (unsigned step = 0; step < of_rows.steps; step++)
            pippenger_step_vartime(work->row_windows[i], work->bit_sums,
                                   (const ge_niels_row *)in->row_terms + start, in->weights + 32 * start,
                                   stop - start, &of_rows, step, &work->buckets);
        for (size_t bit = 0; bit_sums && bit < in->weight_bits; bit += LANES) {
            ge_load(&p, &work->bit_sums[bit], 1);
            group_write(bit_sums + i * in->weight_bits, bit, in->weight_bits, &p);
        }
        if (!totals) continue;
        equation_weigh(&base_weight[i], work->key_weights[0], in, start, stop);
        for (unsigned step = 0; step < of_keys.steps; step++)
            pippenger_step_vartime(work->key_windows[i], NULL,
                                   (const ge_niels_row *)in->key_terms + first_key, work->key_weights[0],
                                   (size_t)key_index[stop - 1] - first_key + 1, &of_keys, step,
                                   &work->buckets);
    }
    if (!totals) return;
    for (size_t idle = ranges; idle < LANES; idle++) {
        base_weight[idle] = base_weight[0];
        memcpy(work->row_windows[idle], work->row_windows[0], of_rows.windows * sizeof(ge_row));
        memcpy(work->key_windows[idle], work->key_windows[0], of_keys.windows * sizeof(ge_row));
    }
    pippenger_total(&p, work->row_windows[0], PIPPENGER_MAX_WINDOWS, &of_rows);
    pippenger_total(&q, work->key_windows[0], PIPPENGER_MAX_WINDOWS, &of_keys);
    ge_add(&p, &p, &q);
    base_add_vartime(&p, base, base_weight);
    ge_double_times(&p, &p, 3);
    group_write(totals, 0, ranges, &p);
}

static void equation_sums_vartime(lc_point *totals, lc_point *bit_sums, const lc_weighted *in,
                                  const int64_t *starts, const int64_t *stops, size_t ranges,
                                  const lc_public_base *base, void *work) {
    for (size_t first = 0; first < ranges; first += LANES)
        equation_sum_vector(totals ? totals + first : NULL,
                            bit_sums ? bit_sums + first * in->weight_bits : NULL, in, starts + first,
                            stops + first, min_size(ranges - first, LANES), base, work);
}

#endif
