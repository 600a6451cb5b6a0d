/* SHA-512, one message per lane. A lane takes the next row as soon as its own ends, and a lane left alone
 * moves to the general registers. Only the lengths decide branches and addresses. */
#ifndef LC_HASH_SHA512_H
#define LC_HASH_SHA512_H

#include "hash/sha512_constants.h"

#define COMPRESS sha512_compress_word
#define WORD uint64_t
#define ROR(x, n) ((x) >> (n) | (x) << (64 - (n)))
#include "hash/sha512_compress.h"

#define COMPRESS sha512_compress_lanes
#define WORD vec
#define ROR v_ror
#include "hash/sha512_compress.h"

#define SHA512_HEADS 3

typedef struct {
    const uint8_t *data;
    size_t stride, size;
} sha512_head;

/* Row i is row i of each head in turn, and then message i if there are messages. */
typedef struct {
    sha512_head head[SHA512_HEADS];
    lc_messages messages;
} sha512_input;

typedef struct {
    const uint8_t *part[SHA512_HEADS + 1];
    size_t size[SHA512_HEADS + 1];
    size_t row, total, position, end; /* end is past the padding */
    uint8_t buffer[128];
} sha512_cursor;

INLINE void sha512_open(sha512_cursor *c, const sha512_input *in, size_t row) {
    c->total = c->size[SHA512_HEADS] = in->messages.starts ? (size_t)in->messages.lengths[row] : 0;
    c->part[SHA512_HEADS] = c->total ? in->messages.data + in->messages.starts[row] : NULL;
    for (int i = 0; i < SHA512_HEADS; i++) {
        c->total += c->size[i] = in->head[i].size;
        c->part[i] = c->size[i] ? in->head[i].data + row * in->head[i].stride : NULL;
    }
    c->row = row;
    c->position = 0;
    c->end = (c->total + 17 + 127) / 128 * 128;
}

/* Reads the next padded block into every `step`-th word. */
OUTLINE void sha512_next_block(uint64_t *words, size_t step, sha512_cursor *c) {
    size_t from = c->position, to = from + 128, message = c->total - c->size[SHA512_HEADS];
    const uint8_t *block = c->buffer;
    if (from >= message && to <= c->total) {
        block = c->part[SHA512_HEADS] + (from - message);
    } else {
        memset(c->buffer, 0, 128);
        for (size_t i = 0, start = 0; i <= SHA512_HEADS; start += c->size[i++]) {
            size_t low = start > from ? start : from, high = min_size(start + c->size[i], to);
            if (low < high) memcpy(c->buffer + (low - from), c->part[i] + (low - start), high - low);
        }
        if (c->total >= from && c->total < to) c->buffer[c->total - from] = 0x80;
        if (to == c->end) store64(c->buffer + 120, __builtin_bswap64((uint64_t)c->total << 3));
    }
    UNROLLED(size_t i = 0; i < 16; i++) words[i * step] = __builtin_bswap64(load64(block + 8 * i));
    c->position = to;
}

/* Runs the rest of a row from `state`, and writes its digest. */
INLINE void sha512_finish(uint8_t *digests, uint64_t state[8], sha512_cursor *c) {
    while (c->position < c->end) {
        uint64_t w[16];
        sha512_next_block(w, 1, c);
        sha512_compress_word(state, w);
    }
    for (int i = 0; i < 8; i++) store64(digests + 64 * c->row + 8 * i, __builtin_bswap64(state[i]));
}

/* Writes `count` digests of 64 bytes. */
OUTLINE void sha512_rows(uint8_t *digests, const sha512_input *in, size_t count) {
    union {
        vec lanes[8 + 16];
        uint64_t word[8 + 16][LANES];
    } work = {0}; /* the states, then the blocks */
    sha512_cursor cursor[LANES];
    bool busy[LANES] = {false};
    size_t next = 0, running = 0;
    while (next < count || running) {
        EACH_LANE(lane) {
            if (busy[lane] || next == count) continue;
            sha512_open(&cursor[lane], in, next++);
            for (int i = 0; i < 8; i++) work.word[i][lane] = SHA512_START[i];
            busy[lane] = true;
            running++;
        }
        bool alone = running == 1;
        if (!alone) {
            EACH_LANE(lane)
                if (busy[lane]) sha512_next_block(&work.word[8][lane], LANES, &cursor[lane]);
            sha512_compress_lanes(work.lanes, work.lanes + 8);
        }
        EACH_LANE(lane) {
            if (!busy[lane] || (!alone && cursor[lane].position < cursor[lane].end)) continue;
            uint64_t state[8];
            for (int i = 0; i < 8; i++) state[i] = work.word[i][lane];
            sha512_finish(digests, state, &cursor[lane]);
            busy[lane] = false;
            running--;
        }
    }
}

INLINE lc_messages messages_from(const lc_messages *all, size_t first) {
    return (lc_messages){all->data, all->starts + first, all->lengths + first};
}

#endif
