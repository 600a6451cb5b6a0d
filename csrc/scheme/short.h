/* The short path: each kernel turns plain arguments into columns, and calls the kernel for any number of
 * rows. */
#ifndef LC_SCHEME_SHORT_H
#define LC_SCHEME_SHORT_H

#include "scheme/ed25519_few.h"
#include "scheme/ed25519_sign.h"
#include "scheme/group_products.h"
#include "scheme/hashes.h"
#include "scheme/kummer_exchange.h"
#include "scheme/x25519.h"

typedef struct {
    int64_t starts[LC_SHORT_VERIFY_ROWS], lengths[LC_SHORT_VERIFY_ROWS];
} short_spans;

typedef struct {
    union {
        few_scratch few;
        sign_scratch sign;
        x25519_scratch x25519;
        kummer_scratch kummer;
        hmac_scratch hmac;
        products_scratch products;
    } inner; /* first, so that the kernels can take the whole scratch as their own */
    short_spans spans[2];
    uint8_t keys[64 * LC_SHORT_ROWS]; /* the public keys of signing, what HKDF extracts, or flags */
} short_scratch;

/* A column of any lengths, whose spans go into slot `slot` of the scratch. */
OUTLINE lc_messages short_column(void *scratch, int slot, size_t count, const uint8_t *rows,
                                 const int64_t *lengths, size_t length) {
    short_spans *spans = &((short_scratch *)scratch)->spans[slot];
    int64_t start = 0;
    for (size_t i = 0; i < count; i++) {
        spans->starts[i] = start;
        spans->lengths[i] = lengths ? lengths[i] : (int64_t)length;
        if (lengths) start += lengths[i];
    }
    return (lc_messages){rows, spans->starts, spans->lengths};
}

/* ---- Keys and signatures ---- */

static unsigned short_ed25519_public_keys(void *scratch, const lc_secret_base *base, uint8_t *keys,
                                          size_t count, const uint8_t *secrets, size_t stride) {
    ed25519_public_keys(keys, secrets, stride, count, base, scratch);
    return 1;
}

static unsigned short_x25519_public_keys(void *scratch, const lc_secret_base *base, uint8_t *keys,
                                         size_t count, const uint8_t *secrets, size_t stride) {
    x25519_public_keys(keys, secrets, stride, count, base, scratch);
    return 1;
}

/* Signs with secrets of `size` bytes. Returns whether what follows each seed is its public key. */
INLINE bool short_sign_and_compare(short_scratch *s, const lc_secret_base *base, uint8_t *signatures,
                                   size_t count, const lc_column *secrets, size_t size,
                                   const lc_messages *messages, const lc_domain *domain) {
    const size_t keys = secrets->stride ? count : 1;
    uint64_t difference = 0;
    ed25519_sign(signatures, s->keys, secrets->rows, secrets->stride, domain, messages, count, base, s);
    for (size_t i = 0; i < keys; i++) {
        for (size_t at = 32; at < size; at += 8)
            difference |= load64(secrets->rows + size * i + at) ^ load64(s->keys + 32 * i + (at - 32));
    }
    wipe(s->keys, 32 * keys); /* they are public, but nothing that depends on a seed may stay behind */
    return !difference;
}

static unsigned short_sign(void *scratch, const lc_secret_base *base, uint8_t *signatures, size_t count,
                           const uint8_t *secrets, size_t stride, const uint8_t *messages,
                           const int64_t *lengths, size_t length, const uint8_t *domain, size_t domain_size) {
    const lc_messages texts = short_column(scratch, 0, count, messages, lengths, length);
    return short_sign_and_compare(scratch, base, signatures, count, &(lc_column){secrets, stride}, 32, &texts,
                                  &(lc_domain){domain, domain_size});
}

static unsigned short_sign_with_pairs(void *scratch, const lc_secret_base *base, uint8_t *signatures,
                                      size_t count, const uint8_t *secrets, size_t stride,
                                      const uint8_t *messages, const int64_t *lengths, size_t length,
                                      const uint8_t *domain, size_t domain_size) {
    const lc_messages texts = short_column(scratch, 0, count, messages, lengths, length);
    return short_sign_and_compare(scratch, base, signatures, count, &(lc_column){secrets, stride}, 64, &texts,
                                  &(lc_domain){domain, domain_size});
}

static unsigned short_sign_with_signer(void *scratch, const lc_secret_base *base, uint8_t *signatures,
                                       size_t count, const uint8_t *signer, size_t stride,
                                       const uint8_t *messages, const int64_t *lengths, size_t length,
                                       const uint8_t *domain, size_t domain_size) {
    if (stride) return 0;
    const lc_messages texts = short_column(scratch, 0, count, messages, lengths, length);
    ed25519_sign_with_signer(signatures, signer, &(lc_domain){domain, domain_size}, &texts, count, base,
                             scratch);
    return 1;
}

/* ---- Key exchange ---- */

#define SHORT_EXCHANGE(name, kernel)                                                                         \
    static unsigned name(void *scratch, uint8_t *out, uint8_t *ok, size_t count, const uint8_t *secrets,     \
                         size_t secret_stride, const uint8_t *peers, size_t peer_stride,                     \
                         const uint8_t *seed) {                                                              \
        uint8_t *flags = ok ? ok : ((short_scratch *)scratch)->keys;                                         \
        kernel(out, flags, &(lc_exchanges){secrets, peers, secret_stride, peer_stride, seed}, count,         \
               scratch);                                                                                     \
        const unsigned first = flags[0];                                                                     \
        if (!ok) wipe(flags, 1);                                                                             \
        return 1 + first;                                                                                    \
    }

