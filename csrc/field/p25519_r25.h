/* Modulo 2^255 - 19 in ten limbs of 26 and 25 bits in turn (radix 2^25.5, as in Sandy2x), for an unsigned
 * 32 x 32 -> 64 multiplier. See field/p25519.h.
 *
 * The weights of two odd limbs multiply to twice their column's weight, so their product counts twice. At
 * magnitude 3, 19 times an even limb and 38 times an odd one are below 61 x 2^26, and a column is below
 * 2^62.4. */
#ifndef LC_FIELD_P25519_R25_H
#define LC_FIELD_P25519_R25_H

#define FE_LIMBS 10
#define FE_SHIFT(i) ((51 * (i) + 1) / 2)
#define FE_WRAP 19
#define FE_UNIT(i) (UINT64_C(17) << (22 - (i) % 2))
#define FE_MUL_FITS(m, n) ((m) <= 3 && (n) <= 3)

/* 19 a. Without the barrier clang sees a 64-bit product, and on NEON sends it through scalar registers. */
INLINE vec limbs_wrap(vec a) { return a + (v_opaque(a + (a << 3)) << 1); }

/* Moves the excess of column k to the next column. */
INLINE void r25_carry_from(vec c[10], int k) {
    const int bits = 26 - k % 2;
    c[(k + 1) % 10] += k < 9 ? c[k] >> bits : limbs_wrap(c[k] >> bits);
    c[k] &= (UINT64_C(1) << bits) - 1;
}

/* Carries the columns into r, in two chains side by side, from columns 0 and 5. Limbs 1 and 6 keep the last
 * carries, below 2^18. */
INLINE void r25_carry(vec *restrict r, vec c[10]) {
    UNROLLED(int k = 0; k < 6; k++) {
        r25_carry_from(c, k);
        r25_carry_from(c, (k + 5) % 10);
    }
    UNROLLED(int k = 0; k < 10; k++) r[k] = c[k];
}

/* sum + a b, or a b alone for the first term of a column. */
INLINE vec r25_term(bool first, vec sum, vec32 a, vec32 b) {
    return first ? v_mul32_narrow(a, b) : v_madd32(sum, a, b);
}

/* Schoolbook multiplication, one limb of a at a time, into ten independent sums. With each limb of a, the
 * product of one more limb of b passes 2^255, so that limb is multiplied by 19. */
INLINE void limbs_mul(vec *restrict r, const vec *a, const vec *b) {
    vec c[10] = {0};
    vec32 y[10];
    UNROLLED(int j = 0; j < 10; j++) y[j] = v_narrow(b[j]);
    UNROLLED(int i = 0; i < 10; i++) {
        const vec32 x = v_narrow(a[i]), doubled = x + x;
        if (i) y[10 - i] = v_scale32(y[10 - i], 19);
        UNROLLED(int j = 0; j < 10; j++)
            c[(i + j) % 10] = r25_term(i == 0, c[(i + j) % 10], i & j & 1 ? doubled : x, y[j]);
    }
    r25_carry(r, c);
}

/* r = a^2 or, if twice, 2 a^2; plus `plus` unless it is NULL. */
INLINE void limbs_sqr(vec *restrict r, const vec *a, bool twice, const vec *plus) {
    vec c[10] = {0};
    vec32 y[10], wrapped[10];
    UNROLLED(int j = 0; j < 10; j++) {
        y[j] = v_narrow(a[j]);
        wrapped[j] = v_scale32(y[j], 19);
    }
    UNROLLED(int i = 0; i < 10; i++) {
        vec32 x[3] = {twice ? y[i] + y[i] : y[i]}; /* times 1, 2 and 4 */
        x[1] = x[0] + x[0];
        x[2] = x[1] + x[1];
        UNROLLED(int j = i; j < 10; j++) {
            const int k = (i + j) % 10;
            c[k] = r25_term(i == 0, c[k], x[(i < j) + (i & j & 1)], i + j < 10 ? y[j] : wrapped[j]);
        }
    }
    UNROLLED(int k = 0; k < 10; k++)
        if (plus) c[k] += plus[k];
    r25_carry(r, c);
}

/* r = a k + plus, for k below 2^17. The carries are below 2^20, so one round of them is enough. */
INLINE void limbs_mul_small(vec *restrict r, const vec *a, uint32_t k, const vec *plus) {
    vec c[10];
    UNROLLED(int i = 0; i < 10; i++) c[i] = v_madd32(plus[i], v_narrow(a[i]), v_narrow(v_set(k)));
    r25_carry_from(c, 9); /* first, as 19 times its carry is too large to stay in limb 0 */
    UNROLLED(int i = 8; i >= 0; i--) r25_carry_from(c, i);
    UNROLLED(int i = 0; i < 10; i++) r[i] = c[i];
}

#include "field/p25519.h"

#endif
