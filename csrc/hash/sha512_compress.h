/* SHA-512's compression function. Included once for each type of word: define COMPRESS, WORD and ROR. */

/* Overwrites the block w with the end of its schedule. */
OUTLINE void COMPRESS(WORD state[8], WORD w[16]) {
    WORD s[8];
    UNROLLED(int i = 0; i < 8; i++) s[i] = state[i];
    for (int round = 0; round < 80; round += 16) {
        UNROLLED(int i = 0; i < 16; i++) {
            /* The working variables stay in place and their names move. */
            WORD a = s[(16 - i) % 8], b = s[(17 - i) % 8], c = s[(18 - i) % 8];
            WORD e = s[(20 - i) % 8], f = s[(21 - i) % 8], g = s[(22 - i) % 8], h = s[(23 - i) % 8];
            WORD t = h + SHA512_ROUND[round + i] + w[i] + (g ^ (e & (f ^ g))) +
                     (ROR(e, 14) ^ ROR(e, 18) ^ ROR(e, 41));
            s[(19 - i) % 8] += t;
            s[(23 - i) % 8] = t + (b ^ ((a ^ b) & (b ^ c))) + (ROR(a, 28) ^ ROR(a, 34) ^ ROR(a, 39));
            if (round < 64) {
                WORD x = w[(i + 1) % 16], y = w[(i + 14) % 16];
                w[i] +=
                    w[(i + 9) % 16] + (ROR(x, 1) ^ ROR(x, 8) ^ x >> 7) + (ROR(y, 19) ^ ROR(y, 61) ^ y >> 6);
            }
        }
    }
    UNROLLED(int i = 0; i < 8; i++) state[i] += s[i];
}

#undef COMPRESS
#undef WORD
#undef ROR
