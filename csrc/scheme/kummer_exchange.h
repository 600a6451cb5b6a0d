/* Diffie-Hellman on the Kummer surface, in constant time. A point is x/y, x/z and x/t, in 16 bytes each. */
#ifndef LC_SCHEME_KUMMER_EXCHANGE_H
#define LC_SCHEME_KUMMER_EXCHANGE_H

#include "curve/edwards.h"
#include "curve/kummer.h"
#include "scheme/exchange_refusal.h"
#ifdef QUADS
#include "curve/kummer_quad.h"
#else
#define kummer_quad_ladder kummer_ladder
#endif

/* Results that wait for one shared inversion, and the masks of the peers that passed. */
typedef struct {
    kummer_ratios numerator[FE_BLOCK];
    f127 denominator[FE_BLOCK], prefix[FE_BLOCK];
    vec accepted[FE_BLOCK];
} kummer_scratch;

/* A mask for the canonical encodings that no exchange may take or give: zeros, the identity
 * (-1/2, -11/19, -11/3), and (-2, 22/3, 22/19), (19/3, -19/11, 19/22) and (3/19, 3/22, -3/11) of order 2. */
OUTLINE vec kummer_is_weak(const vec words[6]) {
    static const uint64_t weak[5][6] = {
        {0},
        {0xffffffffffffffff, 0x3fffffffffffffff, 0x6bca1af286bca1ae, 0x4a1af286bca1af28, 0x5555555555555551,
         0x5555555555555555},
        {0xfffffffffffffffd, 0x7fffffffffffffff, 0x555555555555555c, 0x5555555555555555, 0x286bca1af286bca2,
         0x6bca1af286bca1af},
        {0x555555555555555b, 0x5555555555555555, 0xa2e8ba2e8ba2e8b8, 0x3a2e8ba2e8ba2e8b, 0x2e8ba2e8ba2e8ba3,
         0x62e8ba2e8ba2e8ba},
        {0x286bca1af286bca1, 0x6bca1af286bca1af, 0xd1745d1745d1745d, 0x1d1745d1745d1745, 0x5d1745d1745d1745,
         0x45d1745d1745d174},
    };
    vec found = v_set(0);
    for (int point = 0; point < 5; point++) {
        vec difference = v_set(0);
        for (int i = 0; i < 6; i++) difference |= words[i] ^ weak[point][i];
        found |= v_is_zero(difference);
    }
    return found;
}

/* A mask for the peers that pass: each field from 1 to p - 1, on the surface, and not of small order. */
OUTLINE vec kummer_accepts(const vec words[6], const kummer_ratios *peer) {
    kummer_point p;
    kummer_from_ratios(&p, peer);
    vec top = v_mask((words[1] | words[3] | words[5]) >> 63);
    return ~(top | f127_is_zero(&p.at[0]) | kummer_is_weak(words)) & kummer_is_on_surface(&p);
}

/* Stores the ratios of p as vector i of the block: xzt, xyt and xyz over yzt. A point with a zero entry
 * becomes zeros over a nonzero denominator. */
OUTLINE void kummer_put(kummer_scratch *s, size_t i, const kummer_point *p) {
    kummer_point products;
    f127 x, zero, one;
    f127_constant(&zero, 0);
    f127_constant(&one, 1);
    kummer_from_ratios(&products, &(kummer_ratios){{p->at[1], p->at[2], p->at[3]}});
    vec degenerate = f127_is_zero(&products.at[0]);
    f127_select(&x, degenerate, &zero, &p->at[0]);
    f127_select(&s->denominator[i], degenerate, &one, &products.at[0]);
    for (int c = 0; c < 3; c++) f127_mul(&s->numerator[i].at[c], &x, &products.at[c + 1]);
}

/* Writes the block's `count` results, and then their flags. Unless `bare`, a refused row keeps the random
 * bytes that it holds. */
OUTLINE void kummer_encode(uint8_t *rows, uint8_t *ok, bool bare, kummer_scratch *s, size_t count) {
    f127_invert_many(s->denominator, s->prefix, vectors_for(count));
    for (size_t first = 0, i = 0; first < count; first += LANES, i++) {
        vec words[6];
        for (int c = 0; c < 3; c++) {
            f127 ratio;
            f127_mul(&ratio, &s->numerator[i].at[c], &s->denominator[i]);
            f127_to_words(words + 2 * c, &ratio);
        }
        vec good = s->accepted[i] & ~kummer_is_weak(words);
        if (!bare) keep_random_if_refused(words, good, rows, 48, first, count);
        v_write_rows(rows, 48, first, count, words, 6);
        v_write_flags(ok, first, count, good);
    }
}

/* Multiplies up to a block of rows from `start`. Each peer is read once, so the point that is checked is the
 * one that is multiplied. */
OUTLINE void kummer_mult_block(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t start, size_t count,
                               kummer_scratch *s) {
    for (size_t first = 0; first < count; first += LANES) {
        vec n[4], words[6];
        kummer_ratios peer;
        kummer_point product;
        v_read_rows(n, 4, in->scalars, in->scalar_stride, start + first, start + count);
        v_read_rows(words, 6, in->points, in->point_stride, start + first, start + count);
        for (int c = 0; c < 3; c++) f127_from_words(&peer.at[c], words + 2 * c);
        s->accepted[first / LANES] = kummer_accepts(words, &peer);
        if (first + 1 == count) { /* a last row that is alone can use all the lanes */
            kummer_quad_ladder(&product, n, &peer);
        } else {
            kummer_ladder(&product, n, &peer);
        }
        kummer_put(s, first / LANES, &product);
    }
    kummer_encode(out + 48 * start, ok + start, !in->seed, s, count);
}

static void kummer_mult(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch) {
    kummer_scratch *s = scratch;
    memset(ok, 0, count);
    if (in->seed) fill_with_random(out, 48, count, in->seed);
    for (size_t first = 0; first < count; first += BLOCK_ROWS)
        kummer_mult_block(out, ok, in, first, min_size(count - first, BLOCK_ROWS), s);
    size_t used = vectors_for(min_size(count, BLOCK_ROWS));
    wipe(s->numerator, used * sizeof(kummer_ratios));
    wipe(s->accepted, used * sizeof(vec));
    wipe(s->denominator, used * sizeof(f127));
    wipe(s->prefix, used * sizeof(f127));
    wipe_stack();
}

#endif
