/* Hashes and boxes of secret messages under secret keys, whose lengths are public. Valgrind hides the SHA
 * instructions, so only the other checks run those. */
#include "constant_time/cases.h"

static void sha256(const ct_call *c, unsigned features) {
    const size_t count = 2 * c->count - 1; /* it has twice as many lanes */
    const lc_messages messages = ct_secret_messages(count);
    uint8_t *digests = ct_output(32 * count);
    c->backend->hashes.sha256(digests, &messages, count, features);
    ct_expect_secret(digests, 32 * count);
}

static void sha256_in_lanes(const ct_call *c) { sha256(c, 0); }
static void sha256_by_any_instructions(const ct_call *c) { sha256(c, lc_cpu_features()); }

static void sha512(const ct_call *c) {
    const lc_messages messages = ct_secret_messages(c->count);
    uint8_t *digests = ct_output(64 * c->count);
    c->backend->hashes.sha512(digests, &messages, c->count);
    ct_expect_secret(digests, 64 * c->count);
}

/* Secret keys, whose lengths are spread from 0 to `longest`. */
static lc_messages secret_keys(size_t count, size_t longest) {
    static int64_t starts[CT_MAX_ROWS], lengths[CT_MAX_ROWS];
    for (size_t i = 0; i < count; i++) {
        starts[i] = (int64_t)i;
        lengths[i] = (int64_t)((longest + 33 * i) % (longest + 1));
    }
    return (lc_messages){ct_secret(count + longest), starts, lengths};
}

static void blake2b(const ct_call *c) {
    const lc_messages keys = secret_keys(c->count, 64), messages = ct_secret_messages(c->count);
    uint8_t *digests = ct_output(33 * c->count);
    c->backend->hashes.blake2b(digests, 33, &keys, &messages, c->count);
    ct_expect_secret(digests, 33 * c->count);
}

static void hmac(const ct_call *c, lc_sha2 hash) {
    const lc_messages keys = secret_keys(c->count, 130), messages = ct_secret_messages(c->count);
    uint8_t *digests = ct_output(hash.digest_size * c->count);
    c->backend->hashes.hmac(digests, &hash, &keys, &messages, c->count, c->scratch);
    ct_expect_secret(digests, hash.digest_size * c->count);
}

static void hkdf_expand(const ct_call *c, lc_sha2 hash) {
    const lc_messages keys = secret_keys(c->count, hash.digest_size), infos = ct_secret_messages(c->count);
    uint8_t *derived = ct_output(70 * c->count);
    c->backend->hashes.hkdf_expand(derived, 70, &hash, &keys, &infos, c->count, c->scratch);
    ct_expect_secret(derived, 70 * c->count);
}

static void hmac_sha256(const ct_call *c) { hmac(c, (lc_sha2){32, lc_cpu_features()}); }
static void hmac_sha512(const ct_call *c) { hmac(c, (lc_sha2){64, 0}); }
static void hkdf_sha256(const ct_call *c) { hkdf_expand(c, (lc_sha2){32, lc_cpu_features()}); }
static void hkdf_sha512(const ct_call *c) { hkdf_expand(c, (lc_sha2){64, 0}); }

static void poly1305(const ct_call *c) {
    const lc_messages messages = ct_secret_messages(c->count);
    uint8_t *tags = ct_output(16 * c->count);
    c->backend->hashes.poly1305(tags, &(lc_column){ct_secret(32 * c->count), 32}, &messages, c->count);
    ct_expect_secret(tags, 16 * c->count);
}

/* Random boxes would all fail. So a row whose secret starts with an even byte becomes a true box: 101 zeros,
 * under a key and a nonce of zeros. The verdicts then depend on the secret too. */
static void open_secretboxes(const ct_call *c) {
    enum { TAG_AT = 32, NONCE_AT = 48, TEXT_AT = 72, TEXT_SIZE = 101, ROW_SIZE = 176 };
    static const uint64_t true_box[ROW_SIZE / 8] = {[TAG_AT / 8] = 0x60eccff6496861b4, 0x53d3619a0325c627};
    static int64_t starts[CT_MAX_ROWS], lengths[CT_MAX_ROWS];
    const uint8_t *secret = ct_secret(ROW_SIZE * c->count);
    uint8_t *rows = ct_output(ROW_SIZE * c->count);
    for (size_t i = 0; i < c->count; i++) {
        const uint64_t spoil = ct_mask(secret[ROW_SIZE * i] & 1);
        for (size_t at = 0; at < ROW_SIZE; at += 8)
            store64(rows + ROW_SIZE * i + at,
                    true_box[at / 8] ^ (load64(secret + ROW_SIZE * i + at) & spoil));
        starts[i] = (int64_t)(ROW_SIZE * i + TEXT_AT);
        lengths[i] = TEXT_SIZE;
    }
    const lc_secretboxes in = {
        {rows, ROW_SIZE}, {rows + NONCE_AT, ROW_SIZE}, {rows + TAG_AT, ROW_SIZE}, {rows, starts, lengths}};
    uint8_t *texts = ct_output(TEXT_SIZE * c->count), *ok = ct_output(c->count);
    c->backend->hashes.open_secretboxes(texts, ok, &in, c->count, c->scratch);
    ct_expect_secret(texts, TEXT_SIZE * c->count);
    ct_expect_secret(ok, c->count);
}

CT_SUITE(HASHES, CT_CASE(sha256_in_lanes), CT_CASE(sha256_by_any_instructions), CT_CASE(sha512),
         CT_CASE(blake2b), CT_CASE(hmac_sha256), CT_CASE(hmac_sha512), CT_CASE(hkdf_sha256),
         CT_CASE(hkdf_sha512), CT_CASE(poly1305), CT_CASE(open_secretboxes))
