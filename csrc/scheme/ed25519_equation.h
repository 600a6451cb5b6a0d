/* One randomised equation for many rows. With c = h mod 8, T = R + c A and 128-bit weights z, it is
 *
 *     8 (sum z T + sum z (h - c) A - (sum z S) B) = 0,
 *
 * and the cofactorless rules also need every bit sum of the T to be free of torsion. The cofactored rules
 * take c = 0. docs/verification.md has the argument. */
#ifndef LC_SCHEME_ED25519_EQUATION_H
#define LC_SCHEME_ED25519_EQUATION_H

#include "curve/base.h"
#include "curve/pippenger.h"
#include "curve/straus.h"
#include "scheme/ed25519_screen.h"

#define WEIGHT_BITS (8 * LC_WEIGHT_BYTES)

/* Additive: the sums of a set of rows less those of a subset are the sums of the rest. */
struct lc_sums {
    ge_row commitment[WEIGHT_BITS], key[SC_SIGNED_BITS];
    sc base;
};

/* c, from -4 to 3. */
INLINE int equation_residue(const uint8_t challenge[32], unsigned rules) {
    return rules & LC_COFACTORED ? 0 : (challenge[0] + 4) % 8 - 4;
}

static void equation_point_terms(void *terms, const lc_decoded *points, size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        ge p;
        ge_niels niels;
        ge_read_decoded(&p, points, first, count);
        ge_affine_to_niels(&niels, &p);
        ge_store_niels(terms, first, count, &niels);
    }
}

typedef struct {
    ge_block block;
    straus_term multiples;
} terms_scratch;

static void equation_row_terms_vartime(void *terms, const lc_signed *in, size_t count, unsigned rules,
                                       void *scratch) {
    terms_scratch *s = scratch;
    if (rules & LC_COFACTORED) {
        equation_point_terms(terms, in->commitments, count);
        return;
    }
    for (size_t start = 0; start < count; start += BLOCK_ROWS) {
        const size_t rows = min_size(count - start, BLOCK_ROWS);
        for (size_t first = 0; first < rows; first += LANES) {
            ge p;
            ge_read_decoded(&p, in->key_points + start, first, rows);
            straus_prepare(&s->multiples, &p, 2);
            ge_read_decoded(&p, in->commitments + start, first, rows);
            for (int part = 0; part < 2; part++) { /* c is the sum of two digits from -2 to 2 */
                ge_addends addends;
                ge_completed sum;
                EACH_LANE(lane) {
                    int c =
                        equation_residue(in->challenges + 32 * (start + lane_row(first, lane, rows)), rules);
                    addends.row[lane] = s->multiples.multiple[((c < 0 ? -c : c) + part) / 2][lane].at;
                    addends.negative[lane] = c < 0 ? UINT64_MAX : 0;
                }
                ge_add_cached_rows_vartime(&sum, &p, &addends);
                ge_finish(&p, &sum);
            }
            ge_block_put(&s->block, first / LANES, &p);
        }
        ge_block_to_niels((ge_niels_row *)terms + start, &s->block, rows);
    }
}

static void equation_weigh_vartime(lc_sums *sums, uint8_t *key_weights, const lc_signed *in,
                                   const uint8_t *weights, const int64_t *key_index, size_t count,
                                   unsigned rules) {
    sc key_weight = {{0}};
    sums->base = (sc){{0}};
    for (size_t i = 0; i < count; i++) {
        int c = equation_residue(in->challenges + 32 * i, rules);
        sc z = sc_load(weights + 32 * i), product, h = sc_load(in->challenges + 32 * i);
        ed25519_read_response(&product, in, i);
        sc_mul(&product, &product, &z);
        sc_sub(&sums->base, &sums->base, &product);
        /* h - c is neither negative nor past 2^256, so words that wrap give it exactly. */
        uint64_t high = c < 0 ? UINT64_MAX : 0;
        words_sub(&h, &h, &(sc){{(uint64_t)c, high, high, high}});
        sc_mul(&product, &h, &z);
        if (i > 0 && key_index[i] != key_index[i - 1]) key_weight = (sc){{0}};
        sc_add(&key_weight, &key_weight, &product);
        sc_store(key_weights + 32 * (key_index[i] - key_index[0]), &key_weight);
    }
}

static bool equation_sum_step_vartime(lc_sums *sums, bool of_keys, const void *terms, const uint8_t *weights,
                                      size_t count, unsigned step, void *buckets) {
    pippenger_plan plan = pippenger_choose(count, of_keys ? SC_SIGNED_BITS : WEIGHT_BITS, of_keys);
    pippenger_step_vartime(of_keys ? sums->key : sums->commitment, terms, weights, count, &plan, step,
                           buckets);
    return step + 1 < plan.steps;
}

/* r[i] += or -= a[i]. */
OUTLINE void equation_add_rows(ge_row *r, const ge_row *a, size_t count, vec subtract) {
    for (size_t first = 0; first < count; first += LANES) {
        fe_row *to[LANES], *from[LANES];
        ge p, q;
        EACH_LANE(lane) {
            size_t i = lane_row(first, lane, count);
            to[lane] = r[i].at, from[lane] = (fe_row *)a[i].at;
        }
        ge_gather(&p, to), ge_gather(&q, from);
        ge_negate_if(&q, subtract);
        ge_add(&p, &p, &q);
        ge_scatter(to, &p);
    }
}

static void equation_subtract(lc_sums *sums, const lc_sums *part) {
    equation_add_rows(sums->commitment, part->commitment, WEIGHT_BITS, v_set(UINT64_MAX));
    equation_add_rows(sums->key, part->key, SC_SIGNED_BITS, v_set(UINT64_MAX));
    sc_sub(&sums->base, &sums->base, &part->base);
}

INLINE bool all_lanes(vec mask) {
    uint64_t lanes[LANES], all = UINT64_MAX;
    v_store(lanes, mask);
    EACH_LANE(lane) all &= lanes[lane];
    return all;
}

typedef struct {
    ge_row bit_sums[SC_SIGNED_BITS];
} balance_scratch;

static bool equation_balances_vartime(const lc_sums *sums, const lc_public_base *base, void *scratch) {
    ge_row *bit_sums = ((balance_scratch *)scratch)->bit_sums;
    sc weight[LANES];
    ge total;
    memcpy(bit_sums, sums->key, sizeof sums->key);
    equation_add_rows(bit_sums, sums->commitment, WEIGHT_BITS, v_set(0));
    pippenger_total(&total, bit_sums, SC_SIGNED_BITS);
    EACH_LANE(lane) weight[lane] = sums->base;
    base_add_vartime(&total, base, weight);
    return all_lanes(ge_is_small(&total));
}

static bool equation_is_torsion_free_vartime(const lc_sums *sums, void *scratch) {
    _Static_assert(WEIGHT_BITS % LANES == 0, "the bit sums fill whole vectors");
    for (size_t j = 0; j < WEIGHT_BITS; j += LANES) {
        ge p;
        ge_load(&p, &sums->commitment[j], 1);
        if (!all_lanes(ge_is_torsion_free_vartime(&p, scratch))) return false;
    }
    return true;
}

#endif
