/* What edwards25519 and ristretto255 do differently: bytes, and equality. api/groups.h describes the
 * kernels, which are the `static` functions. */
#ifndef LC_SCHEME_GROUP_CODECS_H
#define LC_SCHEME_GROUP_CODECS_H

#include "curve/edwards_codec.h"
#include "curve/ristretto.h"
#include "curve/subgroup.h"
#include "scheme/group_rows.h"

/* The rows whose square roots are interleaved. */
#define CHAIN_ROWS ((size_t)FE_CHAINS * LANES)

/* Writes decoded points from `first`, with the identity where `good` is zero, and then their flags. */
OUTLINE void group_write_decoded(lc_point *out, uint8_t *ok, size_t first, size_t count, ge *p,
                                 const vec *good, int chains) {
    for (int c = 0; c < chains; c++, first += LANES) {
        group_keep_if(&p[c], good[c]);
        group_write(out, first, count, &p[c]);
        v_write_flags(ok, first, count, good[c]);
    }
}

static void group_edwards_decode_vartime(lc_point *out, uint8_t *ok, const lc_column *encodings,
                                         size_t count) {
    memset(ok, 0, count);
    for (size_t first = 0; first < count; first += CHAIN_ROWS) {
        fe x[FE_CHAINS], y[FE_CHAINS];
        ge p[FE_CHAINS];
        vec good[FE_CHAINS];
        int chains = ge_decode(x, y, good, encodings->rows, encodings->stride, first, count);
        for (int c = 0; c < chains; c++) {
            uint64_t canonical[LANES];
            EACH_LANE(lane) {
                size_t row = lane_row(first + (size_t)c * LANES, lane, count);
                unsigned flaws = ge_encoding_flaws_vartime(encodings->rows + encodings->stride * row);
                canonical[lane] = flaws & GE_NONCANONICAL ? 0 : UINT64_MAX;
            }
            good[c] &= v_load(canonical);
            p[c].x = x[c];
            p[c].y = y[c];
            ge_from_xy(&p[c]);
        }
        group_write_decoded(out, ok, first, count, p, good, chains);
    }
}

static void group_edwards_encode(uint8_t *out, const lc_column *points, size_t count, void *scratch) {
    for (size_t start = 0; start < count; start += BLOCK_ROWS) {
        const size_t rows = min_size(count - start, BLOCK_ROWS);
        group_read_block(scratch, points, start, rows);
        ge_block_encode(out + 32 * start, 32, scratch, rows);
    }
    ge_block_wipe(scratch, vectors_for(min_size(count, BLOCK_ROWS)));
    wipe_stack();
}

/* A mask of the lanes where p and q are the same point. Does not read T. */
OUTLINE vec group_edwards_same(const ge *p, const ge *q) {
    fe a, b;
    fe_mul_apart(&a, &p->x, &q->z);
    fe_mul_apart(&b, &q->x, &p->z);
    vec same = fe_equal(&a, &b);
    fe_mul_apart(&a, &p->y, &q->z);
    fe_mul_apart(&b, &q->y, &p->z);
    return same & fe_equal(&a, &b);
}

/* Writes a flag for each row: whether its two points are equal in the chosen group. */
OUTLINE void group_compare(uint8_t *flags, const lc_column *left, const lc_column *right, size_t count,
                           bool ristretto) {
    memset(flags, 0, count);
    for (size_t first = 0; first < count; first += LANES) {
        ge p, q;
        group_read_xyz(&p, left, first, count);
        group_read_xyz(&q, right, first, count);
        v_write_flags(flags, first, count, ristretto ? ristretto_equal(&p, &q) : group_edwards_same(&p, &q));
    }
}

static void group_edwards_equal(uint8_t *flags, const lc_column *p, const lc_column *q, size_t count) {
    group_compare(flags, p, q, count, false);
    wipe_stack();
}

/* Writes the flags of up to CHAIN_ROWS rows from `first`. */
OUTLINE void group_test_subgroup(uint8_t *flags, const lc_column *points, size_t first, size_t count) {
    ge p[FE_CHAINS];
    vec inside[FE_CHAINS];
    int chains = group_read_chains(p, points, first, count);
    subgroup_contains(inside, p, chains);
    for (int c = 0; c < chains; c++) v_write_flags(flags, first + (size_t)c * LANES, count, inside[c]);
}

static void group_is_torsion_free(uint8_t *flags, const lc_column *points, size_t count) {
    memset(flags, 0, count);
    for (size_t first = 0; first < count; first += CHAIN_ROWS)
        group_test_subgroup(flags, points, first, count);
    wipe_stack();
}

static void group_ristretto_decode(lc_point *out, uint8_t *ok, const lc_column *encodings, size_t count) {
    memset(ok, 0, count);
    for (size_t first = 0; first < count; first += CHAIN_ROWS) {
        const int chains = (int)min_size(vectors_for(count - first), FE_CHAINS);
        ge p[FE_CHAINS];
        vec good[FE_CHAINS];
        ristretto_decode(p, good, encodings->rows, encodings->stride, first, count, chains);
        group_write_decoded(out, ok, first, count, p, good, chains);
    }
}

/* Encodes up to CHAIN_ROWS rows from `first`. */
OUTLINE void group_ristretto_encode_chains(uint8_t *out, const lc_column *points, size_t first,
                                           size_t count) {
    ge p[FE_CHAINS];
    fe s[FE_CHAINS];
    int chains = group_read_chains(p, points, first, count);
    ristretto_encode(s, p, chains);
    for (int c = 0; c < chains; c++) fe_write_rows(out, 32, first + (size_t)c * LANES, count, &s[c]);
}

static void group_ristretto_encode(uint8_t *out, const lc_column *points, size_t count, void *scratch) {
    (void)scratch;
    for (size_t first = 0; first < count; first += CHAIN_ROWS)
        group_ristretto_encode_chains(out, points, first, count);
    wipe_stack();
}

static void group_ristretto_equal(uint8_t *flags, const lc_column *p, const lc_column *q, size_t count) {
    group_compare(flags, p, q, count, true);
    wipe_stack();
}

/* Maps the 64-byte seeds of the rows that the lanes work on to ristretto255. */
OUTLINE void group_map_vector(lc_point *out, const lc_column *seeds, size_t first, size_t count) {
    fe seed[2];
    ge p;
    for (size_t i = 0; i < 2; i++) fe_read_rows(&seed[i], seeds->rows + 32 * i, seeds->stride, first, count);
    ristretto_from_uniform(&p, seed);
    group_write(out, first, count, &p);
}

static void group_from_uniform(lc_point *out, const lc_column *seeds, size_t count) {
    for (size_t first = 0; first < count; first += LANES) group_map_vector(out, seeds, first, count);
    wipe_stack();
}

#endif
