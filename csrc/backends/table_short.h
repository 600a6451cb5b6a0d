/* The kernels of the short path, for the table in kernels.h. */
#include "scheme/short_groups.h"

#define SHORT_KERNELS                                                                                        \
    .short_path = {.ed25519_public_keys = short_ed25519_public_keys,                                         \
                   .x25519_public_keys = short_x25519_public_keys,                                           \
                   .sign = short_sign,                                                                       \
                   .sign_with_pairs = short_sign_with_pairs,                                                 \
                   .sign_with_signer = short_sign_with_signer,                                               \
                   .x25519 = short_x25519,                                                                   \
                   .kummer = short_kummer,                                                                   \
                   .box_keys = short_box_keys,                                                               \
                   .verify_vartime = short_verify_vartime,                                                   \
                   .verify_together_vartime = short_verify_together_vartime,                                 \
                   .group = short_group,                                                                     \
                   .group_vartime = short_group_vartime,                                                     \
                   .sha2 = short_sha2,                                                                       \
                   .blake2b = short_blake2b,                                                                 \
                   .hmac = short_hmac,                                                                       \
                   .hkdf = short_hkdf}
