/* The compression function of SHA-256 or SHA-512, on one block of each of several messages. Included once for
 * each type of word. Define first:
 *   COMPRESS   the function's name
 *   BITS       32 for SHA-256, or 64 for SHA-512
 *   WORD       an unsigned integer of that many bits, or a vector with one for each message
 *   ROR        rotation of a WORD to the right
 *   OPAQUE     a WORD, hidden from the optimiser
 *   GATHER     optionally, a quicker way to read the blocks into 16 WORDs */

#if BITS == 32
#define UINT uint32_t
#define ROUNDS 64
#define CONSTANTS SHA256_ROUND
#define LOAD load32_big_endian
#define BIG_SIGMA0(x) (ROR(x, 2) ^ ROR(x, 13) ^ ROR(x, 22))
#define BIG_SIGMA1(x) (ROR(x, 6) ^ ROR(x, 11) ^ ROR(x, 25))
#define SMALL_SIGMA0(x) (ROR(x, 7) ^ ROR(x, 18) ^ (x) >> 3)
#define SMALL_SIGMA1(x) (ROR(x, 17) ^ ROR(x, 19) ^ (x) >> 10)
#else
#define UINT uint64_t
#define ROUNDS 80
#define CONSTANTS SHA512_ROUND
#define LOAD load64_big_endian
#define BIG_SIGMA0(x) (ROR(x, 28) ^ ROR(x, 34) ^ ROR(x, 39))
#define BIG_SIGMA1(x) (ROR(x, 14) ^ ROR(x, 18) ^ ROR(x, 41))
#define SMALL_SIGMA0(x) (ROR(x, 1) ^ ROR(x, 8) ^ (x) >> 7)
#define SMALL_SIGMA1(x) (ROR(x, 19) ^ ROR(x, 61) ^ (x) >> 6)
#endif

/* `states` is eight WORDs. */
OUTLINE void COMPRESS(void *states, const uint8_t *const blocks[]) {
    enum { WAYS = sizeof(WORD) / (BITS / 8) };
    union {
        WORD word[16];
        UINT of_way[16][WAYS];
    } schedule;
    WORD s[8], *w = schedule.word;
#ifdef GATHER
    GATHER(w, blocks);
#else
    for (size_t way = 0; way < WAYS; way++) {
        const uint8_t *block = blocks[way];
        UNROLLED(size_t i = 0; i < 16; i++) schedule.of_way[i][way] = LOAD(block + i * sizeof(UINT));
    }
#endif
    UNROLLED(int i = 0; i < 8; i++) memcpy(&s[i], (WORD *)states + i, sizeof(WORD));
    for (int round = 0; round < ROUNDS; round += 16) {
        const UINT *k = CONSTANTS + round;
        UNROLLED(int i = 0; i < 16; i++) {
            /* Make each round read its constant and words from memory. Loaded earlier, they would spill. */
            __asm__ volatile("" : "+r"(k), "+m"(schedule));
            /* Instead of shifting the eight variables along, each round reads them one place further back. */
            WORD a = s[(16 - i) % 8], b = s[(17 - i) % 8], c = s[(18 - i) % 8];
            WORD e = s[(20 - i) % 8], f = s[(21 - i) % 8], g = s[(22 - i) % 8], h = s[(23 - i) % 8];
            /* The next round waits for these sums, so the terms that depend on a and e are added last. */
            WORD early = OPAQUE(h + k[i] + w[i]);
            WORD t = OPAQUE(OPAQUE(early + (g ^ (e & (f ^ g)))) + BIG_SIGMA1(e));
            s[(19 - i) % 8] += t;
            s[(23 - i) % 8] = OPAQUE(t + (b ^ ((a ^ b) & (b ^ c)))) + BIG_SIGMA0(a);
            if (round < ROUNDS - 16) {
                WORD x = w[(i + 1) % 16], y = w[(i + 14) % 16];
                w[i] += w[(i + 9) % 16] + SMALL_SIGMA0(x) + SMALL_SIGMA1(y);
            }
        }
    }
    UNROLLED(int i = 0; i < 8; i++) {
        WORD before;
        memcpy(&before, (WORD *)states + i, sizeof(WORD));
        s[i] += before;
        memcpy((WORD *)states + i, &s[i], sizeof(WORD));
    }
}

#undef COMPRESS
#undef BITS
#undef WORD
#undef ROR
#undef OPAQUE
#undef GATHER
#undef UINT
#undef ROUNDS
#undef CONSTANTS
#undef LOAD
#undef BIG_SIGMA0
#undef BIG_SIGMA1
#undef SMALL_SIGMA0
#undef SMALL_SIGMA1
