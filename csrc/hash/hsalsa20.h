/* HSalsa20 (Bernstein, "Extending the Salsa20 nonce"), one key to a lane. Constant time. */
#ifndef LC_HASH_HSALSA20_H
#define LC_HASH_HSALSA20_H

/* Salsa20's quarter-round on the words at these four places. */
INLINE void salsa20_quarter_round(vec_u32 x[16], const int at[4]) {
    const int left[4] = {7, 9, 13, 18};
    UNROLLED(int i = 0; i < 4; i++) {
        vec_u32 sum = x[at[i]] + x[at[(i + 3) % 4]];
        x[at[(i + 1) % 4]] ^= ROR32(sum, 32 - left[i]);
    }
}

/* Replaces each lane's key, four little-endian words, by its HSalsa20 with an input of 16 zero bytes: the
 * step with which NaCl's box turns a shared secret into a key. The work is in the low 32 bits of each lane.
 */
OUTLINE void hsalsa20_of_zeros(vec key[4]) {
    const uint32_t sigma[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}; /* "expand 32-byte k" */
    const int key_at[8] = {1, 2, 3, 4, 11, 12, 13, 14}, output_at[8] = {0, 5, 10, 15, 6, 7, 8, 9};
    const int columns[4][4] = {{0, 4, 8, 12}, {5, 9, 13, 1}, {10, 14, 2, 6}, {15, 3, 7, 11}};
    const int rows[4][4] = {{0, 1, 2, 3}, {5, 6, 7, 4}, {10, 11, 8, 9}, {15, 12, 13, 14}};
    vec_u32 x[16] = {0};
    UNROLLED(int i = 0; i < 4; i++) x[5 * i] += sigma[i];
    UNROLLED(int i = 0; i < 8; i++) x[key_at[i]] = (vec_u32)(key[i / 2] >> 32 * (i % 2));
    for (int round = 0; round < 20; round += 2) {
        UNROLLED(int i = 0; i < 4; i++) salsa20_quarter_round(x, columns[i]);
        UNROLLED(int i = 0; i < 4; i++) salsa20_quarter_round(x, rows[i]);
    }
    UNROLLED(int i = 0; i < 4; i++)
        key[i] = ((vec)x[output_at[2 * i]] & UINT32_MAX) | (vec)x[output_at[2 * i + 1]] << 32;
}

#endif
