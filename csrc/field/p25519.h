/* The field modulo p = 2^255 - 19, one element per lane, in any radix. All of it is constant time.
 *
 * A radix header defines the following and then includes this one:
 *   FE_LIMBS, FE_SHIFT(i)   limb i has the weight 2^FE_SHIFT(i)
 *   FE_WRAP, limbs_wrap     2^FE_SHIFT(FE_LIMBS) mod p, and the product of a carry with it
 *   FE_UNIT(i)              an element has magnitude m if each limb i is at most m FE_UNIT(i)
 *   FE_MUL_FITS(m, n)       whether magnitudes m and n may be multiplied; 3 and 2 must fit, unless sums carry
 *   limbs_mul, limbs_sqr, limbs_mul_small   products, of magnitude 1, whose result overlaps no operand
 * If the multiplier takes magnitude 1 alone, every sum and difference has to carry. A product that only feeds
 * sums may then skip its own carries, and is called loose. Such a radix also defines limbs_mul_loose,
 * limbs_sqr_loose and their magnitude, FE_LOOSE_MAG. Its FE_UNIT is a multiple of p, so negation needs no
 * carry.
 *
 * Formulas are written once, for the radix with the least room. A product has magnitude 1, a sum of two
 * products has 2, and their difference has 3. Magnitudes depend on the formula and not on the values, so one
 * run of the checked build covers the worst case. .ci/proofs proves each operation for every magnitude that
 * its CHECK accepts. Outputs may alias inputs, unless they are declared restrict. */
#ifndef LC_FIELD_P25519_H
#define LC_FIELD_P25519_H

#define FE_BITS(i) (FE_SHIFT((i) + 1) - FE_SHIFT(i))
#define FE_MASK(i) ((UINT64_C(1) << FE_BITS(i)) - 1)
#define EACH_LIMB(i) UNROLLED(int i = 0; i < FE_LIMBS; i++)

#ifdef FE_LOOSE_MAG
#define FE_SUMS_CARRY true
#else
#define FE_SUMS_CARRY false
#define FE_LOOSE_MAG 1
#endif

/* No element may have a larger magnitude. .ci/proofs goes through those that can arise one by one. */
#define FE_MAX_MAG (8 * FE_LOOSE_MAG)

typedef struct {
    vec limb[FE_LIMBS];
    CHECKED(uint64_t mag;)
} fe;

#ifdef LC_CHECKED
/* Records r's magnitude, and aborts if a limb exceeds it. */
OUTLINE void fe_set_mag(fe *r, uint64_t mag) {
    CHECK(mag >= 1 && mag <= FE_MAX_MAG);
    r->mag = mag;
    for (int i = 0; i < FE_LIMBS; i++) {
        uint64_t limb[LANES];
        v_store(limb, r->limb[i]);
        EACH_LANE(lane) CHECK(limb[lane] <= mag * FE_UNIT(i));
    }
}
#endif

/* Limb i of a multiple of p that is at least as large, limb by limb, as any element of the given magnitude.
 * Adding it keeps the limbs of a difference from going negative. */
INLINE uint64_t fe_bias(int i, uint64_t mag) {
    const uint64_t lowest = FE_MASK(0) - (FE_WRAP - 1); /* the limb with the least room sets the multiple */
    return (mag * FE_UNIT(0) + lowest - 1) / lowest * (i ? FE_MASK(i) : lowest);
}

/* r = value in every lane. The value must fit the first limb. */
INLINE void fe_set_small(fe *r, uint32_t value) {
    EACH_LIMB(i) r->limb[i] = v_set(i ? 0 : value);
    CHECKED(fe_set_mag(r, 1);)
}

/* Brings any magnitude down to 1. */
INLINE void fe_carry(fe *r) {
    vec carry = limbs_wrap(r->limb[FE_LIMBS - 1] >> FE_BITS(FE_LIMBS - 1));
    EACH_LIMB(i) {
        vec limb = r->limb[i];
        r->limb[i] = (limb & FE_MASK(i)) + carry;
        carry = limb >> FE_BITS(i);
    }
    CHECKED(fe_set_mag(r, 1);)
}

/* Lets a difference be squared, or multiplied by another. It carries only if the radix needs it. */
INLINE void fe_settle(fe *r) {
    if (!FE_SUMS_CARRY && !FE_MUL_FITS(3, 3)) fe_carry(r);
}

/* Brings a loose product to magnitude 1. In a radix that has none, it does nothing. */
INLINE void fe_tighten(fe *r) {
    if (FE_SUMS_CARRY) fe_carry(r);
}

/* r = a + b. Magnitudes add. */
INLINE void fe_add(fe *r, const fe *a, const fe *b) {
    EACH_LIMB(i) r->limb[i] = a->limb[i] + b->limb[i];
    CHECKED(fe_set_mag(r, a->mag + b->mag);)
    if (FE_SUMS_CARRY) fe_carry(r);
}

/* r = a - b, where b has magnitude 1 or is a loose product. The magnitude is a's plus 2. */
INLINE void fe_sub(fe *r, const fe *a, const fe *b) {
    CHECK(b->mag <= FE_LOOSE_MAG);
    EACH_LIMB(i) r->limb[i] = a->limb[i] + fe_bias(i, FE_LOOSE_MAG) - b->limb[i];
    CHECKED(fe_set_mag(r, a->mag + 1 + fe_bias(1, FE_LOOSE_MAG) / FE_UNIT(1));)
    if (FE_SUMS_CARRY) fe_carry(r);
}

