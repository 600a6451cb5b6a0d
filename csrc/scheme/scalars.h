/* Columns of scalars modulo L. Constant time. api/groups.h describes the kernels, which are the `static`
 * functions.
 *
 * Each row is handled by a function of its own, so that its secrets lie in the part of the stack that the
 * kernel wipes. These frames are so small that a variable could fall in the padding at the top of
 * wipe_stack's frame, so the functions also wipe their own variables. */
#ifndef LC_SCHEME_SCALARS_H
#define LC_SCHEME_SCALARS_H

#include "scalar/decimal.h"
#include "scalar/invert.h"

/* Whether a is below L. */
OUTLINE bool scalars_check_row(const uint8_t a[32]) {
    sc value = sc_load(a);
    return sc_is_reduced(&value);
}

static void scalars_are_reduced(uint8_t *flags, const lc_column *a, size_t count) {
    memset(flags, 0, count);
    for (size_t i = 0; i < count; i++) flags[i] = scalars_check_row(a->rows + a->stride * i);
    wipe_stack();
}

/* out = a mod L, for `width` little-endian bytes: 32 or 64. */
OUTLINE void scalars_reduce_row(uint8_t out[32], const uint8_t *a, size_t width) {
    uint64_t words[8] = {0};
    sc value;
    for (size_t i = 0; i < min_size(width / 8, 8); i++) words[i] = load64(a + 8 * i);
    sc_reduce(&value, words);
    sc_store(out, &value);
    wipe(words, sizeof words);
    wipe(&value, sizeof value);
}

static void scalars_reduce(uint8_t *out, const lc_column *a, size_t width, size_t count) {
    for (size_t i = 0; i < count; i++) scalars_reduce_row(out + 32 * i, a->rows + a->stride * i, width);
    wipe_stack();
}

/* Writes the scalar that a text spells, or 0xff bytes, which are no scalar. Returns 1 or 0 for which. */
OUTLINE uint8_t scalars_from_decimal_row(uint8_t out[32], const uint8_t *text, size_t length) {
    sc value;
    const uint64_t good = sc_from_decimal(&value, text, length);
    for (int i = 0; i < 4; i++) value.word[i] |= ~good;
    sc_store(out, &value);
    wipe(&value, sizeof value);
    return good & 1;
}

static void scalars_from_decimal(uint8_t *out, uint8_t *ok, const lc_messages *texts, size_t count) {
    memset(ok, 0, count);
    for (size_t i = 0; i < count; i++) {
        const size_t length = (size_t)texts->lengths[i];
        ok[i] =
            scalars_from_decimal_row(out + 32 * i, length ? texts->data + texts->starts[i] : NULL, length);
    }
    wipe_stack();
}

/* out = a + b, a - b or a b mod L, for reduced a and b. */
OUTLINE void scalars_combine_row(uint8_t out[32], const uint8_t *a, const uint8_t *b, unsigned operation) {
    sc x = sc_load(a), y = sc_load(b);
    if (operation == LC_ADD) sc_add(&x, &x, &y);
    if (operation == LC_SUBTRACT) sc_sub(&x, &x, &y);
    if (operation == LC_MULTIPLY) sc_mul(&x, &x, &y);
    sc_store(out, &x);
    wipe(&x, sizeof x);
    wipe(&y, sizeof y);
}

static void scalars_combine(uint8_t *out, const lc_column *a, const lc_column *b, unsigned operation,
                            size_t count) {
    for (size_t i = 0; i < count; i++)
        scalars_combine_row(out + 32 * i, a->rows + a->stride * i, b->rows + b->stride * i, operation);
    wipe_stack();
}

/* out = the sum of the rows from `start` up to `end`. */
OUTLINE void scalars_sum_run(uint8_t out[32], const lc_column *a, size_t start, size_t end) {
    sc total = {{0}}, next = {{0}};
    for (size_t i = start; i < end; i++) {
        next = sc_load(a->rows + a->stride * i);
        sc_add(&total, &total, &next);
    }
    sc_store(out, &total);
    wipe(&total, sizeof total);
    wipe(&next, sizeof next);
}

static void scalars_sum(uint8_t *out, const lc_column *a, const int64_t *ends, size_t runs) {
    for (size_t i = 0; i < runs; i++)
        scalars_sum_run(out + 32 * i, a, i ? (size_t)ends[i - 1] : 0, (size_t)ends[i]);
    wipe_stack();
}

static void scalars_invert(uint8_t *out, const lc_column *a, size_t count) {
    sc_invert_rows(out, a->rows, a->stride, count);
    wipe_stack();
}

#endif
