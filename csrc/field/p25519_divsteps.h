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
    uint64_t f, g, zeta;
} divstep_state;

/* Runs half a batch, and gives the matrix that takes (f, g) to 2^30 times their next values. Its entries are
 * at most 2^30 in size, so a row is kept in one word. */
INLINE void divstep_half(int64_t matrix[4], divstep_state *s) {
    uint64_t f = s->f, g = s->g, zeta = s->zeta, row[2] = {1, UINT64_C(1) << 32};
    for (int i = 0; i < DIVSTEP_BATCH / 2; i++) {
        uint64_t odd = ct_mask(g & 1), positive = ct_mask(zeta >> 63), swap = odd & positive;
        /* An odd g gains f or, if delta > 0, loses it. Then f plus that difference is the old g. */
        g += ((f ^ positive) - positive) & odd;
        row[1] += ((row[0] ^ positive) - positive) & odd;
        f += g & swap;
        row[0] += row[1] & swap;
        zeta = (zeta ^ swap) - 1;
        g >>= 1;
        row[0] <<= 1;
    }
    *s = (divstep_state){f, g, zeta};
    for (int i = 0; i < 2; i++) {
        matrix[2 * i] = (int32_t)row[i];
        matrix[2 * i + 1] = (int64_t)(row[i] - (uint64_t)matrix[2 * i]) >> 32;
    }
}

/* Runs a batch of steps, and gives the matrix, of signed words, that takes (f, g) to 2^60 times their next
 * values. */
INLINE void divstep_batch(uint64_t matrix[4], divstep_state *s) {
    int64_t a[4], b[4];
    divstep_half(a, s);
    divstep_half(b, s);
    UNROLLED(int i = 0; i < 4; i++) matrix[i] = (uint64_t)(b[i & 2] * a[i & 1] + b[i | 1] * a[i | 2]);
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
    divstep_state state = {.zeta = UINT64_MAX};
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
