/* The kernels of key exchange, and their memory, for the table in kernels.h. */
#include "scheme/kummer_exchange.h"
#include "scheme/x25519.h"
#include "scheme/x25519_from_ed25519.h"

typedef union {
    x25519_scratch x25519;
    kummer_scratch kummer;
} exchange_table_scratch;

#define EXCHANGE_KERNELS                                                                                     \
    .exchange = {.x25519_public_keys = x25519_public_keys,                                                   \
                 .x25519 = x25519_mult,                                                                      \
                 .kummer = kummer_mult,                                                                      \
                 .box_keys = x25519_box_keys,                                                                \
                 .from_ed25519_public_keys = x25519_from_ed25519_public_keys,                                \
                 .from_ed25519_secret_keys = x25519_from_ed25519_secret_keys}
