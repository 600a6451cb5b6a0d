/* Two 32-bit words in each lane. One vpermd then picks for eight rows, where v_pick serves four. */
#ifndef LC_SIMD_AVX2_PAIRS_H
#define LC_SIMD_AVX2_PAIRS_H

#include "simd/avx2.h"

#define PAIR_PICK_BITS 5
typedef uint32_t vec_pairs __attribute__((vector_size(32)));

/* a where the top bit of `sign` is set, b where it is clear. */
INLINE vec_pairs pairs_select(vec_pairs sign, vec_pairs a, vec_pairs b) {
    return (vec_pairs)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)sign);
}

/* words[index] for each 32-bit word. Only the low PAIR_PICK_BITS of an index count, and no address depends on
 * it. */
INLINE vec_pairs pairs_pick(vec_pairs index, const uint32_t words[1 << PAIR_PICK_BITS]) {
    vec_pairs q[4], bit3 = index << 28, bit4 = index << 27;
    UNROLLED(int i = 0; i < 4; i++) {
        __m256i eight = _mm256_loadu_si256((const __m256i *)(words + 8 * i));
        q[i] = (vec_pairs)_mm256_permutevar8x32_epi32(eight, (__m256i)index);
    }
    return pairs_select(bit4, pairs_select(bit3, q[3], q[2]), pairs_select(bit3, q[1], q[0]));
}

#endif
