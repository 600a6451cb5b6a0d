/* Sums of many products k P by Pippenger's buckets.
 *
 * The scalars are cut into windows. A point belongs to one bucket of each window, chosen by its digit there.
 * A step takes LANES windows: it lists the points of every bucket, adds up buckets of like size side by side,
 * a bucket to a lane, and then folds each window's buckets into that window's sum, a window to a lane. */
#ifndef LC_CURVE_PIPPENGER_H
#define LC_CURVE_PIPPENGER_H

#include "curve/edwards_rows.h"
#include "scalar/digits.h"

/* The most buckets of a window. More would cost more to fold than they save, even with LC_MOST_TERMS points.
 */
#define PIPPENGER_MAX_BUCKETS 2048
#define PIPPENGER_MIN_WIDTH 2
#define PIPPENGER_MAX_WINDOWS (SC_WINDOWS(PIPPENGER_MIN_WIDTH) + LANES)
#define PIPPENGER_SIZES 128 /* one lane adds up a bucket alone only if it has fewer points */

/* A link to a list: twice the index of its first point, plus 1 if that point is subtracted. */
typedef uint16_t pippenger_link;
_Static_assert(2 * LC_MOST_TERMS - 1 <= UINT16_MAX, "a link reaches every point");

/* The link to a bucket's first point in the low 16 bits, and its number of points above them. */
typedef uint32_t pippenger_list;

/* A bucket's name is its digit times LANES, plus its window's place in the step. */
typedef struct {
    ge_row sum[(PIPPENGER_MAX_BUCKETS + 1) * LANES];
    pippenger_list list[LANES][PIPPENGER_MAX_BUCKETS + 1];
    pippenger_link next[LANES][LC_MOST_TERMS];
    uint16_t by_size[(PIPPENGER_MAX_BUCKETS + 1) * LANES];
    ge_niels_row identity;
} pippenger_buckets;

typedef struct {
    unsigned bits; /* of the scalars, and one more if the digits are signed */
    unsigned width, windows, steps;
    bool is_signed;
} pippenger_plan;

/* The largest size of a digit. */
INLINE size_t pippenger_top_digit(const pippenger_plan *plan) {
    return plan->is_signed ? (size_t)1 << (plan->width - 1) : ((size_t)1 << plan->width) - 1;
}

/* The width with the least work, in tenths of an addition. A bucket's first point is almost free, and folding
 * a bucket costs 2.6 additions, in idle lanes too. */
OUTLINE pippenger_plan pippenger_choose(size_t count, unsigned bits, bool is_signed) {
    pippenger_plan best = {0};
    size_t least = SIZE_MAX;
    for (unsigned width = PIPPENGER_MIN_WIDTH; 1u << (width - is_signed) <= PIPPENGER_MAX_BUCKETS; width++) {
        const unsigned windows = (bits + width - 1) / width;
        const pippenger_plan plan = {bits, width, windows, (unsigned)vectors_for(windows), is_signed};
        const size_t buckets = pippenger_top_digit(&plan), points = count - (count >> width);
        const size_t cost =
            windows * (10 * points - 6 * min_size(buckets, points)) + 26 * plan.steps * LANES * buckets;
        if (cost < least) {
            least = cost;
            best = plan;
        }
    }
    return best;
}

/* Lists the points of each bucket of one window. Bucket 0 is never read, so zero digits need no branch. */
OUTLINE void pippenger_list_window(pippenger_list *list, pippenger_link *next, const uint8_t *scalars,
                                   size_t count, const pippenger_plan *plan, unsigned window) {
    memset(list, 0, (pippenger_top_digit(plan) + 1) * sizeof *list);
    next[0] = 0; /* an empty list leads here */
    if (window >= plan->windows) return;
    /* One load holds the window and the bit below it, which Booth's digit needs. */
    const unsigned width = plan->width, low = window * width,
                   byte = (unsigned)min_size(low / 8 - (low > 7), 24);
    const unsigned up = low == 0, down = low - 8 * byte + up - 1;
    const uint64_t mask = (UINT64_C(2) << width) - 1;
    const bool is_signed = plan->is_signed;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = load64(scalars + 32 * i + byte) << up >> down & mask;
        const sc_digit digit = is_signed ? sc_booth_digit(bits, width) : (sc_digit){bits >> 1, 0};
        const pippenger_list old = list[digit.size];
        next[i] = (pippenger_link)old;
        list[digit.size] = (old | UINT16_MAX) + 1 + (uint32_t)(2 * i - digit.negative);
    }
}

