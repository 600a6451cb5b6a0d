/* Inversion by Bernstein and Yang's division steps, in a fifth of the time that a power takes. The steps run
 * in general registers, and each batch's matrix is applied as one quad product. Constant time. */
#ifndef LC_FIELD_P25519_DIVSTEPS_H
#define LC_FIELD_P25519_DIVSTEPS_H

#include "field/p25519_quad.h"

/* Started at delta = 1/2, 590 steps are enough for any 256-bit inputs (Wuille's bound). */
enum { DIVSTEP_BATCH = 60, DIVSTEP_BATCHES = 10 };
#define DIVSTEP_MASK (UINT64_MAX >> 4)

/* The low words of f and g, and -(delta + 1/2). */
typedef struct {
    uint64_t f, g;
    int64_t zeta;
} divstep_state;

/* Runs 20 steps, and gives the matrix that takes (f, g) to 2^20 times their next values.
 *
 * One word holds the low 20 bits of f or g and, at bits 21 and 42, its row of the matrix, negated and times
 * 2^(20 - steps). Each of the three stays within 2^20 in size, so one addition serves them all. f is odd, and
 * is kept without its last bit: its negative is then its complement, which shortens each step's wait. */
INLINE void divstep_third(int64_t matrix[4], divstep_state *s) {
    const int64_t one = 1, low = (one << 20) - 1;
    int64_t half_f = (((int64_t)s->f & low) - (one << 41)) >> 1, g = ((int64_t)s->g & low) - (one << 62);
    int64_t zeta = s->zeta;
    UNROLLED(int i = 0; i < 20; i++) {
        const int64_t odd = (int64_t)ct_mask(g & 1), positive = (int64_t)opaque((uint64_t)(zeta >> 63));
        const int64_t swap = odd & positive, half_g = g >> 1;
        /* An odd g gains f or, if delta > 0, loses it and takes its place. Then g is halved. */
        g = ((g + 1) >> 1) + ((half_f ^ positive) & odd);
        half_f ^= (half_f ^ half_g) & swap;
        zeta = (zeta ^ swap) - 1;
    }
    const int64_t rows[2] = {2 * half_f + 1, g};
    UNROLLED(int i = 0; i < 2; i++) {
        const int64_t both = (rows[i] + (one << 20)) >> 21, second = (both + (one << 20)) >> 21;
        matrix[2 * i] = second * (one << 21) - both;
        matrix[2 * i + 1] = -second;
    }
    *s = (divstep_state){((uint64_t)matrix[0] * s->f + (uint64_t)matrix[1] * s->g) >> 20,
                         ((uint64_t)matrix[2] * s->f + (uint64_t)matrix[3] * s->g) >> 20, zeta};
}

/* Runs a batch of steps, and gives the matrix, of signed words, that takes (f, g) to 2^60 times their next
 * values. */
INLINE void divstep_batch(uint64_t matrix[4], divstep_state *s) {
    int64_t total[4] = {1, 0, 0, 1}, next[4];
    UNROLLED(int third = 0; third < 3; third++) {
        const int64_t before[4] = {total[0], total[1], total[2], total[3]};
        divstep_third(next, s);
        UNROLLED(int i = 0; i < 4; i++) total[i] = next[i & 2] * before[i & 1] + next[i | 1] * before[i | 2];
    }
    UNROLLED(int i = 0; i < 4; i++) matrix[i] = (uint64_t)total[i];
}

/* Multiplies (f, g) by a batch's matrix and divides by 2^60. Each is five limbs of 60 bits, the last one
 * signed. */
INLINE void divstep_apply(int64_t f[5], int64_t g[5], const uint64_t matrix[4]) {
    int128 next_f = 0, next_g = 0;
    UNROLLED(int i = 0; i < 5; i++) {
        next_f += (int128)(int64_t)matrix[0] * f[i] + (int128)(int64_t)matrix[1] * g[i];
        next_g += (int128)(int64_t)matrix[2] * f[i] + (int128)(int64_t)matrix[3] * g[i];
        if (i) {
            f[i - 1] = (int64_t)((uint64_t)next_f & DIVSTEP_MASK);
            g[i - 1] = (int64_t)((uint64_t)next_g & DIVSTEP_MASK);
        }
        next_f >>= DIVSTEP_BATCH;
        next_g >>= DIVSTEP_BATCH;
    }
    f[4] = (int64_t)next_f;
    g[4] = (int64_t)next_g;
}

/* Every lane of r = 1 / lane 0 of a, or 0 for 0. */
OUTLINE void fe_invert_one(fe *r, const fe *a) {
    static const uint64_t two_to_minus_600[4] = {0x65683e6788dd407e, 0x90aa31a3cfc744c9, 0x855b1b224e016b14,
                                                 0x4469d9422c905dc1};
    vec words[4];
    fe_to_words(words, a);
    int64_t f[5] = {DIVSTEP_MASK - 18, DIVSTEP_MASK, DIVSTEP_MASK, DIVSTEP_MASK, 0x7fff}, g[5];
    UNROLLED(int i = 0; i < 5; i++) {
        uint64_t low = i ? words[i - 1][0] >> (64 - 4 * i) : 0, high = i < 4 ? words[i][0] << 4 * i : 0;
        g[i] = (int64_t)((low | high) & DIVSTEP_MASK);
    }
    /* factors = (d, e, d, e), where d and e follow f and g modulo p. Each batch leaves them 2^60 times too
     * large, so e starts at 2^-600. After the last batch, d a = f. */
    fe factors, entries, products;
    fe_constant(&factors, two_to_minus_600);
    fe_set_small(&entries, 0);
    quad_shuffle(&factors, &factors, &entries, (int[]){4, 1, 6, 3});
    divstep_state state = {.zeta = -1};
    for (int batch = 0; batch < DIVSTEP_BATCHES; batch++) {
        uint64_t matrix[4];
        state.f = (uint64_t)f[0];
        state.g = (uint64_t)g[0];
        divstep_batch(matrix, &state);
        divstep_apply(f, g, matrix);
        vec entry = v_load(matrix), negative = v_mask(entry >> 63); /* p + entry is entry - 19 modulo 2^255 */
        fe_from_words(&entries, (vec[]){entry - (negative & 19), negative, negative, negative});
        fe_mul_apart(&products, &entries, &factors);
        quad_sum(
            &factors,
            (quad_term[]){{&products, {0, 2, 0, 2}, {1, 1, 1, 1}}, {&products, {1, 3, 1, 3}, {1, 1, 1, 1}}},
            2);
    }
    quad_spread(r, &factors, 0);
    fe_carry(r);
    fe_negate_if(r, v_mask(v_set((uint64_t)f[4] >> 63))); /* f is 1 or -1 */
    fe_carry(r);
}

/* r = 1 / a, where no lane is zero: the lanes share one inversion. */
OUTLINE void fe_invert_nonzero(fe *r, const fe *a) {
    fe partner, pair, others, all;
    quad_shuffle(&partner, a, a, (int[]){1, 0, 3, 2});
    fe_mul_apart(&pair, a, &partner);
    quad_shuffle(&others, &pair, &pair, (int[]){2, 3, 0, 1});
    fe_mul_apart(&all, &pair, &others);
    fe_invert_one(&all, &all);
    fe_mul_apart(&pair, &all, &others);
    fe_mul(r, &pair, &partner);
}

#endif
