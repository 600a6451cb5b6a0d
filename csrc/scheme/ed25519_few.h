/* Verdicts for up to LC_SHORT_VERIFY_ROWS rows, with every step in one call. */
#ifndef LC_SCHEME_ED25519_FEW_H
#define LC_SCHEME_ED25519_FEW_H

#include "scheme/ed25519_equation.h"
#include "scheme/ed25519_hash.h"
#include "scheme/ed25519_keys.h"
#include "scheme/ed25519_verify.h"

typedef struct {
    union {
        verify_scratch verify;
        residues_scratch residues;
    } inner;
    lc_hashed rows[LC_SHORT_VERIFY_ROWS], chosen[LC_SHORT_VERIFY_ROWS];
    int64_t key_index[LC_SHORT_VERIFY_ROWS];
    int64_t place[LC_SHORT_VERIFY_ROWS]; /* of each chosen row */
    uint8_t verdicts[LC_SHORT_VERIFY_ROWS], encodings[2 * LC_SHORT_VERIFY_ROWS][32];
    lc_decoded points[2 * LC_SHORT_VERIFY_ROWS];
    ge_niels_row terms[2][LC_SHORT_VERIFY_ROWS];
    uint8_t weights[LC_SHORT_VERIFY_ROWS][32];
    lc_point bit_sums[LC_WEIGHT_BITS];
} few_scratch;

typedef struct {
    lc_column keys, signatures;
    lc_messages messages;
    lc_domain domain;
} few_rows;

/* A key with more rows than this is quicker on the general path, which gives it a table. */
#define FEW_MOST_REPEATS 24

/* Whether some key may have too many rows. Its first byte is enough to choose a method by. */
OUTLINE bool few_may_repeat(const lc_column *keys, size_t count) {
    uint16_t seen[256] = {0};
    for (size_t i = 0; i < count; i++) {
        if (++seen[keys->rows[keys->stride * i]] > FEW_MOST_REPEATS) return true;
    }
    return false;
}

/* Decides the rows whose key has a table, unless verify_tabled leaves them undecided. */
OUTLINE void few_decide_tabled(uint8_t *verdicts, size_t count, const lc_key_tables *tables, unsigned rules,
                               const lc_public_base *base, few_scratch *s) {
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++) {
        s->key_index[chosen] = ed25519_find_key(s->rows[i].key, tables->encodings, tables->count);
        if (s->key_index[chosen] < 0) continue;
        s->chosen[chosen] = s->rows[i];
        s->place[chosen++] = (int64_t)i;
    }
    ed25519_verify_tabled_vartime(s->verdicts, s->chosen, s->key_index, chosen, tables, rules, base,
                                  &s->inner);
    for (size_t i = 0; i < chosen; i++) verdicts[s->place[i]] = s->verdicts[i];
}

/* Screens the rows, and accepts all that are left if their equation holds. Returns whether it did. */
OUTLINE bool few_decide_together(uint8_t *verdicts, const lc_signed *in, size_t count, const uint8_t *weights,
                                 unsigned rules, const lc_public_base *base, few_scratch *s, void *work) {
    enum { WEIGHT_BYTES = LC_WEIGHT_BITS / 8 };
    const bool cofactored = rules & LC_COFACTORED;
    const lc_summand summands[2] = {ed25519_key_summand(in, s->terms[1]), ed25519_base_summand(in)};
    const lc_weighted weighted = {s->terms[0],    summands,  2, (const uint8_t *)s->weights,
                                  LC_WEIGHT_BITS, cofactored};
    lc_point *bit_sums = cofactored ? NULL : s->bit_sums;
    uint8_t holds = 0;
    lc_point total;
    ed25519_screen_vartime(verdicts, in, count, rules);
    memset(s->weights, 0, 32 * count); /* a weight of 0 leaves a refused row out */
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i] == LC_UNDECIDED) memcpy(s->weights[i], weights + WEIGHT_BYTES * i, WEIGHT_BYTES);
    }
    ed25519_terms_vartime(s->terms[0], s->terms[1], in, count, (size_t)in->key_index[count - 1] + 1,
                          cofactored, &s->inner);
    equation_sums_vartime(&total, bit_sums, &weighted, &(int64_t){0}, &(int64_t){(int64_t)count}, 1, base,
                          work);
    equation_holds_vartime(&holds, &total, bit_sums, LC_WEIGHT_BITS, 1);
    if (!holds) return false;
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i] == LC_UNDECIDED) verdicts[i] = LC_VALID;
    }
    return true;
}

/* Chooses the rows that are still undecided, each with a key of its own. Returns how many there are. */
OUTLINE size_t few_choose_undecided(const uint8_t *verdicts, size_t count, few_scratch *s) {
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i] != LC_UNDECIDED) continue;
        s->key_index[chosen] = (int64_t)chosen;
        s->place[chosen++] = (int64_t)i;
    }
    return chosen;
}

/* Decides the rows that `place` and `key_index` list. Keys and commitments are decoded together, to fill the
 * lanes. A failed equation is not searched. */
OUTLINE void few_decide_chosen(uint8_t *verdicts, size_t chosen, const uint8_t *weights, unsigned rules,
                               const lc_public_base *base, few_scratch *s, void *work) {
    if (!chosen) return;
    const size_t keys = (size_t)s->key_index[chosen - 1] + 1;
    for (size_t i = 0; i < chosen; i++) {
        s->chosen[i] = s->rows[s->place[i]];
        memcpy(s->encodings[s->key_index[i]], s->chosen[i].key, 32);
        memcpy(s->encodings[keys + i], s->chosen[i].signature, 32);
    }
    const lc_signed in = {s->chosen, s->key_index, s->points, s->points + keys};
    ed25519_decode_vartime(s->points, (const uint8_t *)s->encodings, 32, keys + chosen);
    if (!weights || !few_decide_together(s->verdicts, &in, chosen, weights, rules, base, s, work))
        ed25519_verify_halved_vartime(s->verdicts, &in, chosen, rules, base, &s->inner);
    for (size_t i = 0; i < chosen; i++) verdicts[s->place[i]] = s->verdicts[i];
}

/* It takes `tables` or `random`, or neither. With `random`, which is a seed for grouping the keys and then
 * the weights, it tries one equation. Returns false, and decides nothing, if a key should get a table. */
OUTLINE bool few_verify_vartime(uint8_t *verdicts, const few_rows *in, size_t count,
                                const lc_key_tables *tables, const uint8_t *random, unsigned rules,
                                const lc_public_base *base, few_scratch *s, void *work) {
    if (!tables && count > FEW_MOST_REPEATS && few_may_repeat(&in->keys, count)) return false;
    memset(verdicts, LC_UNDECIDED, count);
    ed25519_hash_rows(s->rows, &in->keys, &in->signatures, &in->domain, &in->messages, count, &s->inner);
    if (random) {
        ed25519_group_keys_vartime(s->place, s->key_index, s->rows, count, random, work);
        few_decide_chosen(verdicts, count, random + LC_KEY_SEED_BYTES, rules, base, s, work);
        return true;
    }
    if (tables) few_decide_tabled(verdicts, count, tables, rules, base, s);
    few_decide_chosen(verdicts, few_choose_undecided(verdicts, count, s), NULL, rules, base, s, NULL);
    return true;
}

#endif
