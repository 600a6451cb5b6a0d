/* Two lanes in a 128-bit register, on every AArch64 CPU. simd/lanes.h says what the operations do. */
#ifndef LC_SIMD_NEON_H
#define LC_SIMD_NEON_H

#include "common.h"

#define LANES 2
typedef uint64_t vec __attribute__((vector_size(16)));

INLINE vec v_opaque(vec a) {
    __asm__ volatile("" : "+w"(a));
    return a;
}

INLINE vec v_select(vec mask, vec a, vec b) {
    return (vec)vbslq_u64((uint64x2_t)mask, (uint64x2_t)a, (uint64x2_t)b);
}

/* A shift and a shift-and-insert. A macro, as the counts must be immediates. */
#define v_ror(a, n) ((vec)vsriq_n_u64((uint64x2_t)((a) << (64 - (n))), (uint64x2_t)(a), n))

/* A factor below 2^32, in the form that the multiplier reads. v_narrow makes one, and v_scale32 multiplies
 * one by k, which must leave it below 2^32. v_mul32_narrow is a b, and v_madd32 is sum + a b. */
typedef uint32x2_t vec32;

INLINE vec32 v_narrow(vec a) { return vmovn_u64((uint64x2_t)a); }
INLINE vec32 v_scale32(vec32 a, uint32_t k) { return vmul_n_u32(a, k); }
INLINE vec v_mul32_narrow(vec32 a, vec32 b) { return (vec)vmull_u32(a, b); }
INLINE vec v_madd32(vec sum, vec32 a, vec32 b) { return v_opaque((vec)vmlal_u32((uint64x2_t)sum, a, b)); }

/* The product of the low 32 bits of each lane. */
INLINE vec v_mul32(vec a, vec b) { return v_mul32_narrow(v_narrow(a), v_narrow(b)); }

#include "simd/fallback.h"

#endif
