/* The operations of AVX-512 and IFMA in plain C, so that the source for them can run under sanitizers, the
 * checked build and Valgrind on any CPU. Constant time, and slow: only -DLC_EMULATED builds it.
 * The back end first defines LANES, as 4 or 8. */
#ifndef LC_SIMD_EMULATED_H
#define LC_SIMD_EMULATED_H

#include "common.h"

/* Wide vectors pass between static functions only, so their calling convention does not matter. */
#pragma GCC diagnostic ignored "-Wpsabi"

#define PICK_BITS (LANES == 8 ? 5 : 4) /* as in simd/avx512.h and simd/avx2.h */
typedef uint64_t vec __attribute__((vector_size(8 * LANES)));

INLINE vec v_opaque(vec a) {
    __asm__ volatile("" : "+m"(a));
    return a;
}

INLINE vec v_select(vec mask, vec a, vec b) { return b ^ (mask & (a ^ b)); }

INLINE vec v_ror(vec a, int n) { return a >> n | a << (64 - n); }

#include "simd/fallback.h"

/* The products are functions: inlined, all the lanes of each would take minutes to compile. They stand
 * for instructions, so the sanitizers leave them alone too. */
#define EMULATED OUTLINE __attribute__((no_sanitize("address", "undefined")))

EMULATED vec v_mul32(vec a, vec b) {
    UNROLLED(int lane = 0; lane < LANES; lane++) a[lane] = (uint64_t)(uint32_t)a[lane] * (uint32_t)b[lane];
    return a;
}

EMULATED vec v_mul32_signed(vec a, vec b) {
    UNROLLED(int lane = 0; lane < LANES; lane++)
        a[lane] = (uint64_t)((int64_t)(int32_t)a[lane] * (int32_t)b[lane]);
    return a;
}

#define LOW_52(a) ((a) << 12 >> 12)

EMULATED vec v_madd52lo(vec sum, vec a, vec b) {
    UNROLLED(int lane = 0; lane < LANES; lane++) {
        CHECK((a[lane] | b[lane]) >> 52 == 0);
        sum[lane] += LOW_52(a[lane] * b[lane]);
    }
    return sum;
}

EMULATED vec v_madd52hi(vec sum, vec a, vec b) {
    UNROLLED(int lane = 0; lane < LANES; lane++) {
        CHECK((a[lane] | b[lane]) >> 52 == 0);
        sum[lane] += (uint64_t)((uint128)LOW_52(a[lane]) * LOW_52(b[lane]) >> 52);
    }
    return sum;
}

#endif
