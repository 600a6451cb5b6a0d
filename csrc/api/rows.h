/* The columns and tables that every scheme takes. */
#ifndef LC_API_ROWS_H
#define LC_API_ROWS_H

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

#endif
