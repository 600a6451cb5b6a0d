/* Everything that decides a verdict before the equation: decoding, and the rules about encodings. */
#ifndef LC_SCHEME_ED25519_SCREEN_H
#define LC_SCHEME_ED25519_SCREEN_H

#include "curve/edwards_codec.h"

static void ed25519_decode_vartime(lc_decoded *out, const uint8_t *encodings, size_t stride, size_t count) {
    for (size_t first = 0; first < count; first += FE_CHAINS * LANES) {
        fe x[FE_CHAINS], y[FE_CHAINS];
        vec on_curve[FE_CHAINS];
        int chains = ge_decode(x, y, on_curve, encodings, stride, first, count);
        for (int c = 0; c < chains; c++) {
            size_t at = first + (size_t)c * LANES;
            uint64_t good[LANES];
            fe_write_rows(out->x, sizeof *out, at, count, &x[c]);
            fe_write_rows(out->y, sizeof *out, at, count, &y[c]);
            v_store(good, on_curve[c]);
            for (size_t i = at; i < min_size(at + LANES, count); i++) {
                out[i].flaws = (uint8_t)(good[i - at] ? ge_encoding_flaws_vartime(encodings + stride * i)
                                                      : GE_OFF_CURVE);
            }
        }
    }
}

/* The points of the rows that the lanes work on. */
OUTLINE void ge_read_decoded(ge *r, const lc_decoded *decoded, size_t first, size_t count) {
    fe_read_rows(&r->x, decoded->x, sizeof *decoded, first, count);
    fe_read_rows(&r->y, decoded->y, sizeof *decoded, first, count);
    ge_from_xy(r);
}

/* Reads a row's S, and returns whether it is below L. One of L or more, whose row is refused anyway, becomes
 * 0 to keep digits in range. */
INLINE bool ed25519_read_response(sc *s, const lc_hashed *row) {
    *s = sc_load(row->signature + 32);
    if (sc_is_reduced(s)) return true;
    *s = (sc){{0}};
    return false;
}

/* The first reason to refuse a row other than its equation, or LC_UNDECIDED. */
INLINE uint8_t ed25519_reason(bool reduced, unsigned key_flaws, unsigned commitment_flaws, unsigned rules) {
    unsigned weak = rules & LC_REFUSE_SMALL_ORDER ? GE_SMALL_ORDER : 0;
    unsigned bad_key = GE_OFF_CURVE | (rules & LC_REFUSE_NONCANONICAL_KEY ? GE_NONCANONICAL : 0);
    unsigned bad_commitment =
        GE_OFF_CURVE | weak | (rules & LC_REFUSE_NONCANONICAL_COMMITMENT ? GE_NONCANONICAL : 0);
    if (!reduced) return LC_BAD_SCALAR;
    if (key_flaws & bad_key) return LC_BAD_PUBLIC_KEY;
    if (key_flaws & weak) return LC_WEAK_PUBLIC_KEY;
    return commitment_flaws & bad_commitment ? LC_BAD_COMMITMENT : LC_UNDECIDED;
}

static void ed25519_screen_vartime(uint8_t *verdicts, const lc_signed *in, size_t count, unsigned rules) {
    for (size_t i = 0; i < count; i++) {
        sc s;
        bool reduced = ed25519_read_response(&s, &in->rows[i]);
        verdicts[i] =
            ed25519_reason(reduced, in->keys[in->key_index[i]].flaws, in->commitments[i].flaws, rules);
    }
}

#endif
