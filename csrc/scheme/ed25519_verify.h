/* Deterministic verification, row by row. docs/verification.md shows that both methods are exact. */
#ifndef LC_SCHEME_ED25519_VERIFY_H
#define LC_SCHEME_ED25519_VERIFY_H

#include "curve/base.h"
#include "curve/straus.h"
#include "scalar/halve.h"
#include "scheme/ed25519_hash.h"
#include "scheme/ed25519_screen.h"

#define HALVED_WIDTH 4

typedef struct {
    straus_term term[2];
} halved_scratch;

/* r = weight B - u A - v R, for the rows that the lanes work on. */
INLINE void halved_sum(ge *r, const sc_halves halves[LANES], const sc weight[LANES], const lc_signed *in,
                       size_t first, size_t count, const lc_public_base *base, straus_term term[2]) {
    lc_decoded keys[LANES];
    EACH_LANE(lane) keys[lane] = in->keys[in->key_index[lane_row(first, lane, count)]];
#ifdef QUADS
    if (first + 1 == count) {
        ge points;
        gq sum;
        base_rows rows;
        base_choose_rows_vartime(&rows, base, weight);
        ge_read_decoded(&points, (lc_decoded[]){keys[0], in->commitments[first]}, 0, 2);
        gq_straus_vartime(&sum, &points, (sc[]){halves->u, halves->v}, (bool[]){!halves->u_negative, true});
        base_add_rows_vartime(r, &sum, &rows);
        return;
    }
#endif
    EACH_LANE(lane) {
        term[0].k[lane] = halves[lane].u;
        term[0].negative[lane] = halves[lane].u_negative ? 0 : UINT64_MAX;
        term[1].k[lane] = halves[lane].v;
        term[1].negative[lane] = UINT64_MAX;
    }
    ge_read_decoded(r, keys, 0, LANES);
    straus_prepare(&term[0], r, HALVED_WIDTH);
    ge_read_decoded(r, in->commitments, first, count);
    straus_prepare(&term[1], r, HALVED_WIDTH);
    straus_vartime(r, term, 2, HALVED_WIDTH);
    base_add_vartime(r, base, weight);
}

/* With u = v h modulo 8L and v prime to 8L, (v S) B - u A - v R is v times S B - h A - R. */
static void ed25519_verify_halved_vartime(uint8_t *verdicts, const lc_signed *in, size_t count,
                                          unsigned rules, const lc_public_base *base, void *scratch) {
    ed25519_screen_vartime(verdicts, in, count, rules);
    for (size_t first = 0; first < count; first += LANES) {
        sc h[LANES], weight[LANES];
        sc_halves halves[LANES];
        EACH_LANE(lane) h[lane] = sc_load(in->rows[lane_row(first, lane, count)].challenge);
        sc_halve_vartime(halves, h);
        EACH_LANE(lane) {
            ed25519_read_response(&weight[lane], &in->rows[lane_row(first, lane, count)]);
            sc_mul(&weight[lane], &weight[lane], &halves[lane].v);
        }
        ge p;
        halved_sum(&p, halves, weight, in, first, count, base, ((halved_scratch *)scratch)->term);
        uint64_t holds[LANES];
        v_store(holds, rules & LC_COFACTORED ? ge_is_small(&p) : ge_is_identity(&p));
        for (size_t i = first; i < min_size(first + LANES, count); i++) {
            if (verdicts[i] == LC_UNDECIDED) verdicts[i] = holds[i - first] ? LC_VALID : LC_MISMATCH;
        }
    }
}

static size_t comb_table_size(unsigned width) { return COMB_ROWS(width) * sizeof(ge_niels_row); }

/* The tables are of -A, so that adding from them subtracts h A. */
static void ed25519_key_tables_vartime(void *tables, const lc_decoded *keys, size_t count, unsigned width,
                                       void *scratch) {
    for (size_t first = 0; first < count; first += LANES) {
        ge p;
        ge_read_decoded(&p, keys, first, count);
        ge_negate_if(&p, v_set(UINT64_MAX));
        comb_build((ge_niels_row *)tables + first * COMB_ROWS(width), &p, min_size(count - first, LANES),
                   width, scratch);
    }
}

typedef struct {
    ge_block block;
    uint8_t expected[BLOCK_ROWS][32];
    bool reduced[BLOCK_ROWS];
} tabled_scratch;

typedef union {
    challenge_scratch challenge;
    halved_scratch halved;
    tabled_scratch tabled;
} verify_scratch;

/* Encodes S B - h A and compares it with the bytes of R, which then needs no decoding if they are equal. */
static void ed25519_verify_tabled_vartime(uint8_t *verdicts, const lc_hashed *in, const int64_t *key_index,
                                          size_t count, const lc_key_tables *keys, unsigned rules,
                                          const lc_public_base *base, void *scratch) {
    tabled_scratch *s = scratch;
    for (size_t start = 0; start < count; start += BLOCK_ROWS) {
        const size_t rows = min_size(count - start, BLOCK_ROWS);
        for (size_t first = 0; first < rows; first += LANES) {
            const ge_niels_row *table[LANES];
            sc h[LANES], response[LANES];
            EACH_LANE(lane) {
                size_t i = lane_row(first, lane, rows);
                table[lane] = (const ge_niels_row *)keys->tables +
                              (size_t)key_index[start + i] * COMB_ROWS(keys->width);
                h[lane] = sc_load(in[start + i].challenge);
                s->reduced[i] = ed25519_read_response(&response[lane], &in[start + i]);
            }
            ge p;
            ge_identity(&p);
            comb_add_vartime(&p, table, h, keys->width);
            base_add_vartime(&p, base, response);
            ge_block_put(&s->block, first / LANES, &p);
        }
        ge_block_encode(s->expected[0], 32, &s->block, rows);
        for (size_t i = 0; i < rows; i++) {
            bool equal = !memcmp(s->expected[i], in[start + i].signature, 32);
            unsigned flaws = equal ? ge_encoding_flaws_vartime(s->expected[i]) : 0;
            uint8_t reason =
                ed25519_reason(s->reduced[i], keys->points[key_index[start + i]].flaws, flaws, rules);
            verdicts[start + i] = reason == LC_UNDECIDED && equal ? LC_VALID : reason;
        }
    }
}

#endif
