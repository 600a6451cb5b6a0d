/* Plain-C versions of the operations that move words between lanes and memory. An instruction set with
 * something better defines NATIVE_GATHER or NATIVE_PICK first. */
#ifndef LC_SIMD_FALLBACK_H
#define LC_SIMD_FALLBACK_H

#include "simd/lanes.h"

#ifndef NATIVE_GATHER
INLINE void v_gather5(vec out[5], const uint64_t *const rows[LANES]) {
    UNROLLED(int i = 0; i < 5; i++) {
        uint64_t word[LANES];
        EACH_LANE(lane) word[lane] = rows[lane][i];
        out[i] = v_load(word);
    }
}

INLINE void v_scatter5(uint64_t *const rows[LANES], const vec in[5]) {
    UNROLLED(int i = 0; i < 5; i++) {
        uint64_t word[LANES];
        v_store(word, in[i]);
        EACH_LANE(lane) rows[lane][i] = word[lane];
    }
}
#endif

#ifndef NATIVE_PICK
#ifndef PICK_BITS
#define PICK_BITS 3
#endif

typedef struct {
    vec chosen[1 << PICK_BITS];
} v_picker;

/* Prepares v_pick for an index in each lane. Only its low PICK_BITS count. */
INLINE void v_picker_set(v_picker *p, vec index) {
    UNROLLED(uint64_t i = 0; i < 1 << PICK_BITS; i++)
        p->chosen[i] = v_is_zero((index & ((1 << PICK_BITS) - 1)) ^ i);
}

/* words[index] in each lane. It reads all the words, so no address depends on the index. */
INLINE vec v_pick(const v_picker *p, const uint64_t words[1 << PICK_BITS]) {
    vec r = p->chosen[0] & words[0];
    UNROLLED(int i = 1; i < 1 << PICK_BITS; i++) r |= p->chosen[i] & words[i];
    return r;
}
#endif

#endif
