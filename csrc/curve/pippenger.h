/* Sums of many products k P by Pippenger's buckets.
 *
 * A step takes one window of the scalars in each lane, and sorts that lane's points into buckets by their
 * digits there. The lane then adds up all its points in one run, from the last bucket to the first, and keeps
 * a copy of the running sum after each bucket. A point of bucket d is in d of these copies, so they add up to
 * the window's sum. That costs one addition for each point and one for each bucket, and no lane waits for
 * another, however the points fall. */
#ifndef LC_CURVE_PIPPENGER_H
#define LC_CURVE_PIPPENGER_H

#include "curve/edwards_rows.h"
#include "scalar/digits.h"

/* Wider windows would cost more than they save, even with LC_MOST_TERMS points. */
#define PIPPENGER_MAX_WIDTH 13
#define PIPPENGER_MAX_BUCKETS (1 << (PIPPENGER_MAX_WIDTH - 1))
#define PIPPENGER_AHEAD 2 /* a point is fetched so many additions before it is needed */

/* The products of one sum. There are from 1 to LC_MOST_TERMS, and the scalars are rows of 32 bytes. */
typedef struct {
    const ge_niels_row *points;
    const uint8_t *scalars;
    size_t count;
} pippenger_terms;

/* One lane's points, bucket by bucket. Those with the digit 0 come last, and are in no bucket. */
typedef struct {
    uint16_t entry[LC_MOST_TERMS + 1 + PIPPENGER_AHEAD]; /* twice a point's index, plus 1 to subtract it */
    uint32_t end[PIPPENGER_MAX_BUCKETS + 1];             /* of the entries of each size of digit */
} pippenger_list;
_Static_assert(LC_MOST_TERMS <= 1 << 15, "15 bits hold a point's index");

/* The lanes finish a bucket at different times, so their copies wait on a page until the last lane has filled
 * it. The page that was freed last is taken first, which keeps the few in use in the cache. */
#define PIPPENGER_PAGE 16
#define PIPPENGER_PAGES (PIPPENGER_MAX_BUCKETS / PIPPENGER_PAGE)
typedef struct {
    size_t free_count, used, lanes_done[PIPPENGER_PAGES];
    ge *free[PIPPENGER_PAGES], *page[PIPPENGER_PAGES]; /* page i starts with bucket i PIPPENGER_PAGE + 1 */
    ge room[PIPPENGER_PAGES][PIPPENGER_PAGE];
} pippenger_copies;

typedef struct {
    pippenger_list list[LANES];
    uint32_t digits[LC_MOST_TERMS];
    ge_row bit_sums[LANES * LC_WEIGHT_BITS];
    ge of_bit[PIPPENGER_MAX_WIDTH]; /* the bit sums of the window at hand */
    pippenger_copies copies;
} pippenger_work;

/* How up to LANES sums share the lanes. A sum's points are cut into `parts`, and its scalars into `slices` of
 * `span` bits. Lane l has slice l % slices, and the lanes of one part have every slice of every sum. */
typedef struct {
    size_t parts, slices;
    unsigned span, steps;
    bool by_bits; /* unsigned digits, in buckets whose order gives the sum of each bit */
} pippenger_plan;

INLINE size_t pippenger_buckets(unsigned width, bool by_bits) {
    return by_bits ? ((size_t)1 << width) - 1 : (size_t)1 << (width - 1);
}

/* The size of the digits in a bucket. For bit sums the buckets follow Gray's code. */
INLINE size_t pippenger_digit(size_t bucket, bool by_bits) { return by_bits ? bucket ^ bucket >> 1 : bucket; }

/* The plan with the least work for a sum that has so many lanes, counted in tenths of a point's addition. */
OUTLINE pippenger_plan pippenger_choose(size_t count, unsigned bits, size_t lanes, bool by_bits) {
    pippenger_plan best = {0};
    size_t least = SIZE_MAX;
    for (size_t parts = 1; parts <= lanes; parts *= 2) {
        const size_t slices = lanes / parts, points = (count + parts - 1) / parts;
        const unsigned span = (unsigned)((bits + slices - 1) / slices);
        for (unsigned width = 1; pippenger_buckets(width, by_bits) <= PIPPENGER_MAX_BUCKETS; width++) {
            const unsigned steps = (span + width - 1) / width;
            /* The windows differ in width by one bit at most. */
            const size_t buckets = (steps + span % steps) * pippenger_buckets(span / steps, by_bits);
            const size_t cost = 10 * steps * points + 12 * buckets + (by_bits ? 24 * span : 0);
            if (cost < least) {
                least = cost;
                best = (pippenger_plan){parts, slices, span, steps, by_bits};
            }
        }
    }
    return best;
}

/* Counts the digits of each size. For each digit it writes the size in 16 bits, then 1 if it is negative, and
 * then how many of that size came before it. */
