/* Eight lanes in a 512-bit register, with AVX-512F alone: nothing from VL, DQ or BW. simd/lanes.h says what
 * the operations do. */
#ifndef LC_SIMD_AVX512_H
#define LC_SIMD_AVX512_H

#include "common.h"

#define LANES 8
typedef uint64_t vec __attribute__((vector_size(64)));

/* Thirty-two registers hold both operands of a product, so nothing needs to be read again. */
#define reload_operands() ((void)0)

INLINE vec v_opaque(vec a) {
    __asm__ volatile("" : "+v"(a));
    return a;
}

INLINE vec v_select(vec mask, vec a, vec b) {
    return (vec)_mm512_ternarylogic_epi64((__m512i)mask, (__m512i)a, (__m512i)b, 0xca);
}

/* A macro, as the count must be an immediate at every optimisation level. */
#define v_ror(a, n) ((vec)_mm512_ror_epi64((__m512i)(a), n))

/* Products of the low 32 bits of each lane, unsigned and signed. */
INLINE vec v_mul32(vec a, vec b) { return (vec)_mm512_mul_epu32((__m512i)a, (__m512i)b); }
INLINE vec v_mul32_signed(vec a, vec b) { return (vec)_mm512_mul_epi32((__m512i)a, (__m512i)b); }

/* Transposes the 4 x 4 words in the low halves of four vectors, and those in the high halves. */
INLINE void avx512_transpose(vec out[4], const vec in[4]) {
    const __m512i first = (__m512i)(vec){0, 1, 8, 9, 4, 5, 12, 13};
    const __m512i second = (__m512i)(vec){2, 3, 10, 11, 6, 7, 14, 15};
    const __m512i a = (__m512i)in[0], b = (__m512i)in[1], c = (__m512i)in[2], d = (__m512i)in[3];
    const __m512i ab[2] = {_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)};
    const __m512i cd[2] = {_mm512_unpacklo_epi64(c, d), _mm512_unpackhi_epi64(c, d)};
    UNROLLED(int i = 0; i < 4; i++)
        out[i] = (vec)_mm512_permutex2var_epi64(ab[i & 1], i < 2 ? first : second, cd[i & 1]);
}

/* Loads and shuffles, for the same reason as in simd/avx2.h. */
INLINE void v_gather5(vec out[5], const uint64_t *const rows[LANES]) {
    vec pairs[4];
    UNROLLED(int i = 0; i < 4; i++) {
        __m512i low = _mm512_castsi256_si512(_mm256_loadu_si256((const __m256i *)rows[i]));
        pairs[i] = (vec)_mm512_inserti64x4(low, _mm256_loadu_si256((const __m256i *)rows[i + 4]), 1);
    }
    avx512_transpose(out, pairs);
    __m512i last = _mm512_set1_epi64((long long)rows[0][4]);
    UNROLLED(int lane = 1; lane < LANES; lane++)
        last = _mm512_mask_set1_epi64(last, (__mmask8)(1 << lane), (long long)rows[lane][4]);
    out[4] = (vec)last;
}

INLINE void v_scatter5(uint64_t *const rows[LANES], const vec in[5]) {
    vec pairs[4], last = in[4];
    avx512_transpose(pairs, in);
    __asm__("" : "+m"(last)); /* keeps it in memory, where reading a lane takes no shuffle */
    UNROLLED(int i = 0; i < 4; i++) {
        _mm256_storeu_si256((__m256i *)rows[i], _mm512_castsi512_si256((__m512i)pairs[i]));
        _mm256_storeu_si256((__m256i *)rows[i + 4], _mm512_extracti64x4_epi64((__m512i)pairs[i], 1));
    }
    UNROLLED(int lane = 0; lane < LANES; lane++) rows[lane][4] = last[lane];
}

#define NATIVE_GATHER_BIG_ENDIAN

/* Reads 16 big-endian words at one address per lane. AVX-512F cannot shuffle bytes, so rotations reverse
 * them. */
INLINE void v_gather_big_endian(vec out[16], const uint8_t *const rows[LANES]) {
    UNROLLED(int part = 0; part < 4; part++) {
        vec pairs[4], words[4];
        UNROLLED(int i = 0; i < 4; i++) {
            __m512i low = _mm512_castsi256_si512(_mm256_loadu_si256((const __m256i *)rows[i] + part));
            pairs[i] =
                (vec)_mm512_inserti64x4(low, _mm256_loadu_si256((const __m256i *)rows[i + 4] + part), 1);
        }
        avx512_transpose(words, pairs);
        UNROLLED(int i = 0; i < 4; i++) {
            const __m512i x = (__m512i)v_ror(words[i], 32);
            const vec odd_bytes = (vec)_mm512_ror_epi32(x, 8), even_bytes = (vec)_mm512_rol_epi32(x, 8);
            out[4 * part + i] = v_select((vec){0} + 0xff00ff00ff00ff00, odd_bytes, even_bytes);
        }
    }
}

#define PICK_BITS 5

typedef struct {
    vec index;
    __mmask8 bit4;
} v_picker;

/* Prepares v_pick for an index in each lane. Only its low PICK_BITS count. */
INLINE void v_picker_set(v_picker *p, vec index) {
    p->index = index;
    p->bit4 = _mm512_test_epi64_mask((__m512i)index, _mm512_set1_epi64(16));
}

/* words[index] in each lane. vpermt2q chooses among the 16 words of two registers, so no address depends on
 * the index. */
INLINE vec v_pick(const v_picker *p, const uint64_t words[1 << PICK_BITS]) {
    __m512i half[2];
    UNROLLED(int i = 0; i < 2; i++) {
        __m512i low = _mm512_loadu_si512(words + 16 * i), high = _mm512_loadu_si512(words + 16 * i + 8);
        half[i] = _mm512_permutex2var_epi64(low, (__m512i)p->index, high);
    }
    return (vec)_mm512_mask_blend_epi64(p->bit4, half[0], half[1]);
}

#include "simd/lanes.h"

#endif
