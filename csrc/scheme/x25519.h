/* X25519 (RFC 7748) and the keys of NaCl's box, in constant time. A block holds X and Z of each result. */
#ifndef LC_SCHEME_X25519_H
#define LC_SCHEME_X25519_H

#include "curve/base.h"
#include "curve/montgomery.h"
#include "hash/salsa20.h"
#include "scheme/exchange_refusal.h"
#ifdef QUADS
#include "curve/montgomery_quad.h"
#else
#define mont_quad_ladder mont_ladder
#endif

typedef struct {
    ge_block block;
    sc secret[BLOCK_ROWS];
} x25519_scratch;

/* Writes X/Z for the block's `count` rows and then, unless ok is NULL, whether each is nonzero. With
 * `as_box_keys`, a result goes through HSalsa20 first. Unless `bare`, a row whose result is zero keeps the
 * random bytes that it holds. No Z may be zero. */
OUTLINE void x25519_encode(uint8_t *rows, uint8_t *ok, ge_block *b, size_t count, bool as_box_keys,
                           bool bare) {
    fe_invert_many(b->z, b->prefix, vectors_for(count));
    for (size_t first = 0; first < count; first += LANES) {
        fe u;
        vec words[4];
        fe_mul_apart(&u, &b->x[first / LANES], &b->z[first / LANES]);
        fe_to_words(words, &u);
        const vec nonzero = ~v_is_zero(words[0] | words[1] | words[2] | words[3]);
        if (as_box_keys) hsalsa20_of_zeros(words);
        if (!bare) keep_random_if_refused(words, nonzero, rows, 32, first, count);
        v_write_rows(rows, 32, first, count, words, 4);
        if (ok) v_write_flags(ok, first, count, nonzero);
    }
}

/* Writes the public keys of up to a block of secrets, by the Edwards comb and u = (1 + y) / (1 - y). No
 * clamped scalar is a multiple of L, so y is never 1. */
OUTLINE void x25519_public_block(uint8_t *keys, const uint8_t *secrets, size_t stride, size_t count,
                                 const lc_secret_base *base, x25519_scratch *s) {
    ge_block *b = &s->block;
    for (size_t i = 0; i < count; i++) base_clamped_scalar(&s->secret[i], secrets + i * stride);
    base_mul_block(b, base, s->secret, count);
    for (size_t i = 0; i < vectors_for(count); i++) {
        fe_add(&b->x[i], &b->z[i], &b->y[i]);
        fe_sub(&b->z[i], &b->z[i], &b->y[i]);
        fe_carry(&b->z[i]);
    }
    x25519_encode(keys, NULL, b, count, false, true);
}

/* Multiplies up to a block of rows from `start`. */
OUTLINE void x25519_mult_block(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t start, size_t count,
                               bool as_box_keys, ge_block *b) {
    fe zero, one;
    fe_set_small(&zero, 0);
    fe_set_small(&one, 1);
    for (size_t first = 0; first < count; first += LANES) {
        fe u, *x = &b->x[first / LANES], *z = &b->z[first / LANES];
        vec k[4];
        v_read_rows(k, 4, in->scalars, in->scalar_stride, start + first, start + count);
        fe_read_rows(&u, in->points, in->point_stride, start + first, start + count);
        if (first + 1 == count) { /* a last row that is alone can use all the lanes */
            mont_quad_ladder(x, z, k, &u);
        } else {
            mont_ladder(x, z, k, &u);
        }
        vec infinite = fe_is_zero(z); /* its result is 0, and its Z must stay out of the shared inversion */
        fe_select(x, infinite, &zero, x);
        fe_select(z, infinite, &one, z);
    }
    x25519_encode(out + 32 * start, ok + start, b, count, as_box_keys, !in->seed);
}

static void x25519_public_keys(uint8_t *keys, const uint8_t *secrets, size_t stride, size_t count,
                               const lc_secret_base *base, void *scratch) {
    x25519_scratch *s = scratch;
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        size_t rows = min_size(count - first, BLOCK_ROWS);
        x25519_public_block(keys + 32 * first, secrets + stride * first, stride, rows, base, s);
    }
    size_t used = min_size(count, BLOCK_ROWS);
    ge_block_wipe(&s->block, vectors_for(used));
    wipe(s->secret, sizeof(sc) * used);
    wipe_stack();
}

/* Both kernels below: multiplies all rows, a block at a time, and wipes what it used. */
INLINE void x25519_mult_rows(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count,
                             bool as_box_keys, void *scratch) {
    memset(ok, 0, count);
    if (in->seed) fill_with_random(out, 32, count, in->seed);
    for (size_t first = 0; first < count; first += BLOCK_ROWS)
        x25519_mult_block(out, ok, in, first, min_size(count - first, BLOCK_ROWS), as_box_keys, scratch);
    ge_block_wipe(scratch, vectors_for(min_size(count, BLOCK_ROWS)));
    wipe_stack();
}

static void x25519_mult(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch) {
    x25519_mult_rows(out, ok, in, count, false, scratch);
}

static void x25519_box_keys(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch) {
    x25519_mult_rows(out, ok, in, count, true, scratch);
}

#endif
