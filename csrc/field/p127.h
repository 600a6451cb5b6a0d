/* The field modulo p = 2^127 - 1, one element per lane, in any radix. All of it is constant time.
 *
 * An f127 has had its carries propagated, and can be multiplied. A product is an f127_wide, whose columns may
 * be scaled, added and subtracted before they are carried.
 *
 * A radix header defines the following and then includes this one:
 *   F127_LIMBS, F127_RADIX   limb i has the weight 2^(F127_RADIX i); the top limb ends at bit 127
 *   F127_SLACK(i)            by how much a carried limb may exceed its mask
 *   f127_column              vec, or a wider integer
 *   f127_columns_mul, f127_columns_sqr   products, whose top column is below 2^F127_PRODUCT_TOP_BITS and
 *                            whose other columns are below 2^F127_PRODUCT_BITS
 *   f127_columns_scale       such a product times at most F127_MAX_SCALE, below 2^F127_SCALED_BITS
 *
 * Bounds depend on the formula and not on the values, so one run of the checked build covers the worst case.
 * Outputs of type f127 may alias inputs. */
#ifndef LC_FIELD_P127_H
#define LC_FIELD_P127_H

#define F127_TOP (F127_LIMBS - 1)
#define F127_BITS(i) ((i) < F127_TOP ? F127_RADIX : 127 - F127_RADIX * F127_TOP)
#define F127_MASK(i) (UINT64_MAX >> (64 - F127_BITS(i)))
#define F127_MAX_SCALE 2560

/* The widest column that may be carried: a product or a scaled one, after a Hadamard transform. */
#define F127_MAX_BITS ((F127_PRODUCT_BITS > F127_SCALED_BITS ? F127_PRODUCT_BITS : F127_SCALED_BITS) + 3)
#define EACH_F127_LIMB(i) UNROLLED(int i = 0; i < F127_LIMBS; i++)

typedef struct {
    vec limb[F127_LIMBS];
} f127;

typedef struct {
    f127_column column[F127_LIMBS];
    CHECKED(int bits;) /* the magnitude: every column is below 2^bits */
} f127_wide;

#ifdef LC_CHECKED
/* Records that every column is below 2^bits, and aborts if one is not. */
OUTLINE void f127_set_bits(f127_wide *r, int bits) {
    r->bits = bits;
    CHECK(bits < (int)(8 * sizeof(f127_column) / LANES));
    for (int i = 0; i < F127_LIMBS; i++) {
        uint64_t excess[LANES];
        v_store(excess, (vec)(r->column[i] >> bits));
        EACH_LANE(lane) CHECK(excess[lane] == 0);
    }
}

/* Aborts unless every limb is within its mask and slack. */
OUTLINE void f127_check(const f127 *a) {
    for (int i = 0; i < F127_LIMBS; i++) {
        uint64_t limb[LANES];
        v_store(limb, a->limb[i]);
        EACH_LANE(lane) CHECK(limb[lane] <= F127_MASK(i) + F127_SLACK(i));
    }
}
#endif

/* Keeps the compiler from regrouping sums of vectors, which makes them slower. */
INLINE f127_column f127_opaque(f127_column a) { return sizeof a == sizeof(vec) ? v_opaque((vec)a) : a; }

/* Column i of a multiple of p that exceeds the sum of any three columns below 2^bits. */
INLINE f127_column f127_bias(int i, int bits) {
    CHECK(bits + 3 <= F127_MAX_BITS);
    const f127_column one = (f127_column){0} + 1;
    return (one << (bits + 2)) - (one << (bits + 2 - F127_BITS(i ? i - 1 : F127_TOP)));
}

/* One link of a carry chain: sets limb i, and leaves in `carry` what the next limb gains. */
INLINE void f127_carry_step(f127 *r, f127_column *carry, f127_column column, int i) {
    f127_column sum = i ? column + *carry : column;
    r->limb[i] = (vec)sum & F127_MASK(i);
    *carry = sum >> F127_BITS(i);
}

/* Ends a carry chain over columns below 2^bits. 2^127 is 1, so the top carry joins limb 0, which carries into
 * limb 1 if its slack is too small. */
INLINE void f127_carry_end(f127 *r, f127_column carry, int bits) {
    CHECK(bits <= F127_MAX_BITS);
    const uint64_t most = (UINT64_C(1) << (bits - F127_BITS(F127_TOP))) * 17 / 16;
    f127_column sum = carry + r->limb[0];
    if (most <= F127_SLACK(0)) {
        r->limb[0] = (vec)sum;
    } else {
        CHECK((uint64_t)((uint128)most >> F127_RADIX) < F127_SLACK(1));
        r->limb[0] = (vec)sum & F127_MASK(0);
        r->limb[1] += (vec)(sum >> F127_RADIX);
    }
    CHECKED(f127_check(r);)
}

