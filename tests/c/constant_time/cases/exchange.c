/* X25519 and Kummer. Nothing is declassified: the flags that refuse a row stay secret inside the kernels. */
#include "constant_time/cases.h"

typedef void mult_kernel(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch);

static void x25519_public_keys(const ct_call *c) {
    uint8_t *keys = ct_output(32 * c->count), *secrets = ct_secret(32 * c->count);
    c->backend->exchange.x25519_public_keys(keys, secrets, 32, c->count, c->base, c->scratch);
    ct_expect_secret(keys, 32 * c->count);
}

/* The points are secret too: a blinded one may be. */
static void mult(const ct_call *c, mult_kernel *kernel, size_t width, bool bare) {
    const uint8_t *points =
        width == LC_KUMMER_BYTES ? ct_secret_kummer_points(c->count) : ct_secret(width * c->count);
    const lc_exchanges in = {ct_secret(32 * c->count), points, 32, width,
                             bare ? NULL : ct_secret(LC_SEED_BYTES)};
    uint8_t *out = ct_output(width * c->count), *ok = ct_output(c->count);
    kernel(out, ok, &in, c->count, c->scratch);
    ct_expect_secret(out, width * c->count);
    ct_expect_secret(ok, c->count);
}

static void x25519(const ct_call *c) { mult(c, c->backend->exchange.x25519, 32, false); }
static void kummer_exchange(const ct_call *c) { mult(c, c->backend->exchange.kummer, 48, false); }
static void kummer_bare(const ct_call *c) { mult(c, c->backend->exchange.kummer, 48, true); }
static void box_keys(const ct_call *c) { mult(c, c->backend->exchange.box_keys, 32, false); }

static void from_ed25519_secret_keys(const ct_call *c) {
    uint8_t *out = ct_output(32 * c->count);
    c->backend->exchange.from_ed25519_secret_keys(out, ct_secret(32 * c->count), 32, c->count, c->scratch);
    ct_expect_secret(out, 32 * c->count);
}

CT_SUITE(EXCHANGE, CT_CASE(x25519_public_keys), CT_CASE(x25519), CT_CASE(kummer_exchange),
         CT_CASE(kummer_bare), CT_CASE(box_keys), CT_CASE(from_ed25519_secret_keys))
