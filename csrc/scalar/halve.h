/* Half-size scalars: u = v h modulo 8L with v odd, both near 128 bits (Antipa et al.; Pornin).
 *
 * The pairs (u, v) form a lattice, which Euclid's algorithm shortens, one scalar per lane, in doubles. The
 * doubles only propose v. u is then derived and checked in integers, so a rounding error can make the
 * pair longer, but can never change a verdict. */
#ifndef LC_SCALAR_HALVE_H
#define LC_SCALAR_HALVE_H

#include "scalar/digits.h"

typedef struct {
    sc u, v; /* u is given by its size and sign; v is positive; both are below L */
    bool u_negative;
} sc_halves;

typedef double reals __attribute__((vector_size(8 * LANES)));
typedef int64_t real_bits __attribute__((vector_size(8 * LANES)));

/* Signed limbs of 26 bits, times factors of up to 2^25, add up exactly in 53 bits. */
enum { HALVE_U = 10, HALVE_V = 6, HALVE_BITS = 26 };
#define HALVE_RADIX 0x1p26
#define HALVE_STRIDE 0x1p24   /* the most that one round shortens u by, since an estimate has 53 bits */
#define HALVE_GOAL 0x1.6ap127 /* the square root of 8L */

typedef struct {
    reals u[HALVE_U], v[HALVE_V];
} halve_point;

/* x where the mask is all ones, and 0 elsewhere. */
INLINE reals reals_keep(real_bits mask, reals x) { return (reals)(mask & (real_bits)x); }
INLINE reals reals_abs(reals x) { return (reals)((real_bits)x & INT64_MAX); }
INLINE reals reals_max(reals x, reals y) { return reals_keep((real_bits)(x > y), x - y) + y; }

/* To the nearest multiple of `unit`, a power of 2, for x below 2^51 units in size. */
INLINE reals reals_round(reals x, double unit) { return (x + 0x1.8p52 * unit) - 0x1.8p52 * unit; }

/* Whether any lane is not zero. */
INLINE bool reals_any(reals x) {
    int64_t any = 0;
    EACH_LANE(lane) any |= ((real_bits)reals_abs(x))[lane];
    return any;
}

/* The number with these limbs, rounded to a double. */
INLINE reals halve_estimate(const reals *limbs, int count) {
    reals x = limbs[count - 1];
    UNROLLED(int i = count - 2; i >= 0; i--) x = x * HALVE_RADIX + limbs[i];
    return x;
}

/* r = m a + n b, carried once. r may be a or b. */
INLINE void halve_mix(reals *r, reals m, const reals *a, reals n, const reals *b, int count) {
    reals carry = {0};
    UNROLLED(int i = 0; i < count; i++) {
        reals sum = m * a[i] + n * b[i], high = i < count - 1 ? reals_round(sum, HALVE_RADIX) : (reals){0};
        r[i] = sum - high + carry;
        carry = high * (1 / HALVE_RADIX);
    }
}

/* Reduces x by y, and the factors that give x with it, in the lanes where y is still above the floor. */
INLINE reals halve_step(reals x[3], const reals y[3], reals floor) {
    reals q = reals_keep((real_bits)(reals_abs(y[0]) > floor), reals_round(x[0] / y[0], 1));
    UNROLLED(int i = 0; i < 3; i++) x[i] -= q * y[i];
    return q;
}

/* Returns whether any lane moved. A lane whose next quotient exceeds HALVE_STRIDE stays as it is, and
 * ends with a long pair. That happens for about one h in 2^19. */
OUTLINE bool halve_round(halve_point *next, const halve_point *now) {
    const reals zero = {0}, one = zero + 1;
    reals x[3] = {halve_estimate(now[0].u, HALVE_U), one, zero},
          y[3] = {halve_estimate(now[1].u, HALVE_U), zero, one};
    reals floor =
        reals_max(reals_max(reals_abs(x[0]), reals_abs(y[0])) * (1 / HALVE_STRIDE), zero + HALVE_GOAL);
    /* A lane stops for good once either u is short: reducing the short one further would lengthen its v. */
    for (int i = 0; i < 16; i++) {
        floor += reals_keep((real_bits)(reals_abs(x[0]) <= floor), zero + 0x1p256);
        reals q = reals_abs(halve_step(x, y, floor));
        if (!reals_any(q + reals_abs(halve_step(y, x, floor)))) break;
    }
    if (!reals_any(reals_abs(x[2]) + reals_abs(y[1]))) return false;
    halve_mix(next[0].u, x[1], now[0].u, x[2], now[1].u, HALVE_U);
    halve_mix(next[1].u, y[1], now[0].u, y[2], now[1].u, HALVE_U);
    halve_mix(next[0].v, x[1], now[0].v, x[2], now[1].v, HALVE_V);
    halve_mix(next[1].v, y[1], now[0].v, y[2], now[1].v, HALVE_V);
    return true;
}

