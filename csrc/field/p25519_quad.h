/* Quads: the four lanes hold four values of one operation, such as a point's coordinates, so that a call with
 * one row keeps them all busy. Products work lane by lane as usual. This file moves and adds values across
 * lanes. Constant time. Needs four lanes. */
#ifndef LC_FIELD_P25519_QUAD_H
#define LC_FIELD_P25519_QUAD_H

/* Lane l of a term is sign[l] times lane from[l] of an element, which has magnitude 1 or is a loose product.
 */
typedef struct {
    const fe *of;
    int from[4], sign[4];
} quad_term;

/* The loop has a constant bound. Otherwise clang 14 shuffles through memory, and takes three times as long.
 */
#define QUAD_MOST_TERMS 4
#define EACH_TERM(t, count)                                                                                  \
    UNROLLED(int t = 0; t < QUAD_MOST_TERMS; t++)                                                            \
        if (t < (count))

/* Lane l of sum, plus sign[l] times lane l of a. Narrow limbs have an instruction for this, which works
 * modulo 2^32. Wide ones use -a = ~a + 1, and the compiler gathers the ones into the sum's constant. */
INLINE vec quad_add_signed(vec sum, vec a, const int sign[4]) {
#if FE_SUMS_CARRY
    vec used = v_set(0), negative = v_set(0);
    UNROLLED(int l = 0; l < 4; l++) {
        used[l] = sign[l] ? UINT64_MAX : 0;
        negative[l] = sign[l] < 0 ? UINT64_MAX : 0;
    }
    return sum - negative + ((a & used) ^ negative);
#else
    return v_add32(sum, v_signs32(a, sign));
#endif
}

/* r = the sum of the terms, whose lanes and signs are constants. r is none of them. Like fe_add, it carries
 * only in a radix where sums carry. */
INLINE void quad_sum(fe *restrict r, const quad_term *terms, int count) {
    uint64_t added[4] = {0}, taken[4] = {0}; /* magnitudes */
    CHECK(count <= QUAD_MOST_TERMS);
    EACH_TERM(t, count) {
        CHECK(terms[t].of->mag <= FE_LOOSE_MAG);
        UNROLLED(int l = 0; l < 4; l++) {
            added[l] += terms[t].sign[l] > 0 ? FE_LOOSE_MAG : 0;
            taken[l] += terms[t].sign[l] < 0 ? FE_LOOSE_MAG : 0;
        }
    }
    EACH_LIMB(i) {
        vec sum = v_set(0);
        UNROLLED(int l = 0; l < 4; l++) sum[l] = taken[l] ? fe_bias(i, taken[l]) : 0;
        EACH_TERM(t, count) {
            vec limb = terms[t].of->limb[i];
            sum = quad_add_signed(sum, v_shuffle(limb, limb, terms[t].from), terms[t].sign);
        }
        r->limb[i] = sum;
    }
#ifdef LC_CHECKED
    uint64_t mag = 0;
    EACH_LANE(l)
        if (added[l] + taken[l] + (taken[l] > 0) > mag) mag = added[l] + taken[l] + (taken[l] > 0);
    CHECK(FE_SUMS_CARRY || mag * FE_UNIT(0) <= UINT32_MAX);
    fe_set_mag(r, mag);
#endif
    if (FE_SUMS_CARRY) fe_carry(r);
}

/* fe_mul_loose, inlined in every radix. */
INLINE void quad_mul(fe *restrict r, const fe *a, const fe *b) {
#if FE_SUMS_CARRY
    fe_mul_loose(r, a, b);
#else
    CHECK(FE_MUL_FITS(a->mag, b->mag));
    limbs_mul(r->limb, a->limb, b->limb);
    CHECKED(fe_set_mag(r, 1);)
#endif
}

/* Lane l takes lane from[l] of a, or lane from[l] - 4 of b. */
INLINE void quad_shuffle(fe *r, const fe *a, const fe *b, const int from[4]) {
    EACH_LIMB(i) r->limb[i] = v_shuffle(a->limb[i], b->limb[i], from);
    CHECKED(fe_set_mag(r, a->mag > b->mag ? a->mag : b->mag);)
}

/* One lane of four elements of magnitude 1, side by side. r is none of them. */
OUTLINE void quad_of_lane(fe *r, const fe *const parts[4], int lane) {
    for (int l = 0; l < 4; l++) {
        CHECK(parts[l]->mag == 1);
        for (int i = 0; i < FE_LIMBS; i++) r->limb[i][l] = parts[l]->limb[i][lane];
    }
    CHECKED(fe_set_mag(r, 1);)
}

/* One lane of a, in every lane. r is not a. */
OUTLINE void quad_spread(fe *r, const fe *a, int lane) {
    for (int i = 0; i < FE_LIMBS; i++) r->limb[i] = v_set(a->limb[i][lane]);
    CHECKED(fe_set_mag(r, a->mag);)
}

#endif
