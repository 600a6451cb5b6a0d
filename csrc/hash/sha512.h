/* SHA-512 (FIPS 180-4), one message to a lane. Only lengths decide branches and addresses. */
#ifndef LC_HASH_SHA512_H
#define LC_HASH_SHA512_H

#include "hash/sha2_rows.h"

#define COMPRESS sha512_compress_one
#define BITS 64
#define WORD uint64_t
#define ROR(x, n) ((x) >> (n) | (x) << (64 - (n)))
#define OPAQUE opaque
#include "hash/sha2_compress.h"

#define COMPRESS sha512_compress_lanes
#define BITS 64
#define WORD vec
#define ROR v_ror
#define OPAQUE v_opaque
#ifdef NATIVE_GATHER_BIG_ENDIAN
#define GATHER v_gather_big_endian
#endif
#include "hash/sha2_compress.h"

/* Writes `count` digests of 64 bytes. */
OUTLINE void sha512_rows(uint8_t *digests, const sha2_input *in, size_t count) {
    const sha2_method lanes = {8, LANES, true, sha512_compress_lanes, sha512_compress_one, .few = 1};
    sha2_rows(lanes, digests, in, count);
}

#endif
