/* The kernels of the hashes, and their memory, for the table in kernels.h. */
#include "scheme/hashes.h"

typedef union {
    uint8_t none;
} hashes_table_scratch;

#define HASHES_KERNELS .hashes = {.sha256 = hashes_sha256, .sha512 = hashes_sha512}
