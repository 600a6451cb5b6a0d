/* Two lanes in a 128-bit register, on every x86-64 CPU. simd/lanes.h says what the operations do. */
#ifndef LC_SIMD_SSE2_H
#define LC_SIMD_SSE2_H

#include "common.h"

#define LANES 2
typedef uint64_t vec __attribute__((vector_size(16)));

INLINE vec v_opaque(vec a) {
    __asm__ volatile("" : "+x"(a));
    return a;
}

INLINE vec v_select(vec mask, vec a, vec b) { return b ^ (mask & (a ^ b)); }

INLINE vec v_ror(vec a, int n) { return a >> n | a << (64 - n); }

/* The product of the low 32 bits of each lane. */
INLINE vec v_mul32(vec a, vec b) { return (vec)_mm_mul_epu32((__m128i)a, (__m128i)b); }

/* A factor below 2^32, in the form that the multiplier reads. v_narrow makes one, and v_scale32 multiplies
 * one by k, which must leave it below 2^32. v_mul32_narrow is a b, and v_madd32 is sum + a b. */
typedef vec vec32;

INLINE vec32 v_narrow(vec a) { return a; }
INLINE vec32 v_scale32(vec32 a, uint32_t k) { return v_mul32(a, (vec){k, k}); }
INLINE vec v_mul32_narrow(vec32 a, vec32 b) { return v_mul32(a, b); }
INLINE vec v_madd32(vec sum, vec32 a, vec32 b) { return v_opaque(sum + v_mul32(a, b)); }

#include "simd/fallback.h"

#endif
