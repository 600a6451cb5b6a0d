/* Recodings with few nonzero digits, for scalars below 2^253. Digit i has the weight 2^i. */
#ifndef LC_SCALAR_SPARSE_H
#define LC_SCALAR_SPARSE_H

#include "scalar/digits.h"

typedef struct {
    int8_t at[SC_SIGNED_BITS];
} sc_sparse;

/* The non-adjacent form: digits are zero, or odd and below 2^(width-1) in size, and any `width` of them in a
 * row hold at most one that is not zero. Each is stored as its rank among the odd numbers: +-1, +-2, +-3 for
 * +-1, +-3, +-5. */
OUTLINE void sc_naf_vartime(sc_sparse *r, const sc *a, unsigned width) {
    int carry = 0;
    memset(r, 0, sizeof *r);
    for (unsigned i = 0; i < SC_SIGNED_BITS;) {
        /* Skip the zero digits by counting them, since a branch for each would often be mispredicted. */
        const uint64_t ahead = sc_bits(a, i, 32) + (uint64_t)carry;
        i += (unsigned)__builtin_ctzll(ahead | UINT64_C(1) << 32);
        if (!(uint32_t)ahead || i >= SC_SIGNED_BITS) continue;
        const int window = (int)sc_bits(a, i, width) + carry;
        carry = window >> (width - 1);
        r->at[i] = (int8_t)(carry ? (window - (1 << width) - 1) / 2 : (window + 1) / 2);
        i += width;
    }
}

/* Solinas's joint sparse form: digits from -1 to 1 for both scalars, with half of all columns zero. A column
 * is stored as three times a's digit plus b's. */
OUTLINE void sc_jsf_vartime(sc_sparse *r, const sc *a, const sc *b) {
    /* A scalar's rest is what remains to be recoded. The digit is DIGIT[whether the other scalar's rest is 2
     * modulo 4][this rest modulo 8]. */
    static const int8_t DIGIT[2][8] = {{0, 1, 0, -1, 0, 1, 0, -1}, {0, 1, 0, 1, 0, -1, 0, -1}};
    int carry_a = 0, carry_b = 0;
    for (unsigned i = 0; i < SC_SIGNED_BITS; i++) {
        int bits_a = (int)sc_bits(a, i, 3), rest_a = (bits_a + carry_a) & 7;
        int bits_b = (int)sc_bits(b, i, 3), rest_b = (bits_b + carry_b) & 7;
        int digit_a = DIGIT[(rest_b & 3) == 2][rest_a], digit_b = DIGIT[(rest_a & 3) == 2][rest_b];
        carry_a = ((bits_a & 1) + carry_a - digit_a) >> 1;
        carry_b = ((bits_b & 1) + carry_b - digit_b) >> 1;
        r->at[i] = (int8_t)(3 * digit_a + digit_b);
    }
}

#endif
