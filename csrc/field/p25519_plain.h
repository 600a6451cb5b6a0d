/* Field operations for formulas that run once a row: each is one call, takes and gives magnitude 1, and may
 * write over an operand. Constant time. */
#ifndef LC_FIELD_P25519_PLAIN_H
#define LC_FIELD_P25519_PLAIN_H

OUTLINE void fe_plus(fe *r, const fe *a, const fe *b) {
    fe_add(r, a, b);
    fe_carry(r);
}

OUTLINE void fe_minus(fe *r, const fe *a, const fe *b) {
    fe_sub(r, a, b);
    fe_carry(r);
}

OUTLINE void fe_times(fe *r, const fe *a, const fe *b) { fe_mul(r, a, b); }

/* r = a times the constant with these little-endian words. */
OUTLINE void fe_times_constant(fe *r, const fe *a, const uint64_t value[4]) {
    fe constant;
    fe_constant(&constant, value);
    fe_times(r, a, &constant);
}

/* r = a where the mask is all ones. The other lanes stay, and may have any magnitude. */
OUTLINE void fe_take_if(fe *r, vec mask, const fe *a) { fe_select(r, mask, a, r); }

/* Negates the masked lanes. */
OUTLINE void fe_flip_if(fe *r, vec mask) {
    fe_negate_if(r, mask);
    fe_carry(r);
}

/* Replaces r by the even one of r and -r. */
INLINE void fe_abs(fe *r) { fe_flip_if(r, fe_is_odd(r)); }

#endif
