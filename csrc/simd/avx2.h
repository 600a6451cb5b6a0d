/* Four lanes in a 256-bit register. simd/lanes.h says what the operations do. */
#ifndef LC_SIMD_AVX2_H
#define LC_SIMD_AVX2_H

#include "common.h"

#define LANES 4
typedef uint64_t vec __attribute__((vector_size(32)));

INLINE vec v_opaque(vec a) {
#ifdef EVEX_ENCODING
    __asm__ volatile("" : "+v"(a)); /* any of 32 registers */
#else
    __asm__ volatile("" : "+x"(a));
#endif
    return a;
}

INLINE vec v_select(vec mask, vec a, vec b) {
#ifdef EVEX_ENCODING
    /* With AVX-512 VL, gcc would make a blend into a masked load, whose mask would depend on a secret. */
    return (vec)_mm256_ternarylogic_epi64((__m256i)mask, (__m256i)a, (__m256i)b, 0xca);
#else
    return (vec)_mm256_blendv_pd((__m256d)b, (__m256d)a, (__m256d)mask);
#endif
}

/* A rotation by whole bytes is one shuffle. */
INLINE vec v_ror(vec a, int n) {
    if (n % 8) return a >> n | a << (64 - n);
    const uint64_t in_order = 0x0706050403020100, low = in_order >> n | in_order << (64 - n);
    const uint64_t high = low + 0x0808080808080808;
    return (vec)_mm256_shuffle_epi8((__m256i)a, (__m256i)(vec){low, high, low, high});
}

/* Products of the low 32 bits of each lane, unsigned and signed. */
INLINE vec v_mul32(vec a, vec b) { return (vec)_mm256_mul_epu32((__m256i)a, (__m256i)b); }
INLINE vec v_mul32_signed(vec a, vec b) { return (vec)_mm256_mul_epi32((__m256i)a, (__m256i)b); }

/* Loads and unpacks are faster than vpgatherqq on AMD, and on Intel since the microcode fix for Downfall. */
INLINE void v_gather5(vec out[5], const uint64_t *const rows[LANES]) {
    UNROLLED(int i = 0; i < 5; i += 2) {
        int at = i < 4 ? i : 3;
        __m256i even = _mm256_loadu2_m128i((const __m128i *)(rows[2] + at), (const __m128i *)(rows[0] + at));
        __m256i odd = _mm256_loadu2_m128i((const __m128i *)(rows[3] + at), (const __m128i *)(rows[1] + at));
        if (i < 4) out[at] = (vec)_mm256_unpacklo_epi64(even, odd);
        out[at + 1] = (vec)_mm256_unpackhi_epi64(even, odd);
    }
}

INLINE void v_scatter5(uint64_t *const rows[LANES], const vec in[5]) {
    UNROLLED(int i = 0; i < 4; i += 2) {
        __m256i even = _mm256_unpacklo_epi64((__m256i)in[i], (__m256i)in[i + 1]);
        __m256i odd = _mm256_unpackhi_epi64((__m256i)in[i], (__m256i)in[i + 1]);
        _mm256_storeu2_m128i((__m128i *)(rows[2] + i), (__m128i *)(rows[0] + i), even);
        _mm256_storeu2_m128i((__m128i *)(rows[3] + i), (__m128i *)(rows[1] + i), odd);
    }
    UNROLLED(int lane = 0; lane < LANES; lane++) rows[lane][4] = in[4][lane];
}

#define PICK_BITS 4

typedef struct {
    vec halves, bit2, bit3;
} v_picker;

/* Prepares v_pick for an index in each lane. Only its low PICK_BITS count. */
INLINE void v_picker_set(v_picker *p, vec index) {
    p->halves = (index << 1 & 6) | (index << 1 | 1) << 32;
    p->bit2 = v_opaque(-(index >> 2 & 1));
    p->bit3 = v_opaque(-(index >> 3 & 1));
}

/* words[index] in each lane. vpermd moves 32-bit halves within a register, so no address depends on the
 * index. */
INLINE vec v_pick(const v_picker *p, const uint64_t words[1 << PICK_BITS]) {
    vec q[4];
    UNROLLED(int i = 0; i < 4; i++) {
        __m256i four = _mm256_loadu_si256((const __m256i *)(words + 4 * i));
        q[i] = (vec)_mm256_permutevar8x32_epi32(four, (__m256i)p->halves);
    }
    return v_select(p->bit3, v_select(p->bit2, q[3], q[2]), v_select(p->bit2, q[1], q[0]));
}

/* a + b modulo 2^32, for lanes below 2^32. */
INLINE vec v_add32(vec a, vec b) { return (vec)_mm256_add_epi32((__m256i)a, (__m256i)b); }

/* Lane l times sign[l] modulo 2^32, for lanes below 2^32. Each sign is a constant: -1, 0 or 1. */
INLINE vec v_signs32(vec a, const int sign[4]) {
    if (sign[0] + sign[1] + sign[2] + sign[3] == 4) return a;
    return (vec)_mm256_sign_epi32((__m256i)a, _mm256_set_epi64x(sign[3], sign[2], sign[1], sign[0]));
}

#include "simd/lanes.h"

#endif
