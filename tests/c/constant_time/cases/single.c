/* The entries for one row. What they return is for the caller to act on, and is not read here. */
#include "constant_time/cases.h"

static void single_sign(const ct_call *c) {
    if (c->count > 1) return;
    uint8_t *signature = ct_output(64), *pair = ct_secret(64);
    c->backend->ed25519.public_keys(pair + 32, pair, 32, 1, c->base, c->scratch);
    pair[63] ^= pair[0] & 1; /* a wrong public half, for some secrets */
    c->backend->single.sign(signature, pair, 64, NULL, 0, ct_secret(150), 150, c->base, c->scratch);
    ct_expect_secret(signature, 64);
}

static void single_x25519(const ct_call *c) {
    if (c->count > 1) return;
    uint8_t *shared = ct_output(32);
    c->backend->single.x25519(shared, ct_secret(32), ct_secret(32), ct_secret(LC_SEED_BYTES), c->scratch);
    ct_expect_secret(shared, 32);
}

static void single_kummer(const ct_call *c) {
    if (c->count > 1) return;
    uint8_t *shared = ct_output(48);
    c->backend->single.kummer(shared, ct_secret(32), ct_secret_kummer_points(1), ct_secret(LC_SEED_BYTES),
                              c->scratch);
    ct_expect_secret(shared, 48);
}

CT_SUITE(SINGLE, CT_CASE(single_sign), CT_CASE(single_x25519), CT_CASE(single_kummer))
