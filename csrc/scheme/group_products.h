/* Products of points by scalars, and sums of two of them, row by row. api/groups.h describes the kernels,
 * which are the `static` functions. */
#ifndef LC_SCHEME_GROUP_PRODUCTS_H
#define LC_SCHEME_GROUP_PRODUCTS_H

#include "curve/jsf.h"
#include "curve/ladder.h"
#include "curve/naf.h"
#include "curve/straus.h"
#include "curve/yao.h"
#include "scheme/group_rows.h"

/* Bits in a digit of the strategy LC_WINDOW. */
#define WINDOW_WIDTH 5

typedef struct {
    fe inverse[FE_BLOCK], prefix[FE_BLOCK];
} ladder_scratch;

typedef struct {
    ge_block block;
    ge_niels_row table[BLOCK_ROWS];
} sparse_scratch;

typedef union {
    ladder_scratch ladder;
    sparse_scratch sparse;
    straus_term straus[2];
    yao_scratch yao;
} products_scratch;

/* ---- In constant time ---- */

/* Apart from its kernel, so that the point lies in the part of the stack that is wiped. */
OUTLINE void group_build_secret(lc_secret_base *table, const lc_point *point, base_scratch *s) {
    ge p;
    group_read(&p, &(lc_column){(const uint8_t *)point, 0}, 0, 1);
    secret_comb_build(table, &p, s);
}

static void group_secret_table(lc_secret_base *table, const lc_point *point, void *scratch) {
    group_build_secret(table, point, scratch);
    wipe(scratch, sizeof(base_scratch));
    wipe_stack();
}

/* Writes the products of up to SECRET_WAYS vectors of rows from `first`, which share one pass over the
 * table. */
OUTLINE void group_mul_tabled_ways(lc_point *out, const lc_column *scalars, const lc_secret_base *table,
                                   size_t first, size_t count) {
    const size_t rows = min_size(count - first, SECRET_WAYS * LANES);
    sc k[SECRET_WAYS * LANES];
    ge p[SECRET_WAYS];
    for (size_t at = 0; at < SECRET_WAYS * LANES; at += LANES)
        group_read_scalars(k + at, scalars, first + at, count);
    base_mul_rows(p, table, k, rows);
    for (size_t at = 0; at < rows; at += LANES) group_write(out, first + at, count, &p[at / LANES]);
}

static void group_mul_tabled(lc_point *out, const lc_column *scalars, const lc_secret_base *table,
                             size_t count) {
    for (size_t first = 0; first < count; first += SECRET_WAYS * LANES)
        group_mul_tabled_ways(out, scalars, table, first, count);
    wipe_stack();
}

/* r = the products of the rows that the lanes work on, by the ladder. Call it for each vector in order: the
 * first call in every block inverts the denominators of the whole block. */
OUTLINE void group_ladder(ge *r, const lc_column *scalars, const lc_column *points, size_t first,
                          size_t count, ladder_scratch *s) {
    ge p;
    vec k[4];
    if (first % BLOCK_ROWS == 0) {
        const size_t vectors = min_size(vectors_for(count - first), FE_BLOCK);
        for (size_t i = 0; i < vectors; i++) {
            group_read_xyz(&p, points, first + i * LANES, count);
            ladder_denominator(&s->inverse[i], &p);
        }
        fe_invert_many(s->inverse, s->prefix, vectors);
    }
    group_read(&p, points, first, count);
    v_read_rows(k, 4, scalars->rows, scalars->stride, first, count);
    ladder_mul(r, k, &p, &s->inverse[first % BLOCK_ROWS / LANES]);
}

/* Writes the products of the rows that the lanes work on. */
OUTLINE void group_mul_vector(lc_point *out, const lc_column *scalars, const lc_column *points, size_t first,
                              size_t count, ladder_scratch *s) {
    ge product;
    group_ladder(&product, scalars, points, first, count, s);
    group_write(out, first, count, &product);
}

static void group_mul(lc_point *out, const lc_column *scalars, const lc_column *points, size_t count,
                      void *scratch) {
    for (size_t first = 0; first < count; first += LANES)
        group_mul_vector(out, scalars, points, first, count, scratch);
    wipe(scratch, sizeof(ladder_scratch));
    wipe_stack();
}

/* ---- For public scalars and points ---- */

static void group_public_table_vartime(void *table, const lc_point *point, unsigned width, void *scratch) {
    ge p;
    group_read(&p, &(lc_column){(const uint8_t *)point, 0}, 0, 1);
    comb_build(table, &p, 1, width, scratch);
}

