/* Half-size scalars: u = v h modulo 8L with v odd, both near 128 bits (Antipa et al.; Pornin).
 *
 * The pairs (u, v) form a lattice, which Euclid's algorithm shortens. Doubles only propose the steps,
 * and the result is checked in integers, so rounding can cost length but never a verdict. */
#ifndef LC_SCALAR_HALVE_H
#define LC_SCALAR_HALVE_H

#include "scalar/scalar.h"

typedef struct {
    sc u, v; /* absolute values, below L */
    bool u_negative, v_negative;
} sc_halves;

/* A lattice point in two's complement. 8L alone does not fit, but its multiples are right modulo 2^256. */
typedef struct {
    sc u, v;
} halve_point;

INLINE double halve_abs(double x) { return __builtin_fabs(x); }

INLINE bool halve_take_sign(sc *size, const sc *a) {
    bool negative = a->word[3] >> 63;
    *size = *a;
    if (negative) words_sub(size, &(sc){{0}}, a);
    return negative;
}

INLINE double halve_estimate(const sc *a) {
    /* The complement of a negative value is its size less one, and signed halves convert in one step. */
    uint64_t sign = 0 - (a->word[3] >> 63);
    double x = 0;
    UNROLLED(int i = 3; i >= 0; i--) x = x * 0x1p64 + (double)(int64_t)((a->word[i] ^ sign) >> 1);
    return x * (double)(int64_t)(2 + 4 * sign);
}

/* r = m a + n b modulo 2^256, for m and n below 2^60 in size. */
INLINE void halve_combine(sc *r, int64_t m, const sc *a, int64_t n, const sc *b) {
    int128 sum = 0;
    UNROLLED(int i = 0; i < 4; i++) {
        sum = (sum >> 64) + (int128)m * a->word[i] + (int128)n * b->word[i];
        r->word[i] = (uint64_t)sum;
    }
}

INLINE halve_point halve_mix(double m, const halve_point *a, double n, const halve_point *b) {
    halve_point r;
    halve_combine(&r.u, (int64_t)m, &a->u, (int64_t)n, &b->u);
    halve_combine(&r.v, (int64_t)m, &a->v, (int64_t)n, &b->v);
    return r;
}

/* The nearest integer, for x below 2^51 in size. */
INLINE double halve_round(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

/* Whether v is prime to 8L, and u = v h both modulo 8 and modulo L. */
INLINE bool halves_are_sound(const sc_halves *r, const sc *h) {
    bool opposite = r->u_negative != r->v_negative;
    uint64_t low = r->v.word[0] * h->word[0];
    sc product;
    sc_mul(&product, &r->v, h);
    if (opposite) sc_sub(&product, &(sc){{0}}, &product);
    return (r->v.word[0] & 1) && sc_is_reduced(&r->v) &&
           ((opposite ? 0 - low : low) - r->u.word[0]) % 8 == 0 && !memcmp(&product, &r->u, sizeof product);
}

/* h is reduced. */
OUTLINE void sc_halve_vartime(sc_halves *r, const sc *h) {
    const double goal = 0x1.6ap127; /* the root of 8L */
    const double trusted = 0x1p24;  /* past this, a cofactor times the rounding error nears the remainder */
    halve_point a = {{{0xc09318d2e7ae9f68, 0xa6f7cef517bce6b2, 0, UINT64_C(1) << 63}}, {{0}}};
    halve_point b = {*h, {{1}}};
    double x = 0x1p255, y = halve_estimate(h);
    /* A quotient of 2^40 ends the search early, with a long pair: one h in 2^34 has one. */
    for (int round = 0; round < 16 && halve_abs(y) > goal && halve_abs(x) < 0x1p40 * halve_abs(y); round++) {
        double m0 = 1, n0 = 0, m1 = 0, n1 = 1;
        do {
            double q = halve_round(x / y), z = x - q * y, m = m0 - q * m1, n = n0 - q * n1;
            if (m1 != 0 && halve_abs(n) > trusted) break;
            x = y, y = z, m0 = m1, n0 = n1, m1 = m, n1 = n;
        } while (halve_abs(y) > goal && halve_abs(x) < trusted * halve_abs(y));
        halve_point next = halve_mix(m0, &a, n0, &b);
        b = halve_mix(m1, &a, n1, &b);
        a = next;
        x = halve_estimate(&a.u), y = halve_estimate(&b.u);
    }
    if (!(b.v.word[0] & 1)) {
        /* The two v are coprime, so a + k b has an odd one for every k. Take the shortest. */
        double s = halve_estimate(&a.v), t = halve_estimate(&b.v), k = (x * y + s * t) / (y * y + t * t + 1);
        b = halve_mix(1, &a, halve_abs(k) < 0x1p40 ? -halve_round(k) : 0, &b);
    }
    r->u_negative = halve_take_sign(&r->u, &b.u);
    r->v_negative = halve_take_sign(&r->v, &b.v);
    if (!halves_are_sound(r, h)) *r = (sc_halves){*h, {{1}}, false, false};
}

#endif
