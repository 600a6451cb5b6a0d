/* The hashes of RFC 8032 that signing and verification share. */
#ifndef LC_SCHEME_ED25519_HASH_H
#define LC_SCHEME_ED25519_HASH_H

#include "curve/edwards.h"
#include "hash/sha512.h"
#include "scalar/scalar.h"

/* Writes each row's digest of domain || R || A || message. */
INLINE void ed25519_hash_challenges(uint8_t *digests, const lc_column *keys, const lc_column *signatures,
                                    const lc_domain *domain, const lc_messages *messages, size_t count) {
    const sha2_input input = {.head = {{domain->bytes, 0, domain->size},
                                       {signatures->rows, signatures->stride, 32},
                                       {keys->rows, keys->stride, 32}},
                              .messages = *messages};
    sha512_rows(digests, &input, count);
}

typedef struct {
    uint8_t digest[BLOCK_ROWS][64];
} challenge_scratch;

static void ed25519_hash_rows(lc_hashed *out, const lc_column *keys, const lc_column *signatures,
                              const lc_domain *domain, const lc_messages *messages, size_t count,
                              void *scratch) {
    challenge_scratch *s = scratch;
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        const size_t rows = min_size(count - first, BLOCK_ROWS);
        const lc_messages own_messages = messages_from(messages, first);
        const uint8_t *copies = (const uint8_t *)(out + first);
        for (size_t i = first; i < first + rows; i++) {
            memcpy(out[i].key, keys->rows + i * keys->stride, 32);
            memcpy(out[i].signature, signatures->rows + i * signatures->stride, 64);
        }
        ed25519_hash_challenges(
            (uint8_t *)s->digest, &(lc_column){copies + offsetof(lc_hashed, key), sizeof *out},
            &(lc_column){copies + offsetof(lc_hashed, signature), sizeof *out}, domain, &own_messages, rows);
        for (size_t i = 0; i < rows; i++) {
            sc h;
            sc_reduce_bytes(&h, s->digest[i], 8);
            sc_store(out[first + i].challenge, &h);
        }
    }
}

#endif
