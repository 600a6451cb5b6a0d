/* Hashes. The messages may be secret, but not their lengths. */
#ifndef LC_API_HASHES_H
#define LC_API_HASHES_H

#include "api/rows.h"

typedef struct {
    /* `features` are those of lc_cpu_features, or fewer: they say whether SHA instructions may be used. */
    void (*sha256)(uint8_t *digests, const lc_messages *messages, size_t count, unsigned features);
    void (*sha512)(uint8_t *digests, const lc_messages *messages, size_t count);
} lc_hashes;

#endif
