/* Columns of scalars modulo L. Constant time. */
#ifndef LC_SCHEME_SCALARS_H
#define LC_SCHEME_SCALARS_H

#include "scalar/invert.h"

/* Rows have functions of their own, so that their secrets lie in the stack that is wiped. Their frames are so
 * small that a variable could fall in the padding of wipe_stack's own, so they wipe those themselves. */
OUTLINE bool scalars_check_row(const uint8_t a[32]) {
    sc value = sc_load(a);
    return sc_is_reduced(&value);
}

static void scalars_are_reduced(uint8_t *flags, const lc_column *a, size_t count) {
    for (size_t i = 0; i < count; i++) flags[i] = scalars_check_row(a->rows + a->stride * i);
    wipe_stack();
}

OUTLINE void scalars_reduce_row(uint8_t out[32], const uint8_t *a, size_t width) {
    uint64_t words[8] = {0};
    sc value;
    for (size_t i = 0; i < min_size(width / 8, 8); i++) words[i] = load64(a + 8 * i);
    sc_reduce(&value, words);
    sc_store(out, &value);
    wipe(words, sizeof words), wipe(&value, sizeof value);
}

static void scalars_reduce(uint8_t *out, const lc_column *a, size_t width, size_t count) {
    for (size_t i = 0; i < count; i++) scalars_reduce_row(out + 32 * i, a->rows + a->stride * i, width);
    wipe_stack();
}

OUTLINE void scalars_combine_row(uint8_t out[32], const uint8_t *a, const uint8_t *b, unsigned operation) {
    sc x = sc_load(a), y = sc_load(b);
    if (operation == LC_ADD) sc_add(&x, &x, &y);
    if (operation == LC_SUBTRACT) sc_sub(&x, &x, &y);
    if (operation == LC_MULTIPLY) sc_mul(&x, &x, &y);
    sc_store(out, &x);
    wipe(&x, sizeof x), wipe(&y, sizeof y);
}

static void scalars_combine(uint8_t *out, const lc_column *a, const lc_column *b, unsigned operation,
                            size_t count) {
    for (size_t i = 0; i < count; i++)
        scalars_combine_row(out + 32 * i, a->rows + a->stride * i, b->rows + b->stride * i, operation);
    wipe_stack();
}

static void scalars_invert(uint8_t *out, const lc_column *a, size_t count) {
    sc_invert_rows(out, a->rows, a->stride, count);
    wipe_stack();
}

#endif
