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
} sign_scratch;

/* Expands up to a block of seeds into the scratch, and writes their public keys. */
OUTLINE void ed25519_expand(uint8_t *keys, const uint8_t *seeds, size_t stride, size_t count,
                            const lc_secret_base *base, sign_scratch *s) {
    sha512_rows(s->expanded[0], &(sha512_input){.head = {{seeds, stride, 32}}}, count);
    for (size_t i = 0; i < count; i++) base_clamped_scalar(&s->secret[i], s->expanded[i]);
    base_mul_block(&s->block, base, s->secret, count);
    ge_block_encode(keys, 32, &s->block, count);
}

/* Signs up to a block of messages with the expanded seeds; with the first alone if `step` is 0. */
OUTLINE void ed25519_sign_block(uint8_t *signatures, const uint8_t *keys, size_t step,
                                const lc_domain *domain, const lc_messages *messages, size_t count,
                                const lc_secret_base *base, sign_scratch *s) {
    sha512_input nonces = {{{domain->bytes, 0, domain->size}, {s->expanded[0] + 32, 64 * step, 32}},
                           *messages};
    sha512_rows(s->digest[0], &nonces, count);
    for (size_t i = 0; i < count; i++) sc_reduce_bytes(&s->nonce[i], s->digest[i], 8);
    base_mul_block(&s->block, base, s->nonce, count);
    ge_block_encode(signatures, 64, &s->block, count);
    lc_signed made = {
        .keys = keys, .key_stride = 32 * step, .signatures = signatures, .signature_stride = 64};
    ed25519_hash_challenges(s->digest[0], &made, domain, messages, 0, count);
    for (size_t i = 0; i < count; i++) {
        sc response;
        sc_reduce_bytes(&response, s->digest[i], 8);
        sc_mul(&response, &response, &s->secret[i * step]);
        sc_add(&response, &response, &s->nonce[i]);
        sc_store(signatures + 64 * i + 32, &response);
    }
}

INLINE void sign_scratch_wipe(sign_scratch *s, size_t count) {
    size_t rows = min_size(count, BLOCK_ROWS);
    ge_block_wipe(&s->block, vectors_for(rows));
    wipe(s->expanded, 64 * rows), wipe(s->digest, 64 * rows);
    wipe(s->secret, sizeof(sc) * rows), wipe(s->nonce, sizeof(sc) * rows);
    wipe_stack();
}

static void ed25519_public_keys(uint8_t *keys, const uint8_t *seeds, size_t stride, size_t count,
                                const lc_secret_base *base, void *scratch) {
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        size_t rows = min_size(count - first, BLOCK_ROWS);
        ed25519_expand(keys + 32 * first, seeds + stride * first, stride, rows, base, scratch);
    }
    sign_scratch_wipe(scratch, count);
}

static void ed25519_sign(uint8_t *signatures, uint8_t *keys, const uint8_t *seeds, size_t stride,
                         const lc_domain *domain, const lc_messages *messages, size_t count,
                         const lc_secret_base *base, void *scratch) {
    const size_t step = stride != 0;
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        size_t rows = min_size(count - first, BLOCK_ROWS);
        uint8_t *own_keys = keys + 32 * step * first;
        lc_messages own_messages = messages_from(messages, first);
        if (step || !first)
            ed25519_expand(own_keys, seeds + stride * first, stride, step ? rows : 1, base, scratch);
        ed25519_sign_block(signatures + 64 * first, own_keys, step, domain, &own_messages, rows, base,
                           scratch);
    }
    sign_scratch_wipe(scratch, count);
}

#endif