/* A place in one bucket's list. Past the end, links still lead to a valid point, which is not used. */
typedef struct {
    const pippenger_link *next;
    size_t link, size;
} pippenger_cursor;

/* A cursor at the start of one bucket's list. */
INLINE pippenger_cursor pippenger_open(const pippenger_buckets *buckets, size_t name) {
    const pippenger_list list = buckets->list[name % LANES][name / LANES];
    return (pippenger_cursor){buckets->next[name % LANES], list & UINT16_MAX, list >> 16};
}

/* Gives each lane the next point of its own cursor or, if `shared`, of the first; or else the identity. */
INLINE void pippenger_take(ge_addends *r, pippenger_cursor *cursors, bool shared, size_t turn,
                           const ge_niels_row *points, const ge_niels_row *identity) {
    UNROLLED(size_t lane = 0; lane < LANES; lane++) {
        pippenger_cursor *c = &cursors[shared ? 0 : lane];
        const size_t link = c->link, taken = shared ? turn * LANES + lane : turn;
        const ge_niels_row *row = &points[link / 2];
        prefetch_row(row, sizeof *row);
        r->row[lane] = (taken < c->size ? row : identity)->at;
        r->negative[lane] = 0 - (link & 1);
        c->link = c->next[link / 2];
        __builtin_prefetch(&c->next[c->link / 2]);
    }
}

/* r = the sum of what `turns` calls of pippenger_take give each lane, for turns >= 1. */
INLINE void pippenger_add_up(ge *r, pippenger_cursor *cursors, bool shared, size_t turns,
                             const ge_niels_row *points, const ge_niels_row *identity) {
    ge_addends addends[2];
    for (size_t turn = 0; turn <= turns; turn++) {
        /* One turn ahead, so that the points arrive in time. */
        if (turn < turns) pippenger_take(&addends[turn & 1], cursors, shared, turn, points, identity);
        if (turn == 1) ge_from_niels_rows_vartime(r, &addends[0]);
        if (turn > 1) {
            ge_completed sum;
            ge_add_niels_rows_vartime(&sum, r, &addends[~turn & 1]);
            ge_finish(r, &sum);
        }
    }
}

/* Adds up the buckets named, a bucket to a lane. The first is the largest. */
OUTLINE void pippenger_fill_side_by_side(pippenger_buckets *buckets, const uint16_t *names, size_t count,
                                         const ge_niels_row *points) {
    pippenger_cursor cursors[LANES];
    fe_row *sums[LANES];
    ge p;
    EACH_LANE(lane) {
        const size_t name = names[lane_row(0, lane, count)];
        cursors[lane] = pippenger_open(buckets, name);
        sums[lane] = buckets->sum[name].at;
    }
    if (cursors[0].size) {
        pippenger_add_up(&p, cursors, false, cursors[0].size, points, &buckets->identity);
    } else {
        ge_identity(&p);
    }
    ge_scatter(sums, &p);
}

/* Adds up one large bucket with all the lanes. */
OUTLINE void pippenger_fill_together(pippenger_buckets *buckets, size_t name, const ge_niels_row *points) {
    pippenger_cursor cursor = pippenger_open(buckets, name);
    ge_row rows[LANES];
    ge p;
    pippenger_add_up(&p, &cursor, true, vectors_for(cursor.size), points, &buckets->identity);
    ge_add_lanes(&p, LANES);
    ge_store(rows, 1, &p);
    buckets->sum[name] = rows[0];
}

