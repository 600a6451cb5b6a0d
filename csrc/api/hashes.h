/* Hashes, and NaCl's secretbox. The bytes of messages and keys may be secret, but not their lengths. */
#ifndef LC_API_HASHES_H
#define LC_API_HASHES_H

#include "api/rows.h"

/* SHA-256 if digest_size is 32, and SHA-512 if it is 64. `features` are as for sha256 below. */
typedef struct {
    size_t digest_size;
    unsigned features;
} lc_sha2;

/* Keys of 32 bytes, nonces of 24 and tags of 16. */
typedef struct {
    lc_column keys, nonces, tags;
    lc_messages ciphertexts;
} lc_secretboxes;

typedef struct {
    /* `features` are those of lc_cpu_features, or fewer: they say whether SHA instructions may be used. */
    void (*sha256)(uint8_t *digests, const lc_messages *messages, size_t count, unsigned features);
    void (*sha512)(uint8_t *digests, const lc_messages *messages, size_t count);
    /* A digest has `size` bytes, from 1 to 64. A key has from 0 to 64. */
    void (*blake2b)(uint8_t *digests, size_t size, const lc_messages *keys, const lc_messages *messages,
                    size_t count);
    void (*hmac)(uint8_t *digests, const lc_sha2 *hash, const lc_messages *keys, const lc_messages *messages,
                 size_t count, void *scratch);
    /* The second step of HKDF; the first is hmac. A row has `length` bytes: at most 255 digests. */
    void (*hkdf_expand)(uint8_t *out, size_t length, const lc_sha2 *hash, const lc_messages *keys,
                        const lc_messages *infos, size_t count, void *scratch);
    /* Tags of 16 bytes under keys of 32. A secretbox derives these keys, so only here can tests choose them.
     */
    void (*poly1305)(uint8_t *tags, const lc_column *keys, const lc_messages *messages, size_t count);
    /* Writes the texts end to end, each as long as its ciphertext, and 1 in ok. A wrong tag gives zeros and
     * 0. The ciphertexts must not change meanwhile. */
    void (*open_secretboxes)(uint8_t *texts, uint8_t *ok, const lc_secretboxes *in, size_t count,
                             void *scratch);
} lc_hashes;

#endif
