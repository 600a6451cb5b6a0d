/* SHA-256 (FIPS 180-4), one message to each 32-bit lane, or by the CPU's SHA instructions where those are
 * faster. Only lengths decide branches and addresses. */
#ifndef LC_HASH_SHA256_H
#define LC_HASH_SHA256_H

#include "cpu.h"
#include "hash/sha2_rows.h"

#define COMPRESS sha256_compress_one
#define BITS 32
#define WORD uint32_t
#define ROR ROR32
#define OPAQUE(x) ((uint32_t)opaque(x))
#include "hash/sha2_compress.h"

#define COMPRESS sha256_compress_lanes
#define BITS 32
#define WORD vec_u32
#define ROR ROR32
#define OPAQUE(x) ((vec_u32)v_opaque((vec)(x)))
#include "hash/sha2_compress.h"

/* For a CPU without SHA instructions. */
OUTLINE void sha256_rows_in_lanes(uint8_t *digests, const sha2_input *in, size_t count) {
    const sha2_method lanes = {4, LANES_U32, true, sha256_compress_lanes, sha256_compress_one, .few = 1};
    sha2_rows(lanes, digests, in, count);
}

#ifdef SHA256_STREAMS
/* These two compress by the SHA instructions: a block of one message, and a block of each stream. */
OUTLINE void sha256_native_one(void *state, const uint8_t *const block[]) {
    sha256_native(state, block, 1, SHA256_ROUND);
}

OUTLINE void sha256_native_streams(void *states, const uint8_t *const blocks[]) {
    sha256_native(states, blocks, SHA256_STREAMS, SHA256_ROUND);
}

/* Measured on Zen 5: the SHA instructions beat 8 lanes, and lose to 16 unless a third of those are idle. */
OUTLINE void sha256_rows_native(uint8_t *digests, const sha2_input *in, size_t count) {
    const sha2_method lanes = {4, LANES_U32, true, sha256_compress_lanes, sha256_native_one, .few = 6};
    const sha2_method streams = {4,       SHA256_STREAMS, false, sha256_native_streams, sha256_native_one,
                                 .few = 1};
    if (LANES_U32 >= 16 && count > 10) {
        sha2_rows(lanes, digests, in, count);
    } else {
        sha2_rows(streams, digests, in, count);
    }
}
#endif

/* Writes `count` digests of 32 bytes. `features` are those of lc_cpu_features, or fewer. */
INLINE void sha256_rows(uint8_t *digests, const sha2_input *in, size_t count, unsigned features) {
#ifdef SHA256_STREAMS
    if (features & CPU_SHA) {
        sha256_rows_native(digests, in, count);
        return;
    }
#endif
    (void)features;
    sha256_rows_in_lanes(digests, in, count);
}

#endif
