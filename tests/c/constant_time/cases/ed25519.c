/* Ed25519 keys and signatures. Nothing is declassified: even R and the public key stay secret throughout. */
#include "constant_time/cases.h"

static void public_keys(const ct_call *c) {
    uint8_t *keys = ct_output(32 * c->count);
    c->backend->ed25519.public_keys(keys, ct_secret(32 * c->count), 32, c->count, c->base, c->scratch);
    ct_expect_secret(keys, 32 * c->count);
}

/* The bytes of the messages are secret too. */
static void sign(const ct_call *c, size_t stride, size_t domain_size) {
    const lc_messages messages = ct_secret_messages(c->count);
    const lc_domain domain = {ct_public(domain_size), domain_size};
    uint8_t *signatures = ct_output(64 * c->count);
    c->backend->ed25519.sign(signatures, ct_output(32 * c->count), ct_secret(32 * c->count), stride, &domain,
                             &messages, c->count, c->base, c->scratch);
    ct_expect_secret(signatures, 64 * c->count);
}

static void sign_with_many_keys(const ct_call *c) { sign(c, 32, 0); }
static void sign_with_one_key_and_context(const ct_call *c) { sign(c, 0, 40); }

CT_SUITE(ED25519, CT_CASE(public_keys), CT_CASE(sign_with_many_keys), CT_CASE(sign_with_one_key_and_context))
