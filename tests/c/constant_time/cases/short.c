/* The kernels of the short path, and the signer. What they return is for the caller, and is not read here. */
#include "constant_time/cases.h"

static size_t rows_of(const ct_call *c) { return min_size(c->count, LC_SHORT_ROWS); }

/* Up to 40 bytes for each row. They are public. */
static const int64_t *lengths_of(size_t count) {
    static int64_t lengths[LC_SHORT_ROWS];
    for (size_t i = 0; i < count; i++) lengths[i] = (int64_t)(40 - 7 * i % 41);
    return lengths;
}

/* The three arguments of a secret column of any lengths. */
#define SECRET_COLUMN(count) ct_secret(40 * (count)), lengths_of(count), 0

static void public_keys(const ct_call *c, lc_short_public_keys kernel) {
    const size_t count = rows_of(c);
    uint8_t *keys = ct_output(32 * count);
    kernel(c->scratch, c->base, keys, count, ct_secret(32 * count), 32);
    ct_expect_secret(keys, 32 * count);
}

static void sign(const ct_call *c, lc_short_sign kernel, const uint8_t *secrets, size_t stride) {
    const size_t count = rows_of(c);
    uint8_t *signatures = ct_output(64 * count);
    kernel(c->scratch, c->base, signatures, count, secrets, stride, SECRET_COLUMN(count), NULL, 0);
    ct_expect_secret(signatures, 64 * count);
}

static void exchange(const ct_call *c, lc_short_exchange kernel, const uint8_t *peers, size_t width) {
    const size_t count = rows_of(c);
    uint8_t *shared = ct_output(width * count), *ok = count == 1 ? NULL : ct_output(count);
    kernel(c->scratch, shared, ok, count, ct_secret(32 * count), 32, peers, width, ct_secret(LC_SEED_BYTES));
    ct_expect_secret(shared, width * count);
}

static void short_ed25519_keys(const ct_call *c) {
    public_keys(c, c->backend->short_path.ed25519_public_keys);
}
static void short_x25519_keys(const ct_call *c) { public_keys(c, c->backend->short_path.x25519_public_keys); }
static void short_sign(const ct_call *c) {
    sign(c, c->backend->short_path.sign, ct_secret(32 * rows_of(c)), 32);
}

static void short_sign_with_a_pair(const ct_call *c) {
    uint8_t *pair = ct_secret(64);
    c->backend->ed25519.public_keys(pair + 32, pair, 32, 1, c->base, c->scratch);
    pair[63] ^= pair[0] & 1; /* a wrong public half, for some secrets */
    sign(c, c->backend->short_path.sign_with_pairs, pair, 0);
}

static void short_sign_with_signer(const ct_call *c) {
    sign(c, c->backend->short_path.sign_with_signer, ct_secret(LC_SIGNER_BYTES), 0);
}

static void sign_with_signer(const ct_call *c) {
    const lc_messages messages = ct_secret_messages(c->count);
    uint8_t *signatures = ct_output(64 * c->count);
    c->backend->ed25519.sign_with_signer(signatures, ct_secret(LC_SIGNER_BYTES),
                                         &(lc_domain){ct_public(40), 40}, &messages, c->count, c->base,
                                         c->scratch);
    ct_expect_secret(signatures, 64 * c->count);
}

static void short_x25519(const ct_call *c) {
    exchange(c, c->backend->short_path.x25519, ct_secret(32 * rows_of(c)), 32);
}
static void short_box_keys(const ct_call *c) {
    exchange(c, c->backend->short_path.box_keys, ct_secret(32 * rows_of(c)), 32);
}
static void short_kummer(const ct_call *c) {
    exchange(c, c->backend->short_path.kummer, ct_secret_kummer_points(rows_of(c)), 48);
}

/* Scalars of which some are not below L. */
static const uint8_t *secret_scalars(size_t count) {
    uint8_t *rows = ct_secret(32 * count);
    for (size_t i = 0; i < count; i++) rows[32 * i + 31] &= 0x1f;
    return rows;
}

