/* Columns of elements modulo p = 2^255 - 19 that stay in the lanes from one call to the next. */
#ifndef LC_API_FIELD_H
#define LC_API_FIELD_H

#include "api/rows.h"

/* A sliced column is an array of vectors, each of field_vector_size bytes and holding `lanes` rows. Only the
 * back end that wrote it can read it. As an lc_column its stride is that size; or 0, for one vector with the
 * same value in every lane. Every kernel carries its result, so any output is fit to be any input.
 *
 * `count` is the number of rows. Flags are 1 or 0. All is constant time, but an exponent is public. */
typedef struct {
    /* From rows of 32 little-endian bytes. Bit 255 is ignored; the flag says whether the row is below p. */
    void (*read)(void *out, uint8_t *canonical, const lc_column *rows, size_t count);
    void (*write)(uint8_t *out, const lc_column *a, size_t count); /* 32 bytes a row, below p */

    /* The operation is LC_ADD, LC_SUBTRACT or LC_MULTIPLY. */
    void (*combine)(void *out, const lc_column *a, const lc_column *b, unsigned operation, size_t count);
    /* The little-endian exponent has exactly `bits` bits, and is at least 2. */
    void (*power)(void *out, const lc_column *a, const uint8_t *exponent, size_t bits, size_t count);
    /* A row of 0 gives the flag 0 and the value 1. */
    void (*invert)(void *out, uint8_t *invertible, const lc_column *a, size_t count, void *scratch);
    /* SQRT_RATIO_M1 of RFC 9496. */
    void (*sqrt_ratio)(void *out, uint8_t *was_square, const lc_column *u, const lc_column *v, size_t count);
    /* Each row of a where its flag is 1, and of b where it is 0. The flags are a byte a row, not sliced. */
    void (*select)(void *out, const lc_column *flags, const lc_column *a, const lc_column *b, size_t count);

    void (*equal)(uint8_t *flags, const lc_column *a, const lc_column *b, size_t count);
    void (*is_negative)(uint8_t *flags, const lc_column *a, size_t count);
} lc_field;

#endif
