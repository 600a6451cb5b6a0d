/* The whole C interface. cffi reads this file without its preprocessor lines.
 *
 * The core allocates nothing, calls no operating system service and has no mutable globals. The caller
 * provides all memory: `scratch` is scratch_size bytes, and it and every opaque object are aligned to 64.
 * A column is a pointer and a stride; a stride of 0 gives every row the same value. Outputs are dense and
 * overlap no input. A count is at least 1. Functions that end in _vartime must never see a secret. */
#ifndef LANECURVE_H
#define LANECURVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *rows;
    size_t stride;
} lc_column;

/* Extended coordinates of a point on the curve, each below p: the same on every back end. */
typedef struct {
    uint8_t x[32], y[32], z[32], t[32];
} lc_point;

/* Message i is the lengths[i] bytes at data + starts[i]. */
typedef struct {
    const uint8_t *data;
    const int64_t *starts, *lengths;
} lc_messages;

/* Tables of the base point, in the form of the back end that built them. */
typedef struct lc_public_base lc_public_base;
typedef struct lc_secret_base lc_secret_base;

enum { LC_COMB_MIN_WIDTH = 4, LC_COMB_MAX_WIDTH = 10 };

/* The most rows for a multi-scalar product, and for grouping by key. */
enum { LC_MOST_TERMS = 32768 };

/* ---- Hashes. The messages may be secret, but not their lengths. ---- */

typedef struct {
    /* `features` are those of lc_cpu_features, or fewer: they say whether SHA instructions may be used. */
    void (*sha256)(uint8_t *digests, const lc_messages *messages, size_t count, unsigned features);
    void (*sha512)(uint8_t *digests, const lc_messages *messages, size_t count);
} lc_hashes;

/* ---- Ed25519 ---- */

enum {
    LC_VALID,
    LC_MALFORMED,
    LC_BAD_SCALAR,
    LC_BAD_PUBLIC_KEY,
    LC_WEAK_PUBLIC_KEY,
    LC_BAD_COMMITMENT,
    LC_MISMATCH,
    LC_UNDECIDED /* no fault so far, but the row is not accepted yet */
};

/* A rule set is a sum of these. */
enum {
    LC_REFUSE_NONCANONICAL_KEY = 1,
    LC_REFUSE_NONCANONICAL_COMMITMENT = 2,
    LC_REFUSE_SMALL_ORDER = 4,
    LC_COFACTORED = 8
};

/* RFC 8032's dom2, or nothing. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} lc_domain;

/* A decoded point, or the identity if the encoding is off the curve. */
typedef struct {
    uint8_t x[32], y[32], flaws;
} lc_decoded;

/* A private copy of a row's key A and signature (R, S), with its challenge h, reduced. */
typedef struct {
    uint8_t key[32], signature[64], challenge[32];
} lc_hashed;

/* Row i has the key keys[key_index[i]] and the commitment R in commitments[i]. */
typedef struct {
    const lc_hashed *rows;
    const int64_t *key_index;
    const lc_decoded *keys, *commitments;
} lc_signed;

/* Keys with a table each, of comb_table_size(width) bytes. Only a search reads the encodings, which must then
 * be sorted. */
typedef struct {
    const void *tables;
    const lc_decoded *points;
    const uint8_t *encodings;
    size_t count;
    unsigned width;
} lc_key_tables;

enum { LC_FEW_ROWS = 256, LC_KEY_SEED_BYTES = 64 };

