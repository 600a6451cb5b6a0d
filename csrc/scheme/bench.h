/* The loops of api/bench.h. They call the same compiled functions as the schemes do. */
#ifndef LC_SCHEME_BENCH_H
#define LC_SCHEME_BENCH_H

#include "curve/base.h"
#include "curve/kummer.h"
#include "curve/montgomery.h"
#include "hash/sha512.h"
#include "scalar/halve.h"
#include "scalar/invert.h"

typedef struct {
    fe a[4];
    ge p;
    ge_completed sum;
    ge_cached cached;
    ge_niels niels, picked;
    mont ladder[2];
    kummer_point kummer[2];
    kummer_ratios ratios;
} bench_scratch;

/* Each loop leaves its result in `words`, as four little-endian words. */

OUTLINE void bench_clock(vec words[4], size_t count) {
    uint64_t x = 0, y = 1;
    for (size_t i = 0; i < count; i++) {
        UNROLLED(int pair = 0; pair < 16; pair++) {
            x = opaque(x + y);
            y = opaque(x + y);
        }
    }
    words[0] = v_set(x);
}

/* The low 32 bits of the result are those of x k. */
INLINE vec bench_multiply(vec x, vec k) {
#if FE_LIMBS > 5
    return v_mul32(x, k);
#elif LANES > 1
    return v_madd52lo(v_set(0), x, k);
#else
    const uint128 product = (uint128)x * k;
    uint64_t low = (uint64_t)product;
    __asm__ volatile("" : "+r"(low) : "r"((uint64_t)(product >> 64))); /* a field product needs both halves */
    return low;
#endif
}

/* Ten chains keep two multipliers busy, even if each takes five cycles to answer. */
OUTLINE void bench_multiplier(vec words[4], size_t count) {
    const vec three = v_opaque(v_set(3));
    vec x[10];
    UNROLLED(int chain = 0; chain < 10; chain++) x[chain] = v_opaque(v_set(1));
    for (size_t i = 0; i < count; i++) {
        UNROLLED(int step = 0; step < 4; step++) {
            UNROLLED(int chain = 0; chain < 10; chain++) x[chain] = v_opaque(bench_multiply(x[chain], three));
        }
    }
    UNROLLED(int chain = 0; chain < 10; chain++) words[0] += x[chain] & UINT32_MAX;
}

/* On B's x and y. Products and squares form two independent chains, as they do in a point formula. */
OUTLINE void bench_field(vec words[4], unsigned loop, size_t count, bench_scratch *s) {
    fe *a = s->a;
    for (int i = 0; i < 4; i++) fe_constant(&a[i], GE_BASE_Y);
    for (size_t i = 0; loop == LC_LOOP_SUM && i < count; i++) fe_add(&a[i % 4], &s->p.x, &s->p.y);
    for (size_t i = 0; loop == LC_LOOP_DIFFERENCE && i < count; i++) fe_sub(&a[i % 4], &s->p.x, &s->p.y);
    for (size_t i = 0; loop == LC_LOOP_PRODUCT && i < count; i++)
        fe_mul_apart(&a[i % 4], &a[(i + 2) % 4], &s->p.x);
    for (size_t i = 0; loop == LC_LOOP_SQUARE && i < count; i++) fe_sqr_apart(&a[i % 4], &a[(i + 2) % 4]);
    fe_to_words(words, &a[(count - 1) % 4]);
}

/* a / b. */
OUTLINE void bench_ratio(vec words[4], const fe *a, const fe *b) {
    fe inverse, ratio;
    fe_invert(&inverse, b);
    fe_mul_apart(&ratio, a, &inverse);
    fe_to_words(words, &ratio);
}

/* The y of B after so many doublings, or additions of B. */
OUTLINE void bench_points(vec words[4], unsigned loop, size_t count, bench_scratch *s) {
    ge_to_cached(&s->cached, &s->p);
    ge_affine_to_niels(&s->niels, &s->p);
    if (loop == LC_LOOP_DOUBLING) ge_double_times(&s->p, &s->p, (unsigned)count);
    for (size_t i = 0; loop != LC_LOOP_DOUBLING && i < count; i++) {
        if (loop == LC_LOOP_ADDITION) {
            ge_add_cached(&s->sum, &s->p, &s->cached);
            ge_finish(&s->p, &s->sum);
        } else {
            ge_accumulate(&s->p, &s->p, &s->niels);
        }
    }
    ge_tighten(&s->p);
    bench_ratio(words, &s->p.y, &s->p.z);
}

/* The u of (2^count + 1) B, from B and 2B. */
OUTLINE void bench_ladder(vec words[4], size_t count, bench_scratch *s) {
    fe *u = &s->a[0], *x = &s->a[1], *z = &s->a[2];
    mont *p = &s->ladder[0], *q = &s->ladder[1];
    fe_set_small(u, 9);
    fe_set_small(z, 1);
    mont_from_xz(p, u, z);
    mont_double(x, z, p);
    mont_from_xz(q, x, z);
    for (size_t i = 0; i < count; i++) mont_step(p, q, v_opaque(v_set(0)), u);
    fe_carry(&q->plus);
    fe_carry(&q->minus);
    mont_from_xz(p, &q->plus, &q->minus);
    fe_carry(&p->plus);
    fe_carry(&p->minus);
    bench_ratio(words, &p->plus, &p->minus);
}

