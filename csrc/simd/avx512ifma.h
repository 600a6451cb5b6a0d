/* AVX-512F with the 52-bit multiplier. */
#ifndef LC_SIMD_AVX512IFMA_H
#define LC_SIMD_AVX512IFMA_H

#include "simd/avx512.h"

/* The instructions silently ignore an operand's bits from 52 up, so the checked build looks for them. */
#define CHECK_52_BITS(a, b) CHECK(!_mm512_test_epi64_mask((__m512i)((a) | (b)), (__m512i)(~v_set(0) << 52)))

/* sum plus bits 0 to 51, or bits 52 to 103, of a b. */
INLINE vec v_madd52lo(vec sum, vec a, vec b) {
    CHECK_52_BITS(a, b);
    return (vec)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

INLINE vec v_madd52hi(vec sum, vec a, vec b) {
    CHECK_52_BITS(a, b);
    return (vec)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

#endif
