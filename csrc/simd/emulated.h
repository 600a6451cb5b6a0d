/* The vocabulary of simd/avx512ifma.h in plain C, so that the eight-lane source can run under sanitizers,
 * the checked build and Valgrind on any CPU. Constant time, and slow: only -DLC_EMULATED builds it. */
#ifndef LC_SIMD_EMULATED_H
#define LC_SIMD_EMULATED_H

#include "common.h"

/* Wide vectors pass between static functions only, so their calling convention does not matter. */
#pragma GCC diagnostic ignored "-Wpsabi"

#define LANES 8
#define PICK_BITS 5
typedef uint64_t vec __attribute__((vector_size(64)));

INLINE vec v_opaque(vec a) {
    __asm__ volatile("" : "+m"(a));
    return a;
}

INLINE vec v_select(vec mask, vec a, vec b) { return b ^ (mask & (a ^ b)); }

INLINE vec v_ror(vec a, int n) { return a >> n | a << (64 - n); }

#include "simd/fallback.h"

/* The products are functions: inlined, eight lanes of each would take minutes to compile. */
OUTLINE vec v_mul32(vec a, vec b) {
    EACH_LANE(lane) a[lane] = (uint64_t)(uint32_t)a[lane] * (uint32_t)b[lane];
    return a;
}

OUTLINE vec v_mul32_signed(vec a, vec b) {
    EACH_LANE(lane) a[lane] = (uint64_t)((int64_t)(int32_t)a[lane] * (int32_t)b[lane]);
    return a;
}

INLINE uint128 emulated_mul52(uint64_t a, uint64_t b) {
    CHECK((a | b) >> 52 == 0);
    return (uint128)(a << 12 >> 12) * (b << 12 >> 12);
}

OUTLINE vec v_madd52lo(vec sum, vec a, vec b) {
    EACH_LANE(lane) sum[lane] += (uint64_t)emulated_mul52(a[lane], b[lane]) << 12 >> 12;
    return sum;
}

OUTLINE vec v_madd52hi(vec sum, vec a, vec b) {
    EACH_LANE(lane) sum[lane] += (uint64_t)(emulated_mul52(a[lane], b[lane]) >> 52);
    return sum;
}

#endif