/* The x/y of the second point, where the two start as the identity and the point with ratios 2, 3 and 4. */
OUTLINE void bench_kummer(vec words[4], size_t count, bench_scratch *s) {
    kummer_point *u = &s->kummer[0], *v = &s->kummer[1];
    for (int c = 0; c < 4; c++) f127_constant(&u->at[c], KUMMER_IDENTITY[c]);
    for (int c = 0; c < 3; c++) f127_constant(&s->ratios.at[c], c + 2);
    kummer_from_ratios(v, &s->ratios);
    kummer_transform(u);
    kummer_transform(v);
    for (size_t i = 0; i < count; i++) kummer_step(u, v, v_opaque(v_set(0)), &s->ratios);
    kummer_transform(v);
    f127_invert(&u->at[0], &v->at[1]);
    f127_mul(&u->at[1], &u->at[0], &v->at[0]);
    f127_to_words(words, &u->at[1]);
}

/* The y of a point that is ready to be added. */
OUTLINE void bench_addend_y(vec words[4], const ge_niels *addend, bench_scratch *s) {
    fe_add(&s->a[0], &addend->plus, &addend->minus);
    fe_to_words(words, &s->a[0]);
}

/* Lookup i gives the first lane 1 + i % 16 times B. So few entries stay in the cache. */
OUTLINE void bench_public_lookup(vec words[4], size_t count, const lc_public_base *base, bench_scratch *s) {
    for (size_t i = 0; i < count; i++) {
        ge_addends addends;
        EACH_LANE(lane) {
            addends.row[lane] = base->row[1 + (i + (size_t)lane) % 16].at;
            addends.negative[lane] = 0 - (uint64_t)(i & 1);
        }
        ge_gather_niels_vartime(&s->niels, &addends);
    }
    bench_addend_y(words, &s->niels, s);
}

/* Every lookup gives 3B. One pick serves SECRET_WAYS of them. */
OUTLINE void bench_secret_lookup(vec words[4], size_t count, const lc_secret_base *base, bench_scratch *s) {
    const vec three = v_set(SECRET_WAYS == 2 ? 3 | UINT64_C(3) << 32 : 3);
    const ge_niels *addend = &s->picked;
    vec half[SECRET_WORDS];
    fe_constant(&s->a[0], GE_HALF);
    base_half(half, &s->a[0]);
    for (size_t i = 0; i < count; i += SECRET_WAYS) {
        base_pick(&s->picked, &base->window[0], v_opaque(three), v_opaque(v_set(0)), half);
        UNROLLED(size_t way = 0; way < SECRET_WAYS; way++) {
            addend = base_addend(&s->niels, &s->picked, way);
            reload_operands();
        }
    }
    bench_addend_y(words, addend, s);
}

/* The first four words of the hash of the empty message, which is one block. */
OUTLINE void bench_sha512(vec words[4], size_t count) {
    static const uint8_t block[128] = {0x80};
    const uint8_t *blocks[LANES];
    vec state[8] = {0};
    EACH_LANE(lane) blocks[lane] = block;
    for (size_t i = 0; i < count; i++) {
        for (int word = 0; word < 8; word++) state[word] = v_set(SHA512_START[word]);
        sha512_compress_lanes(state, blocks);
    }
    memcpy(words, state, 4 * sizeof(vec));
}

/* Splits h into u / v, and gives that quotient. Each h is new, or the CPU would learn its branches. */
OUTLINE void bench_halving(vec words[4], size_t count) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t power = 1;
    sc h[LANES], quotient;
    sc_halves halves[LANES] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int word = 0; word < 4; word++) {
            power *= odd;
            EACH_LANE(lane) h[lane].word[word] = power * (uint64_t)(2 * lane + 1) >> (word < 3 ? 0 : 4);
        }
        sc_halve_vartime(halves, h);
    }
    sc_invert(&quotient, &halves[0].v);
    sc_mul(&quotient, &quotient, &halves[0].u);
    if (halves[0].u_negative) sc_sub(&quotient, &(sc){{0}}, &quotient);
    for (int word = 0; word < 4; word++) words[word] = v_set(quotient.word[word]);
}

static void bench_repeat_vartime(uint8_t *result, unsigned loop, size_t count,
                                 const lc_public_base *public_base, const lc_secret_base *secret_base,
                                 void *scratch) {
    bench_scratch *s = scratch;
    vec words[4] = {0};
    ge_base(&s->p);
    switch (loop) {
    case LC_LOOP_CLOCK:
        bench_clock(words, count);
        break;
    case LC_LOOP_MULTIPLIER:
        bench_multiplier(words, count);
        break;
    case LC_LOOP_DOUBLING:
    case LC_LOOP_MIXED_ADDITION:
    case LC_LOOP_ADDITION:
        bench_points(words, loop, count, s);
        break;
    case LC_LOOP_LADDER_STEP:
        bench_ladder(words, count, s);
        break;
    case LC_LOOP_KUMMER_STEP:
        bench_kummer(words, count, s);
        break;
    case LC_LOOP_PUBLIC_LOOKUP:
        bench_public_lookup(words, count, public_base, s);
        break;
    case LC_LOOP_SECRET_LOOKUP:
        bench_secret_lookup(words, count, secret_base, s);
        break;
    case LC_LOOP_SHA512_BLOCK:
        bench_sha512(words, count);
        break;
    case LC_LOOP_HALVING:
        bench_halving(words, count);
        break;
    default:
        bench_field(words, loop, count, s);
    }
    for (int word = 0; word < 4; word++) {
        uint64_t lanes[LANES];
        v_store(lanes, words[word]);
        store64(result + 8 * word, lanes[0]);
    }
}

#endif
