/* The short path's operations on scalars and points, which api/short.h lists. */
#ifndef LC_SCHEME_SHORT_GROUPS_H
#define LC_SCHEME_SHORT_GROUPS_H

#include "scheme/group_codecs.h"
#include "scheme/group_sums.h"
#include "scheme/scalars.h"
#include "scheme/short.h"
#include "scheme/x25519_from_ed25519.h"

/* Whether all flags are set. It wipes them. */
OUTLINE bool short_all(uint8_t *flags, size_t count) {
    unsigned all = 1;
    for (size_t i = 0; i < count; i++) all &= flags[i];
    wipe(flags, count);
    return all;
}

/* Whether all scalars of one or two columns are below L. */
OUTLINE bool short_are_reduced(uint8_t *flags, const lc_column *columns, size_t column_count, size_t count) {
    for (size_t i = 0; i < column_count; i++) scalars_are_reduced(flags + count * i, &columns[i], count);
    return short_all(flags, column_count * count);
}

/* Each operation computes first and checks afterwards, so that no scalar decides a branch. */
OUTLINE bool short_operate(void *scratch, const void *base, unsigned operation, void *out, size_t count,
                           const lc_column in[4]) {
    const lc_column own = {out, sizeof(lc_point)};
    const int64_t end = (int64_t)count;
    uint8_t *flags = ((short_scratch *)scratch)->keys;
    switch (operation) {
    case LC_ADD:
    case LC_SUBTRACT:
    case LC_MULTIPLY:
        scalars_combine(out, &in[0], &in[1], operation, count);
        return short_are_reduced(flags, in, 2, count);
    case LC_INVERT:
        scalars_invert(out, in, count);
        return short_are_reduced(flags, in, 1, count);
    case LC_SUM_SCALARS:
        scalars_sum(out, in, &end, 1);
        return short_are_reduced(flags, in, 1, count);
    case LC_DECODE_SCALARS:
        scalars_reduce(out, in, 32, count);
        return short_are_reduced(flags, in, 1, count);
    case LC_REDUCE_32:
    case LC_REDUCE_64:
        scalars_reduce(out, in, operation == LC_REDUCE_32 ? 32 : 64, count);
        return true;
    case LC_MUL_BASE:
        group_mul_tabled(out, in, base, count);
        return short_are_reduced(flags, in, 1, count);
    case LC_MUL_POINTS:
        group_mul(out, &in[0], &in[1], count, scratch);
        return short_are_reduced(flags, in, 1, count);
    case LC_ADD_POINTS:
    case LC_SUBTRACT_POINTS:
        group_add(out, &in[0], &in[1], operation == LC_SUBTRACT_POINTS, count);
        return true;
    case LC_TIMES_EIGHT: /* in place, since group_add reads a vector of rows before it writes them */
        for (int i = 0; i < 3; i++) group_add(out, i ? &own : in, i ? &own : in, false, count);
        return true;
    case LC_SUM_POINTS:
        group_sum(out, in, &end, 1);
        return true;
    case LC_SELECT_POINTS:
        group_select(out, &in[0], &in[1], &in[2], count);
        return true;
    case LC_IS_TORSION_FREE:
        group_is_torsion_free(out, in, count);
        return true;
    case LC_FROM_UNIFORM:
        group_from_uniform(out, in, count);
        return true;
    case LC_ENCODE_EDWARDS25519:
        group_edwards_encode(out, in, count, scratch);
        return true;
    case LC_ENCODE_RISTRETTO255:
        group_ristretto_encode(out, in, count, scratch);
        return true;
    case LC_EQUAL_EDWARDS25519:
        group_edwards_equal(out, &in[0], &in[1], count);
        return true;
    case LC_EQUAL_RISTRETTO255:
        group_ristretto_equal(out, &in[0], &in[1], count);
        return true;
    case LC_CONVERT_SECRET_KEYS:
        x25519_from_ed25519_secret_keys(out, in->rows, in->stride, count, scratch);
        return true;
    default:
        return false;
    }
}

static unsigned short_group(void *scratch, const void *base, unsigned operation, void *out, size_t count,
                            const uint8_t *a, size_t a_stride, const uint8_t *b, size_t b_stride,
                            const uint8_t *c, size_t c_stride, const uint8_t *d, size_t d_stride) {
    const lc_column in[4] = {{a, a_stride}, {b, b_stride}, {c, c_stride}, {d, d_stride}};
    /* Each kernel wipes its own frames, but the next function may push a register that still holds a secret.
     * wipe_stack may too, so the result waits in the scratch. */
    uint8_t *flag = ((short_scratch *)scratch)->keys;
    *flag = short_operate(scratch, base, operation, out, count, in);
    wipe_stack();
    const unsigned done = *flag;
    wipe(flag, 1);
    return done;
}

static unsigned short_group_vartime(void *scratch, const void *base, unsigned operation, void *out,
                                    size_t count, const uint8_t *a, size_t a_stride, const uint8_t *b,
                                    size_t b_stride, const uint8_t *c, size_t c_stride, const uint8_t *d,
                                    size_t d_stride) {
    const lc_column in[4] = {{a, a_stride}, {b, b_stride}, {c, c_stride}, {d, d_stride}};
    const lc_product left = {.scalars = &in[0], .points = operation == LC_DOUBLE_MUL ? &in[3] : NULL};
    const lc_product right = {.scalars = &in[1], .points = &in[2]};
    uint8_t *flags = ((short_scratch *)scratch)->keys;
    switch (operation) {
    case LC_DOUBLE_MUL_BASE:
    case LC_DOUBLE_MUL:
        for (size_t i = 0; i < count; i++) {
            if (!scalars_check_row(a + a_stride * i) || !scalars_check_row(b + b_stride * i)) return 0;
        }
        group_double_mul_vartime(out, &left, &right, LC_WINDOW, count, base, scratch);
        return 1;
    case LC_DECODE_RISTRETTO255:
        group_ristretto_decode(out, flags, in, count);
        return short_all(flags, count);
    case LC_DECODE_EDWARDS25519:
        group_edwards_decode_vartime(out, flags, in, count);
        return short_all(flags, count);
    case LC_CONVERT_PUBLIC_KEYS:
        x25519_from_ed25519_public_keys(out, flags, a, a_stride, count, scratch);
        return short_all(flags, count);
    default:
        return 0;
    }
}

#endif