typedef struct {
    /* A stride may be 64: the bytes after a seed are not read. */
    void (*public_keys)(uint8_t *keys, const uint8_t *seeds, size_t stride, size_t count,
                        const lc_secret_base *base, void *scratch);
    /* Also writes the keys that it derived: one if the stride is 0. The messages must not change meanwhile.
     */
    void (*sign)(uint8_t *signatures, uint8_t *keys, const uint8_t *seeds, size_t stride,
                 const lc_domain *domain, const lc_messages *messages, size_t count,
                 const lc_secret_base *base, void *scratch);
    /* Hashes its own copies: whoever could change R or A between hashing and decoding could forge a row. */
    void (*hash_rows)(lc_hashed *out, const lc_column *keys, const lc_column *signatures,
                      const lc_domain *domain, const lc_messages *messages, size_t count, void *scratch);
    /* Writes an order of the rows in which equal keys are neighbours, and each one's key in that order, which
     * rises by 0 or 1 from 0. Returns the number of keys. The seed is LC_KEY_SEED_BYTES of secret randomness.
     */
    size_t (*group_keys_vartime)(int64_t *order, int64_t *key_index, const lc_hashed *rows, size_t count,
                                 const uint8_t *seed, void *work);
    /* Writes the index of each row's key among the tables, or -1. */
    void (*find_keys_vartime)(int64_t *index, const lc_hashed *rows, size_t count,
                              const lc_key_tables *tables);
    void (*decode_vartime)(lc_decoded *out, const uint8_t *encodings, size_t stride, size_t count);
    /* Every reason to refuse a row but its equation. A row with none is LC_UNDECIDED. */
    void (*screen_vartime)(uint8_t *verdicts, const lc_signed *in, size_t count, unsigned rules);
    void (*verify_halved_vartime)(uint8_t *verdicts, const lc_signed *in, size_t count, unsigned rules,
                                  const lc_public_base *base, void *scratch);
    void (*key_tables_vartime)(void *tables, const lc_decoded *keys, size_t count, unsigned width,
                               void *scratch);
    /* LC_UNDECIDED: S and A pass, but R is not the encoding of SB - hA. */
    void (*verify_tabled_vartime)(uint8_t *verdicts, const lc_hashed *rows, const int64_t *key_index,
                                  size_t count, const lc_key_tables *tables, unsigned rules,
                                  const lc_public_base *base, void *scratch);
    /* All steps for up to LC_FEW_ROWS dense rows, whose messages lie end to end. `tables` may be NULL. So may
     * `weights`, or else they are LC_WEIGHT_BITS secret random bits a row, with which one equation is tried
     * first. Returns false, with every row undecided, if a key seems to have more than most_repeats rows. */
    bool (*verify_few_vartime)(uint8_t *verdicts, const uint8_t *keys, const uint8_t *signatures,
                               const uint8_t *messages, const int64_t *lengths, size_t count,
                               const uint8_t *domain, size_t domain_size, const lc_key_tables *tables,
                               const uint8_t *weights, size_t most_repeats, unsigned rules,
                               const lc_public_base *base, void *scratch, void *work);
} lc_ed25519;

/* ---- One equation for many Ed25519 rows, all of which passed the screen ---- */

enum { LC_WEIGHT_BITS = 128 };

/* Rows whose key_index rises by 0 or 1, with their terms, and a weight of 32 bytes each. The weights are
 * below 2^weight_bits, which is at most LC_WEIGHT_BITS. */
typedef struct {
    lc_signed rows;
    const void *row_terms, *key_terms;
    const uint8_t *weights;
    unsigned weight_bits, rules;
} lc_weighted;

typedef struct {
    /* Writes a term of term_size bytes for each row, and for each key. */
    void (*terms_vartime)(void *row_terms, void *key_terms, const lc_signed *in, size_t count, size_t keys,
                          unsigned rules, void *scratch);
    /* For each range of rows, which is not empty: its total, the identity if the equation balances, and its
     * weight_bits bit sums. Either output may be NULL. */
    void (*sums_vartime)(lc_point *totals, lc_point *bit_sums, const lc_weighted *in, const int64_t *starts,
                         const int64_t *stops, size_t ranges, const lc_public_base *base, void *work);
} lc_equation;

/* ---- Key exchange ---- */

/* The sizes of a point. */
enum { LC_X25519_BYTES = 32, LC_KUMMER_BYTES = 48 };

/* Secret scalars of 32 bytes, and points. */
typedef struct {
    const uint8_t *scalars, *points;
    size_t scalar_stride, point_stride;
    bool bare; /* write even the products that are refused */
} lc_exchanges;

/* ok gets a byte for each row: 1, or 0 where the point or the product is refused and the output is zeros. */
typedef struct {
    void (*x25519_public_keys)(uint8_t *keys, const uint8_t *secrets, size_t stride, size_t count,
                               const lc_secret_base *base, void *scratch);
    void (*x25519)(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch);
    void (*kummer)(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch);
    /* x25519 and then HSalsa20, as in NaCl's crypto_box_beforenm. */
    void (*box_keys)(uint8_t *out, uint8_t *ok, const lc_exchanges *in, size_t count, void *scratch);
    /* Ed25519 keys as X25519 keys. A public key must be a multiple of B other than the identity. */
    void (*from_ed25519_public_keys)(uint8_t *out, uint8_t *ok, const uint8_t *keys, size_t stride,
                                     size_t count, void *scratch);
    void (*from_ed25519_secret_keys)(uint8_t *out, const uint8_t *seeds, size_t stride, size_t count,
                                     void *scratch);
} lc_exchange;

/* ---- Scalars, and the groups edwards25519 and ristretto255 ---- */

enum { LC_ADD, LC_SUBTRACT, LC_MULTIPLY };