/* r = a where the mask is all ones, b where it is zero. */
INLINE void fe_select(fe *r, vec mask, const fe *a, const fe *b) {
    EACH_LIMB(i) r->limb[i] = v_select(mask, a->limb[i], b->limb[i]);
    CHECKED(fe_set_mag(r, a->mag > b->mag ? a->mag : b->mag);)
}

/* Exchanges a and b in the masked lanes. */
INLINE void fe_swap_if(fe *a, fe *b, vec mask) {
    EACH_LIMB(i) {
        vec change = (a->limb[i] ^ b->limb[i]) & mask;
        a->limb[i] ^= change;
        b->limb[i] ^= change;
    }
    CHECKED(fe_set_mag(a, a->mag > b->mag ? a->mag : b->mag); fe_set_mag(b, a->mag);)
}

/* Negates the masked lanes. Magnitude 1 becomes 2, unless sums carry. */
INLINE void fe_negate_if(fe *r, vec mask) {
    CHECK(r->mag == 1);
    EACH_LIMB(i) r->limb[i] = v_select(mask, fe_bias(i, 1) - r->limb[i], r->limb[i]);
    CHECKED(fe_set_mag(r, FE_SUMS_CARRY ? 1 : 2);)
}

/* The products are not inlined, so that a point formula fits the CPU's micro-operation cache. They write
 * limbs while still reading, so FE_UNALIASED goes through a copy when the result is also an operand. */
#define FE_UNALIASED(function, r, a, b, ...)                                                                 \
    do {                                                                                                     \
        fe copy;                                                                                             \
        bool aliased = r == a || r == b;                                                                     \
        function(aliased ? &copy : r, __VA_ARGS__);                                                          \
        if (aliased)                                                                                         \
            EACH_LIMB(i) r->limb[i] = copy.limb[i];                                                          \
        CHECKED(if (aliased) r->mag = copy.mag;)                                                             \
    } while (0)

/* r = a b, of magnitude 1. r is neither a nor b. */
OUTLINE void fe_mul_apart(fe *restrict r, const fe *a, const fe *b) {
    CHECK(FE_MUL_FITS(a->mag, b->mag));
    limbs_mul(r->limb, a->limb, b->limb);
    CHECKED(fe_set_mag(r, 1);)
}

/* r = a^2, of magnitude 1. r is not a. */
OUTLINE void fe_sqr_apart(fe *restrict r, const fe *a) {
    CHECK(FE_MUL_FITS(a->mag, a->mag));
    limbs_sqr(r->limb, a->limb, false, NULL);
    CHECKED(fe_set_mag(r, 1);)
}

/* As the two above, but r may be an operand. */
INLINE void fe_mul(fe *r, const fe *a, const fe *b) { FE_UNALIASED(fe_mul_apart, r, a, b, a, b); }
INLINE void fe_sqr(fe *r, const fe *a) { FE_UNALIASED(fe_sqr_apart, r, a, a, a); }

/* Loose products, which may go only into sums, differences and fe_tighten. r is no operand. */
#if FE_SUMS_CARRY
INLINE void fe_mul_loose(fe *restrict r, const fe *a, const fe *b) {
    CHECK(FE_MUL_FITS(a->mag, b->mag));
    limbs_mul_loose(r->limb, a->limb, b->limb);
    CHECKED(fe_set_mag(r, FE_LOOSE_MAG);)
}

INLINE void fe_sqr_loose(fe *restrict r, const fe *a) {
    CHECK(FE_MUL_FITS(a->mag, a->mag));
    limbs_sqr_loose(r->limb, a->limb);
    CHECKED(fe_set_mag(r, FE_LOOSE_MAG);)
}
#else
#define fe_mul_loose fe_mul_apart
#define fe_sqr_loose fe_sqr_apart
#endif

/* r = a^2 - c or, if twice, 2 a^2 - c, of magnitude 1. One round of carries serves both. r is no operand. */
INLINE void fe_sqr_sub(fe *restrict r, const fe *a, bool twice, const fe *c) {
    CHECK(FE_MUL_FITS(a->mag, a->mag) && (!twice || a->mag == 1) && c->mag <= 3);
    vec minus[FE_LIMBS];
    EACH_LIMB(i) minus[i] = fe_bias(i, 3) - c->limb[i];
    limbs_sqr(r->limb, a->limb, twice, minus);
    CHECKED(fe_set_mag(r, 1);)
}

/* r = a k + c, of magnitude 1, for k below 2^17. r is no operand. */
INLINE void fe_mul_small_add(fe *restrict r, const fe *a, uint32_t k, const fe *c) {
    CHECK(FE_MUL_FITS(a->mag, 1) && k < 1 << 17 && c->mag <= 3 * FE_LOOSE_MAG);
    limbs_mul_small(r->limb, a->limb, k, c->limb);
    CHECKED(fe_set_mag(r, 1);)
}

#include "field/p25519_io.h"
#include "field/p25519_pow.h"

#endif
