/* The hashes of RFC 8032 that signing and verification share. */
#ifndef LC_SCHEME_ED25519_HASH_H
#define LC_SCHEME_ED25519_HASH_H

#include "curve/edwards.h"
#include "hash/sha512.h"
#include "scalar/scalar.h"

/* The digests of domain || R || A || message, for `count` rows from `first`. */
INLINE void ed25519_hash_challenges(uint8_t *digests, const lc_signed *in, const lc_domain *domain,
                                    const lc_messages *messages, size_t first, size_t count) {
    sha512_input input = {{{domain->bytes, 0, domain->size},
                           {in->signatures + first * in->signature_stride, in->signature_stride, 32},
                           {in->keys + first * in->key_stride, in->key_stride, 32}},
                          messages_from(messages, first)};
    sha512_rows(digests, &input, count);
}

static void ed25519_challenges(uint8_t *challenges, const lc_signed *in, const lc_domain *domain,
                               const lc_messages *messages, size_t count, void *scratch) {
    uint8_t *digests = scratch;
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        size_t rows = min_size(count - first, BLOCK_ROWS);
        ed25519_hash_challenges(digests, in, domain, messages, first, rows);
        for (size_t i = 0; i < rows; i++) {
            sc h;
            sc_reduce_bytes(&h, digests + 64 * i, 8);
            sc_store(challenges + 32 * (first + i), &h);
        }
    }
}

#endif
