/* Opens NaCl's secretbox, which is XSalsa20 and Poly1305. Only lengths decide branches and addresses: a box
 * whose tag is wrong takes as long as any other. */
#ifndef LC_SCHEME_SECRETBOX_H
#define LC_SCHEME_SECRETBOX_H

#include "hash/poly1305.h"
#include "hash/salsa20.h"

#define SECRETBOX_BATCH 256

/* The first 32 bytes of a box's stream are Poly1305's key. The rest hides the text. */
typedef struct {
    uint8_t stream_key[SECRETBOX_BATCH][32], first_block[SECRETBOX_BATCH][64], tag[SECRETBOX_BATCH][16];
} secretbox_scratch;

INLINE const uint8_t *secretbox_row(const lc_column *column, size_t row) {
    return column->rows + row * column->stride;
}

/* Computes the XSalsa20 stream of `count` rows from `first`. Each first block goes to the scratch, and the
 * later ones to where the text that they hide will be. */
OUTLINE void secretbox_streams(uint8_t *texts, const lc_secretboxes *in, size_t first, size_t count,
                               secretbox_scratch *s) {
    salsa20_queue queue = {.hsalsa20 = true};
    for (size_t i = 0; i < count; i++) {
        const uint8_t *key = secretbox_row(&in->keys, first + i),
                      *nonce = secretbox_row(&in->nonces, first + i);
        salsa20_request(&queue, s->stream_key[i], 32, key, load64(nonce), load64(nonce + 8));
    }
    salsa20_flush(&queue);
    queue.hsalsa20 = false;
    for (size_t i = 0; i < count; i++) {
        const uint64_t nonce = load64(secretbox_row(&in->nonces, first + i) + 16);
        const size_t size = (size_t)in->ciphertexts.lengths[first + i];
        salsa20_request(&queue, s->first_block[i], 64, s->stream_key[i], nonce, 0);
        for (size_t at = 32, block = 1; at < size; at += 64, block++)
            salsa20_request(&queue, texts + at, min_size(size - at, 64), s->stream_key[i], nonce, block);
        texts += size;
    }
    salsa20_flush(&queue);
}

/* All ones if two tags are equal, and zero if not. */
INLINE uint64_t secretbox_tags_match(const uint8_t a[16], const uint8_t b[16]) {
    const uint64_t difference = opaque((load64(a) ^ load64(b)) | (load64(a + 8) ^ load64(b + 8)));
    return ct_mask((~difference & (difference - 1)) >> 63);
}

/* `text` holds the stream. Turns it into the plain text if the mask is all ones, and into zeros if it is
 * zero. */
INLINE void secretbox_decrypt(uint8_t *text, const uint8_t *ciphertext, size_t size, uint64_t mask) {
    size_t at = 0;
    for (; at + 8 <= size; at += 8) store64(text + at, (load64(text + at) ^ load64(ciphertext + at)) & mask);
    for (; at < size; at++) text[at] = (uint8_t)((text[at] ^ ciphertext[at]) & (uint8_t)mask);
}

/* Opens up to a batch of rows from `first`, and returns where their texts end. */
OUTLINE uint8_t *secretbox_open_batch(uint8_t *texts, uint8_t *ok, const lc_secretboxes *in, size_t first,
                                      size_t count, secretbox_scratch *s) {
    const lc_messages ciphertexts = messages_from(&in->ciphertexts, first);
    secretbox_streams(texts, in, first, count, s);
    poly1305_rows((uint8_t *)s->tag, &(lc_column){(const uint8_t *)s->first_block, 64}, &ciphertexts, count);
    for (size_t i = 0; i < count; i++) {
        const size_t size = (size_t)ciphertexts.lengths[i];
        const uint64_t authentic = secretbox_tags_match(s->tag[i], secretbox_row(&in->tags, first + i));
        memcpy(texts, s->first_block[i] + 32, min_size(size, 32));
        secretbox_decrypt(texts, message_at(&ciphertexts, i), size, authentic);
        ok[first + i] = authentic & 1;
        texts += size;
    }
    return texts;
}

static void secretbox_open(uint8_t *texts, uint8_t *ok, const lc_secretboxes *in, size_t count,
                           void *scratch) {
    memset(ok, 0, count);
    for (size_t first = 0; first < count; first += SECRETBOX_BATCH)
        texts = secretbox_open_batch(texts, ok, in, first, min_size(count - first, SECRETBOX_BATCH), scratch);
    wipe(scratch, sizeof(secretbox_scratch));
    wipe_stack();
}

#endif
