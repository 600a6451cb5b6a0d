/* Helpers for all instruction sets. Each set's header defines the following and then includes this one:
 *
 *   LANES, vec           LANES unsigned 64-bit words, with C's operators + - & | ^ ~ << >>
 *   v_opaque(a)          a, but the optimiser can assume nothing about it, nor regroup sums across it
 *   v_select(m, a, b)    a in the lanes where the mask m is all ones, b where it is zero
 *   v_ror(a, n)          rotation to the right
 *   v_gather5, v_scatter5   five consecutive words at one address per lane, to and from five vectors
 *   PICK_BITS, v_picker, v_pick   constant-time choice of one of 2^PICK_BITS words in each lane
 *
 * simd/fallback.h has plain-C gathers, scatters and picks. A set also has the products its fields need:
 *
 *   v_mul32, v_mul32_signed   the 64-bit products of the low 32 bits of each lane
 *   v_madd52lo, v_madd52hi    a sum, plus the low or the high half of a product of 52 bits by 52
 *   v_narrow(a)          the low 32 bits of each lane, in the form that the next three take
 *   v_scale32, v_mul32_narrow, v_madd32   a narrow value times a constant; a product; a sum plus a product
 *
 * Throughout the core, a mask is all ones (true) or zero (false) in each lane. A function that takes `first`
 * and `count` works on the rows first, first + 1, ... of a column of `count` rows, one row to a lane. */
#ifndef LC_SIMD_LANES_H
#define LC_SIMD_LANES_H

#define EACH_LANE(lane) for (size_t lane = 0; lane < LANES; lane++)

/* x in every lane. A macro, as clang would not fold a function's result into a constant. */
#define v_set(x) ((vec){0} + (uint64_t)(x))

/* A register as 32-bit words, for the hashes. A cast from or to vec keeps the low half of each lane. */
#if LANES > 1
#define LANES_U32 (2 * LANES)
typedef uint32_t vec_u32 __attribute__((vector_size(sizeof(vec))));
#else
#define LANES_U32 1
typedef uint32_t vec_u32;
#endif

/* Rotates a uint32_t or a vec_u32 to the right. */
#define ROR32(x, n) ((x) >> (n) | (x) << (32 - (n)))

INLINE vec v_load(const uint64_t words[LANES]) {
    vec a;
    memcpy(&a, words, sizeof a);
    return a;
}

INLINE void v_store(uint64_t words[LANES], vec a) { memcpy(words, &a, sizeof a); }

/* All ones in the lanes that hold 1, zero in those that hold 0. Every secret vector mask is made here. */
INLINE vec v_mask(vec bit) { return v_opaque(v_set(0) - bit); }

/* A mask of the lanes that hold 0. Without v_opaque, clang turns the loads that went into a into masked
 * loads, whose masks would depend on a secret. */
INLINE vec v_is_zero(vec a) {
    a = v_opaque(a);
    return v_mask((~a & (a - 1)) >> 63);
}

/* A mask for bit i of each lane's little-endian words. */
INLINE vec v_bit_mask(const vec *words, int i) { return v_mask(words[i / 64] >> (i % 64) & 1); }

#if LANES == 4
/* For one operation spread over the four lanes: see field/p25519_quad.h. */
#define QUADS 1

/* Lane l takes lane from[l] of a, or lane from[l] - 4 of b. `from` is a constant. */
INLINE vec v_shuffle(vec a, vec b, const int from[4]) {
#ifdef __clang__
    vec r = a;
    UNROLLED(int l = 0; l < 4; l++) r[l] = from[l] < 4 ? a[from[l] % 4] : b[from[l] % 4];
    return r;
#else
    /* Given integers, gcc uses vpermq even where no lane leaves its half, and that is slow on Zen. */
    typedef double doubles __attribute__((vector_size(sizeof(vec))));
    const vec lanes = {(uint64_t)from[0], (uint64_t)from[1], (uint64_t)from[2], (uint64_t)from[3]};
    return (vec)__builtin_shuffle((doubles)a, (doubles)b, lanes);
#endif
}
#endif

/* The row that a lane works on. Past the end it repeats the last row, so a short tail needs no code of its
 * own and reads only real rows. */
INLINE size_t lane_row(size_t first, size_t lane, size_t count) { return min_size(first + lane, count - 1); }

/* Reads `words` little-endian words from each of the rows that the lanes work on. */
INLINE void v_read_rows(vec *out, int words, const uint8_t *rows, size_t stride, size_t first, size_t count) {
    for (int i = 0; i < words; i++) {
        uint64_t word[LANES];
        EACH_LANE(lane) word[lane] = load64(rows + lane_row(first, lane, count) * stride + 8 * i);
        out[i] = v_load(word);
    }
}

/* Writes `words` little-endian words to each of the rows that the lanes work on. Lanes past the end write
 * nothing. */
INLINE void v_write_rows(uint8_t *rows, size_t stride, size_t first, size_t count, const vec *in, int words) {
    for (int i = 0; i < words; i++) {
        uint64_t word[LANES];
        v_store(word, in[i]);
        EACH_LANE(lane)
            if (first + lane < count) store64(rows + (first + lane) * stride + 8 * i, word[lane]);
    }
}

/* Writes a byte for each row: 1 where the mask is all ones, 0 where it is zero. A kernel clears its flags
 * before it starts, and calls this only once the rows' results are written. */
INLINE void v_write_flags(uint8_t *flags, size_t first, size_t count, vec mask) {
    uint64_t word[LANES];
    v_store(word, mask & 1);
    EACH_LANE(lane)
        if (first + lane < count) flags[first + lane] = (uint8_t)word[lane];
}

/* Overwrites the stack that a finished kernel used. Call it from the function that called the kernel, which
 * must hold no secret itself. .ci/stack-depth checks that it reaches far enough. */
OUTLINE void wipe_stack(void) {
    /* Not an array of vectors, whose alignment would leave an unwiped gap at the top of the frame. */
#ifdef LC_EMULATED
    uint64_t below[1024 * LANES + 1024]; /* plain-C lanes keep their temporaries on the stack */
#else
    uint64_t below[512 * LANES + 1024];
#endif
    wipe(below, sizeof below);
}

#endif
