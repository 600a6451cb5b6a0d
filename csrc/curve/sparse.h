/* The loop that the EdDSA paper's NAF and JSF methods share: a doubling for every digit, and an addition
 * unless the digit is zero in all lanes. Lanes with a zero digit then add the identity. */
#ifndef LC_CURVE_SPARSE_H
#define LC_CURVE_SPARSE_H

#include "curve/base.h"
#include "scalar/sparse.h"

/* A digit of size s > 0 stands for table[(s - 1) entry_step + lane lane_step]. */
typedef struct {
    sc_sparse digits[LANES];
    const ge_niels_row *table;
    size_t entry_step, lane_step;
} sparse_term;

/* j B, up to 63: the first window of the public comb. */
INLINE const ge_niels_row *sparse_base_multiple(const lc_public_base *base, size_t j) {
    _Static_assert(COMB_ENTRIES(PUBLIC_WIDTH) > 63, "the comb holds the NAF's multiples");
    return &base->row[j];
}

/* Returns whether any lane has something to add. */
INLINE bool sparse_choose_vartime(ge_addends *r, const sparse_term *term, unsigned at,
                                  const lc_public_base *base) {
    int any = 0;
    EACH_LANE(lane) {
        int digit = term->digits[lane].at[at];
        size_t size = (size_t)(digit < 0 ? -digit : digit);
        const ge_niels_row *row = size ? &term->table[(size - 1) * term->entry_step + lane * term->lane_step]
                                       : sparse_base_multiple(base, 0);
        r->row[lane] = row->at;
        r->negative[lane] = digit < 0 ? UINT64_MAX : 0;
        any |= digit;
    }
    return any;
}

/* r = the sum of the terms. The longest expansion sets the number of doublings. */
OUTLINE void sparse_sum_vartime(ge *r, const sparse_term *terms, size_t count, const lc_public_base *base) {
    ge_completed sum;
    bool started = false;
    fe_set_small(&sum.e, 0);
    fe_set_small(&sum.f, 1);
    sum.g = sum.h = sum.f;
    for (unsigned at = SC_SIGNED_BITS; at-- > 0;) {
        if (started) {
            ge_finish_xyz(r, &sum);
            ge_double(&sum, r);
        }
        for (size_t t = 0; t < count; t++) {
            ge_addends addends;
            if (!sparse_choose_vartime(&addends, &terms[t], at, base)) continue;
            ge_finish(r, &sum);
            ge_add_niels_rows_vartime(&sum, r, &addends);
            started = true;
        }
    }
    ge_finish(r, &sum);
}

/* One of the two methods. Its tables are affine, so several vectors' tables share an inversion. */
typedef struct {
    size_t entries;
    /* Puts the entries for q into the block, from `at`. */
    void (*tabulate)(ge_block *block, size_t at, const ge *q);
    /* r = a B + b Q. Entry j of a lane is table[j LANES + lane]. */
    void (*multiply_vartime)(ge *r, const sc a[LANES], const sc b[LANES], const ge_niels_row *table,
                             const lc_public_base *base);
} sparse_method;

#endif
