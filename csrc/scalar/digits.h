/* Fixed windows of a scalar. Constant time in the scalar, for a public position. */
#ifndef LC_SCALAR_DIGITS_H
#define LC_SCALAR_DIGITS_H

#include "scalar/scalar.h"

/* Signed digits need one bit more than the 253 of a reduced scalar. */
#define SC_SIGNED_BITS 254
#define SC_WINDOWS(width) ((SC_SIGNED_BITS + (width) - 1) / (width))

typedef struct {
    uint64_t size, negative; /* negative is a mask */
} sc_digit;

/* `count` bits, fewer than 64, from bit `at` up. Bits past 255 are zero. */
INLINE uint64_t sc_bits(const sc *a, unsigned at, unsigned count) {
    unsigned word = at / 64, shift = at % 64;
    uint64_t bits = word < 4 ? a->word[word] >> shift : 0;
    if (word < 3) bits |= a->word[word + 1] << 1 << (63 - shift);
    return bits & ((UINT64_C(1) << count) - 1);
}

/* Booth's digit, from -2^(width-1) to 2^(width-1), for the bits of a window and the one bit below it. */
INLINE sc_digit sc_booth_digit(uint64_t bits, unsigned width) {
    uint64_t negative = ct_mask(bits >> width);
    return (sc_digit){(((bits ^ negative) & ((UINT64_C(1) << width) - 1)) + 1) >> 1, negative};
}

/* Windows can be read in any order. The digits add up to a if the last window's top bit is zero. */
INLINE sc_digit sc_signed_digit(const sc *a, unsigned window, unsigned width) {
    return sc_booth_digit(window ? sc_bits(a, window * width - 1, width + 1) : sc_bits(a, 0, width) << 1,
                          width);
}

/* The number of bits up to the highest one that is set. */
INLINE unsigned sc_length_vartime(const sc *a) {
    for (unsigned i = 4; i-- > 0;) {
        if (a->word[i]) return 64 * i + 64 - (unsigned)__builtin_clzll(a->word[i]);
    }
    return 0;
}

#endif
