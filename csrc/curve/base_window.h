/* One window of the comb for secret scalars, and the choice of an entry in constant time: all are read.
 *
 * base_pick chooses for SECRET_WAYS vectors of rows at once. With two, each lane holds the first vector's
 * digit in its low 32 bits and the second's in its high 32 bits. base_addend then gives one vector's entries.
 * A digit of 0 picks the identity, (1/2, 1/2, 0). */
#ifndef LC_CURVE_BASE_WINDOW_H
#define LC_CURVE_BASE_WINDOW_H

#include "curve/comb.h"

#ifdef PAIR_PICK_BITS
#define SECRET_WAYS 2
#define SECRET_WIDTH (PAIR_PICK_BITS + 1)
#define SECRET_WORDS FE_LIMBS
typedef uint32_t secret_word;
#else
/* A wider window needs two picks but fewer additions, which is quicker up to a width of 6. */
#define SECRET_WAYS 1
#define SECRET_WIDTH (PICK_BITS < 5 ? PICK_BITS + 2 : PICK_BITS + 1)
#define SECRET_WORDS 5
typedef uint64_t secret_word;
#endif

#define SECRET_ENTRIES (1 << (SECRET_WIDTH - 1))

/* The multiples 1 to SECRET_ENTRIES, transposed: a pick reads the same word of every entry. */
typedef struct {
    secret_word word[3][SECRET_WORDS][SECRET_ENTRIES];
} secret_window;

/* Stores one entry. Where words have 32 bits, those past the fifth are the upper halves of the packed
 * element. */
INLINE void base_window_put(secret_window *window, size_t entry, const fe_row row[3]) {
    for (int part = 0; part < 3; part++) {
        for (int i = 0; i < SECRET_WORDS; i++)
            window->word[part][i][entry] = (secret_word)(row[part].word[i % 5] >> (i < 5 ? 0 : 32));
    }
}

#ifdef LC_CHECKED
/* For the checked build: sets a picked entry's magnitudes as ge_niels_from_halves does, but t2d's as given.
 */
INLINE void base_set_mags(ge_niels *r, uint64_t t2d) {
    uint64_t mag = FE_SUMS_CARRY ? 1 : FE_MUL_FITS(3, 3) ? 3 : 2;
    fe_set_mag(&r->plus, mag);
    fe_set_mag(&r->minus, mag);
    fe_set_mag(&r->t2d, t2d);
}
#endif

#if SECRET_WAYS == 2

/* The constant 1/2 in the form of a window's words. */
INLINE void base_half(vec half[SECRET_WORDS], const fe *one_half) {
    EACH_LIMB(i) half[i] = one_half->limb[i] | one_half->limb[i] << 32;
}

/* r = entry `size` of the window, negated where `negative`, for two vectors: each limb of r holds a limb of
 * both. */
OUTLINE void base_pick(ge_niels *r, const secret_window *window, vec size, vec negative,
                       const vec half[SECRET_WORDS]) {
    const vec_pairs index = (vec_pairs)size - 1, sign = (vec_pairs)negative, none = {0};
    EACH_LIMB(i) { /* the index of a zero digit has its top bit set */
        vec_pairs a = pairs_select(index, (vec_pairs)half[i], pairs_pick(index, window->word[0][i]));
        vec_pairs b = pairs_select(index, (vec_pairs)half[i], pairs_pick(index, window->word[1][i]));
        vec_pairs t2d = pairs_select(index, none, pairs_pick(index, window->word[2][i]));
        r->plus.limb[i] = (vec)pairs_select(sign, b, a);
        r->minus.limb[i] = (vec)pairs_select(sign, a, b);
        r->t2d.limb[i] = (vec)pairs_select(sign, (uint32_t)fe_bias(i, 1) - t2d, t2d);
    }
}

/* Extracts the entries of vector `way` into r, and returns r. */
INLINE const ge_niels *base_addend(ge_niels *r, const ge_niels *picked, size_t way) {
    EACH_LIMB(i) {
        r->plus.limb[i] = way ? picked->plus.limb[i] >> 32 : picked->plus.limb[i] & UINT32_MAX;
        r->minus.limb[i] = way ? picked->minus.limb[i] >> 32 : picked->minus.limb[i] & UINT32_MAX;
        r->t2d.limb[i] = way ? picked->t2d.limb[i] >> 32 : picked->t2d.limb[i] & UINT32_MAX;
    }
    CHECKED(base_set_mags(r, 2);)
    return r;
}

#else

/* The constant 1/2 in the form of a window's words. */
INLINE void base_half(vec half[SECRET_WORDS], const fe *one_half) { fe_pack(half, one_half); }

/* One word of the chosen entry. If the window is too large for one pick, `upper` chooses between two. */
INLINE vec base_pick_word(const v_picker *picker, vec upper, const uint64_t words[SECRET_ENTRIES]) {
    vec word = v_pick(picker, words);
    if (SECRET_ENTRIES == 1 << PICK_BITS) return word;
    return v_select(upper, v_pick(picker, words + SECRET_ENTRIES / 2), word);
}

/* r = entry `size` of the window, negated where `negative`. */
OUTLINE void base_pick(ge_niels *r, const secret_window *window, vec size, vec negative,
                       const vec half[SECRET_WORDS]) {
    v_picker picker;
    vec zero = v_is_zero(size), upper = v_mask((size - 1) >> PICK_BITS & 1), plus[5], minus[5], t2d[5];
    v_picker_set(&picker, size - 1);
    UNROLLED(int i = 0; i < 5; i++) {
        vec a = v_select(zero, half[i], base_pick_word(&picker, upper, window->word[0][i]));
        vec b = v_select(zero, half[i], base_pick_word(&picker, upper, window->word[1][i]));
        plus[i] = v_select(negative, b, a);
        minus[i] = v_select(negative, a, b);
        t2d[i] = base_pick_word(&picker, upper, window->word[2][i]) & ~zero;
    }
    fe_unpack(&r->plus, plus);
    fe_unpack(&r->minus, minus);
    fe_unpack(&r->t2d, t2d);
    CHECKED(base_set_mags(r, 1);)
    fe_negate_if(&r->t2d, negative);
}

/* One vector was picked, so there is nothing to extract. */
#define base_addend(r, picked, way) ((void)(r), (picked))

#endif

#endif