/* Adds up every listed bucket. Sorting them by size keeps the lanes of a vector busy for equally long. */
OUTLINE void pippenger_fill(pippenger_buckets *buckets, const ge_niels_row *points, size_t count,
                            size_t top) {
    const size_t largest = min_size(2 * count / top + 16, PIPPENGER_SIZES - 1);
    size_t place[PIPPENGER_SIZES] = {0}, sorted = 0;
    for (size_t name = LANES; name < (top + 1) * LANES; name++) {
        const size_t size = pippenger_open(buckets, name).size;
        if (size <= largest) {
            place[size]++;
        } else {
            pippenger_fill_together(buckets, name, points);
        }
    }
    for (size_t size = largest + 1; size-- > 0;) {
        const size_t with_this_size = place[size];
        place[size] = sorted;
        sorted += with_this_size;
    }
    for (size_t name = LANES; name < (top + 1) * LANES; name++) {
        const size_t size = pippenger_open(buckets, name).size;
        if (size <= largest) buckets->by_size[place[size]++] = (uint16_t)name;
    }
    for (size_t first = 0; first < sorted; first += LANES)
        pippenger_fill_side_by_side(buckets, buckets->by_size + first, sorted - first, points);
}

/* sum = the sum of the buckets from `half` up to 2 half. Each is also added to the bucket `half` below. */
OUTLINE void pippenger_fold_half(ge *sum, ge_row *buckets, size_t half) {
    ge_load(sum, &buckets[half * LANES], 1);
    for (size_t i = 1; i < half; i++) {
        ge upper, lower;
        ge_cached cached;
        ge_completed c;
        ge_load(&upper, &buckets[(half + i) * LANES], 1);
        ge_load(&lower, &buckets[i * LANES], 1);
        ge_to_cached(&cached, &upper);
        ge_add_cached(&c, sum, &cached);
        ge_finish(sum, &c);
        ge_add_cached(&c, &lower, &cached);
        ge_finish(&lower, &c);
        ge_store(&buckets[i * LANES], 1, &lower);
    }
}

/* Writes the sums of this step's windows, and LANES rows in all, from window_sums[step LANES]. Scalars are
 * rows of 32 bytes, and there are at most LC_MOST_TERMS.
 *
 * With unsigned digits, `bit_sums` may ask for more: row j gets the sum of the points whose scalar has bit j
 * set, for this step's bits. It needs room for the bits of all steps. */
OUTLINE void pippenger_step_vartime(ge_row *window_sums, ge_row *bit_sums, const ge_niels_row *points,
                                    const uint8_t *scalars, size_t count, const pippenger_plan *plan,
                                    unsigned step, pippenger_buckets *buckets) {
    ge total, sum;
    ge_niels_row_identity(&buckets->identity);
    EACH_LANE(lane) {
        const unsigned window = step * LANES + (unsigned)lane;
        pippenger_list_window(buckets->list[lane], buckets->next[lane], scalars, count, plan, window);
    }
    pippenger_fill(buckets, points, count, pippenger_top_digit(plan));
    /* The top half of the buckets adds up to the top bit's sum; adding it to the lower half drops that bit.
     */
    for (unsigned bit = plan->width; bit-- > 0;) {
        const bool is_top = bit + 1 == plan->width;
        if (is_top && plan->is_signed) { /* one signed digit has the top bit set */
            ge_load(&sum, &buckets->sum[(size_t)LANES << bit], 1);
        } else {
            pippenger_fold_half(&sum, buckets->sum, (size_t)1 << bit);
        }
        if (bit_sums) ge_store(&bit_sums[step * LANES * plan->width + bit], plan->width, &sum);
        if (is_top) {
            total = sum;
        } else {
            ge_double_times(&total, &total, 1);
            ge_add(&total, &total, &sum);
        }
    }
    ge_store(&window_sums[step * LANES], 1, &total);
}

/* r = the whole sum, from the sums of its windows. Lane l reads them from window_sums[l stride]. */
OUTLINE void pippenger_total(ge *r, const ge_row *window_sums, size_t stride, const pippenger_plan *plan) {
    ge_load(r, &window_sums[plan->windows - 1], stride);
    for (unsigned window = plan->windows - 1; window-- > 0;) {
        ge next;
        ge_load(&next, &window_sums[window], stride);
        ge_double_times(r, r, plan->width);
        ge_add(r, r, &next);
    }
}

#endif
