/* Sums of many products k P by Pippenger's buckets. Each lane takes one window of all the scalars and has
 * buckets of its own, so lanes never collide. A step is LANES windows; its result is one point for each bit
 * j of those windows, and the whole sum is that of 2^j times these bit sums.
 *
 * With unsigned digits, bit sum j is exactly the sum of the points whose scalar has bit j set. */
#ifndef LC_CURVE_PIPPENGER_H
#define LC_CURVE_PIPPENGER_H

#include "curve/edwards_rows.h"
#include "scalar/digits.h"

/* Per lane. More would miss the second-level cache for little gain. */
#define PIPPENGER_MAX_BUCKETS 2048

typedef struct {
    ge_row row[PIPPENGER_MAX_BUCKETS + 1][LANES];
} pippenger_buckets;

typedef struct {
    unsigned bits; /* of the scalars, and one more if the digits are signed */
    unsigned width, steps;
    bool is_signed;
} pippenger_plan;

/* The width with the fewest additions. Folding a bucket costs about 2.5 times as much as adding a point. */
OUTLINE pippenger_plan pippenger_choose(size_t count, unsigned bits, bool is_signed) {
    pippenger_plan best = {0};
    size_t least = SIZE_MAX;
    for (unsigned width = 2; 1u << (width - is_signed) <= PIPPENGER_MAX_BUCKETS; width++) {
        unsigned steps = (unsigned)vectors_for((bits + width - 1) / width);
        size_t cost = steps * (2 * count + ((size_t)5 << (width - is_signed)));
        if (cost < least) least = cost, best = (pippenger_plan){bits, width, steps, is_signed};
    }
    return best;
}

/* Each lane's bucket for one scalar, and the signs. Bucket 0 is never read, so zero digits need no branch. */
INLINE void pippenger_aim(fe_row *bucket[LANES], uint64_t negative[LANES], pippenger_buckets *buckets,
                          const sc *k, const pippenger_plan *plan, unsigned step) {
    EACH_LANE(lane) {
        unsigned window = step * LANES + (unsigned)lane;
        sc_digit digit = plan->is_signed ? sc_signed_digit(k, window, plan->width)
                                         : (sc_digit){sc_bits(k, window * plan->width, plan->width), 0};
        bucket[lane] = buckets->row[digit.size][lane].at, negative[lane] = digit.negative;
        prefetch_row(bucket[lane], sizeof(ge_row));
    }
}

INLINE void pippenger_keep(ge_row *bit_sums, const ge *sum, unsigned bit, const pippenger_plan *plan,
                           unsigned step) {
    ge_row rows[LANES];
    ge_store(rows, 1, sum);
    EACH_LANE(lane) {
        size_t j = (step * LANES + lane) * plan->width + bit;
        if (j < plan->bits) bit_sums[j] = rows[lane];
    }
}

/* The top half of the buckets adds up to the top bit's sum; adding it to the lower half drops that bit. */
OUTLINE void pippenger_fold(ge_row *bit_sums, pippenger_buckets *buckets, const pippenger_plan *plan,
                            unsigned step) {
    unsigned bit = plan->width;
    ge sum, upper, lower;
    if (plan->is_signed) { /* the one digit with the top bit set */
        ge_load(&sum, buckets->row[1u << --bit], 1);
        pippenger_keep(bit_sums, &sum, bit, plan, step);
    }
    while (bit-- > 0) {
        const size_t half = (size_t)1 << bit;
        ge_load(&sum, buckets->row[half], 1);
        for (size_t i = 1; i < half; i++) {
            ge_cached cached;
            ge_completed c;
            ge_load(&upper, buckets->row[half + i], 1), ge_load(&lower, buckets->row[i], 1);
            ge_to_cached(&cached, &upper);
            ge_add_cached(&c, &sum, &cached), ge_finish(&sum, &c);
            ge_add_cached(&c, &lower, &cached), ge_finish(&lower, &c);
            ge_store(buckets->row[i], 1, &lower);
        }
        pippenger_keep(bit_sums, &sum, bit, plan, step);
    }
}

/* Writes this step's share of the plan's bit sums. Scalars are rows of 32 bytes. */
OUTLINE void pippenger_step_vartime(ge_row *bit_sums, const ge_niels_row *points, const uint8_t *scalars,
                                    size_t count, const pippenger_plan *plan, unsigned step,
                                    pippenger_buckets *buckets) {
    ge p;
    ge_identity(&p);
    for (size_t i = 0; i <= (size_t)1 << (plan->width - plan->is_signed); i++)
        ge_store(buckets->row[i], 1, &p);
    fe_row *bucket[2][LANES];
    uint64_t negative[2][LANES];
    for (size_t i = 0; i <= count; i++) {
        if (i < count) { /* one row ahead, so that its buckets arrive in time */
            sc k = sc_load(scalars + 32 * i);
            pippenger_aim(bucket[i & 1], negative[i & 1], buckets, &k, plan, step);
        }
        if (i > 0) {
            ge_completed sum;
            ge_niels addend;
            ge_broadcast_niels(&addend, &points[i - 1], v_load(negative[~i & 1]));
            ge_gather(&p, bucket[~i & 1]);
            ge_add_niels(&sum, &p, &addend);
            ge_finish(&p, &sum);
            ge_scatter(bucket[~i & 1], &p);
        }
    }
    pippenger_fold(bit_sums, buckets, plan, step);
}

/* r = the sum of 2^j bit_sums[j], in every lane. */
OUTLINE void pippenger_total(ge *r, const ge_row *bit_sums, unsigned bits) {
    ge_load(r, &bit_sums[--bits], 0);
    while (bits-- > 0) {
        ge next;
        ge_load(&next, &bit_sums[bits], 0);
        ge_double_times(r, r, 1);
        ge_add(r, r, &next);
    }
}

#endif
