/* AVX2 with the 52-bit multiplier: four lanes. The two instructions have two encodings, which different CPUs
 * accept. They are in AVX-IFMA's VEX encoding, or in AVX-512's EVEX encoding if EVEX_ENCODING is defined. */
#ifndef LC_SIMD_AVXIFMA_H
#define LC_SIMD_AVXIFMA_H

#include "simd/avx2.h"

#ifdef EVEX_ENCODING
#define MADD52LO(sum, a, b) sum = (vec)_mm256_madd52lo_epu64((__m256i)sum, (__m256i)a, (__m256i)b)
#define MADD52HI(sum, a, b) sum = (vec)_mm256_madd52hi_epu64((__m256i)sum, (__m256i)a, (__m256i)b)
#else
#include "simd/vex.h"
#define MADD52LO(sum, a, b) __asm__(VEX_0F38_W1(0xb4) : "+x"(sum) : "x"(a), "x"(b))
#define MADD52HI(sum, a, b) __asm__(VEX_0F38_W1(0xb5) : "+x"(sum) : "x"(a), "x"(b))
#endif

/* The instructions silently ignore an operand's bits from 52 up, so the checked build looks for them. */
#define CHECK_52_BITS(a, b) CHECKED(EACH_LANE(lane) CHECK((a[lane] | b[lane]) >> 52 == 0))

/* sum plus bits 0 to 51, or bits 52 to 103, of a b. */
INLINE vec v_madd52lo(vec sum, vec a, vec b) {
    CHECK_52_BITS(a, b);
    MADD52LO(sum, a, b);
    return sum;
}

INLINE vec v_madd52hi(vec sum, vec a, vec b) {
    CHECK_52_BITS(a, b);
    MADD52HI(sum, a, b);
    return sum;
}

#endif
