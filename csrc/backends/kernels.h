/* Every kernel, over the simd and field headers already included, as the table named BACKEND.
 * lanecurve.h says what each needs and gives; a comment at its definition says only how. */
#include "scheme/ed25519_equation.h"
#include "scheme/ed25519_few.h"
#include "scheme/ed25519_sign.h"
#include "scheme/group_codecs.h"
#include "scheme/group_products.h"
#include "scheme/group_sums.h"
#include "scheme/hashes.h"
#include "scheme/kummer_exchange.h"
#include "scheme/scalars.h"
#include "scheme/x25519.h"
#include "scheme/x25519_from_ed25519.h"
#include "scheme/single.h"

typedef union {
    base_scratch base;
    sign_scratch sign;
    few_scratch few;
    terms_scratch terms;
    x25519_scratch x25519;
    kummer_scratch kummer;
    products_scratch products;
    msm_scratch msm;
} any_scratch;

typedef union {
    pippenger_buckets buckets;
    equation_work equation;
    keys_work keys;
} any_work;

const lc_backend BACKEND = {
    .name = BACKEND_NAME,
    .lanes = LANES,
    .scratch_size = sizeof(any_scratch),
    .public_base_size = sizeof(lc_public_base),
    .secret_base_size = sizeof(lc_secret_base),
    .term_size = sizeof(ge_niels_row),
    .work_size = sizeof(any_work),
    .comb_table_size = comb_table_size,
    .build_public_base = base_build_public,
    .build_secret_base = base_build_secret,
    .hashes = {.sha256 = hashes_sha256, .sha512 = hashes_sha512},
    .ed25519 =
        {
            .public_keys = ed25519_public_keys,
            .sign = ed25519_sign,
            .hash_rows = ed25519_hash_rows,
            .group_keys_vartime = ed25519_group_keys_vartime,
            .find_keys_vartime = ed25519_find_keys_vartime,
            .decode_vartime = ed25519_decode_vartime,
            .screen_vartime = ed25519_screen_vartime,
            .verify_halved_vartime = ed25519_verify_halved_vartime,
            .key_tables_vartime = ed25519_key_tables_vartime,
            .verify_tabled_vartime = ed25519_verify_tabled_vartime,
            .verify_few_vartime = ed25519_verify_few_vartime,
        },
    .equation = {.terms_vartime = equation_terms_vartime, .sums_vartime = equation_sums_vartime},
    .exchange =
        {
            .x25519_public_keys = x25519_public_keys,
            .x25519 = x25519_mult,
            .kummer = kummer_mult,
            .box_keys = x25519_box_keys,
            .from_ed25519_public_keys = x25519_from_ed25519_public_keys,
            .from_ed25519_secret_keys = x25519_from_ed25519_secret_keys,
        },
    .scalars =
        {
            .are_reduced = scalars_are_reduced,
            .reduce = scalars_reduce,
            .combine = scalars_combine,
            .invert = scalars_invert,
            .from_decimal = scalars_from_decimal,
        },
    .edwards25519 = {group_edwards_decode_vartime, group_edwards_encode, group_edwards_equal},
    .ristretto255 = {group_ristretto_decode, group_ristretto_encode, group_ristretto_equal},
    .group =
        {
            .is_torsion_free = group_is_torsion_free,
            .from_uniform = group_from_uniform,
            .add = group_add,
            .sum = group_sum,
            .mul = group_mul,
            .secret_table = group_secret_table,
            .mul_tabled = group_mul_tabled,
            .public_table_vartime = group_public_table_vartime,
            .double_mul_vartime = group_double_mul_vartime,
            .mul_shared_vartime = group_mul_shared_vartime,
            .msm_terms = group_msm_terms,
            .msm_step_vartime = group_msm_step_vartime,
        },
    .single =
        {
            .verify_vartime = single_verify_vartime,
            .sign = single_sign,
            .x25519 = single_x25519,
            .kummer = single_kummer,
        },
};