/* The columns are secret, and hold scalars if their width is 32. */
static void group(const ct_call *c, unsigned operation, size_t a_width, size_t b_width, size_t out_size) {
    const size_t count = rows_of(c), widths[3] = {a_width, b_width, sizeof(lc_point)};
    const uint8_t *in[3];
    for (int i = 0; i < 3; i++)
        in[i] = widths[i] == 32 ? secret_scalars(count) : ct_secret(widths[i] * count);
    uint8_t *out = ct_output(out_size);
    c->backend->short_path.group(c->scratch, c->base, operation, out, count, in[0], widths[0], in[1],
                                 widths[1], in[2], widths[2], NULL, 0);
    ct_expect_secret(out, out_size);
}

/* The kernels behind these have cases of their own. Here are those to which the short path adds a step, and
 * one of each other shape. */
enum { POINT = sizeof(lc_point) };
static void short_combine_scalars(const ct_call *c) { group(c, LC_MULTIPLY, 32, 32, 32 * rows_of(c)); }
static void short_invert(const ct_call *c) { group(c, LC_INVERT, 32, 32, 32 * rows_of(c)); }
static void short_sum_scalars(const ct_call *c) { group(c, LC_SUM_SCALARS, 32, 32, 32); }
static void short_decode_scalars(const ct_call *c) { group(c, LC_DECODE_SCALARS, 32, 32, 32 * rows_of(c)); }
static void short_mul_base(const ct_call *c) { group(c, LC_MUL_BASE, 32, 32, POINT * rows_of(c)); }
static void short_mul_points(const ct_call *c) { group(c, LC_MUL_POINTS, 32, POINT, POINT * rows_of(c)); }
static void short_times_eight(const ct_call *c) {
    group(c, LC_TIMES_EIGHT, POINT, POINT, POINT * rows_of(c));
}
static void short_select(const ct_call *c) { group(c, LC_SELECT_POINTS, 1, POINT, POINT * rows_of(c)); }
static void short_encode(const ct_call *c) {
    group(c, LC_ENCODE_EDWARDS25519, POINT, POINT, 32 * rows_of(c));
}

static void short_sha2(const ct_call *c) {
    const size_t count = rows_of(c);
    uint8_t *digests = ct_output(64 * count);
    c->backend->short_path.sha2(c->scratch, digests, count, SECRET_COLUMN(count), 64, 0);
    ct_expect_secret(digests, 64 * count);
}

static void short_blake2b(const ct_call *c) {
    const size_t count = rows_of(c);
    uint8_t *digests = ct_output(33 * count);
    c->backend->short_path.blake2b(c->scratch, digests, count, SECRET_COLUMN(count), SECRET_COLUMN(count),
                                   33);
    ct_expect_secret(digests, 33 * count);
}

static void short_hmac(const ct_call *c) {
    const size_t count = rows_of(c);
    uint8_t *digests = ct_output(32 * count);
    c->backend->short_path.hmac(c->scratch, digests, count, SECRET_COLUMN(count), SECRET_COLUMN(count), 32,
                                0);
    ct_expect_secret(digests, 32 * count);
}

static void short_hkdf(const ct_call *c) {
    const size_t count = rows_of(c);
    uint8_t *derived = ct_output(70 * count);
    c->backend->short_path.hkdf(c->scratch, derived, count, SECRET_COLUMN(count), SECRET_COLUMN(count),
                                SECRET_COLUMN(count), 70, 64, 0);
    ct_expect_secret(derived, 70 * count);
}

CT_SUITE(SHORT, CT_CASE(short_ed25519_keys), CT_CASE(short_x25519_keys), CT_CASE(short_sign),
         CT_CASE(short_sign_with_a_pair), CT_CASE(short_sign_with_signer), CT_CASE(sign_with_signer),
         CT_CASE(short_x25519), CT_CASE(short_box_keys), CT_CASE(short_kummer),
         CT_CASE(short_combine_scalars), CT_CASE(short_invert), CT_CASE(short_sum_scalars),
         CT_CASE(short_decode_scalars), CT_CASE(short_mul_base), CT_CASE(short_mul_points),
         CT_CASE(short_times_eight), CT_CASE(short_select), CT_CASE(short_encode), CT_CASE(short_sha2),
         CT_CASE(short_blake2b), CT_CASE(short_hmac), CT_CASE(short_hkdf))
