/* BLAKE2b (RFC 7693), one message to a lane. Only lengths decide branches and addresses. */
#ifndef LC_HASH_BLAKE2B_H
#define LC_HASH_BLAKE2B_H

#include "hash/sha2_constants.h" /* BLAKE2b starts from SHA-512's initial value */
#include "hash/ways.h"

#define BLAKE2B_BLOCK 128

/* The order in which each round takes the words of a block. Rounds 10 and 11 repeat the first two. */
static const uint8_t BLAKE2B_ORDER[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
    {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
    {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
    {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
    {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
};

typedef struct {
    _Alignas(vec) uint64_t state[8][LANES];
    uint64_t block[16][LANES];
    uint64_t hashed[LANES];  /* the number of bytes up to the end of this block, without its padding */
    uint64_t is_last[LANES]; /* all ones for a row's last block */
} blake2b_lanes;

/* The function G, on the words at these four places. */
INLINE void blake2b_mix(vec v[16], const int at[4], vec x, vec y) {
    vec *a = &v[at[0]], *b = &v[at[1]], *c = &v[at[2]], *d = &v[at[3]];
    *a += *b + x;
    *d = v_ror(*d ^ *a, 32);
    *c += *d;
    *b = v_ror(*b ^ *c, 24);
    *a += *b + y;
    *d = v_ror(*d ^ *a, 16);
    *c += *d;
    *b = v_ror(*b ^ *c, 63);
}

OUTLINE void blake2b_compress(blake2b_lanes *s) {
    const int columns_then_diagonals[8][4] = {{0, 4, 8, 12},  {1, 5, 9, 13},  {2, 6, 10, 14}, {3, 7, 11, 15},
                                              {0, 5, 10, 15}, {1, 6, 11, 12}, {2, 7, 8, 13},  {3, 4, 9, 14}};
    vec v[16];
    UNROLLED(int i = 0; i < 8; i++) {
        v[i] = v_load(s->state[i]);
        v[i + 8] = v_set(SHA512_START[i]);
    }
    v[12] ^= v_load(s->hashed);
    v[14] ^= v_load(s->is_last);
    for (int round = 0; round < 12; round++) {
        const uint8_t *order = BLAKE2B_ORDER[round % 10];
        UNROLLED(int i = 0; i < 8; i++) {
            const vec x = v_load(s->block[order[2 * i]]), y = v_load(s->block[order[2 * i + 1]]);
            blake2b_mix(v, columns_then_diagonals[i], x, y);
        }
    }
    UNROLLED(int i = 0; i < 8; i++) v_store(s->state[i], v_load(s->state[i]) ^ v[i] ^ v[i + 8]);
}

INLINE void blake2b_start(blake2b_lanes *s, size_t lane, size_t digest_size, size_t key_size) {
    UNROLLED(int i = 0; i < 8; i++) s->state[i][lane] = SHA512_START[i];
    s->state[0][lane] ^= 0x01010000 | key_size << 8 | digest_size; /* a fanout and a depth of 1: no tree */
    s->hashed[lane] = 0;
}

/* Sets a lane's block to `size` bytes and then zeros. */
INLINE void blake2b_set_block(blake2b_lanes *s, size_t lane, const uint8_t *bytes, size_t size) {
    uint8_t padded[BLAKE2B_BLOCK];
    if (size < BLAKE2B_BLOCK) {
        /* gcc would make one memset of this size a string instruction, which is slow to start. */
        UNROLLED(size_t at = 0; at < BLAKE2B_BLOCK; at += 16) memset(padded + at, 0, 16);
        if (size) memcpy(padded, bytes, size);
        bytes = padded;
    }
    UNROLLED(int i = 0; i < 16; i++) s->block[i][lane] = load64(bytes + 8 * i);
}

/* Gives a lane the next block of its row. A key that is not empty takes a whole block before the message. */
INLINE void blake2b_next_block(blake2b_lanes *s, size_t lane, const lc_messages *keys,
                               const lc_messages *messages, size_t row) {
    const size_t message_start = keys->lengths[row] ? BLAKE2B_BLOCK : 0, from = s->hashed[lane];
    const size_t total = message_start + (size_t)messages->lengths[row];
    const size_t to = min_size(from + BLAKE2B_BLOCK, total);
    if (from < message_start) {
        blake2b_set_block(s, lane, message_at(keys, row), (size_t)keys->lengths[row]);
    } else {
        blake2b_set_block(s, lane, message_at(messages, row) + (from - message_start), to - from);
    }
    s->hashed[lane] = to;
    s->is_last[lane] = to == total ? UINT64_MAX : 0;
}

/* Writes `count` digests of `size` bytes, from 1 to 64. A key has at most 64 bytes. */
OUTLINE void blake2b_rows(uint8_t *digests, size_t size, const lc_messages *keys, const lc_messages *messages,
                          size_t count) {
    blake2b_lanes s = {0};
    hash_ways w = {.count = count};
    while (ways_have_work(&w)) {
        EACH_LANE(lane) {
            if (way_takes_row(&w, lane)) blake2b_start(&s, lane, size, (size_t)keys->lengths[w.row[lane]]);
            if (w.busy[lane]) blake2b_next_block(&s, lane, keys, messages, w.row[lane]);
        }
        blake2b_compress(&s);
        EACH_LANE(lane) {
            if (!w.busy[lane] || !s.is_last[lane]) continue;
            uint8_t digest[64];
            UNROLLED(int i = 0; i < 8; i++) store64(digest + 8 * i, s.state[i][lane]);
            memcpy(digests + size * w.row[lane], digest, size);
            way_ends_row(&w, lane);
        }
    }
}

#endif
