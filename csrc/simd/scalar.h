/* One lane in a general register. simd/lanes.h says what the operations do. */
#ifndef LC_SIMD_SCALAR_H
#define LC_SIMD_SCALAR_H

#include "common.h"

#define LANES 1
typedef uint64_t vec;

INLINE vec v_opaque(vec a) {
    __asm__ volatile("" : "+r"(a));
    return a;
}

INLINE vec v_select(vec mask, vec a, vec b) { return b ^ (mask & (a ^ b)); }

INLINE vec v_ror(vec a, int n) { return a >> n | a << (64 - n); }

/* The product of the low 32 bits of each lane. */
INLINE vec v_mul32(vec a, vec b) { return (uint64_t)(uint32_t)a * (uint32_t)b; }

#include "simd/fallback.h"

#endif
