/* The digests of a column of messages. Messages and keys may be secret, but their lengths are not. */
#ifndef LC_SCHEME_HASHES_H
#define LC_SCHEME_HASHES_H

#include "hash/blake2b.h"
#include "hash/hmac.h"
#include "hash/poly1305.h"

static void hashes_sha256(uint8_t *digests, const lc_messages *messages, size_t count, unsigned features) {
    sha256_rows(digests, &(sha2_input){.messages = *messages}, count, features);
    wipe_stack();
}

static void hashes_sha512(uint8_t *digests, const lc_messages *messages, size_t count) {
    sha512_rows(digests, &(sha2_input){.messages = *messages}, count);
    wipe_stack();
}

static void hashes_blake2b(uint8_t *digests, size_t size, const lc_messages *keys,
                           const lc_messages *messages, size_t count) {
    blake2b_rows(digests, size, keys, messages, count);
    wipe_stack();
}

static void hashes_hmac(uint8_t *digests, const lc_sha2 *hash, const lc_messages *keys,
                        const lc_messages *messages, size_t count, void *scratch) {
    for (size_t first = 0; first < count; first += HMAC_BATCH) {
        const size_t rows = min_size(count - first, HMAC_BATCH);
        const lc_messages own_keys = messages_from(keys, first);
        const sha2_input in = {.messages = messages_from(messages, first)};
        hmac_set_keys(scratch, hash, &own_keys, rows);
        hmac_rows(digests + hash->digest_size * first, hash, &in, rows, scratch);
    }
    wipe(scratch, sizeof(hmac_scratch));
    wipe_stack();
}

static void hashes_hkdf_expand(uint8_t *out, size_t length, const lc_sha2 *hash, const lc_messages *keys,
                               const lc_messages *infos, size_t count, void *scratch) {
    for (size_t first = 0; first < count; first += HMAC_BATCH) {
        const size_t rows = min_size(count - first, HMAC_BATCH);
        const lc_messages own_keys = messages_from(keys, first), own_infos = messages_from(infos, first);
        hmac_set_keys(scratch, hash, &own_keys, rows);
        hkdf_expand_rows(out + length * first, length, hash, &own_infos, rows, scratch);
    }
    wipe(scratch, sizeof(hmac_scratch));
    wipe_stack();
}

static void hashes_poly1305(uint8_t *tags, const lc_column *keys, const lc_messages *messages, size_t count) {
    poly1305_rows(tags, keys, messages, count);
    wipe_stack();
}

#endif
