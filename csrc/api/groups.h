/* Scalars, and the groups edwards25519 and ristretto255. */
#ifndef LC_API_GROUPS_H
#define LC_API_GROUPS_H

#include "api/rows.h"

enum { LC_ADD, LC_SUBTRACT, LC_MULTIPLY };

/* A scalar is 32 little-endian bytes. Only the first two kernels take any that is not below L. */
typedef struct {
    void (*are_reduced)(uint8_t *flags, const lc_column *a, size_t count);
    void (*reduce)(uint8_t *out, const lc_column *a, size_t width, size_t count); /* width 32 or 64 */
    void (*combine)(uint8_t *out, const lc_column *a, const lc_column *b, unsigned operation, size_t count);
    void (*invert)(uint8_t *out, const lc_column *a, size_t count);
    /* Sum i is of the rows from ends[i - 1], or 0, up to ends[i]. */
    void (*sum)(uint8_t *out, const lc_column *a, const int64_t *ends, size_t runs);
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

/* Strategies for a sum of two products. All but LC_WINDOW need B on the left and points on the right. With
 * LC_WINDOW the right one may be NULL, which leaves it out. */
enum { LC_WINDOW, LC_NAF, LC_JSF, LC_SEPARATE };

enum { LC_LONGEST_TAG = 255 };

typedef struct {
    void (*is_torsion_free)(uint8_t *flags, const lc_column *points, size_t count);
    void (*from_uniform)(lc_point *out, const lc_column *seeds, size_t count); /* ristretto255; 64 bytes */
    /* RFC 9380's expand_message_xmd with SHA-512: `size` bytes a row, at most 255 * 64. The tag has from 1 to
     * LC_LONGEST_TAG bytes. */
    void (*expand)(uint8_t *out, size_t size, const lc_messages *messages, const uint8_t *tag,
                   size_t tag_size, size_t count, void *scratch);
    /* The rest of RFC 9380 for edwards25519: encode_to_curve for a width of 48, and hash_to_curve for 96. */
    void (*elligator)(lc_point *out, const lc_column *seeds, size_t width, size_t count);
    /* Each row of p where its flag is 1, and of q where it is 0. The flags may be secret. */
    void (*select)(lc_point *out, const lc_column *flags, const lc_column *p, const lc_column *q,
                   size_t count);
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
    /* The one point that is the sum of from 1 to LC_MOST_TERMS products. The scalars are dense. */
    void (*msm_vartime)(lc_point *out, const void *terms, const uint8_t *scalars, size_t count, void *work);
} lc_group;

/* ---- One equation for many rows, each of which claims that R = a_1 P_1 + a_2 P_2 + ... ----
 *
 * A term is a point in the form that msm_terms writes. scheme/equation.h has the formulas. */

enum { LC_WEIGHT_BITS = 128 };

/* One of the products a P. Row i has the point terms[index[i]], and the index rises by 0 or 1 from row to
 * row. If `terms` is NULL, every row has B. */
typedef struct {
    lc_column scalars;
    const void *terms;
    const int64_t *index;
} lc_summand;

/* `left` has a term for each row: R if the equation is cofactored, and otherwise R after subtract_residues
 * with each summand that has terms. A weight takes 32 bytes and is below 2^weight_bits, which is at most
 * 2^LC_WEIGHT_BITS. */
typedef struct {
    const void *left;
    const lc_summand *summands;
    size_t summand_count;
    const uint8_t *weights;
    unsigned weight_bits;
    bool cofactored;
} lc_weighted;

typedef struct {
    /* Subtracts (a mod 8) P from each row's term, in place. */
    void (*subtract_residues_vartime)(void *left, const lc_summand *summand, size_t count, void *scratch);
    /* Writes the total and the weight_bits bit sums of each of `count` ranges of rows. No range is empty or
     * overlaps another. Either output may be NULL. */
    void (*sums_vartime)(lc_point *totals, lc_point *bit_sums, const lc_weighted *in, const int64_t *starts,
                         const int64_t *stops, size_t count, const lc_public_base *base, void *work);
    /* Whether each range passes: its total is the identity, and its bit sums are free of torsion. An input
     * that is NULL is not tested. */
    void (*holds_vartime)(uint8_t *flags, const lc_point *totals, const lc_point *bit_sums, size_t bits,
                          size_t count);
} lc_equation;

#endif
