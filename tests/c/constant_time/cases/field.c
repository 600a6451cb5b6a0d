/* Field elements. Values and flags are secret; an exponent is not. */
#include "constant_time/cases.h"

static size_t sliced_size(const ct_call *c) {
    return (c->count + c->backend->lanes - 1) / c->backend->lanes * c->backend->field_vector_size;
}

/* Every case starts with this, so it also covers `read`. */
static lc_column secret_elements(const ct_call *c) {
    const lc_column rows = {ct_secret(32 * c->count), 32};
    uint8_t *out = ct_output(sliced_size(c));
    c->backend->field.read(out, ct_output(c->count), &rows, c->count);
    return (lc_column){out, c->backend->field_vector_size};
}

static void field_read(const ct_call *c) { ct_expect_secret(secret_elements(c).rows, sliced_size(c)); }

static void field_write(const ct_call *c) {
    const lc_column a = secret_elements(c);
    uint8_t *out = ct_output(32 * c->count);
    c->backend->field.write(out, &a, c->count);
    ct_expect_secret(out, 32 * c->count);
}

static void combine(const ct_call *c, unsigned operation) {
    const lc_column a = secret_elements(c), b = secret_elements(c);
    uint8_t *out = ct_output(sliced_size(c));
    c->backend->field.combine(out, &a, &b, operation, c->count);
    ct_expect_secret(out, sliced_size(c));
}

static void field_add(const ct_call *c) { combine(c, LC_ADD); }
static void field_sub(const ct_call *c) { combine(c, LC_SUBTRACT); }
static void field_mul(const ct_call *c) { combine(c, LC_MULTIPLY); }

static void field_power(const ct_call *c) {
    static const uint8_t exponent[1] = {13};
    const lc_column a = secret_elements(c);
    uint8_t *out = ct_output(sliced_size(c));
    c->backend->field.power(out, &a, exponent, 4, c->count);
    ct_expect_secret(out, sliced_size(c));
}

static void field_invert(const ct_call *c) {
    const lc_column a = secret_elements(c);
    uint8_t *out = ct_output(sliced_size(c));
    c->backend->field.invert(out, ct_output(c->count), &a, c->count, c->scratch);
    ct_expect_secret(out, sliced_size(c));
}

static void field_sqrt_ratio(const ct_call *c) {
    const lc_column u = secret_elements(c), v = secret_elements(c);
    uint8_t *out = ct_output(sliced_size(c));
    c->backend->field.sqrt_ratio(out, ct_output(c->count), &u, &v, c->count);
    ct_expect_secret(out, sliced_size(c));
}

static void field_select(const ct_call *c) {
    const lc_column flags = {ct_secret(c->count), 1}, a = secret_elements(c), b = secret_elements(c);
    uint8_t *out = ct_output(sliced_size(c));
    c->backend->field.select(out, &flags, &a, &b, c->count);
    ct_expect_secret(out, sliced_size(c));
}

static void field_equal(const ct_call *c) {
    const lc_column a = secret_elements(c), b = secret_elements(c);
    uint8_t *flags = ct_output(c->count);
    c->backend->field.equal(flags, &a, &b, c->count);
    ct_expect_secret(flags, c->count);
}

static void field_is_negative(const ct_call *c) {
    const lc_column a = secret_elements(c);
    uint8_t *flags = ct_output(c->count);
    c->backend->field.is_negative(flags, &a, c->count);
    ct_expect_secret(flags, c->count);
}

CT_SUITE(FIELD, CT_CASE(field_read), CT_CASE(field_write), CT_CASE(field_add), CT_CASE(field_sub),
         CT_CASE(field_mul), CT_CASE(field_power), CT_CASE(field_invert), CT_CASE(field_sqrt_ratio),
         CT_CASE(field_select), CT_CASE(field_equal), CT_CASE(field_is_negative))
