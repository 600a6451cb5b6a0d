/* Key exchange. */
#ifndef LC_API_EXCHANGE_H
#define LC_API_EXCHANGE_H

#include "api/rows.h"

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

#endif