/* r += the product of a term without points: its scalars times its table's point, or times B. */
OUTLINE void group_add_comb_vartime(ge *r, const lc_product *term, size_t first, size_t count,
                                    const lc_public_base *base) {
    const ge_niels_row *table[LANES];
    sc k[LANES];
    group_read_scalars(k, term->scalars, first, count);
    EACH_LANE(lane) table[lane] = term->table;
    if (term->table) {
        comb_add_vartime(r, table, k, term->width);
    } else {
        base_add_vartime(r, base, k);
    }
}

/* Writes a B + the second product for every row, by the NAF or JSF method. The tables of as many rows as fill
 * a block share one inversion. */
OUTLINE void group_sparse_vartime(lc_point *out, const lc_column *a, const lc_product *second, size_t count,
                                  const sparse_method *method, const lc_public_base *base,
                                  sparse_scratch *s) {
    const size_t block_rows = FE_BLOCK / method->entries * LANES;
    for (size_t start = 0; start < count; start += block_rows) {
        const size_t vectors = vectors_for(min_size(count - start, block_rows));
        ge p;
        for (size_t i = 0; i < vectors; i++) {
            group_read(&p, second->points, start + i * LANES, count);
            method->tabulate(&s->block, i * method->entries, &p);
        }
        ge_block_to_niels(s->table, &s->block, vectors * method->entries * LANES);
        for (size_t i = 0, first = start; i < vectors; i++, first += LANES) {
            sc k[2][LANES];
            group_read_scalars(k[0], a, first, count);
            group_read_scalars(k[1], second->scalars, first, count);
            method->multiply_vartime(&p, k[0], k[1], &s->table[i * method->entries * LANES], base);
            group_write(out, first, count, &p);
        }
    }
}

/* r = the sum of the terms that have points, by signed windows with shared doublings. */
OUTLINE void group_window_vartime(ge *r, const lc_product *const terms[2], size_t first, size_t count,
                                  straus_term straus[2]) {
    size_t used = 0;
    for (int t = 0; t < 2; t++) {
        if (!terms[t] || !terms[t]->points) continue;
        group_read(r, terms[t]->points, first, count);
        straus_prepare(&straus[used], r, WINDOW_WIDTH);
        group_read_scalars(straus[used].k, terms[t]->scalars, first, count);
        EACH_LANE(lane) straus[used].negative[lane] = 0;
        used++;
    }
    if (used) {
        straus_vartime(r, straus, used, WINDOW_WIDTH);
    } else {
        ge_identity(r);
    }
}

static void group_double_mul_vartime(lc_point *out, const lc_product *left, const lc_product *right,
                                     unsigned strategy, size_t count, const lc_public_base *base,
                                     void *scratch) {
    const lc_product *const terms[2] = {left, right};
    products_scratch *s = scratch;
    if (strategy == LC_NAF || strategy == LC_JSF) {
        group_sparse_vartime(out, left->scalars, right, count, strategy == LC_NAF ? &NAF_METHOD : &JSF_METHOD,
                             base, &s->sparse);
        return;
    }
    for (size_t first = 0; first < count; first += LANES) {
        ge sum;
        if (strategy == LC_SEPARATE) {
            group_ladder(&sum, right->scalars, right->points, first, count, &s->ladder);
        } else {
            group_window_vartime(&sum, terms, first, count, s->straus);
        }
        for (int t = 0; t < 2; t++) {
            if (terms[t] && !terms[t]->points) group_add_comb_vartime(&sum, terms[t], first, count, base);
        }
        group_write(out, first, count, &sum);
    }
}

/* Whether the scalars that the lanes work on are all zero. */
INLINE bool group_all_zero_vartime(const lc_column *scalars, size_t first, size_t count) {
    sc k[LANES];
    uint64_t any = 0;
    group_read_scalars(k, scalars, first, count);
    EACH_LANE(lane) any |= k[lane].word[0] | k[lane].word[1] | k[lane].word[2] | k[lane].word[3];
    return !any;
}

static void group_mul_shared_vartime(lc_point *out, const lc_product *shared, const lc_product *tabled,
                                     size_t terms, size_t uses, size_t count, const lc_public_base *base,
                                     void *scratch) {
    yao_scratch *s = &((products_scratch *)scratch)->yao;
    for (size_t first = 0; first < count; first += LANES) {
        ge p;
        group_read(&p, shared->points, first, count);
        yao_prepare(s, &p);
        for (size_t start = 0; start < uses * count; start += count) {
            sc k[LANES];
            group_read_scalars(k, shared->scalars, start + first, start + count);
            yao_mul_vartime(&p, s, k);
            for (size_t t = 0; t < terms; t++) {
                if (group_all_zero_vartime(tabled[t].scalars, start + first, start + count)) continue;
                group_add_comb_vartime(&p, &tabled[t], start + first, start + count, base);
            }
            group_write(out, start + first, start + count, &p);
        }
    }
}

#endif
