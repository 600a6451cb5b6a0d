/* Poly1305's arithmetic modulo p = 2^130 - 5, in five limbs of 26 bits, one value to a lane. Constant time.
 *
 * Limb 1 of the running sum h is below 2^26 + 2^10, and its other limbs are below 2^26. So h is below 2p. */
#ifndef LC_HASH_POLY1305_LIMBS_H
#define LC_HASH_POLY1305_LIMBS_H

#define POLY1305_LIMB_MASK ((UINT64_C(1) << 26) - 1)

/* limbs = low + 2^64 high + 2^128 top, where top is 0 or 1. */
INLINE void poly1305_split(vec limbs[5], vec low, vec high, vec top) {
    limbs[0] = low & POLY1305_LIMB_MASK;
    limbs[1] = low >> 26 & POLY1305_LIMB_MASK;
    limbs[2] = (low >> 52 | high << 12) & POLY1305_LIMB_MASK;
    limbs[3] = high >> 14 & POLY1305_LIMB_MASK;
    limbs[4] = high >> 40 | top << 24;
}

/* Moves the excess of limb i into the next. */
INLINE void poly1305_carry(vec limbs[5], int i) {
    limbs[i + 1] += limbs[i] >> 26;
    limbs[i] &= POLY1305_LIMB_MASK;
}

/* h = (h + block) r modulo p. The limbs of the block and of r are below 2^26.
 *
 * 2^130 is 5, so a product that would land in column 5 + i goes to column i, times 5. The factors are below
 * 2^27.1 and 5 * 2^26, which keeps a column below 2^58 and the carry out of the top below 2^32. */
INLINE void poly1305_absorb(vec h[5], const vec block[5], const vec r[5]) {
    vec sum[5], r_times_5[5];
    UNROLLED(int i = 0; i < 5; i++) {
        sum[i] = h[i] + block[i];
        r_times_5[i] = r[i] + (r[i] << 2);
    }
    UNROLLED(int column = 0; column < 5; column++) {
        h[column] = v_mul32(sum[0], r[column]);
        UNROLLED(int i = 1; i < 5; i++)
            h[column] += v_mul32(sum[i], i <= column ? r[column - i] : r_times_5[5 + column - i]);
    }
    UNROLLED(int i = 0; i < 4; i++) poly1305_carry(h, i);
    const vec excess = h[4] >> 26;
    h[4] &= POLY1305_LIMB_MASK;
    h[0] += excess + (excess << 2);
    poly1305_carry(h, 0);
}

/* The two words of (h modulo p) + s, modulo 2^128. The limbs of s are below 2^26. */
INLINE void poly1305_tag(vec words[2], const vec h[5], const vec s[5]) {
    /* h is at least p just when h + 5 reaches 2^130. Modulo 2^128, taking p away is adding 5. */
    vec at_least_p = v_set(5), sum[5];
    UNROLLED(int i = 0; i < 5; i++) {
        at_least_p = (h[i] + at_least_p) >> 26;
        sum[i] = h[i] + s[i];
    }
    sum[0] += at_least_p + (at_least_p << 2);
    UNROLLED(int i = 0; i < 4; i++) poly1305_carry(sum, i);
    words[0] = sum[0] | sum[1] << 26 | sum[2] << 52;
    words[1] = sum[2] >> 12 | sum[3] << 14 | sum[4] << 40;
}

#endif
