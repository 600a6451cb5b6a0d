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

#endif
