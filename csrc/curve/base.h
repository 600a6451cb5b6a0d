/* Multiples of the base point B: a wide comb for public scalars, and a narrow one, read whole, for secrets.
 */
#ifndef LC_CURVE_BASE_H
#define LC_CURVE_BASE_H

#include "curve/base_window.h"
#ifdef QUADS
#include "curve/edwards_quad.h"
#endif

#define PUBLIC_WIDTH 10
#define SECRET_WINDOWS SC_WINDOWS(SECRET_WIDTH)

struct lc_public_base {
    ge_niels_row row[COMB_ROWS(PUBLIC_WIDTH)];
};

struct lc_secret_base {
    secret_window window[SECRET_WINDOWS];
};

typedef struct {
    comb_scratch comb;
    ge_niels_row row[COMB_ROWS(SECRET_WIDTH)];
} base_scratch;

static void base_build_public(lc_public_base *table, void *scratch) {
    ge b;
    ge_base(&b);
    comb_build(table->row, &b, 1, PUBLIC_WIDTH, scratch);
}

/* A table that is read whole, for the point in lane 0. */
OUTLINE void secret_comb_build(lc_secret_base *table, const ge *p, base_scratch *s) {
    comb_build(s->row, p, 1, SECRET_WIDTH, &s->comb);
    for (size_t i = 0; i < SECRET_WINDOWS; i++) {
        const ge_niels_row *row = s->row + i * COMB_ENTRIES(SECRET_WIDTH) + 1;
        for (size_t entry = 0; entry < SECRET_ENTRIES; entry++)
            base_window_put(&table->window[i], entry, row[entry].at);
    }
}

static void base_build_secret(lc_secret_base *table, void *scratch) {
    ge b;
    ge_base(&b);
    secret_comb_build(table, &b, scratch);
}

/* r += k B. */
INLINE void base_add_vartime(ge *r, const lc_public_base *base, const sc k[LANES]) {
    const ge_niels_row *table[LANES];
    EACH_LANE(lane) table[lane] = base->row;
    comb_add_vartime(r, table, k, PUBLIC_WIDTH);
}

#ifdef QUADS
/* The rows that add up to k B, for one scalar whose windows are divided among the lanes. */
typedef struct {
    ge_addends vector[(SC_WINDOWS(PUBLIC_WIDTH) + LANES - 1) / LANES];
} base_rows;

/* Call it well before the rows are added, since it also asks for them to be cached. */
OUTLINE void base_choose_rows_vartime(base_rows *r, const lc_public_base *base, const sc *k) {
    for (unsigned window = 0; window < sizeof r->vector / sizeof *r->vector * LANES; window++) {
        const sc_digit digit = sc_signed_digit(k, window, PUBLIC_WIDTH); /* 0 past the last window */
        const fe_row *row = base->row[digit.size ? window * COMB_ENTRIES(PUBLIC_WIDTH) + digit.size : 0].at;
        r->vector[window / LANES].row[window % LANES] = row;
        r->vector[window / LANES].negative[window % LANES] = digit.negative;
        __builtin_prefetch(&row[0].word[0]);
        __builtin_prefetch(&row[1].word[2]);
        __builtin_prefetch(&row[2].word[4]);
    }
}

/* Every lane of r = p plus the rows. */
OUTLINE void base_add_rows_vartime(ge *r, const gq *p, const base_rows *rows) {
    ge identity;
    ge_identity(&identity);
    gq_spread(r, p);
    ge_select(r, (vec){UINT64_MAX}, r, &identity);
    for (size_t i = 0; i < sizeof rows->vector / sizeof *rows->vector; i++) {
        ge_completed sum;
        ge_add_niels_rows_vartime(&sum, r, &rows->vector[i]);
        ge_finish(r, &sum);
    }
    gq_merge_lanes(r, LANES, 0);
}
#endif

/* A secret scalar, clamped and then reduced, which changes no multiple of B. */
INLINE void base_clamped_scalar(sc *r, const uint8_t bytes[32]) {
    sc a = sc_load(bytes);
    sc_clamp(&a);
    sc_reduce(r, (uint64_t[8]){a.word[0], a.word[1], a.word[2], a.word[3]});
}

/* Divides each scalar's digits among `split` lanes: 1, 2 or 4. These lanes all read the same window, so the
 * sum in the l-th of them, from 0, must still be doubled l times the window's width. */
OUTLINE void base_add_digits(ge *r, const lc_secret_base *base, const sc *k, size_t count, unsigned split) {
    const size_t ways = vectors_for(count * split);
    uint64_t size[SECRET_WINDOWS][LANES] = {{0}}, negative[SECRET_WINDOWS][LANES] = {{0}};
    /* All digits come first: a vector load stalls on words that were only just stored. */
    for (size_t row = 0; row < ways * LANES; row++) {
        const sc *own = &k[min_size(row / split, count - 1)];
        for (unsigned i = 0; i < SECRET_WINDOWS; i += split) {
            sc_digit digit = sc_signed_digit(own, i + ((unsigned)row & (split - 1)), SECRET_WIDTH);
            size[i][row % LANES] |= digit.size << 32 * (row / LANES);
            negative[i][row % LANES] |= (uint64_t)(secret_word)digit.negative << 32 * (row / LANES);
        }
    }
    fe one_half;
    vec half[SECRET_WORDS];
    fe_constant(&one_half, GE_HALF);
    base_half(half, &one_half);
    for (unsigned i = 0; i < SECRET_WINDOWS; i += split) {
        ge_niels picked, room;
        base_pick(&picked, &base->window[i], v_load(size[i]), v_load(negative[i]), half);
        UNROLLED(size_t way = 0; way < SECRET_WAYS; way++) {
            if (way == ways) break;
            const ge_niels *addend = base_addend(&room, &picked, way);
            if (i == 0) {
                ge_from_niels(&r[way], addend);
            } else {
                ge_completed sum;
                ge_add_niels(&sum, &r[way], addend);
                ge_finish(&r[way], &sum);
            }
        }
    }
}

/* r = k B, in constant time, for up to SECRET_WAYS vectors of scalars below 2^253. */
INLINE void base_mul_rows(ge *r, const lc_secret_base *base, const sc *k, size_t count) {
#ifdef QUADS
    if (count <= 2) {
        const int split = count == 1 ? 4 : 2;
        base_add_digits(r, base, k, count, (unsigned)split);
        gq_merge_lanes(r, split, SECRET_WIDTH);
        return;
    }
#endif
    base_add_digits(r, base, k, count, 1);
}

/* r = k B for reduced scalars, in constant time. */
INLINE void base_mul(ge *r, const lc_secret_base *base, const sc k[LANES]) {
    base_mul_rows(r, base, k, LANES);
}

/* Fills a block with k B for `count` reduced scalars, in constant time. */
OUTLINE void base_mul_block(ge_block *block, const lc_secret_base *base, const sc *k, size_t count) {
    for (size_t first = 0; first < count; first += SECRET_WAYS * LANES) {
        size_t rows = min_size(count - first, SECRET_WAYS * LANES);
        ge p[SECRET_WAYS];
        base_mul_rows(p, base, k + first, rows);
        for (size_t way = 0; way < vectors_for(rows); way++)
            ge_block_put(block, first / LANES + way, &p[way]);
    }
}

#endif
