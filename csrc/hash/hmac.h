/* HMAC (RFC 2104) and HKDF's expansion (RFC 5869) over SHA-256 or SHA-512, for up to HMAC_BATCH rows. Each
 * step hashes all the rows in lanes. Only lengths decide branches and addresses. */
#ifndef LC_HASH_HMAC_H
#define LC_HASH_HMAC_H

#include "hash/sha256.h"
#include "hash/sha512.h"

#define HMAC_BATCH 128

/* A digest takes half a block. Rows of digests are dense, so with SHA-256 they fill half of their arrays. */
typedef struct {
    uint8_t inner_key[HMAC_BATCH][SHA2_MAX_BLOCK], outer_key[HMAC_BATCH][SHA2_MAX_BLOCK];
    uint8_t digests[HMAC_BATCH * 64], hkdf_blocks[HMAC_BATCH * 64];
    int64_t long_key_starts[HMAC_BATCH], long_key_lengths[HMAC_BATCH];
} hmac_scratch;

INLINE void hmac_hash(uint8_t *digests, const lc_sha2 *hash, const sha2_input *in, size_t count) {
    if (hash->digest_size == 32) {
        sha256_rows(digests, in, count, hash->features);
    } else {
        sha512_rows(digests, in, count);
    }
}

/* Pads a key of at most a block with zeros, and masks it once for each of the two hashes. */
INLINE void hmac_set_key(hmac_scratch *s, size_t row, const uint8_t *key, size_t size, size_t block_size) {
    uint8_t *inner = s->inner_key[row], *outer = s->outer_key[row];
    memset(inner, 0, block_size);
    if (size) memcpy(inner, key, size);
    for (size_t at = 0; at < block_size; at += 8) {
        const uint64_t word = load64(inner + at);
        store64(inner + at, word ^ 0x3636363636363636);
        store64(outer + at, word ^ 0x5c5c5c5c5c5c5c5c);
    }
}

/* A key that is longer than a block is replaced by its digest. */
OUTLINE void hmac_set_keys(hmac_scratch *s, const lc_sha2 *hash, const lc_messages *keys, size_t count) {
    const size_t size = hash->digest_size, block_size = 2 * size;
    size_t long_keys = 0;
    for (size_t i = 0; i < count; i++) {
        if ((size_t)keys->lengths[i] <= block_size) continue;
        s->long_key_starts[long_keys] = keys->starts[i];
        s->long_key_lengths[long_keys++] = keys->lengths[i];
    }
    const sha2_input in = {.messages = {keys->data, s->long_key_starts, s->long_key_lengths}};
    hmac_hash(s->digests, hash, &in, long_keys);
    const uint8_t *next_digest = s->digests;
    for (size_t i = 0; i < count; i++) {
        if ((size_t)keys->lengths[i] <= block_size) {
            hmac_set_key(s, i, message_at(keys, i), (size_t)keys->lengths[i], block_size);
        } else {
            hmac_set_key(s, i, next_digest, size, block_size);
            next_digest += size;
        }
    }
}

/* Writes the HMAC of each row under the keys that were set. The key takes the first head of `in`, which must
 * leave it free. `out` may be one of the other heads. */
OUTLINE void hmac_rows(uint8_t *out, const lc_sha2 *hash, const sha2_input *in, size_t count,
                       hmac_scratch *s) {
    const size_t size = hash->digest_size;
    const sha2_input outer = {
        .head = {{(const uint8_t *)s->outer_key, SHA2_MAX_BLOCK, 2 * size}, {s->digests, size, size}}};
    sha2_input inner = *in;
    inner.head[0] = (sha2_head){(const uint8_t *)s->inner_key, SHA2_MAX_BLOCK, 2 * size};
    hmac_hash(s->digests, hash, &inner, count);
    hmac_hash(out, hash, &outer, count);
}

/* Writes `length` bytes for each row, under the keys that were set. Block n of a row is the HMAC of block
 * n - 1, the row's info and the byte n. There is no block 0. */
OUTLINE void hkdf_expand_rows(uint8_t *out, size_t length, const lc_sha2 *hash, const lc_messages *infos,
                              size_t count, hmac_scratch *s) {
    const size_t size = hash->digest_size;
    uint8_t number = 1;
    for (size_t at = 0; at < length; at += size, number++) {
        const sha2_head before = {s->hkdf_blocks, size, at ? size : 0};
        const sha2_input in = {.head = {[1] = before}, .messages = *infos, .tail = {&number, 0, 1}};
        hmac_rows(s->hkdf_blocks, hash, &in, count, s);
        for (size_t i = 0; i < count; i++)
            memcpy(out + i * length + at, s->hkdf_blocks + i * size, min_size(size, length - at));
    }
}

#endif