/* The v of a short point with v odd. The two v are coprime, so if the shorter point's is even, the other's
 * is odd, and stays so when it is reduced by the shorter. */
OUTLINE void halve_choose(reals v[HALVE_V], const halve_point *now) {
    const reals one = (reals){0} + 1;
    reals u0 = halve_estimate(now[0].u, HALVE_U), v0 = halve_estimate(now[0].v, HALVE_V);
    reals u1 = halve_estimate(now[1].u, HALVE_U), v1 = halve_estimate(now[1].v, HALVE_V);
    reals norm0 = u0 * u0 + v0 * v0, norm1 = u1 * u1 + v1 * v1, dot = u0 * u1 + v0 * v1;
    real_bits first = (real_bits)(norm0 < norm1);
    reals last_limb = reals_keep(first, now[0].v[0]) + reals_keep(~first, now[1].v[0]);
    real_bits even = (real_bits)(reals_round(last_limb, 2) == last_limb);
    reals k = reals_round(dot / (reals_keep(first, norm0) + reals_keep(~first, norm1)), 1);
    reals shorter = reals_keep(~even, one) - reals_keep(even & (real_bits)(reals_abs(k) < HALVE_STRIDE), k);
    reals longer = reals_keep(even, one);
    halve_mix(v, reals_keep(first, shorter) + reals_keep(~first, longer), now[0].v,
              reals_keep(first, longer) + reals_keep(~first, shorter), now[1].v, HALVE_V);
}

/* Completes the pair for a proposed v, and returns whether v is prime to 8L and u = v h modulo 8L. */
INLINE bool halve_complete(sc_halves *r, const sc *h) {
    sc_mul(&r->u, &r->v, h);
    r->u_negative = r->u.word[3] >> 59;
    if (r->u_negative) words_sub(&r->u, &SC_L, &r->u);
    uint64_t low = r->u_negative ? 0 - r->u.word[0] : r->u.word[0];
    return (r->v.word[0] & 1) && sc_is_reduced(&r->v) && (r->v.word[0] * h->word[0] - low) % 8 == 0;
}

/* Each h is reduced. */
OUTLINE void sc_halve_vartime(sc_halves r[LANES], const sc h[LANES]) {
    sc order = SC_L;
    halve_point points[2][2] = {0};
    for (int i = 0; i < 3; i++) words_add(&order, &order, &order, UINT64_MAX);
    UNROLLED(unsigned i = 0; i < HALVE_U; i++) {
        points[0][0].u[i] += (double)(int64_t)sc_bits(&order, HALVE_BITS * i, HALVE_BITS);
        EACH_LANE(lane)
            points[0][1].u[i][lane] = (double)(int64_t)sc_bits(&h[lane], HALVE_BITS * i, HALVE_BITS);
    }
    points[0][1].v[0] += 1;
    int rounds = 0;
    while (rounds < 32 && halve_round(points[~rounds & 1], points[rounds & 1])) rounds++;
    reals v[HALVE_V];
    real_bits limbs[HALVE_V];
    halve_choose(v, points[rounds & 1]);
    real_bits negative = (real_bits)(halve_estimate(v, HALVE_V) < 0);
    UNROLLED(int i = 0; i < HALVE_V; i++) { /* an integer shows in the low bits of its sum with 1.5 x 2^52 */
        reals size = (reals)((real_bits)v[i] ^ (negative & INT64_MIN));
        limbs[i] = ((real_bits)(size + 0x1.8p52) & 0xfffffffffffff) - 0x8000000000000;
    }
    EACH_LANE(lane) {
        int128 part[2];
        UNROLLED(int i = 0; i < 2; i++) {
            part[i] = 0;
            UNROLLED(int j = 2; j >= 0; j--) part[i] = part[i] * (1 << HALVE_BITS) + limbs[3 * i + j][lane];
        }
        int128 high = (part[0] >> 64) + part[1] * (1 << (3 * HALVE_BITS - 64));
        r[lane].v = (sc){{(uint64_t)part[0], (uint64_t)high, (uint64_t)(high >> 64)}};
        if (!halve_complete(&r[lane], &h[lane])) r[lane] = (sc_halves){h[lane], {{1}}, false};
    }
}

#endif
