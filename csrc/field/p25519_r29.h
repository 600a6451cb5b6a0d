/* Modulo 2^255 - 19 in nine limbs of 29 bits, for 32 x 32 -> 64 multipliers. See field/p25519.h.
 *
 * A limb of magnitude m is at most m (17/16) 2^29. A column has up to nine products, so magnitudes whose
 * product is at most 6 give less than 61 x 2^58, which leaves room for a carry. */
#ifndef LC_FIELD_P25519_R29_H
#define LC_FIELD_P25519_R29_H

#define FE_LIMBS 9
#define FE_SHIFT(i) (29 * (i))
#define FE_WRAP 1216 /* 2^261 mod p */
#define FE_UNIT(i) (UINT64_C(17) << 25)
#define FE_MUL_FITS(m, n) ((m) <= 3 && (n) <= 3 && (m) * (n) <= 6)

#define R29_MASK ((UINT64_C(1) << 29) - 1)

/* a times 2^261, for a below 2^32. */
INLINE vec limbs_wrap(vec a) { return v_mul32(a, v_set(FE_WRAP)); }

/* Adds column k + 9 to c[0] and c[1], which are columns k and k + 1. Each of its 32-bit halves is multiplied
 * by 2^261 mod p with no carry between them, and adds less than 2^46. Column 16 is one product, below 2^61,
 * and gives less than 2^42.3. A carry chain would need 64 multiplications in all, not 71, but makes
 * verification 8% slower on Zen 5. */
INLINE void r29_wrap_column(vec c[2], vec high) {
    c[0] = v_opaque(c[0] + limbs_wrap(high));
    c[1] = v_opaque(c[1] + v_mul32(high >> 32, v_set(8 * FE_WRAP)));
}

/* Carries columns 0 to 8 into r, in two chains side by side. Column 8 is below 2^43 by now, so limb 0 gains
 * less than 2^25. Limb 5 gains less than 2^7. */
INLINE void r29_carry(vec *restrict r, const vec c[9]) {
    vec low = c[0], high = c[4], t[9];
    UNROLLED(int k = 0; k < 4; k++) {
        t[k + 4] = high & R29_MASK;
        high = v_opaque(c[k + 5] + (high >> 29));
        t[k] = low & R29_MASK;
        low = v_opaque((k < 3 ? c[k + 1] : t[4]) + (low >> 29));
    }
    t[0] += limbs_wrap(high >> 29);
    t[8] = high & R29_MASK;
    t[5] += low >> 29;
    t[4] = low & R29_MASK;
    UNROLLED(int k = 0; k < 9; k++) r[k] = t[k];
}

/* Column k of a0 b0 + x a1 b1 + x^2 a2 b2, where a0, a1, a2 are the thirds of a and x = 2^87. */
INLINE vec r29_diagonal(const vec *a, const vec *b, int k) {
    vec sum = v_set(0);
    UNROLLED(int i = 0; i < 9; i++) {
        int third = i - i % 3, j = k - i;
        if (j >= 0 && j < 3) sum = v_opaque(sum + v_mul32(a[i], b[third + j]));
    }
    return sum;
}

/* Columns 2 to 10 of the same. The limbs are copied, or clang would load each again for every product. */
INLINE void r29_diagonals(vec q[11], const vec *a, const vec *b) {
    UNROLLED(int k = 2; k < 11; k++) q[k] = v_set(0);
    UNROLLED(int third = 0; third < 9; third += 3) {
        const vec y[3] = {b[third], b[third + 1], b[third + 2]};
        UNROLLED(int i = third; i < third + 3; i++) {
            const vec x = a[i];
            UNROLLED(int j = 0; j < 3; j++) {
                if (i + j >= 2) q[i + j] = v_opaque(q[i + j] + v_mul32(x, y[j]));
            }
        }
    }
}

/* Subtracts from the columns c the product of the differences of the thirds at limbs s and t. Limbs are below
 * 2^31, so their differences fit a signed 32-bit word. */
INLINE void r29_cross(vec *c, const vec *a, const vec *b, int s, int t) {
    vec db[3];
    reload_operands();
    UNROLLED(int j = 0; j < 3; j++) db[j] = b[s + j] - b[t + j];
    UNROLLED(int i = 0; i < 3; i++) {
        vec da = a[s + i] - a[t + i];
        UNROLLED(int j = 0; j < 3; j++)
            c[s + t + i + j] = v_opaque(c[s + t + i + j] - v_mul32_signed(da, db[j]));
    }
}

