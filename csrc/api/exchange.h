/* Key exchange, and the kernels for a single row. */
#ifndef LC_API_EXCHANGE_H
#define LC_API_EXCHANGE_H

#include "api/ed25519.h"

/* The sizes of a point. */
enum { LC_X25519_BYTES = 32, LC_KUMMER_BYTES = 48 };

enum { LC_SEED_BYTES = 48 };

/* Secret scalars of 32 bytes, and points. A refused product is replaced by bytes that come from `seed`, which
 * is LC_SEED_BYTES of randomness that no other call has had. If it is NULL, even the refused products are
 * written. */
typedef struct {
    const uint8_t *scalars, *points;
    size_t scalar_stride, point_stride;
    const uint8_t *seed;
} lc_exchanges;

/* ok gets a byte for each row: 1, or 0 where the point or the product is refused. */
typedef struct {
    void (*x25519_public_keys)(uint8_t *keys, const uint8_t *secrets, size_t stride, size_t count,
                               const lc_secret_base *base, void *scratch);
    void (*x25519)(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch);
    void (*kummer)(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch);
    /* x25519 and then HSalsa20, as in NaCl's crypto_box_beforenm. It needs a seed. */
    void (*box_keys)(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch);
    /* Ed25519 keys as X25519 keys. A public key gives zeros unless it is a multiple of B other than the
     * identity. */
    void (*from_ed25519_public_keys)(uint8_t *out, uint8_t *ok, const uint8_t *keys, size_t stride,
                                     size_t count, void *scratch);
    void (*from_ed25519_secret_keys)(uint8_t *out, const uint8_t *seeds, size_t stride, size_t count,
                                     void *scratch);
} lc_exchange;

/* ---- One row ---- */

/* The same results as the kernels above give for one row: a verdict, a signature, or a product and its ok. */
typedef struct {
    void (*verify_vartime)(uint8_t *verdict, const uint8_t *key, const uint8_t *signature,
                           const uint8_t *domain, size_t domain_size, const uint8_t *message, int64_t length,
                           const lc_key_tables *tables, unsigned rules, const lc_public_base *base,
                           void *scratch);
    /* The secret is a seed, or 64 bytes of seed and public key. Returns 0 unless that key is wrong. */
    uint64_t (*sign)(uint8_t *signature, const uint8_t *secret, size_t secret_size, const uint8_t *domain,
                     size_t domain_size, const uint8_t *message, int64_t length, const lc_secret_base *base,
                     void *scratch);
    uint8_t (*x25519)(uint8_t *out, const uint8_t *secret, const uint8_t *peer, const uint8_t *seed,
                      void *scratch);
    uint8_t (*kummer)(uint8_t *out, const uint8_t *secret, const uint8_t *peer, const uint8_t *seed,
                      void *scratch);
} lc_single;

#endif