INLINE void pippenger_read_digits(uint32_t *restrict digits, uint32_t *restrict counts,
                                  const pippenger_terms *terms, unsigned low, unsigned width, bool by_bits) {
    /* One load holds the window and the bit below it, which Booth's digit needs. */
    const unsigned byte = (unsigned)min_size(low / 8 - (low > 7), 24);
    const unsigned up = low == 0, down = low - 8 * byte + up - 1;
    const uint64_t mask = (UINT64_C(2) << width) - 1;
    const uint8_t *at = terms->scalars + byte;
    for (size_t i = 0, count = terms->count; i < count; i++) {
        const uint64_t bits = load64(at + 32 * i) << up >> down & mask;
        const sc_digit digit = by_bits ? (sc_digit){bits >> 1, 0} : sc_booth_digit(bits, width);
        digits[i] = (uint32_t)(digit.size + ((2 * counts[digit.size]++ - digit.negative) << 16));
    }
}

/* Sorts the points by their digits of `width` bits from bit `low`. Entries up to `room` name some point. */
OUTLINE void pippenger_sort(pippenger_list *restrict list, uint32_t *restrict digits,
                            const pippenger_terms *terms, size_t room, unsigned low, unsigned width,
                            bool by_bits) {
    const size_t buckets = pippenger_buckets(width, by_bits), count = terms->count;
    memset(list->end, 0, (buckets + 1) * sizeof *list->end);
    if (by_bits) { /* each kind of digit is compiled into a loop of its own */
        pippenger_read_digits(digits, list->end, terms, low, width, true);
    } else {
        pippenger_read_digits(digits, list->end, terms, low, width, false);
    }
    for (size_t bucket = buckets; bucket > 0; bucket--)
        list->end[pippenger_digit(bucket - 1, by_bits)] += list->end[pippenger_digit(bucket, by_bits)];
    for (size_t i = 0; i < count; i++) {
        const size_t size = digits[i] & UINT16_MAX, negative = digits[i] >> 16 & 1, before = digits[i] >> 17;
        list->entry[list->end[size] - 1 - before] = (uint16_t)(2 * i + negative);
    }
    memset(list->entry + count, 0, (room - count) * sizeof *list->entry);
}

/* Keeps one lane's running sum on the page of its bucket. */
OUTLINE void pippenger_keep(pippenger_copies *copies, size_t bucket, const ge *running, size_t lane) {
    ge **page = &copies->page[(bucket - 1) / PIPPENGER_PAGE];
    if (!*page)
        *page = copies->free_count ? copies->free[--copies->free_count] : copies->room[copies->used++];
    ge *copy = *page + (bucket - 1) % PIPPENGER_PAGE;
    fe_copy_lane(&copy->x, &running->x, lane);
    fe_copy_lane(&copy->y, &running->y, lane);
    fe_copy_lane(&copy->z, &running->z, lane);
    fe_copy_lane(&copy->t, &running->t, lane);
}

/* In Gray's code, one bit changes from each bucket to the next: bit j turns on at bucket 2^j, off at 3 2^j,
 * on at 5 2^j, and so on. So the sum of the points that have bit j is the running sums there, with signs that
 * alternate. They come from the last to the first. */
OUTLINE void pippenger_add_to_bit(ge *of_bit, const ge *running, size_t bucket, size_t buckets) {
    const int bit = __builtin_ctzll(bucket);
    if (bucket + ((size_t)2 << bit) > buckets) {
        of_bit[bit] = *running;
    } else {
        ge_negate_if(&of_bit[bit], v_set(UINT64_MAX));
        ge_add(&of_bit[bit], &of_bit[bit], running);
    }
}

/* Notes that a lane has filled a page. After the last lane, adds up the page and frees it. */
OUTLINE void pippenger_leave_page(ge *total, size_t index, size_t buckets, bool by_bits,
                                  pippenger_work *work) {
    pippenger_copies *copies = &work->copies;
    if (++copies->lanes_done[index] < LANES) return;
    const size_t first = index * PIPPENGER_PAGE + 1;
    for (size_t bucket = min_size(first + PIPPENGER_PAGE - 1, buckets); bucket >= first; bucket--) {
        ge *copy = &copies->page[index][bucket - first];
        ge_tighten(copy);
        if (by_bits) {
            pippenger_add_to_bit(work->of_bit, copy, bucket, buckets);
        } else {
            ge_add(total, total, copy);
        }
    }
    copies->free[copies->free_count++] = copies->page[index];
}

/* Adds each lane's window to the total, or writes its bit sums to work->of_bit. A lane that has finished its
 * last bucket goes on adding points, but no copy is kept of that. */
