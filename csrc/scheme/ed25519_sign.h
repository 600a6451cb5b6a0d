/* Ed25519 keys and signatures, in constant time. */
#ifndef LC_SCHEME_ED25519_SIGN_H
#define LC_SCHEME_ED25519_SIGN_H

#include "curve/base.h"
#include "curve/edwards_codec.h"
#include "scheme/ed25519_hash.h"

typedef struct {
    ge_block block;
    uint8_t expanded[BLOCK_ROWS][64], digest[BLOCK_ROWS][64];
    sc secret[BLOCK_ROWS], nonce[BLOCK_ROWS];
    uint8_t key[32]; /* of a signer */
} sign_scratch;

/* Expands up to a block of seeds into the scratch. */
OUTLINE void ed25519_expand(const uint8_t *seeds, size_t stride, size_t count, sign_scratch *s) {
    sha512_rows(s->expanded[0], &(sha2_input){.head = {{seeds, stride, 32}}}, count);
    for (size_t i = 0; i < count; i++) base_clamped_scalar(&s->secret[i], s->expanded[i]);
}

/* Puts a signer into the scratch, as its first expanded seed. */
OUTLINE void ed25519_load_signer(const uint8_t *signer, sign_scratch *s) {
    memcpy(s->expanded[0], signer, 64);
    memcpy(s->key, signer + 64, 32);
    base_clamped_scalar(&s->secret[0], signer);
}

/* Writes the encoding of k B for up to a block of secret scalars. */
OUTLINE void ed25519_encode_multiples(uint8_t *rows, size_t stride, const sc *k, size_t count,
                                      const lc_secret_base *base, sign_scratch *s) {
    base_mul_block(&s->block, base, k, count);
    ge_block_encode(rows, stride, &s->block, count);
}

/* Writes the R of each signature, from the nonces, and the public keys of the first `key_count` secrets. If
 * all fit in one block, they share its lanes and its inversion. */
OUTLINE void ed25519_commit(uint8_t *signatures, size_t count, uint8_t *keys, size_t key_count,
                            const lc_secret_base *base, sign_scratch *s) {
    if (!key_count || count + key_count > BLOCK_ROWS) {
        if (key_count) ed25519_encode_multiples(keys, 32, s->secret, key_count, base, s);
        ed25519_encode_multiples(signatures, 64, s->nonce, count, base, s);
        return;
    }
    memcpy(s->nonce + count, s->secret, sizeof(sc) * key_count);
    ed25519_encode_multiples((uint8_t *)s->digest, 64, s->nonce, count + key_count, base, s);
    for (size_t i = 0; i < count; i++) memcpy(signatures + 64 * i, s->digest[i], 32);
    for (size_t i = 0; i < key_count; i++) memcpy(keys + 32 * i, s->digest[count + i], 32);
}

/* Signs up to a block of messages with the expanded seeds; with the first alone if `step` is 0. Derives the
 * first `unknown` of their keys, and reads the others. */
OUTLINE void ed25519_sign_block(uint8_t *signatures, uint8_t *keys, size_t unknown, size_t step,
                                const lc_domain *domain, const lc_messages *messages, size_t count,
                                const lc_secret_base *base, sign_scratch *s) {
    sha2_input nonces = {.head = {{domain->bytes, 0, domain->size}, {s->expanded[0] + 32, 64 * step, 32}},
                         .messages = *messages};
    sha512_rows(s->digest[0], &nonces, count);
    for (size_t i = 0; i < count; i++) sc_reduce_bytes(&s->nonce[i], s->digest[i], 8);
    ed25519_commit(signatures, count, keys, unknown, base, s);
    ed25519_hash_challenges(s->digest[0], &(lc_column){keys, 32 * step}, &(lc_column){signatures, 64}, domain,
                            messages, count);
    for (size_t i = 0; i < count; i++) {
        sc response;
        sc_reduce_bytes(&response, s->digest[i], 8);
        sc_mul(&response, &response, &s->secret[i * step]);
        sc_add(&response, &response, &s->nonce[i]);
        sc_store(signatures + 64 * i + 32, &response);
    }
}

/* `count` is the number of products that were computed. */
INLINE void sign_scratch_wipe(sign_scratch *s, size_t count) {
    size_t rows = min_size(count, BLOCK_ROWS);
    ge_block_wipe(&s->block, vectors_for(rows));
    wipe(s->expanded, 64 * rows);
    wipe(s->digest, 64 * rows);
    wipe(s->secret, sizeof(sc) * rows);
    wipe(s->nonce, sizeof(sc) * rows);
    wipe_stack();
}

static void ed25519_public_keys(uint8_t *keys, const uint8_t *seeds, size_t stride, size_t count,
                                const lc_secret_base *base, void *scratch) {
    sign_scratch *s = scratch;
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        size_t rows = min_size(count - first, BLOCK_ROWS);
        ed25519_expand(seeds + stride * first, stride, rows, s);
        ed25519_encode_multiples(keys + 32 * first, 32, s->secret, rows, base, s);
    }
    sign_scratch_wipe(scratch, count);
}

static void ed25519_sign(uint8_t *signatures, uint8_t *keys, const uint8_t *seeds, size_t stride,
                         const lc_domain *domain, const lc_messages *messages, size_t count,
                         const lc_secret_base *base, void *scratch) {
    const size_t step = stride != 0;
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        size_t rows = min_size(count - first, BLOCK_ROWS);
        size_t unknown = step ? rows : !first;
        lc_messages own = messages_from(messages, first);
        if (unknown) ed25519_expand(seeds + stride * first, stride, unknown, scratch);
        ed25519_sign_block(signatures + 64 * first, keys + 32 * step * first, unknown, step, domain, &own,
                           rows, base, scratch);
    }
    sign_scratch_wipe(scratch, count + (step ? count : 1));
}

static void ed25519_sign_with_signer(uint8_t *signatures, const uint8_t *signer, const lc_domain *domain,
                                     const lc_messages *messages, size_t count, const lc_secret_base *base,
                                     void *scratch) {
    sign_scratch *s = scratch;
    ed25519_load_signer(signer, s);
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        lc_messages own = messages_from(messages, first);
        ed25519_sign_block(signatures + 64 * first, s->key, 0, 0, domain, &own,
                           min_size(count - first, BLOCK_ROWS), base, s);
    }
    wipe(s->key, sizeof s->key);
    sign_scratch_wipe(s, count);
}

#endif
