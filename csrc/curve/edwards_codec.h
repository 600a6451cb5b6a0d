/* The 32-byte encoding of RFC 8032: y, with the parity of x in bit 255. */
#ifndef LC_CURVE_EDWARDS_CODEC_H
#define LC_CURVE_EDWARDS_CODEC_H

#include "curve/edwards.h"
#include "scalar/scalar.h"

/* What can be wrong with an encoding. */
enum { GE_OFF_CURVE = 1, GE_NONCANONICAL = 2, GE_SMALL_ORDER = 4 };

/* The two flaws that the bytes show without a square root. */
OUTLINE unsigned ge_encoding_flaws_vartime(const uint8_t bytes[32]) {
    static const sc p = {{0xffffffffffffffed, UINT64_MAX, UINT64_MAX, UINT64_MAX >> 1}};
    /* The y of the points of order 1 and 2, whose x is 0, then of order 4 and of order 8. */
    static const sc small[5] = {
        {{1}},
        {{0xffffffffffffffec, UINT64_MAX, UINT64_MAX, UINT64_MAX >> 1}},
        {{0}},
        {{0xb027b2c28f95e826, 0xf098eff289f4c345, 0x3933c6d305acdfd5, 0x05fc536d880238b1}},
        {{0x4fd84d3d706a17c7, 0x0f67100d760b3cba, 0xc6cc392cfa53202a, 0x7a03ac9277fdc74e}},
    };
    sc y = sc_load(bytes), reduced;
    bool odd = y.word[3] >> 63;
    unsigned flaws = 0;
    y.word[3] &= UINT64_MAX >> 1;
    if (!words_sub(&reduced, &y, &p)) {
        y = reduced;
        flaws = GE_NONCANONICAL;
    }
    for (int i = 0; i < 5; i++) {
        if (y.word[0] != small[i].word[0] || memcmp(&y, &small[i], sizeof y)) continue;
        flaws |= GE_SMALL_ORDER | (i < 2 && odd ? GE_NONCANONICAL : 0);
    }
    return flaws;
}

/* Decodes the rows from `first` into affine x and y, accepting non-canonical encodings, and returns how many
 * vectors they filled. A lane that is off the curve gets a zero mask and the identity. */
OUTLINE int ge_decode(fe x[FE_CHAINS], fe y[FE_CHAINS], vec on_curve[FE_CHAINS], const uint8_t *rows,
                      size_t stride, size_t first, size_t count) {
    const int chains = (int)min_size(vectors_for(count - first), FE_CHAINS);
    fe u[FE_CHAINS], v[FE_CHAINS], d, zero, one, yy;
    vec odd[FE_CHAINS];
    fe_constant(&d, GE_D);
    fe_set_small(&zero, 0);
    fe_set_small(&one, 1);
    for (int c = 0; c < FE_CHAINS; c++) {
        vec words[4];
        v_read_rows(words, 4, rows, stride, first + (size_t)c * LANES, count);
        odd[c] = v_mask(words[3] >> 63);
        fe_from_words(&y[c], words);
        fe_sqr_apart(&yy, &y[c]);
        fe_sub(&u[c], &yy, &one);
        fe_carry(&u[c]); /* x^2 = (y^2 - 1) / (d y^2 + 1) */
        fe_mul_apart(&v[c], &yy, &d);
        fe_add(&v[c], &v[c], &one);
        fe_carry(&v[c]);
    }
    fe_sqrt_ratio(x, on_curve, u, v, chains);
    for (int c = 0; c < chains; c++) {
        fe_negate_if(&x[c], odd[c]);
        fe_carry(&x[c]);
        fe_select(&x[c], on_curve[c], &x[c], &zero);
        fe_select(&y[c], on_curve[c], &y[c], &one);
    }
    return chains;
}

/* Normalises a block, and writes its `count` encodings. Constant time. */
OUTLINE void ge_block_encode(uint8_t *rows, size_t stride, ge_block *b, size_t count) {
    ge_block_normalize(b, vectors_for(count), false);
    for (size_t first = 0; first < count; first += LANES) {
        vec words[4];
        fe_to_words(words, &b->y[first / LANES]);
        words[3] |= fe_is_odd(&b->x[first / LANES]) << 63;
        v_write_rows(rows, stride, first, count, words, 4);
    }
}

#endif
