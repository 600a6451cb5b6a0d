/* The digests of a column of messages. The messages may be secret, but their lengths are not. */
#ifndef LC_SCHEME_HASHES_H
#define LC_SCHEME_HASHES_H

#include "hash/sha256.h"
#include "hash/sha512.h"

static void hashes_sha256(uint8_t *digests, const lc_messages *messages, size_t count, unsigned features) {
    sha256_rows(digests, &(sha2_input){.messages = *messages}, count, features);
    wipe_stack();
}

static void hashes_sha512(uint8_t *digests, const lc_messages *messages, size_t count) {
    sha512_rows(digests, &(sha2_input){.messages = *messages}, count);
    wipe_stack();
}

#endif
