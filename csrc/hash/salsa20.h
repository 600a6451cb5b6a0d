/* Salsa20 and HSalsa20 (Bernstein, "Extending the Salsa20 nonce"), one block to a lane. Constant time. */
#ifndef LC_HASH_SALSA20_H
#define LC_HASH_SALSA20_H

/* The state is 16 words: a constant on the diagonal, the key, and 16 bytes of input in words 6 to 9. */
static const uint32_t SALSA20_DIAGONAL[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
static const int SALSA20_KEY_AT[8] = {1, 2, 3, 4, 11, 12, 13, 14};
static const int HSALSA20_OUTPUT_AT[8] = {0, 5, 10, 15, 6, 7, 8, 9};

/* Salsa20's quarter-round on the words at these four places. */
INLINE void salsa20_quarter_round(vec_u32 x[16], const int at[4]) {
    const int left[4] = {7, 9, 13, 18};
    UNROLLED(int i = 0; i < 4; i++) {
        vec_u32 sum = x[at[i]] + x[at[(i + 3) % 4]];
        x[at[(i + 1) % 4]] ^= ROR32(sum, 32 - left[i]);
    }
}

OUTLINE void salsa20_rounds(vec_u32 out[16], const vec_u32 in[16]) {
    const int columns[4][4] = {{0, 4, 8, 12}, {5, 9, 13, 1}, {10, 14, 2, 6}, {15, 3, 7, 11}};
    const int rows[4][4] = {{0, 1, 2, 3}, {5, 6, 7, 4}, {10, 11, 8, 9}, {15, 12, 13, 14}};
    vec_u32 x[16];
    UNROLLED(int i = 0; i < 16; i++) x[i] = in[i];
    for (int round = 0; round < 20; round += 2) {
        UNROLLED(int i = 0; i < 4; i++) salsa20_quarter_round(x, columns[i]);
        UNROLLED(int i = 0; i < 4; i++) salsa20_quarter_round(x, rows[i]);
    }
    UNROLLED(int i = 0; i < 16; i++) out[i] = x[i];
}

/* Replaces each lane's key, four little-endian words, by its HSalsa20 with an input of 16 zero bytes. NaCl's
 * box turns a shared secret into a key in this way. Only the low 32 bits of each lane are used. */
OUTLINE void hsalsa20_of_zeros(vec key[4]) {
    vec_u32 x[16] = {0};
    UNROLLED(int i = 0; i < 4; i++) x[5 * i] += SALSA20_DIAGONAL[i];
    UNROLLED(int i = 0; i < 8; i++) x[SALSA20_KEY_AT[i]] = (vec_u32)(key[i / 2] >> 32 * (i % 2));
    salsa20_rounds(x, x);
    UNROLLED(int i = 0; i < 4; i++) {
        const vec low = (vec)x[HSALSA20_OUTPUT_AT[2 * i]], high = (vec)x[HSALSA20_OUTPUT_AT[2 * i + 1]];
        key[i] = (low & UINT32_MAX) | high << 32;
    }
}

typedef union {
    vec_u32 word[16];
    uint32_t of_lane[16][LANES_U32];
} salsa20_states;

/* Blocks that wait until there is one for each 32-bit lane. No block depends on another, so one long stream
 * fills the lanes as well as many short ones do. Start it as zeros. */
typedef struct {
    salsa20_states start;
    uint8_t *out[LANES_U32];
    size_t size[LANES_U32], waiting;
    bool hsalsa20; /* whether the blocks are HSalsa20's, of 32 bytes, or Salsa20's, of 64 */
} salsa20_queue;

/* Computes and writes the blocks that wait. */
OUTLINE void salsa20_flush(salsa20_queue *q) {
    vec_u32 mixed[16];
    salsa20_states end;
    if (!q->waiting) return;
    salsa20_rounds(mixed, q->start.word);
    UNROLLED(int i = 0; i < 16; i++)
        end.word[i] = q->hsalsa20 ? mixed[HSALSA20_OUTPUT_AT[i % 8]] : mixed[i] + q->start.word[i];
    for (size_t lane = 0; lane < q->waiting; lane++) {
        uint8_t block[64];
        UNROLLED(int i = 0; i < 8; i++)
            store64(block + 8 * i, end.of_lane[2 * i][lane] | (uint64_t)end.of_lane[2 * i + 1][lane] << 32);
        memcpy(q->out[lane], block, q->size[lane]);
    }
    q->waiting = 0;
}

/* Asks for the first `size` bytes of a block. They are in `out` after the next flush. For Salsa20, the input
 * is the nonce and then the number of the block. */
OUTLINE void salsa20_request(salsa20_queue *q, uint8_t *out, size_t size, const uint8_t key[32],
                             uint64_t input_low, uint64_t input_high) {
    const size_t lane = q->waiting++;
    UNROLLED(int i = 0; i < 4; i++) {
        q->start.of_lane[5 * i][lane] = SALSA20_DIAGONAL[i];
        q->start.of_lane[6 + i][lane] = (uint32_t)((i < 2 ? input_low : input_high) >> 32 * (i % 2));
    }
    UNROLLED(int i = 0; i < 8; i++)
        q->start.of_lane[SALSA20_KEY_AT[i]][lane] = (uint32_t)(load64(key + 8 * (i / 2)) >> 32 * (i % 2));
    q->out[lane] = out;
    q->size[lane] = size;
    if (q->waiting == LANES_U32) salsa20_flush(q);
}

#endif
