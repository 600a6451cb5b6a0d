/* One field operation on a whole sliced column. api/field.h describes the kernels, which are the `static`
 * functions. Each leaves its work to an OUTLINE function, so that it can wipe the stack afterwards.
 *
 * Every vector that is stored has magnitude 1, which any operation accepts in any radix. That is why no
 * sequence of calls can overflow a limb. The lanes past the last row hold elements too. */
#ifndef LC_SCHEME_FIELD_COLUMNS_H
#define LC_SCHEME_FIELD_COLUMNS_H

#include "curve/edwards.h"
#include "field/p25519_plain.h"

typedef struct {
    fe prefix[FE_BLOCK];
} field_scratch;

/* Vector i of a sliced column. */
INLINE const fe *field_at(const lc_column *a, size_t i) {
    return (const fe *)(const void *)(a->rows + i * a->stride);
}

OUTLINE void field_read_all(fe *out, uint8_t *canonical, const lc_column *rows, size_t count) {
    for (size_t i = 0; i < vectors_for(count); i++) {
        vec given[4], reduced[4], difference = v_set(0);
        v_read_rows(given, 4, rows->rows, rows->stride, i * LANES, count);
        fe_from_words(&out[i], given);
        fe_to_words(reduced, &out[i]);
        for (int word = 0; word < 4; word++) difference |= given[word] ^ reduced[word];
        v_write_flags(canonical, i * LANES, count, v_is_zero(difference));
    }
}

static void field_read(void *out, uint8_t *canonical, const lc_column *rows, size_t count) {
    memset(canonical, 0, count);
    field_read_all(out, canonical, rows, count);
    wipe_stack();
}

static void field_write(uint8_t *out, const lc_column *a, size_t count) {
    for (size_t i = 0; i < vectors_for(count); i++) fe_write_rows(out, 32, i * LANES, count, field_at(a, i));
    wipe_stack();
}

static void field_combine(void *out, const lc_column *a, const lc_column *b, unsigned operation,
                          size_t count) {
    for (size_t i = 0; i < vectors_for(count); i++) {
        fe *r = (fe *)out + i;
        if (operation == LC_MULTIPLY) {
            fe_mul_apart(r, field_at(a, i), field_at(b, i));
        } else if (operation == LC_ADD) {
            fe_plus(r, field_at(a, i), field_at(b, i));
        } else {
            fe_minus(r, field_at(a, i), field_at(b, i));
        }
    }
    wipe_stack();
}

/* Squares and multiplies, from the exponent's top bit down. */
OUTLINE void field_power_vector(fe *r, const fe *a, const uint8_t *exponent, size_t bits) {
    const fe *so_far = a;
    for (size_t bit = bits - 1; bit-- > 0; so_far = r) {
        fe_sqr(r, so_far);
        if (exponent[bit / 8] >> bit % 8 & 1) fe_times(r, r, a);
    }
}

static void field_power(void *out, const lc_column *a, const uint8_t *exponent, size_t bits, size_t count) {
    for (size_t i = 0; i < vectors_for(count); i++)
        field_power_vector((fe *)out + i, field_at(a, i), exponent, bits);
    wipe_stack();
}

/* Rows share an inversion, which a 0 would spoil for all of them. So each 0 is first replaced by 1. */
OUTLINE void field_invert_all(fe *out, uint8_t *invertible, const lc_column *a, size_t count, fe *prefix) {
    const size_t vectors = vectors_for(count);
    fe one;
    fe_set_small(&one, 1);
    for (size_t start = 0; start < vectors; start += FE_BLOCK) {
        const size_t stop = min_size(start + FE_BLOCK, vectors);
        for (size_t i = start; i < stop; i++) {
            const vec zero = fe_is_zero(field_at(a, i));
            fe_select(&out[i], zero, &one, field_at(a, i));
            v_write_flags(invertible, i * LANES, count, ~zero);
        }
        fe_invert_many(out + start, prefix, stop - start);
    }
}

static void field_invert(void *out, uint8_t *invertible, const lc_column *a, size_t count, void *scratch) {
    memset(invertible, 0, count);
    field_invert_all(out, invertible, a, count, scratch);
    wipe(scratch, min_size(vectors_for(count), FE_BLOCK) * sizeof(fe));
    wipe_stack();
}

OUTLINE void field_sqrt_ratio_all(fe *out, uint8_t *was_square, const lc_column *u, const lc_column *v,
                                  size_t count) {
    for (size_t i = 0; i < vectors_for(count); i += FE_CHAINS) {
        const size_t chains = min_size(vectors_for(count) - i, FE_CHAINS);
        fe top[FE_CHAINS], bottom[FE_CHAINS];
        vec is_square[FE_CHAINS];
        for (size_t c = 0; c < FE_CHAINS; c++) {
            top[c] = *field_at(u, i + min_size(c, chains - 1));
            bottom[c] = *field_at(v, i + min_size(c, chains - 1));
        }
        fe_sqrt_ratio(out + i, is_square, top, bottom, (int)chains);
        for (size_t c = 0; c < chains; c++) v_write_flags(was_square, (i + c) * LANES, count, is_square[c]);
    }
}

static void field_sqrt_ratio(void *out, uint8_t *was_square, const lc_column *u, const lc_column *v,
                             size_t count) {
    memset(was_square, 0, count);
    field_sqrt_ratio_all(out, was_square, u, v, count);
    wipe_stack();
}

OUTLINE void field_select_all(fe *out, const lc_column *flags, const lc_column *a, const lc_column *b,
                              size_t count) {
    for (size_t i = 0; i < vectors_for(count); i++) {
        uint64_t bits[LANES];
        EACH_LANE(lane) bits[lane] = flags->rows[lane_row(i * LANES, lane, count) * flags->stride] & 1;
        fe_select(&out[i], v_mask(v_load(bits)), field_at(a, i), field_at(b, i));
    }
}

static void field_select(void *out, const lc_column *flags, const lc_column *a, const lc_column *b,
                         size_t count) {
    field_select_all(out, flags, a, b, count);
    wipe_stack();
}

/* Writes whether each row of a equals that of b or, if b is NULL, whether it is negative. */
OUTLINE void field_test_all(uint8_t *flags, const lc_column *a, const lc_column *b, size_t count) {
    memset(flags, 0, count);
    for (size_t i = 0; i < vectors_for(count); i++) {
        const vec mask = b ? fe_equal(field_at(a, i), field_at(b, i)) : fe_is_odd(field_at(a, i));
        v_write_flags(flags, i * LANES, count, mask);
    }
}

static void field_equal(uint8_t *flags, const lc_column *a, const lc_column *b, size_t count) {
    field_test_all(flags, a, b, count);
    wipe_stack();
}

static void field_is_negative(uint8_t *flags, const lc_column *a, size_t count) {
    field_test_all(flags, a, NULL, count);
    wipe_stack();
}

#endif
