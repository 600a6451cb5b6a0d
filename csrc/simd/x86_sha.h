/* SHA-256's compression function by x86's SHA extensions. No back end needs them, so hash/sha256.h
 * first asks whether the CPU has them. */
#ifndef LC_SIMD_X86_SHA_H
#define LC_SIMD_X86_SHA_H

#include "common.h"

/* Each round waits for the one before it, so this many messages are interleaved. */
#define SHA256_STREAMS 3

/* Compresses one block into each of `streams` states, which lie one after another. */
INLINE void sha256_native(__m128i *states, const uint8_t *const blocks[], int streams,
                          const uint32_t constants[64]) {
    const __m128i big_endian = _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203);
    __m128i abef[SHA256_STREAMS], cdgh[SHA256_STREAMS], w[SHA256_STREAMS][4];
    /* These instructions have only the old SSE encoding, which is slow on Intel until the upper halves of
     * the vector registers are cleared. */
    _mm256_zeroupper();
    UNROLLED(int s = 0; s < streams; s++) {
        /* The names list a register's words from the top down. */
        __m128i abcd = _mm_shuffle_epi32(_mm_loadu_si128(&states[2 * s]), 0x1b);
        __m128i efgh = _mm_shuffle_epi32(_mm_loadu_si128(&states[2 * s + 1]), 0x1b);
        abef[s] = _mm_unpackhi_epi64(efgh, abcd);
        cdgh[s] = _mm_unpacklo_epi64(efgh, abcd);
    }
    UNROLLED(int i = 0; i < 16; i++) { /* four rounds each */
        UNROLLED(int s = 0; s < streams; s++) {
            __m128i *next = &w[s][i % 4];
            if (i < 4) {
                *next = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)blocks[s] + i), big_endian);
            } else {
                __m128i last = w[s][(i + 3) % 4], seven_back = _mm_alignr_epi8(last, w[s][(i + 2) % 4], 4);
                __m128i partial = _mm_add_epi32(_mm_sha256msg1_epu32(*next, w[s][(i + 1) % 4]), seven_back);
                *next = _mm_sha256msg2_epu32(partial, last);
            }
            __m128i addend = _mm_add_epi32(*next, _mm_loadu_si128((const __m128i *)constants + i));
            cdgh[s] = _mm_sha256rnds2_epu32(cdgh[s], abef[s], addend);
            abef[s] = _mm_sha256rnds2_epu32(abef[s], cdgh[s], _mm_shuffle_epi32(addend, 0x0e));
            __asm__ volatile("" : "+x"(abef[s])); /* or clang would run the streams one after another */
        }
    }
    UNROLLED(int s = 0; s < streams; s++) {
        const __m128i halves[2] = {_mm_unpackhi_epi64(cdgh[s], abef[s]),
                                   _mm_unpacklo_epi64(cdgh[s], abef[s])};
        UNROLLED(int i = 0; i < 2; i++) {
            __m128i *state = &states[2 * s + i];
            _mm_storeu_si128(state,
                             _mm_add_epi32(_mm_loadu_si128(state), _mm_shuffle_epi32(halves[i], 0x1b)));
        }
    }
}

#endif
