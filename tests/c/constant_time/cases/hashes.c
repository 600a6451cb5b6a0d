/* SHA-256 and SHA-512 of secret messages, whose lengths are public. Valgrind hides the SHA instructions, so
 * only the other checks run those. */
#include "constant_time/cases.h"

static void sha256(const ct_call *c, unsigned features) {
    const size_t count = 2 * c->count - 1; /* it has twice as many lanes */
    const lc_messages messages = ct_secret_messages(count);
    uint8_t *digests = ct_output(32 * count);
    c->backend->hashes.sha256(digests, &messages, count, features);
    ct_expect_secret(digests, 32 * count);
}

static void sha256_in_lanes(const ct_call *c) { sha256(c, 0); }
static void sha256_by_any_instructions(const ct_call *c) { sha256(c, lc_cpu_features()); }

static void sha512(const ct_call *c) {
    const lc_messages messages = ct_secret_messages(c->count);
    uint8_t *digests = ct_output(64 * c->count);
    c->backend->hashes.sha512(digests, &messages, c->count);
    ct_expect_secret(digests, 64 * c->count);
}

CT_SUITE(HASHES, CT_CASE(sha256_in_lanes), CT_CASE(sha256_by_any_instructions), CT_CASE(sha512))
