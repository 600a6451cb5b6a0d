/* Inversion modulo L. Constant time. */
#ifndef LC_SCALAR_INVERT_H
#define LC_SCALAR_INVERT_H

#include "scalar/digits.h"

/* r = a^(L - 2), which is 1 / a, or 0 for 0. The exponent is public, so its digits may index a table. */
OUTLINE void sc_invert(sc *r, const sc *a) {
    sc power[16] = {{{1}}}, exponent = SC_L;
    exponent.word[0] -= 2;
    for (int i = 1; i < 16; i++) sc_mul(&power[i], &power[i - 1], a);
    *r = power[1]; /* bit 252 */
    for (unsigned at = 252; at > 0;) {
        for (int i = 0; i < 4; i++, at--) sc_mul(r, r, r);
        uint64_t digit = sc_bits(&exponent, at, 4);
        if (digit) sc_mul(r, r, &power[digit]);
    }
}

/* Reads a scalar, with 1 in place of 0. Returns a mask of whether the scalar was nonzero. */
INLINE uint64_t sc_load_invertible(sc *r, const uint8_t bytes[32]) {
    *r = sc_load(bytes);
    uint64_t any = r->word[0] | r->word[1] | r->word[2] | r->word[3], keep = ct_mask((any | (0 - any)) >> 63);
    r->word[0] |= ~keep & 1;
    return keep;
}

/* Inverts rows of reduced scalars with one inversion in all and three products a row (Montgomery's trick). A
 * zero gives 0 and affects no other row. */
OUTLINE void sc_invert_rows(uint8_t *out, const uint8_t *rows, size_t stride, size_t count) {
    sc product = {{1}}, a, inverse;
    for (size_t i = 0; i < count; i++) {
        sc_store(out + 32 * i, &product);
        sc_load_invertible(&a, rows + stride * i);
        sc_mul(&product, &product, &a);
    }
    sc_invert(&inverse, &product);
    for (size_t i = count; i-- > 0;) {
        uint64_t keep = sc_load_invertible(&a, rows + stride * i);
        product = sc_load(out + 32 * i);
        sc_mul(&product, &product, &inverse);
        sc_mul(&inverse, &inverse, &a);
        for (int w = 0; w < 4; w++) product.word[w] &= keep;
        sc_store(out + 32 * i, &product);
    }
}

#endif