/* Three-way Karatsuba, with 54 products in place of 81, and fewer instructions in all:
 *   a b = (1 + x + x^2) (a0 b0 + x a1 b1 + x^2 a2 b2) - sum over s < t of x^(s+t) (as - at) (bs - bt).
 * Partial sums may wrap modulo 2^64; the finished columns are the schoolbook's. The high columns come
 * first, so that the CPU can fold them down while it multiplies the low ones. */
INLINE void limbs_mul(vec *restrict r, const vec *a, const vec *b) {
    vec q[11], c[17];
    r29_diagonals(q, a, b);
    UNROLLED(int k = 0; k < 3; k++) {
        vec middle = q[k + 3] + q[k + 6];
        if (k < 2) {
            c[k + 3] = q[k + 3];
            c[k + 6] = middle;
            c[k + 9] = middle + q[k + 9];
            c[k + 12] = q[k + 6] + q[k + 9];
            c[k + 15] = q[k + 9];
        } else {
            c[2] = q[2];
            c[5] = q[2] + q[5];
            c[8] = q[2] + middle;
            c[11] = middle;
            c[14] = q[8];
        }
    }
    r29_cross(c, a, b, 0, 6);
    r29_cross(c, a, b, 3, 6);
    c[9] += c[8] >> 29;
    c[8] &= R29_MASK;
    c[0] = c[1] = v_set(0);
    UNROLLED(int k = 0; k < 8; k++) r29_wrap_column(c + k, c[k + 9]);
    UNROLLED(int k = 0; k < 2; k++) {
        q[k] = r29_diagonal(a, b, k);
        c[k] += q[k];
        c[k + 3] += q[k];
        c[k + 6] += q[k];
    }
    r29_cross(c, a, b, 0, 3);
    r29_carry(r, c);
}

/* sum plus column k of a square. The term a[i] a[j] takes its first factor from `pure` if i = j, and
 * otherwise from `mixed`, which is twice as large. */
INLINE vec r29_square_column(vec sum, const vec *a, const vec *pure, const vec *mixed, int k) {
    reload_operands();
    UNROLLED(int i = 0; i < 9; i++) {
        int j = k - i;
        if (j >= i && j < 9) sum = v_opaque(sum + v_mul32(i == j ? pure[i] : mixed[i], a[j]));
    }
    return sum;
}

/* r = a^2 or, if twice, 2 a^2; plus `plus` unless it is NULL. */
INLINE void limbs_sqr(vec *restrict r, const vec *a, bool twice, const vec *plus) {
    vec doubled[9], mixed[9], c[9];
    UNROLLED(int i = 0; i < 9; i++) {
        doubled[i] = a[i] + a[i];
        c[i] = plus ? plus[i] : v_set(0);
    }
    UNROLLED(int i = 0; i < 8; i++) mixed[i] = v_opaque(twice ? doubled[i] + doubled[i] : doubled[i]);
    const vec *pure = twice ? doubled : a;
    vec top = r29_square_column(c[8], a, pure, mixed, 8);
    c[8] = top & R29_MASK;
    UNROLLED(int k = 0; k < 8; k++) {
        vec high = r29_square_column(v_set(0), a, pure, mixed, k + 9);
        c[k] = r29_square_column(c[k], a, pure, mixed, k);
        r29_wrap_column(c + k, k ? high : high + (top >> 29));
    }
    r29_carry(r, c);
}

/* r = a k + plus, for k below 2^17. The top limb wraps first, and keeps the last carry, below 2^20. */
INLINE void limbs_mul_small(vec *restrict r, const vec *a, uint32_t k, const vec *plus) {
    vec top = v_mul32(a[8], v_set(k)) + plus[8], c[9];
    UNROLLED(int i = 0; i < 8; i++) c[i] = v_mul32(a[i], v_set(k)) + plus[i];
    vec sum = c[0] + limbs_wrap(top >> 29);
    UNROLLED(int i = 0; i < 8; i++) {
        r[i] = sum & R29_MASK;
        sum = (i < 7 ? c[i + 1] : top & R29_MASK) + (sum >> 29);
    }
    r[8] = sum;
}

#include "field/p25519.h"

#endif
