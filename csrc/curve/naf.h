/* a B + b Q by interleaved non-adjacent forms: the EdDSA paper's Algorithm 4. */
#ifndef LC_CURVE_NAF_H
#define LC_CURVE_NAF_H

#include "curve/sparse.h"

#define NAF_BASE_WIDTH 7
#define NAF_WIDTH 5
#define NAF_ENTRIES (1 << (NAF_WIDTH - 2))

/* Puts Q, 3Q, ..., 15Q into the block from `at`. */
static void naf_tabulate(ge_block *block, size_t at, const ge *q) {
    ge multiple = *q, twice;
    ge_cached step;
    ge_completed sum;
    ge_double_times(&twice, q, 1);
    ge_to_cached(&step, &twice);
    for (size_t j = 0; j < NAF_ENTRIES; j++) {
        if (j) {
            ge_add_cached(&sum, &multiple, &step);
            ge_finish(&multiple, &sum);
        }
        ge_block_put(block, at + j, &multiple);
    }
}

/* r = a B + b Q, where `table` holds naf_tabulate's entries for Q. */
static void naf_multiply_vartime(ge *r, const sc a[LANES], const sc b[LANES], const ge_niels_row *table,
                                 const lc_public_base *base) {
    sparse_term terms[2] = {{.table = sparse_base_multiple(base, 1), .entry_step = 2},
                            {.table = table, .entry_step = LANES, .lane_step = 1}};
    EACH_LANE(lane) {
        sc_naf_vartime(&terms[0].digits[lane], &a[lane], NAF_BASE_WIDTH);
        sc_naf_vartime(&terms[1].digits[lane], &b[lane], NAF_WIDTH);
    }
    sparse_sum_vartime(r, terms, 2, base);
}

static const sparse_method NAF_METHOD = {NAF_ENTRIES, naf_tabulate, naf_multiply_vartime};

#endif
