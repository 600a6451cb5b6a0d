/* The rows of SHA-256 and SHA-512, cut into padded blocks. Only lengths decide branches and addresses. */
#ifndef LC_HASH_SHA2_BLOCKS_H
#define LC_HASH_SHA2_BLOCKS_H

#include "hash/ways.h"

#define SHA2_HEADS 3
#define SHA2_MAX_BLOCK 128

/* A column of `size` bytes a row. */
typedef struct {
    const uint8_t *data;
    size_t stride, size;
} sha2_head;

/* Row i is row i of each head in turn, then message i, and then row i of the tail. Any may be left out. */
typedef struct {
    sha2_head head[SHA2_HEADS];
    lc_messages messages;
    sha2_head tail;
} sha2_input;

/* The parts of a row that follow its heads. */
enum { SHA2_MESSAGE = SHA2_HEADS, SHA2_TAIL, SHA2_PARTS };

/* How far one row has been read. */
typedef struct {
    const uint8_t *part[SHA2_PARTS];
    size_t size[SHA2_PARTS];
    size_t message_start, total, position, padded_total;
    uint8_t buffer[SHA2_MAX_BLOCK];
} sha2_cursor;

INLINE void sha2_open_column(sha2_cursor *c, int part, const sha2_head *column, size_t row) {
    c->size[part] = column->size;
    c->part[part] = column->size ? column->data + row * column->stride : NULL;
}

/* Puts the cursor at the start of a row. */
INLINE void sha2_open(sha2_cursor *c, const sha2_input *in, size_t row, size_t block_size) {
    c->message_start = 0;
    UNROLLED(int i = 0; i < SHA2_HEADS; i++) {
        sha2_open_column(c, i, &in->head[i], row);
        c->message_start += c->size[i];
    }
    c->size[SHA2_MESSAGE] = in->messages.starts ? (size_t)in->messages.lengths[row] : 0;
    c->part[SHA2_MESSAGE] = c->size[SHA2_MESSAGE] ? message_at(&in->messages, row) : NULL;
    sha2_open_column(c, SHA2_TAIL, &in->tail, row);
    c->total = c->message_start + c->size[SHA2_MESSAGE] + c->size[SHA2_TAIL];
    c->position = 0;
    /* The padding is at least the byte 0x80 and the length, which takes an eighth of a block. */
    c->padded_total = (c->total + 1 + block_size / 8 + block_size - 1) / block_size * block_size;
}

INLINE bool sha2_has_ended(const sha2_cursor *c) { return c->position == c->padded_total; }

/* Part i begins at byte `start` of the row. Copies those of its bytes that lie in from..to into the buffer.
 */
INLINE void sha2_copy_part(sha2_cursor *c, int i, size_t start, size_t from, size_t to) {
    const size_t low = max_size(start, from), high = min_size(start + c->size[i], to);
    if (low < high) memcpy(c->buffer + (low - from), c->part[i] + (low - start), high - low);
}

/* Returns the next block, and moves past it. One that lies whole in the message is read where it is. Any
 * other is put together in the cursor's buffer. */
INLINE const uint8_t *sha2_next_block(sha2_cursor *c, size_t block_size) {
    const size_t from = c->position, to = from + block_size;
    const size_t message_end = c->message_start + c->size[SHA2_MESSAGE];
    c->position = to;
    if (from >= c->message_start && to <= message_end)
        return c->part[SHA2_MESSAGE] + (from - c->message_start);
    /* gcc would make one memset of this size a string instruction, which is slow to start. */
    UNROLLED(size_t at = 0; at < block_size; at += 16) memset(c->buffer + at, 0, 16);
    if (from < c->message_start) {
        size_t start = 0;
        UNROLLED(int i = 0; i < SHA2_HEADS; i++) {
            sha2_copy_part(c, i, start, from, to);
            start += c->size[i];
        }
    }
    sha2_copy_part(c, SHA2_MESSAGE, c->message_start, from, to);
    if (c->size[SHA2_TAIL]) sha2_copy_part(c, SHA2_TAIL, message_end, from, to);
    if (c->total >= from && c->total < to) c->buffer[c->total - from] = 0x80;
    if (sha2_has_ended(c)) store64(c->buffer + block_size - 8, __builtin_bswap64((uint64_t)c->total << 3));
    return c->buffer;
}

#endif
