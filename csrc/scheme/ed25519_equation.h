/* Signatures in the form that scheme/equation.h takes: each row claims that R = h (-A) + S B. */
#ifndef LC_SCHEME_ED25519_EQUATION_H
#define LC_SCHEME_ED25519_EQUATION_H

#include "scheme/ed25519_screen.h"
#include "scheme/equation.h"

/* Writes the points, or their negatives, as terms. */
OUTLINE void ed25519_point_terms(ge_niels_row *terms, const lc_decoded *points, size_t count, bool negate) {
    for (size_t first = 0; first < count; first += LANES) {
        ge p;
        ge_niels niels;
        fe_read_rows(&p.x, points->x, sizeof *points, first, count);
        fe_read_rows(&p.y, points->y, sizeof *points, first, count);
        if (negate) fe_flip_if(&p.x, v_set(UINT64_MAX));
        ge_affine_to_niels(&niels, &p);
        ge_store_niels(terms, first, count, &niels);
    }
}

OUTLINE void ed25519_read_commitments(ge *r, const void *commitments, const size_t row[LANES]) {
    lc_decoded own[LANES];
    EACH_LANE(lane) own[lane] = ((const lc_decoded *)commitments)[row[lane]];
    ge_read_decoded(r, own, 0, LANES);
}

/* The summand h (-A). */
INLINE lc_summand ed25519_key_summand(const lc_signed *in, const void *key_terms) {
    const uint8_t *challenges = (const uint8_t *)in->rows + offsetof(lc_hashed, challenge);
    return (lc_summand){{challenges, sizeof(lc_hashed)}, key_terms, in->key_index};
}

/* The summand S B. */
INLINE lc_summand ed25519_base_summand(const lc_signed *in) {
    const uint8_t *responses = (const uint8_t *)in->rows + offsetof(lc_hashed, signature) + 32;
    return (lc_summand){{responses, sizeof(lc_hashed)}, NULL, NULL};
}

static void ed25519_terms_vartime(void *left, void *key_terms, const lc_signed *in, size_t count, size_t keys,
                                  bool cofactored, void *scratch) {
    const lc_summand summand = ed25519_key_summand(in, key_terms);
    ed25519_point_terms(key_terms, in->keys, keys, true);
    if (cofactored) {
        ed25519_point_terms(left, in->commitments, count, false);
    } else {
        equation_write_left(left, ed25519_read_commitments, in->commitments, &summand, count, scratch);
    }
}

#endif
