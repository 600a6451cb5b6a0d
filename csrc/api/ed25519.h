/* Ed25519: keys, signatures and verification. */
#ifndef LC_API_ED25519_H
#define LC_API_ED25519_H

#include "api/rows.h"

enum {
    LC_VALID,
    LC_MALFORMED,
    LC_BAD_SCALAR,
    LC_BAD_PUBLIC_KEY,
    LC_WEAK_PUBLIC_KEY,
    LC_BAD_COMMITMENT,
    LC_MISMATCH,
    LC_UNDECIDED /* no fault so far, but the row is not accepted yet */
};

/* A rule set is a sum of these. */
enum {
    LC_REFUSE_NONCANONICAL_KEY = 1,
    LC_REFUSE_NONCANONICAL_COMMITMENT = 2,
    LC_REFUSE_SMALL_ORDER = 4,
    LC_COFACTORED = 8
};

/* RFC 8032's dom2, or nothing. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} lc_domain;

/* A decoded point, or the identity if the encoding is off the curve. */
typedef struct {
    uint8_t x[32], y[32], flaws;
} lc_decoded;

/* A private copy of a row's key A and signature (R, S), with its challenge h, reduced. */
typedef struct {
    uint8_t key[32], signature[64], challenge[32];
} lc_hashed;

/* Row i has the key keys[key_index[i]] and the commitment R in commitments[i]. */
typedef struct {
    const lc_hashed *rows;
    const int64_t *key_index;
    const lc_decoded *keys, *commitments;
} lc_signed;

/* Keys with a table each, of comb_table_size(width) bytes. Only a search reads the encodings, which must then
 * be sorted. */
typedef struct {
    const void *tables;
    const lc_decoded *points;
    const uint8_t *encodings;
    size_t count;
    unsigned width;
} lc_key_tables;

/* A signer is the SHA-512 of a seed, and then the public key of that same seed. Signing under any other key
 * would reveal the secret. */
enum { LC_SIGNER_BYTES = 96 };

enum { LC_KEY_SEED_BYTES = 64 };

typedef struct {
    /* A stride may be 64: the bytes after a seed are not read. */
    void (*public_keys)(uint8_t *keys, const uint8_t *seeds, size_t stride, size_t count,
                        const lc_secret_base *base, void *scratch);
    /* Also writes the keys that it derived: one if the stride is 0. The messages must not change meanwhile.
     */
    void (*sign)(uint8_t *signatures, uint8_t *keys, const uint8_t *seeds, size_t stride,
                 const lc_domain *domain, const lc_messages *messages, size_t count,
                 const lc_secret_base *base, void *scratch);
    /* As sign with one seed, but it derives no key. */
    void (*sign_with_signer)(uint8_t *signatures, const uint8_t *signer, const lc_domain *domain,
                             const lc_messages *messages, size_t count, const lc_secret_base *base,
                             void *scratch);
    /* Hashes its own copies: whoever could change R or A between hashing and decoding could forge a row. */
    void (*hash_rows)(lc_hashed *out, const lc_column *keys, const lc_column *signatures,
                      const lc_domain *domain, const lc_messages *messages, size_t count, void *scratch);
    /* Writes an order of the rows in which equal keys are neighbours, and each one's key in that order, which
     * rises by 0 or 1 from 0. Returns the number of keys. The seed is LC_KEY_SEED_BYTES of secret randomness.
     */
    size_t (*group_keys_vartime)(int64_t *order, int64_t *key_index, const lc_hashed *rows, size_t count,
                                 const uint8_t *seed, void *work);
    /* Writes the index of each row's key among the tables, or -1. */
    void (*find_keys_vartime)(int64_t *index, const lc_hashed *rows, size_t count,
                              const lc_key_tables *tables);
    void (*decode_vartime)(lc_decoded *out, const uint8_t *encodings, size_t stride, size_t count);
    /* Every reason to refuse a row but its equation. A row with none is LC_UNDECIDED. */
    void (*screen_vartime)(uint8_t *verdicts, const lc_signed *in, size_t count, unsigned rules);
    void (*verify_halved_vartime)(uint8_t *verdicts, const lc_signed *in, size_t count, unsigned rules,
                                  const lc_public_base *base, void *scratch);
    void (*key_tables_vartime)(void *tables, const lc_decoded *keys, size_t count, unsigned width,
                               void *scratch);
    /* LC_UNDECIDED: S and A pass, but R is not the encoding of SB - hA. */
    void (*verify_tabled_vartime)(uint8_t *verdicts, const lc_hashed *rows, const int64_t *key_index,
                                  size_t count, const lc_key_tables *tables, unsigned rules,
                                  const lc_public_base *base, void *scratch);
    /* Writes the terms of an lc_weighted: the left side of each row, and -A for each key. */
    void (*terms_vartime)(void *left, void *key_terms, const lc_signed *in, size_t count, size_t keys,
                          bool cofactored, void *scratch);
} lc_ed25519;

#endif
