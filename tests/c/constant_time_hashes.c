/* SHA-256 and SHA-512 of secret messages, whose lengths are public. Valgrind hides the SHA instructions, so
 * only the search for traces runs those. */
#include "constant_time.h"

static void sha256(const ct_call *c, unsigned features) {
    const lc_messages messages = ct_secret_messages(c->count);
    uint8_t *digests = ct_output(32 * c->count);
    c->backend->hashes.sha256(digests, &messages, c->count, features);
    ct_expect_secret(digests, 32 * c->count);
}

static void sha256_in_lanes(const ct_call *c) { sha256(c, 0); }
static void sha256_by_any_instructions(const ct_call *c) { sha256(c, lc_cpu_features()); }

static void sha512(const ct_call *c) {
    const lc_messages messages = ct_secret_messages(c->count);
    uint8_t *digests = ct_output(64 * c->count);
    c->backend->hashes.sha512(digests, &messages, c->count);
    ct_expect_secret(digests, 64 * c->count);
}

CT_MAIN(CT_CASE(sha256_in_lanes), CT_CASE(sha256_by_any_instructions), CT_CASE(sha512))