/* r = a, with its carries propagated. `bits` is a constant: every column is below 2^bits. */
INLINE void f127_carry(f127 *r, const f127_wide *a, int bits) {
    CHECK(a->bits <= bits);
    f127_column carry = {0};
    EACH_F127_LIMB(i) f127_carry_step(r, &carry, a->column[i], i);
    f127_carry_end(r, carry, bits);
}

/* r = a, as columns. */
INLINE void f127_widen(f127_wide *r, const f127 *a) {
    EACH_F127_LIMB(i) r->column[i] = a->limb[i];
    CHECKED(f127_set_bits(r, F127_RADIX + 1);)
}

/* r = a b, before its carries. */
INLINE void f127_mul_wide(f127_wide *r, const f127 *a, const f127 *b) {
    CHECKED(f127_check(a); f127_check(b);)
    f127_columns_mul(r->column, a->limb, b->limb);
    CHECKED(f127_set_bits(r, F127_PRODUCT_BITS);)
}

/* r = a^2, before its carries. */
INLINE void f127_sqr_wide(f127_wide *r, const f127 *a) {
    CHECKED(f127_check(a);)
    f127_columns_sqr(r->column, a->limb);
    CHECKED(f127_set_bits(r, F127_PRODUCT_BITS);)
}

/* r = a k, for a product a. The lanes of k may differ. */
INLINE void f127_scale(f127_wide *restrict r, const f127_wide *a, vec k) {
    CHECKED(uint64_t word[LANES]; v_store(word, k); EACH_LANE(lane) CHECK(word[lane] <= F127_MAX_SCALE);)
    CHECK(a->bits <= F127_PRODUCT_BITS);
    f127_columns_scale(r->column, a->column, k);
    CHECKED(f127_set_bits(r, F127_SCALED_BITS);)
}

OUTLINE void f127_mul(f127 *r, const f127 *a, const f127 *b) {
    f127_wide product;
    f127_mul_wide(&product, a, b);
    f127_carry(r, &product, F127_PRODUCT_BITS);
}

OUTLINE void f127_sqr(f127 *r, const f127 *a) {
    f127_wide square;
    f127_sqr_wide(&square, a);
    f127_carry(r, &square, F127_PRODUCT_BITS);
}

/* r = a b + c. */
OUTLINE void f127_mul_add(f127 *r, const f127 *a, const f127 *b, const f127 *c) {
    f127_wide sum;
    f127_mul_wide(&sum, a, b);
    EACH_F127_LIMB(i) sum.column[i] += c->limb[i];
    CHECKED(f127_set_bits(&sum, F127_PRODUCT_BITS + 1);)
    f127_carry(r, &sum, F127_PRODUCT_BITS + 1);
}

/* r = a where the mask is all ones, b where it is zero. */
INLINE void f127_select(f127 *r, vec mask, const f127 *a, const f127 *b) {
    EACH_F127_LIMB(i) r->limb[i] = v_select(mask, a->limb[i], b->limb[i]);
}

/* Reads two little-endian words. Bit 127 is ignored, and p is accepted. */
INLINE void f127_from_words(f127 *r, const vec words[2]) {
    EACH_F127_LIMB(i) {
        int word = F127_RADIX * i / 64, shift = F127_RADIX * i % 64;
        vec limb = words[word] >> shift;
        if (shift + F127_BITS(i) > 64) limb |= words[1] << (64 - shift);
        r->limb[i] = limb & F127_MASK(i);
    }
}

/* The same constant in every lane. */
OUTLINE void f127_constant(f127 *r, int64_t value) {
    uint64_t negative = value < 0; /* p + value is value - 1 modulo 2^127 */
    f127_from_words(r, (vec[2]){v_set((uint64_t)value - negative), v_set(0 - negative)});
}

/* The value of a, from 0 to p - 1, as two little-endian words. */
OUTLINE void f127_to_words(vec words[2], const f127 *a) {
    f127 r;
    /* a < 2p, and a >= p exactly when a + 1 reaches bit 127. */
    f127_column carry = (f127_column){0} + 1;
    EACH_F127_LIMB(i) carry = (carry + a->limb[i]) >> F127_BITS(i);
    words[0] = words[1] = v_set(0);
    EACH_F127_LIMB(i) {
        int word = F127_RADIX * i / 64, shift = F127_RADIX * i % 64;
        f127_carry_step(&r, &carry, i ? a->limb[i] : carry + a->limb[0], i);
        words[word] |= r.limb[i] << shift;
        if (shift + F127_BITS(i) > 64) words[1] |= r.limb[i] >> (64 - shift);
    }
}

/* A mask of the lanes where a is 0 modulo p. */
INLINE vec f127_is_zero(const f127 *a) {
    vec words[2];
    f127_to_words(words, a);
    return v_is_zero(words[0] | words[1]);
}

#include "field/p127_pow.h"

#endif
