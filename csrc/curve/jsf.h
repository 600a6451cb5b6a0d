/* a B + b Q by the joint sparse form: the EdDSA paper's Algorithm 5. */
#ifndef LC_CURVE_JSF_H
#define LC_CURVE_JSF_H

#include "curve/sparse.h"

#define JSF_ENTRIES 4

/* Puts Q, B - Q, B and B + Q into the block from `at`. The digit pairs (a, b) with 3a + b = 1 to 4 add
 * these. */
static void jsf_tabulate(ge_block *block, size_t at, const ge *q) {
    ge entry[JSF_ENTRIES];
    entry[0] = entry[1] = *q;
    ge_base(&entry[2]);
    ge_negate_if(&entry[1], v_set(UINT64_MAX));
    ge_add(&entry[1], &entry[1], &entry[2]);
    ge_add(&entry[3], q, &entry[2]);
    for (size_t j = 0; j < JSF_ENTRIES; j++) ge_block_put(block, at + j, &entry[j]);
}

/* r = a B + b Q, where `table` holds jsf_tabulate's entries for Q. */
static void jsf_multiply_vartime(ge *r, const sc a[LANES], const sc b[LANES], const ge_niels_row *table,
                                 const lc_public_base *base) {
    sparse_term term = {.table = table, .entry_step = LANES, .lane_step = 1};
    EACH_LANE(lane) sc_jsf_vartime(&term.digits[lane], &a[lane], &b[lane]);
    sparse_sum_vartime(r, &term, 1, base);
}

static const sparse_method JSF_METHOD = {JSF_ENTRIES, jsf_tabulate, jsf_multiply_vartime};

#endif
