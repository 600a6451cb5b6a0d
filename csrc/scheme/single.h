/* Entry points for one row. Plain arguments are cheaper to pass from Python than columns are. The kernels
 * notice that the row is alone, and spread it over four lanes where the back end can (see
 * field/p25519_quad.h). */
#ifndef LC_SCHEME_SINGLE_H
#define LC_SCHEME_SINGLE_H

#include "scheme/ed25519_few.h"
#include "scheme/ed25519_sign.h"
#include "scheme/kummer_exchange.h"
#include "scheme/x25519.h"

static void single_verify_vartime(uint8_t *verdict, const uint8_t key[32], const uint8_t signature[64],
                                  const uint8_t *domain, size_t domain_size, const uint8_t *message,
                                  int64_t length, const lc_key_tables *tables, unsigned rules,
                                  const lc_public_base *base, void *scratch) {
    ed25519_verify_few_vartime(verdict, key, signature, message, &length, 1, domain, domain_size, tables,
                               NULL, 1, rules, base, scratch, NULL);
}

static uint64_t single_sign(uint8_t signature[64], const uint8_t *secret, size_t secret_size,
                            const uint8_t *domain, size_t domain_size, const uint8_t *message, int64_t length,
                            const lc_secret_base *base, void *scratch) {
    uint8_t key[32];
    uint64_t difference = 0;
    ed25519_sign(signature, key, secret, 0, &(lc_domain){domain, domain_size},
                 &(lc_messages){message, &(int64_t){0}, &length}, 1, base, scratch);
    for (size_t i = 32; i < secret_size; i += 8) difference |= load64(secret + i) ^ load64(key + (i - 32));
    wipe(key, sizeof key); /* The key is public, but the checks allow nothing on the stack that depends on a
                              seed. */
    return difference;
}

static uint8_t single_x25519(uint8_t out[32], const uint8_t secret[32], const uint8_t peer[32],
                             const uint8_t *seed, void *scratch) {
    uint8_t ok;
    x25519_mult(out, &ok, &(lc_exchanges){.scalars = secret, .points = peer, .seed = seed}, 1, scratch);
    return ok;
}

static uint8_t single_kummer(uint8_t out[48], const uint8_t secret[32], const uint8_t peer[48],
                             const uint8_t *seed, void *scratch) {
    uint8_t ok;
    kummer_mult(out, &ok, &(lc_exchanges){.scalars = secret, .points = peer, .seed = seed}, 1, scratch);
    return ok;
}

#endif