SHORT_EXCHANGE(short_x25519, x25519_mult)
SHORT_EXCHANGE(short_kummer, kummer_mult)
SHORT_EXCHANGE(short_box_keys, x25519_box_keys)

/* ---- Verification ---- */

static unsigned short_verify_vartime(void *scratch, const lc_public_base *base, uint8_t *verdicts,
                                     size_t count, const uint8_t *keys, size_t key_stride,
                                     const uint8_t *messages, const int64_t *lengths, size_t length,
                                     const uint8_t *signatures, size_t signature_stride,
                                     const uint8_t *domain, size_t domain_size, unsigned rules,
                                     const lc_key_tables *tables) {
    const few_rows rows = {{keys, key_stride},
                           {signatures, signature_stride},
                           short_column(scratch, 0, count, messages, lengths, length),
                           {domain, domain_size}};
    uint8_t only, *out = verdicts ? verdicts : &only;
    return few_verify_vartime(out, &rows, count, tables, NULL, rules, base, scratch, NULL) ? 1u + out[0] : 0;
}

static unsigned short_verify_together_vartime(void *scratch, const lc_public_base *base, void *work,
                                              uint8_t *verdicts, size_t count, const uint8_t *keys,
                                              size_t key_stride, const uint8_t *messages,
                                              const int64_t *lengths, size_t length,
                                              const uint8_t *signatures, size_t signature_stride,
                                              const uint8_t *domain, size_t domain_size, unsigned rules,
                                              const uint8_t *random, size_t random_size) {
    if (random_size != LC_KEY_SEED_BYTES + count * LC_WEIGHT_BITS / 8) return 0;
    const few_rows rows = {{keys, key_stride},
                           {signatures, signature_stride},
                           short_column(scratch, 0, count, messages, lengths, length),
                           {domain, domain_size}};
    uint8_t only, *out = verdicts ? verdicts : &only;
    return few_verify_vartime(out, &rows, count, NULL, random, rules, base, scratch, work) ? 1u + out[0] : 0;
}

/* ---- Hashes ---- */

INLINE bool short_is_sha2(size_t digest_size) { return digest_size == 32 || digest_size == 64; }

static unsigned short_sha2(void *scratch, uint8_t *digests, size_t count, const uint8_t *messages,
                           const int64_t *lengths, size_t length, size_t digest_size, unsigned features) {
    const lc_messages texts = short_column(scratch, 0, count, messages, lengths, length);
    if (digest_size == 32) hashes_sha256(digests, &texts, count, features);
    if (digest_size == 64) hashes_sha512(digests, &texts, count);
    return short_is_sha2(digest_size);
}

static unsigned short_blake2b(void *scratch, uint8_t *digests, size_t count, const uint8_t *keys,
                              const int64_t *key_lengths, size_t key_length, const uint8_t *messages,
                              const int64_t *lengths, size_t length, size_t size) {
    const lc_messages own_keys = short_column(scratch, 0, count, keys, key_lengths, key_length);
    const lc_messages texts = short_column(scratch, 1, count, messages, lengths, length);
    if (size < 1 || size > 64) return 0;
    for (size_t i = 0; i < count; i++) {
        if (own_keys.lengths[i] > 64) return 0;
    }
    hashes_blake2b(digests, size, &own_keys, &texts, count);
    return 1;
}

static unsigned short_hmac(void *scratch, uint8_t *digests, size_t count, const uint8_t *keys,
                           const int64_t *key_lengths, size_t key_length, const uint8_t *messages,
                           const int64_t *lengths, size_t length, size_t digest_size, unsigned features) {
    const lc_messages own_keys = short_column(scratch, 0, count, keys, key_lengths, key_length);
    const lc_messages texts = short_column(scratch, 1, count, messages, lengths, length);
    if (!short_is_sha2(digest_size)) return 0;
    hashes_hmac(digests, &(lc_sha2){digest_size, features}, &own_keys, &texts, count, scratch);
    return 1;
}

static unsigned short_hkdf(void *scratch, uint8_t *out, size_t count, const uint8_t *secrets,
                           const int64_t *secret_lengths, size_t secret_length, const uint8_t *salts,
                           const int64_t *salt_lengths, size_t salt_length, const uint8_t *infos,
                           const int64_t *info_lengths, size_t info_length, size_t out_size,
                           size_t digest_size, unsigned features) {
    short_scratch *s = scratch;
    if (out_size < 1 || out_size > 255 * digest_size) return 0;
    if (!short_hmac(s, s->keys, count, salts, salt_lengths, salt_length, secrets, secret_lengths,
                    secret_length, digest_size, features))
        return 0;
    short_spans *spans = &s->spans[0];
    for (size_t i = 0; i < count; i++) {
        spans->starts[i] = (int64_t)(digest_size * i);
        spans->lengths[i] = (int64_t)digest_size;
    }
    const lc_messages extracted = {s->keys, spans->starts, spans->lengths};
    const lc_messages texts = short_column(s, 1, count, infos, info_lengths, info_length);
    hashes_hkdf_expand(out, out_size, &(lc_sha2){digest_size, features}, &extracted, &texts, count, s);
    wipe(s->keys, digest_size * count);
    return 1;
}

#endif
