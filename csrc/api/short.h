/* The short path: a whole call of up to LC_SHORT_ROWS rows in one step. The results are those of the other
 * kernels. The arguments are plain, since Python passes those much faster than structs.
 *
 * They come in this order: memory, outputs, the number of rows, columns, options. A column of one width is a
 * pointer and a stride. A column of any lengths is its rows end to end, their lengths, and 0; or one value
 * for every row, NULL, and its length. Nothing may change during the call.
 *
 * A kernel returns 0 if it declines, and its outputs then mean nothing. Otherwise it returns 1 plus the first
 * row's verdict or flag, if it has those. For one row, `verdicts` and `ok` may therefore be NULL. */
#ifndef LC_API_SHORT_H
#define LC_API_SHORT_H

#include "api/ed25519.h"
#include "api/groups.h"

/* Verification takes more rows than the other kernels. */
enum { LC_SHORT_ROWS = 256, LC_SHORT_VERIFY_ROWS = 2048 };

typedef unsigned (*lc_short_public_keys)(void *scratch, const lc_secret_base *base, uint8_t *keys,
                                         size_t count, const uint8_t *secrets, size_t stride);

typedef unsigned (*lc_short_sign)(void *scratch, const lc_secret_base *base, uint8_t *signatures,
                                  size_t count, const uint8_t *secrets, size_t stride,
                                  const uint8_t *messages, const int64_t *lengths, size_t length,
                                  const uint8_t *domain, size_t domain_size);

/* `seed` is as in lc_exchanges. */
typedef unsigned (*lc_short_exchange)(void *scratch, uint8_t *out, uint8_t *ok, size_t count,
                                      const uint8_t *secrets, size_t secret_stride, const uint8_t *peers,
                                      size_t peer_stride, const uint8_t *seed);

/* The operations of `group`, after LC_ADD, LC_SUBTRACT and LC_MULTIPLY, which are for two scalars. A comment
 * names the columns, if there are several. A sum is written to the first row, and a flag is a row of a byte.
 */
enum {
    LC_INVERT = 3,
    LC_SUM_SCALARS,
    LC_DECODE_SCALARS,
    LC_REDUCE_32,
    LC_REDUCE_64,
    LC_MUL_BASE,        /* with the lc_secret_base */
    LC_MUL_POINTS,      /* a, P */
    LC_ADD_POINTS,      /* P, Q */
    LC_SUBTRACT_POINTS, /* P, Q */
    LC_TIMES_EIGHT,
    LC_SUM_POINTS,
    LC_SELECT_POINTS, /* flags, P, Q */
    LC_IS_TORSION_FREE,
    LC_FROM_UNIFORM,
    LC_ENCODE_EDWARDS25519,
    LC_ENCODE_RISTRETTO255,
    LC_EQUAL_EDWARDS25519, /* P, Q */
    LC_EQUAL_RISTRETTO255, /* P, Q */
    LC_CONVERT_SECRET_KEYS,
    /* Those of `group_vartime`. */
    LC_DOUBLE_MUL_BASE, /* a, b, Q, for a B + b Q, with the lc_public_base */
    LC_DOUBLE_MUL,      /* a, b, Q, P, for a P + b Q */
    LC_DECODE_EDWARDS25519,
    LC_DECODE_RISTRETTO255,
    LC_CONVERT_PUBLIC_KEYS
};

/* It declines if a scalar is not below L, or if any row would fail. `base` and the columns that the operation
 * does not use may be NULL. */
typedef unsigned (*lc_short_group)(void *scratch, const void *base, unsigned operation, void *out,
                                   size_t count, const uint8_t *a, size_t a_stride, const uint8_t *b,
                                   size_t b_stride, const uint8_t *c, size_t c_stride, const uint8_t *d,
                                   size_t d_stride);

typedef struct {
    lc_short_public_keys ed25519_public_keys, x25519_public_keys;
    /* The secrets are seeds; or pairs of seed and public key, declined if a key is wrong; or one signer of
     * LC_SIGNER_BYTES. */
    lc_short_sign sign, sign_with_pairs, sign_with_signer;
    lc_short_exchange x25519, kummer, box_keys;
    /* `tables` may be NULL. It then declines if one key seems to have rows enough to be worth a table. */
    unsigned (*verify_vartime)(void *scratch, const lc_public_base *base, uint8_t *verdicts, size_t count,
                               const uint8_t *keys, size_t key_stride, const uint8_t *messages,
                               const int64_t *lengths, size_t length, const uint8_t *signatures,
                               size_t signature_stride, const uint8_t *domain, size_t domain_size,
                               unsigned rules, const lc_key_tables *tables);
    /* The same without tables, but it tries one equation first. It declines unless `random` has
     * LC_KEY_SEED_BYTES and then LC_WEIGHT_BITS for each row. They must be secret and uniform. */
    unsigned (*verify_together_vartime)(void *scratch, const lc_public_base *base, void *work,
                                        uint8_t *verdicts, size_t count, const uint8_t *keys,
                                        size_t key_stride, const uint8_t *messages, const int64_t *lengths,
                                        size_t length, const uint8_t *signatures, size_t signature_stride,
                                        const uint8_t *domain, size_t domain_size, unsigned rules,
                                        const uint8_t *random, size_t random_size);
    lc_short_group group, group_vartime;
    /* A hash's first option is the size of a row of its output. It declines a size or key that it cannot
     * take. `digest_size` and `features` are as in lc_sha2. */
    unsigned (*sha2)(void *scratch, uint8_t *digests, size_t count, const uint8_t *messages,
                     const int64_t *lengths, size_t length, size_t digest_size, unsigned features);
    unsigned (*blake2b)(void *scratch, uint8_t *digests, size_t count, const uint8_t *keys,
                        const int64_t *key_lengths, size_t key_length, const uint8_t *messages,
                        const int64_t *lengths, size_t length, size_t size);
    unsigned (*hmac)(void *scratch, uint8_t *digests, size_t count, const uint8_t *keys,
                     const int64_t *key_lengths, size_t key_length, const uint8_t *messages,
                     const int64_t *lengths, size_t length, size_t digest_size, unsigned features);
    unsigned (*hkdf)(void *scratch, uint8_t *out, size_t count, const uint8_t *secrets,
                     const int64_t *secret_lengths, size_t secret_length, const uint8_t *salts,
                     const int64_t *salt_lengths, size_t salt_length, const uint8_t *infos,
                     const int64_t *info_lengths, size_t info_length, size_t out_size, size_t digest_size,
                     unsigned features);
} lc_short;

#endif
