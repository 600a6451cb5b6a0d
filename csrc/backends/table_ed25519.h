/* The kernels of Ed25519, and their memory, for the table in kernels.h. */
#include "scheme/ed25519_equation.h"
#include "scheme/ed25519_keys.h"
#include "scheme/ed25519_sign.h"
#include "scheme/ed25519_verify.h"

typedef union {
    sign_scratch sign;
    verify_scratch verify;
    residues_scratch residues;
} ed25519_table_scratch;

typedef union {
    equation_work equation;
    keys_work keys;
} ed25519_table_work;

#define ED25519_KERNELS                                                                                      \
    .ed25519 = {.public_keys = ed25519_public_keys,                                                          \
                .sign = ed25519_sign,                                                                        \
                .sign_with_signer = ed25519_sign_with_signer,                                                \
                .hash_rows = ed25519_hash_rows,                                                              \
                .group_keys_vartime = ed25519_group_keys_vartime,                                            \
                .find_keys_vartime = ed25519_find_keys_vartime,                                              \
                .decode_vartime = ed25519_decode_vartime,                                                    \
                .screen_vartime = ed25519_screen_vartime,                                                    \
                .verify_halved_vartime = ed25519_verify_halved_vartime,                                      \
                .key_tables_vartime = ed25519_key_tables_vartime,                                            \
                .verify_tabled_vartime = ed25519_verify_tabled_vartime,                                      \
                .terms_vartime = ed25519_terms_vartime}