OUTLINE void pippenger_run(ge *total, const pippenger_terms terms[LANES], size_t buckets, bool by_bits,
                           pippenger_work *work) {
    pippenger_copies *copies = &work->copies;
    size_t bucket[LANES], end[LANES];
    ge running[2];
    ge_identity(&running[0]);
    copies->free_count = copies->used = 0;
    for (size_t i = 0; i * PIPPENGER_PAGE < buckets; i++) {
        copies->page[i] = NULL;
        copies->lanes_done[i] = 0;
    }
    EACH_LANE(lane) {
        bucket[lane] = buckets;
        end[lane] = work->list[lane].end[pippenger_digit(buckets, by_bits)];
    }
    for (size_t turn = 0; copies->lanes_done[0] < LANES; turn++) {
        ge_addends addends;
        UNROLLED(size_t lane = 0; lane < LANES; lane++) {
            const uint16_t *entry = &work->list[lane].entry[turn];
            prefetch_row(&terms[lane].points[entry[PIPPENGER_AHEAD] / 2], sizeof(ge_niels_row));
            addends.row[lane] = terms[lane].points[*entry / 2].at;
            addends.negative[lane] = 0 - (uint64_t)(*entry % 2);
        }
        ge_accumulate_rows_vartime(&running[~turn & 1], &running[turn & 1], &addends);
        /* Here, after the next addition, a copy need not wait for the products of the last. */
        UNROLLED(size_t lane = 0; lane < LANES; lane++) {
            while (end[lane] == turn) {
                pippenger_keep(copies, bucket[lane], &running[turn & 1], lane);
                const size_t left = --bucket[lane];
                if (left % PIPPENGER_PAGE == 0)
                    pippenger_leave_page(total, left / PIPPENGER_PAGE, buckets, by_bits, work);
                end[lane] = left ? work->list[lane].end[pippenger_digit(left, by_bits)] : SIZE_MAX;
            }
        }
    }
}

/* Adds the other parts' lanes to those of the first part. */
OUTLINE void pippenger_join_parts(ge *p, const pippenger_plan *plan) {
    for (size_t distance = LANES / plan->parts; distance < LANES; distance *= 2) {
        ge other;
        ge_move_lanes(&other, p, 1, distance);
        ge_add(p, p, &other);
    }
}

/* Leaves each sum in the lane of its lowest slice. */
OUTLINE void pippenger_join_slices(ge *p, const pippenger_plan *plan) {
    for (size_t distance = 1; distance < plan->slices; distance *= 2) {
        ge higher;
        ge_move_lanes(&higher, p, 1, distance);
        ge_double_times(&higher, &higher, (unsigned)distance * plan->span);
        ge_add(p, p, &higher);
    }
}

/* total = 2^width total + the sum of each lane's window from bit `low` of its slice. */
OUTLINE void pippenger_step(ge *total, const pippenger_terms terms[LANES], size_t room, unsigned low,
                            unsigned width, const pippenger_plan *plan, pippenger_work *work) {
    EACH_LANE(lane) {
        const unsigned slice = (unsigned)(lane % plan->slices) * plan->span;
        pippenger_sort(&work->list[lane], work->digits, &terms[lane], room, slice + low, width,
                       plan->by_bits);
    }
    if (!plan->by_bits && low + width < plan->span) ge_double_times(total, total, width);
    pippenger_run(total, terms, pippenger_buckets(width, plan->by_bits), plan->by_bits, work);
    for (unsigned bit = width; plan->by_bits && bit-- > 0;) {
        ge_double_times(total, total, 1);
        ge_add(total, total, &work->of_bit[bit]);
        pippenger_join_parts(&work->of_bit[bit], plan);
        ge_store(&work->bit_sums[low + bit], plan->span, &work->of_bit[bit]);
    }
}

/* Lane i of r = sum i of `count`, which is a power of 2 up to LANES. The scalars are below 2^bits, for bits
 * up to 253.
 *
 * `by_bits` asks for more, of scalars with up to LC_WEIGHT_BITS: work->bit_sums[i stride + j] is then the sum
 * of the points of sum i whose scalar has bit j set. Returns that stride. */
OUTLINE size_t pippenger_vartime(ge *r, const pippenger_terms *sums, size_t count, unsigned bits,
                                 bool by_bits, pippenger_work *work) {
    size_t most = 0;
    for (size_t i = 0; i < count; i++) most = max_size(most, sums[i].count);
    const pippenger_plan plan = pippenger_choose(most, by_bits ? bits : bits + 1, LANES / count, by_bits);
    pippenger_terms own[LANES];
    EACH_LANE(lane) {
        const pippenger_terms *sum = &sums[lane / plan.slices % count];
        const size_t part = lane / plan.slices / count;
        const size_t start = sum->count * part / plan.parts, stop = sum->count * (part + 1) / plan.parts;
        own[lane] = (pippenger_terms){sum->points + start, sum->scalars + 32 * start, stop - start};
    }
    const size_t room = (most + plan.parts - 1) / plan.parts + 1 + PIPPENGER_AHEAD;
    ge_identity(r);
    for (unsigned left = plan.steps, high = plan.span; left > 0; left--) {
        const unsigned width = high / left;
        high -= width;
        pippenger_step(r, own, room, high, width, &plan, work);
    }
    pippenger_join_parts(r, &plan);
    pippenger_join_slices(r, &plan);
    ge_move_lanes(r, r, plan.slices, 0);
    return plan.slices * plan.span;
}

#endif
