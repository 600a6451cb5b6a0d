/* The kernels of scalars and groups, and their memory, for the table in kernels.h. */
#include "scheme/equation.h"
#include "scheme/group_codecs.h"
#include "scheme/group_hashing.h"
#include "scheme/group_products.h"
#include "scheme/group_sums.h"
#include "scheme/scalars.h"

typedef union {
    products_scratch products;
    ge_block block;
    expand_scratch expand;
    residues_scratch residues;
} groups_table_scratch;

typedef union {
    pippenger_work pippenger;
    equation_work equation;
} groups_table_work;

#define GROUPS_KERNELS                                                                                       \
    .scalars = {.are_reduced = scalars_are_reduced,                                                          \
                .reduce = scalars_reduce,                                                                    \
                .combine = scalars_combine,                                                                  \
                .invert = scalars_invert,                                                                    \
                .sum = scalars_sum,                                                                          \
                .from_decimal = scalars_from_decimal},                                                       \
    .edwards25519 = {group_edwards_decode_vartime, group_edwards_encode, group_edwards_equal},               \
    .ristretto255 = {group_ristretto_decode, group_ristretto_encode, group_ristretto_equal},                 \
    .group = {.is_torsion_free = group_is_torsion_free,                                                      \
              .from_uniform = group_from_uniform,                                                            \
              .expand = group_expand,                                                                        \
              .elligator = group_elligator,                                                                  \
              .select = group_select,                                                                        \
              .add = group_add,                                                                              \
              .sum = group_sum,                                                                              \
              .mul = group_mul,                                                                              \
              .secret_table = group_secret_table,                                                            \
              .mul_tabled = group_mul_tabled,                                                                \
              .public_table_vartime = group_public_table_vartime,                                            \
              .double_mul_vartime = group_double_mul_vartime,                                                \
              .mul_shared_vartime = group_mul_shared_vartime,                                                \
              .msm_terms = group_msm_terms,                                                                  \
              .msm_vartime = group_msm_vartime},                                                             \
    .equation = {.subtract_residues_vartime = equation_subtract_residues_vartime,                            \
                 .sums_vartime = equation_sums_vartime,                                                      \
                 .holds_vartime = equation_holds_vartime}
