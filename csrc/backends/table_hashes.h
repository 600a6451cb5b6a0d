/* The kernels of the hashes, and their memory, for the table in kernels.h. */
#include "scheme/hashes.h"
#include "scheme/secretbox.h"

typedef union {
    hmac_scratch hmac;
    secretbox_scratch secretbox;
} hashes_table_scratch;

#define HASHES_KERNELS                                                                                       \
    .hashes = {.sha256 = hashes_sha256,                                                                      \
               .sha512 = hashes_sha512,                                                                      \
               .blake2b = hashes_blake2b,                                                                    \
               .hmac = hashes_hmac,                                                                          \
               .hkdf_expand = hashes_hkdf_expand,                                                            \
               .poly1305 = hashes_poly1305,                                                                  \
               .open_secretboxes = secretbox_open}
