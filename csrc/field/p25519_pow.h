/* Inversion and square roots modulo 2^255 - 19. */
#ifndef LC_FIELD_P25519_POW_H
#define LC_FIELD_P25519_POW_H

#ifdef QUADS
#include "field/p25519_divsteps.h"
#else
#define fe_invert_nonzero fe_invert
#endif

/* Each squaring in a power waits for the one before it, so powers of up to this many vectors are interleaved.
 * Each is called a chain. A function that takes `chains` works on arrays of that many vectors.
 * Four chains gain under 3% over two on Zen 5. */
#define FE_CHAINS 2

/* How many vectors share one inversion. Such a group is called a block. */
#define FE_BLOCK 64

static const uint64_t FE_SQRT_MINUS_1[4] = {0xc4ee1b274a0ea0b0, 0x2f431806ad2fe478, 0x2b4d00993dfbd7a7,
                                            0x2b8324804fc1df0b};

#ifndef FE_SQUARES_IN_REGISTERS
#define FE_SQUARES_IN_REGISTERS false
#endif

/* r = a^(2^squarings), for all FE_CHAINS chains, with no call or copy between two squarings. */
INLINE void fe_sqr_in_registers(fe *r, const fe *a, int squarings) {
    fe now[FE_CHAINS], next;
    UNROLLED(int c = 0; c < FE_CHAINS; c++) now[c] = a[c];
    for (int i = 0; i < squarings; i++) {
        UNROLLED(int c = 0; c < FE_CHAINS; c++) {
            CHECK(FE_MUL_FITS(now[c].mag, now[c].mag));
            limbs_sqr(next.limb, now[c].limb, false, NULL);
            CHECKED(fe_set_mag(&next, 1);)
            now[c] = next;
        }
    }
    UNROLLED(int c = 0; c < FE_CHAINS; c++) r[c] = now[c];
}

/* r = a^(2^squarings) b, for each chain. */
OUTLINE void fe_sqr_then_mul(fe *r, const fe *a, int squarings, const fe *b, int chains) {
    fe t[2][FE_CHAINS];
    if (FE_SQUARES_IN_REGISTERS && chains == FE_CHAINS) {
        fe_sqr_in_registers(t[0], a, squarings);
        a = t[0];
    } else {
        for (int i = 0; i < squarings; i++, a = t[i & 1]) {
            for (int c = 0; c < chains; c++) fe_sqr_apart(&t[~i & 1][c], &a[c]);
        }
    }
    for (int c = 0; c < chains; c++) fe_mul(&r[c], &a[c], &b[c]);
}

/* r = a^((p - 5) / 8) = a^(2^252 - 3), for each chain.
 * The number k beside a step says that it gives a^(2^k - 1). */
OUTLINE void fe_pow_p58(fe *r, const fe *a, int chains) {
    fe t[FE_CHAINS], k10[FE_CHAINS], k50[FE_CHAINS];
    fe_sqr_then_mul(t, a, 1, a, chains);      /* 2 */
    fe_sqr_then_mul(t, t, 2, t, chains);      /* 4 */
    fe_sqr_then_mul(t, t, 1, a, chains);      /* 5 */
    fe_sqr_then_mul(k10, t, 5, t, chains);    /* 10 */
    fe_sqr_then_mul(t, k10, 10, k10, chains); /* 20 */
    fe_sqr_then_mul(t, t, 20, t, chains);     /* 40 */
    fe_sqr_then_mul(k50, t, 10, k10, chains); /* 50 */
    fe_sqr_then_mul(t, k50, 50, k50, chains); /* 100 */
    fe_sqr_then_mul(t, t, 100, t, chains);    /* 200 */
    fe_sqr_then_mul(t, t, 50, k50, chains);   /* 250 */
    fe_sqr_then_mul(r, t, 2, a, chains);
}

/* r = 1 / a, or 0 for 0: p - 2 = 8 (2^252 - 3) + 3. */
OUTLINE void fe_invert(fe *r, const fe *a) {
    fe t, cube;
    fe_sqr_then_mul(&cube, a, 1, a, 1);
    fe_pow_p58(&t, a, 1);
    fe_sqr_then_mul(r, &t, 3, &cube, 1);
}

/* Inverts count >= 1 vectors in place, with one inversion in all and three products each (Montgomery's
 * trick). No lane may be zero, as that would zero other rows too. `prefix` is room for `count` vectors. */
OUTLINE void fe_invert_many(fe *a, fe *prefix, size_t count) {
    fe inverse, next;
    prefix[0] = a[0];
    for (size_t i = 1; i < count; i++) fe_mul_apart(&prefix[i], &prefix[i - 1], &a[i]);
    fe_invert_nonzero(&inverse, &prefix[count - 1]);
    for (size_t i = count - 1; i > 0; i--) {
        fe_mul_apart(&next, &inverse, &a[i]);
        fe_mul_apart(&a[i], &inverse, &prefix[i - 1]);
        inverse = next;
    }
    a[0] = inverse;
}

/* For each chain, the even root of u / v and a mask of all ones; or, where u / v is no square, the even root
 * of sqrt(-1) u / v and a mask of zero. v = 0 gives 0, a square only if u = 0 (RFC 9496, SQRT_RATIO_M1).
 * u, v and r have magnitude 1, and r overlaps neither u nor v. */
OUTLINE void fe_sqrt_ratio(fe *r, vec *is_square, const fe *u, const fe *v, int chains) {
    fe i, t[FE_CHAINS], check, other;
    fe_constant(&i, FE_SQRT_MINUS_1);
    for (int c = 0; c < chains; c++) fe_mul_apart(&r[c], &u[c], &v[c]);
    fe_pow_p58(t, r, chains);
    for (int c = 0; c < chains; c++) {
        fe_mul_apart(&r[c], &t[c], &u[c]);
        fe_sqr_apart(&other, &r[c]);
        fe_mul_apart(&check, &other, &v[c]); /* u times a fourth root of unity */
        fe_add(&other, &check, &u[c]);
        vec flipped = fe_is_zero(&other);
        is_square[c] = fe_equal(&check, &u[c]) | flipped;
        fe_mul_apart(&other, &check, &i);
        flipped |= fe_equal(&other, &u[c]);
        fe_mul_apart(&other, &r[c], &i);
        fe_select(&r[c], flipped, &other, &r[c]);
        fe_negate_if(&r[c], fe_is_odd(&r[c]));
        fe_carry(&r[c]);
    }
}

#endif
