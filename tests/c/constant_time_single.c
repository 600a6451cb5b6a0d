/* The entries for one row. What they return is for the caller to act on, and is not read here. */
#include "constant_time.h"

static void sign(const ct_call *c) {
    uint8_t *signature = ct_output(64);
    c->backend->single.sign(signature, ct_secret(64), 64, NULL, 0, ct_secret(150), 150, c->base, c->scratch);
    ct_expect_secret(signature, 64);
}

static void x25519(const ct_call *c) {
    uint8_t *shared = ct_output(32);
    c->backend->single.x25519(shared, ct_secret(32), ct_secret(32), c->scratch);
    ct_expect_secret(shared, 32);
}

static void kummer(const ct_call *c) {
    uint8_t *shared = ct_output(48);
    c->backend->single.kummer(shared, ct_secret(32), ct_secret(48), c->scratch);
    ct_expect_secret(shared, 48);
}

CT_MAIN(CT_CASE(sign), CT_CASE(x25519), CT_CASE(kummer))
