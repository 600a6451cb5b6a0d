/* Every kernel, over the simd and field headers already included, as the table named BACKEND.
 * The headers of api/ say what each needs and gives; a comment at its definition says only how. */
#include "backends/table_ed25519.h"
#include "backends/table_groups.h"
#include "backends/table_hashes.h"
#include "backends/table_short.h"
#include "backends/table_exchange.h"
#include "backends/table_bench.h"
#include "backends/table_field.h"

typedef union {
    base_scratch base;
    hashes_table_scratch hashes;
    short_scratch short_path;
    ed25519_table_scratch ed25519;
    exchange_table_scratch exchange;
    groups_table_scratch groups;
    field_scratch field;
    bench_scratch bench;
} any_scratch;

typedef union {
    ed25519_table_work ed25519;
    groups_table_work groups;
} any_work;

const lc_backend BACKEND = {
    .name = BACKEND_NAME,
    .lanes = LANES,
    .scratch_size = sizeof(any_scratch),
    .public_base_size = sizeof(lc_public_base),
    .secret_base_size = sizeof(lc_secret_base),
    .term_size = sizeof(ge_niels_row),
    .work_size = sizeof(any_work),
    .field_vector_size = sizeof(fe),
    .field_limbs = FE_LIMBS,
    .comb_table_size = comb_table_size,
    .build_public_base = base_build_public,
    .build_secret_base = base_build_secret,
    HASHES_KERNELS,
    SHORT_KERNELS,
    ED25519_KERNELS,
    EXCHANGE_KERNELS,
    GROUPS_KERNELS,
    BENCH_KERNELS,
    FIELD_KERNELS,
};