/* A scalar is 32 little-endian bytes. Only the first two kernels take any that is not below L. */
typedef struct {
    void (*are_reduced)(uint8_t *flags, const lc_column *a, size_t count);
    void (*reduce)(uint8_t *out, const lc_column *a, size_t width, size_t count); /* width 32 or 64 */
    void (*combine)(uint8_t *out, const lc_column *a, const lc_column *b, unsigned operation, size_t count);
    void (*invert)(uint8_t *out, const lc_column *a, size_t count);
    /* A text that is not ASCII digits of a value below L gives 0 in ok, and 0xff bytes. */
    void (*from_decimal)(uint8_t *out, uint8_t *ok, const lc_messages *texts, size_t count);
} lc_scalars;

/* All that differs between the two groups. Flags are 1 or 0. */
typedef struct {
    /* A row that is not a canonical encoding gives the identity. */
    void (*decode_vartime)(lc_point *out, uint8_t *ok, const lc_column *encodings, size_t count);
    void (*encode)(uint8_t *out, const lc_column *points, size_t count, void *scratch);
    void (*equal)(uint8_t *flags, const lc_column *p, const lc_column *q, size_t count);
} lc_codec;

/* Scalars times points; or, if those are NULL, times the point of a public_table_vartime; or else times B. */
typedef struct {
    const lc_column *scalars, *points;
    const void *table;
    unsigned width;
} lc_product;

/* All but LC_WINDOW need B on the left and points on the right. */
enum { LC_WINDOW, LC_NAF, LC_JSF, LC_SEPARATE };

typedef struct {
    void (*is_torsion_free)(uint8_t *flags, const lc_column *points, size_t count);
    void (*from_uniform)(lc_point *out, const lc_column *seeds, size_t count); /* ristretto255; 64 bytes */
    void (*add)(lc_point *out, const lc_column *p, const lc_column *q, bool subtract, size_t count);
    /* Sum i is of the rows from ends[i - 1], or 0, up to ends[i]. No run is empty. */
    void (*sum)(lc_point *out, const lc_column *points, const int64_t *ends, size_t runs);
    void (*mul)(lc_point *out, const lc_column *scalars, const lc_column *points, size_t count,
                void *scratch);
    /* A table like the secret one of B, for any point. */
    void (*secret_table)(lc_secret_base *table, const lc_point *point, void *scratch);
    void (*mul_tabled)(lc_point *out, const lc_column *scalars, const lc_secret_base *table, size_t count);
    /* The table takes comb_table_size(width) bytes. */
    void (*public_table_vartime)(void *table, const lc_point *point, unsigned width, void *scratch);
    void (*double_mul_vartime)(lc_point *out, const lc_product *left, const lc_product *right,
                               unsigned strategy, size_t count, const lc_public_base *base, void *scratch);
    /* Multiplies each of `count` points `uses` times, and adds `terms` products that have no points. The
     * scalars and `out` have a row u * count + i for use u of point i. */
    void (*mul_shared_vartime)(lc_point *out, const lc_product *shared, const lc_product *tabled,
                               size_t terms, size_t uses, size_t count, const lc_public_base *base,
                               void *scratch);
    void (*msm_terms)(void *terms, const lc_column *points, size_t count, void *scratch);
    /* Call it for step 0, 1, ... with the same scratch, until it writes `out` and returns false. The scalars
     * are dense. */
    bool (*msm_step_vartime)(lc_point *out, const void *terms, const uint8_t *scalars, size_t count,
                             unsigned step, void *work, void *scratch);
} lc_group;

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
    uint8_t (*x25519)(uint8_t *out, const uint8_t *secret, const uint8_t *peer, void *scratch);
    uint8_t (*kummer)(uint8_t *out, const uint8_t *secret, const uint8_t *peer, void *scratch);
} lc_single;

/* ---- Back ends ---- */

typedef struct {
    const char *name;
    size_t lanes, scratch_size, public_base_size, secret_base_size;
    size_t term_size; /* of a point, as a multi-scalar product takes it */
    size_t work_size; /* a larger scratch, for the kernels that take `work` */
    size_t (*comb_table_size)(unsigned width);
    void (*build_public_base)(lc_public_base *table, void *scratch);
    void (*build_secret_base)(lc_secret_base *table, void *scratch);
    lc_hashes hashes;
    lc_ed25519 ed25519;
    lc_equation equation;
    lc_exchange exchange;
    lc_scalars scalars;
    lc_codec edwards25519, ristretto255;
    lc_group group;
    lc_single single;
} lc_backend;

/* What the CPU and the operating system both support, for lc_backend_at. */
unsigned lc_cpu_features(void);

/* The back ends that these features can run, fastest first, and then NULL. */
const lc_backend *lc_backend_at(unsigned features, size_t index);

#endif
