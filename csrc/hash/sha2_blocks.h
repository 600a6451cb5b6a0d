/* The rows that SHA-256 and SHA-512 read, cut into padded blocks. Only lengths decide branches and addresses.
 */
#ifndef LC_HASH_SHA2_BLOCKS_H
#define LC_HASH_SHA2_BLOCKS_H

#include "common.h"

#define SHA2_HEADS 3
#define SHA2_MAX_BLOCK 128

/* A column of `size` bytes a row. */
typedef struct {
    const uint8_t *data;
    size_t stride, size;
} sha2_head;

/* Row i is row i of each head in turn, and then message i if there are messages. */
typedef struct {
    sha2_head head[SHA2_HEADS];
    lc_messages messages;
} sha2_input;

/* How far one row has been read. Its parts are the heads and then the message. */
typedef struct {
    const uint8_t *part[SHA2_HEADS + 1];
    size_t size[SHA2_HEADS + 1];
    size_t row, total, position, padded_total;
    uint8_t buffer[SHA2_MAX_BLOCK];
} sha2_cursor;

/* The messages from row `first` on. */
INLINE lc_messages messages_from(const lc_messages *all, size_t first) {
    return (lc_messages){all->data, all->starts + first, all->lengths + first};
}

/* Puts the cursor at the start of a row. */
INLINE void sha2_open(sha2_cursor *c, const sha2_input *in, size_t row, size_t block_size) {
    c->total = c->size[SHA2_HEADS] = in->messages.starts ? (size_t)in->messages.lengths[row] : 0;
    c->part[SHA2_HEADS] = c->total ? in->messages.data + in->messages.starts[row] : NULL;
    for (int i = 0; i < SHA2_HEADS; i++) {
        c->size[i] = in->head[i].size;
        c->part[i] = c->size[i] ? in->head[i].data + row * in->head[i].stride : NULL;
        c->total += c->size[i];
    }
    c->row = row;
    c->position = 0;
    /* The padding is at least the byte 0x80 and the length, which takes an eighth of a block. */
    c->padded_total = (c->total + 1 + block_size / 8 + block_size - 1) / block_size * block_size;
}

INLINE bool sha2_has_ended(const sha2_cursor *c) { return c->position == c->padded_total; }

/* Copies what the block from..to holds of part i, which begins at `start`, into the buffer. */
INLINE void sha2_copy_part(sha2_cursor *c, int i, size_t start, size_t from, size_t to) {
    const size_t low = max_size(start, from), high = min_size(start + c->size[i], to);
    if (low < high) memcpy(c->buffer + (low - from), c->part[i] + (low - start), high - low);
}

/* Returns the next block, and moves past it. One that lies whole in the message is read where it is. Any
 * other is put together in the cursor's buffer. */
INLINE const uint8_t *sha2_next_block(sha2_cursor *c, size_t block_size) {
    const size_t from = c->position, to = from + block_size, heads = c->total - c->size[SHA2_HEADS];
    c->position = to;
    if (from >= heads && to <= c->total) return c->part[SHA2_HEADS] + (from - heads);
    /* gcc would make one memset of this size a string instruction, which is slow to start. */
    UNROLLED(size_t at = 0; at < block_size; at += 16) memset(c->buffer + at, 0, 16);
    if (from < heads) {
        size_t start = 0;
        UNROLLED(int i = 0; i < SHA2_HEADS; i++) {
            sha2_copy_part(c, i, start, from, to);
            start += c->size[i];
        }
    }
    sha2_copy_part(c, SHA2_HEADS, heads, from, to);
    if (c->total >= from && c->total < to) c->buffer[c->total - from] = 0x80;
    if (sha2_has_ended(c)) store64(c->buffer + block_size - 8, __builtin_bswap64((uint64_t)c->total << 3));
    return c->buffer;
}

#endif
