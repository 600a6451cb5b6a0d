/* SHA-256 or SHA-512 of many rows, one to each way (see ways.h). Only lengths decide branches and addresses.
 */
#ifndef LC_HASH_SHA2_ROWS_H
#define LC_HASH_SHA2_ROWS_H

#include "hash/sha2_blocks.h"
#include "hash/sha2_constants.h"

/* Compresses one block into the state of each way. */
typedef void sha2_compress(void *states, const uint8_t *const blocks[]);

/* One hash on one set of instructions. Methods are constants, so sha2_rows is compiled for each. */
typedef struct {
    size_t word_size; /* 4 for SHA-256, 8 for SHA-512 */
    size_t ways;      /* at most LANES_U32 */
    bool in_lanes; /* the states are word 0 of every way, then word 1, ...; or else one state after another */
    sha2_compress *compress_ways, *compress_one;
    size_t few; /* once only this many rows are left, finishing them one at a time is quicker */
} sha2_method;

/* Where word i of a way's state is, in bytes. */
INLINE size_t sha2_word_at(sha2_method m, size_t way, size_t i) {
    return m.word_size * (m.in_lanes ? i * m.ways + way : 8 * way + i);
}

/* Sets a way's state to the hash's initial value. */
INLINE void sha2_start(sha2_method m, uint8_t *states, size_t way) {
    UNROLLED(size_t i = 0; i < 8; i++) {
        const void *word = m.word_size == 4 ? (const void *)&SHA256_START[i] : &SHA512_START[i];
        memcpy(states + sha2_word_at(m, way, i), word, m.word_size);
    }
}

/* Takes a way's state, hashes what is left of its row alone, and writes the row's digest. */
INLINE void sha2_finish(sha2_method m, uint8_t *digest, const uint8_t *states, size_t way, sha2_cursor *c) {
    union {
        uint32_t u32[8];
        uint64_t u64[8];
        uint8_t bytes[64];
    } state;
    UNROLLED(size_t i = 0; i < 8; i++)
        memcpy(state.bytes + i * m.word_size, states + sha2_word_at(m, way, i), m.word_size);
    while (!sha2_has_ended(c)) {
        const uint8_t *block = sha2_next_block(c, 16 * m.word_size);
        m.compress_one(&state, &block);
    }
    UNROLLED(size_t i = 0; i < m.word_size; i++) { /* 8 bytes at a time */
        uint64_t word =
            m.word_size == 4 ? (uint64_t)state.u32[2 * i] << 32 | state.u32[2 * i + 1] : state.u64[i];
        store64(digest + 8 * i, __builtin_bswap64(word));
    }
}

/* Writes `count` digests, of 8 words each. */
INLINE void sha2_rows(sha2_method m, uint8_t *digests, const sha2_input *in, size_t count) {
    static const uint8_t no_block[SHA2_MAX_BLOCK]; /* what an idle way hashes */
    const size_t block_size = 16 * m.word_size;
    _Alignas(vec) uint8_t states[8 * sizeof(vec)] = {0};
    sha2_cursor cursor[LANES_U32];
    hash_ways w = {.count = count};
    while (ways_have_work(&w)) {
        for (size_t way = 0; way < m.ways; way++) {
            if (!way_takes_row(&w, way)) continue;
            sha2_open(&cursor[way], in, w.row[way], block_size);
            sha2_start(m, states, way);
        }
        const bool one_at_a_time = w.running <= m.few;
        if (!one_at_a_time) {
            const uint8_t *blocks[LANES_U32];
            for (size_t way = 0; way < m.ways; way++)
                blocks[way] = w.busy[way] ? sha2_next_block(&cursor[way], block_size) : no_block;
            m.compress_ways(states, blocks);
        }
        for (size_t way = 0; way < m.ways; way++) {
            if (!w.busy[way] || !(one_at_a_time || sha2_has_ended(&cursor[way]))) continue;
            sha2_finish(m, digests + 8 * m.word_size * w.row[way], states, way, &cursor[way]);
            way_ends_row(&w, way);
        }
    }
}

#endif
