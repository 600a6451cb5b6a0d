/* A back end includes this file in place of its kernels. It includes them in turn, and adds what the claims
 * need: the headers' macros as functions, and a few calls in a row. */
#include_next "backends/kernels.h"

#include "field/p25519_plain.h"
#include "hash/poly1305_limbs.h"

/* The prover calls proof_NAME(i) to learn the value of the macro NAME. */
#define CONSTANT(name)                                                                                       \
    OUTLINE uint64_t proof_##name(int i) { return name; }
#define PER_LIMB(name)                                                                                       \
    OUTLINE uint64_t proof_##name(int i) { return name(i); }

CONSTANT(LANES)
CONSTANT(FE_LIMBS)
CONSTANT(FE_LOOSE_MAG)
CONSTANT(FE_MAX_MAG)
CONSTANT(FE_CHAINS)
PER_LIMB(FE_SHIFT)
PER_LIMB(FE_UNIT)
CONSTANT(F127_LIMBS)
CONSTANT(F127_RADIX)
CONSTANT(F127_PRODUCT_BITS)
CONSTANT(F127_PRODUCT_TOP_BITS)
CONSTANT(F127_SCALED_BITS)
PER_LIMB(F127_MASK)
PER_LIMB(F127_SLACK)

OUTLINE uint64_t proof_column_width(int i) { return 8 * sizeof(f127_column) / LANES; }

/* In some radixes these are macros. */
OUTLINE void proof_fe_mul_loose(fe *restrict r, const fe *a, const fe *b) { fe_mul_loose(r, a, b); }
OUTLINE void proof_fe_sqr_loose(fe *restrict r, const fe *a) { fe_sqr_loose(r, a); }

/* Each of these also gives the canonical words, in terms of which its claim is stated. The checked
 * build leaves that out, so that the function alone decides which magnitudes are accepted. */
#ifdef LC_CHECKED
#define SHIPPED(...)
#else
#define SHIPPED(...) __VA_ARGS__
#endif

OUTLINE vec proof_fe_is_zero(vec words[restrict 4], const fe *a) {
    SHIPPED(fe_to_words(words, a);)
    return fe_is_zero(a);
}

OUTLINE vec proof_fe_is_odd(vec words[restrict 4], const fe *a) {
    SHIPPED(fe_to_words(words, a);)
    return fe_is_odd(a);
}

OUTLINE vec proof_fe_equal(vec words[restrict 4], const fe *a, const fe *b) {
    SHIPPED(fe difference; fe_sub(&difference, a, b); fe_to_words(words, &difference);)
    return fe_equal(a, b);
}

OUTLINE void proof_fe_abs(vec words[restrict 4], fe *r) {
    SHIPPED(fe_to_words(words, r);)
    fe_abs(r);
}

OUTLINE vec proof_f127_is_zero(vec words[restrict 2], const f127 *a) {
    SHIPPED(f127_to_words(words, a);)
    return f127_is_zero(a);
}

/* Any signed word is x or -1 - x, for an x below 2^63. */
OUTLINE void proof_f127_constant(f127 *r, uint64_t x, bool negative) {
    f127_constant(r, (int64_t)(negative ? ~x : x));
}

/* Round trips. */

OUTLINE void proof_fe_pack(fe *r, const fe *a) {
    vec words[5];
    fe_pack(words, a);
    fe_unpack(r, words);
    CHECKED(fe_set_mag(r, a->mag);)
}

OUTLINE void proof_fe_scatter(fe *r, const fe *a, int index) {
    fe_row table[LANES][2], *rows[LANES];
    EACH_LANE(lane) rows[lane] = table[lane];
    fe zero;
    fe_set_small(&zero, 0);
    fe_scatter(rows, index, a);
    fe_scatter(rows, 1 - index, &zero);
    fe_gather(r, (const fe_row *const *)rows, index);
}

/* Fills r from the first element, a lane at a time, and then takes one lane from the second. */
OUTLINE void proof_fe_copy_lane(fe *restrict r, const fe from[2], size_t lane) {
    CHECK(from[0].mag <= from[1].mag);
    EACH_LANE(each) fe_copy_lane(r, &from[0], each);
    fe_copy_lane(r, &from[1], lane);
}

#ifdef QUADS

/* `table` has four lanes and four signs for each term. */
OUTLINE void proof_quad_sum(fe *restrict r, const fe *of, const int *table, int count) {
    quad_term terms[8];
    for (int t = 0; t < count; t++) {
        terms[t].of = &of[t];
        memcpy(terms[t].from, table + 8 * t, sizeof terms[t].from);
        memcpy(terms[t].sign, table + 8 * t + 4, sizeof terms[t].sign);
    }
    quad_sum(r, terms, count);
}

OUTLINE void proof_quad_of_lane(fe *restrict r, const fe parts[4], int lane) {
    quad_of_lane(r, (const fe *[]){&parts[0], &parts[1], &parts[2], &parts[3]}, lane);
}

#endif
