/* Scalars, and points of both groups. Points are secret as well as scalars, and nothing is declassified.
 * Any bytes stand for either: no kernel here checks that its points are on the curve. */
#include "constant_time/cases.h"

static lc_column secret(const ct_call *c, size_t width) {
    return (lc_column){ct_secret(width * c->count), width};
}

/* A secret of zeros gives the identity, for which formulas have their special cases. */
static lc_column secret_points(const ct_call *c) {
    lc_point *points = (lc_point *)ct_secret(sizeof(lc_point) * c->count);
    for (lc_point *p = points; p < points + c->count; p++) p->y[0] ^= 1, p->z[0] ^= 1;
    return (lc_column){(const uint8_t *)points, sizeof(lc_point)};
}

static void *points_out(const ct_call *c) { return ct_output(sizeof(lc_point) * c->count); }

static void expect_points(const ct_call *c, const void *out) {
    ct_expect_secret(out, sizeof(lc_point) * c->count);
}

static void scalars_check(const ct_call *c) {
    const lc_column a = secret(c, 32);
    uint8_t *flags = ct_output(c->count);
    c->backend->scalars.are_reduced(flags, &a, c->count);
    ct_expect_secret(flags, c->count);
}

static void reduce(const ct_call *c, size_t width) {
    const lc_column a = secret(c, width);
    uint8_t *out = ct_output(32 * c->count);
    c->backend->scalars.reduce(out, &a, width, c->count);
    ct_expect_secret(out, 32 * c->count);
}

static void scalars_reduce_32(const ct_call *c) { reduce(c, 32); }
static void scalars_reduce_64(const ct_call *c) { reduce(c, 64); }

/* The texts are digits that start with zeros, so that the value shows in the result and in any trace. */
static void scalars_from_decimal(const ct_call *c) {
    const lc_messages given = ct_secret_messages(c->count);
    uint8_t *digits = ct_output(c->count + 300), *out = ct_output(32 * c->count), *ok = ct_output(c->count);
    for (size_t i = 0; i < c->count + 300; i++) digits[i] = i < 30 ? '0' : '0' | (given.data[i] & 7);
    c->backend->scalars.from_decimal(out, ok, &(lc_messages){digits, given.starts, given.lengths}, c->count);
    ct_expect_secret(out, 32 * c->count);
}

static void combine(const ct_call *c, unsigned operation) {
    const lc_column a = secret(c, 32), b = secret(c, 32);
    uint8_t *out = ct_output(32 * c->count);
    c->backend->scalars.combine(out, &a, &b, operation, c->count);
    ct_expect_secret(out, 32 * c->count);
}

static void scalars_add(const ct_call *c) { combine(c, LC_ADD); }
static void scalars_sub(const ct_call *c) { combine(c, LC_SUBTRACT); }
static void scalars_mul(const ct_call *c) { combine(c, LC_MULTIPLY); }

static void scalars_invert(const ct_call *c) {
    const lc_column a = secret(c, 32);
    uint8_t *out = ct_output(32 * c->count);
    c->backend->scalars.invert(out, &a, c->count);
    ct_expect_secret(out, 32 * c->count);
}

static void scalars_sum(const ct_call *c) {
    const lc_column a = secret(c, 32);
    uint8_t *out = ct_output(32);
    c->backend->scalars.sum(out, &a, &(int64_t){(int64_t)c->count}, 1);
    ct_expect_secret(out, 32);
}

static void mul_tabled(const ct_call *c, const lc_secret_base *table) {
    const lc_column a = secret(c, 32);
    void *out = points_out(c);
    c->backend->group.mul_tabled(out, &a, table, c->count);
    expect_points(c, out);
}

static void mul_base(const ct_call *c) { mul_tabled(c, c->base); }

static void secret_table(const ct_call *c) {
    if (c->count > 1) return; /* it has no rows */
    void *table = ct_output(c->backend->secret_base_size);
    c->backend->group.secret_table(table, (const lc_point *)ct_secret(sizeof(lc_point)), c->scratch);
    ct_expect_secret(table, c->backend->secret_base_size);
}

static void mul_one_point(const ct_call *c) {
    mul_tabled(c, (void *)ct_secret(c->backend->secret_base_size));
}

static void mul_many_points(const ct_call *c) {
    const lc_column a = secret(c, 32), p = secret_points(c);
    void *out = points_out(c);
    c->backend->group.mul(out, &a, &p, c->count, c->scratch);
    expect_points(c, out);
}

static void add_or_subtract(const ct_call *c, bool subtract) {
    const lc_column p = secret_points(c), q = secret_points(c);
    void *out = points_out(c);
    c->backend->group.add(out, &p, &q, subtract, c->count);
    expect_points(c, out);
}

static void add(const ct_call *c) { add_or_subtract(c, false); }
static void subtract(const ct_call *c) { add_or_subtract(c, true); }

static void sum(const ct_call *c) {
    const lc_column p = secret_points(c);
    void *out = points_out(c);
    c->backend->group.sum(out, &p, &(int64_t){(int64_t)c->count}, 1);
    ct_expect_secret(out, sizeof(lc_point));
}

static void is_torsion_free(const ct_call *c) {
    const lc_column p = secret_points(c);
    uint8_t *flags = ct_output(c->count);
    c->backend->group.is_torsion_free(flags, &p, c->count);
    ct_expect_secret(flags, c->count);
}

static void from_uniform(const ct_call *c) {
    const lc_column seeds = secret(c, 64);
    void *out = points_out(c);
    c->backend->group.from_uniform(out, &seeds, c->count);
    expect_points(c, out);
}

static void expand(const ct_call *c) {
    const lc_messages messages = ct_secret_messages(c->count);
    uint8_t *out = ct_output(96 * c->count);
    c->backend->group.expand(out, 96, &messages, ct_public(40), 40, c->count, c->scratch);
    ct_expect_secret(out, 96 * c->count);
}

static void elligator(const ct_call *c, size_t width) {
    const lc_column seeds = secret(c, width);
    void *out = points_out(c);
    c->backend->group.elligator(out, &seeds, width, c->count);
    expect_points(c, out);
}

static void elligator_once(const ct_call *c) { elligator(c, 48); }
static void elligator_twice(const ct_call *c) { elligator(c, 96); }

static void select_points(const ct_call *c) {
    const lc_column flags = secret(c, 1), p = secret_points(c), q = secret_points(c);
    void *out = points_out(c);
    c->backend->group.select(out, &flags, &p, &q, c->count);
    expect_points(c, out);
}

static void encode(const ct_call *c, const lc_codec *codec) {
    const lc_column p = secret_points(c);
    uint8_t *out = ct_output(32 * c->count);
    codec->encode(out, &p, c->count, c->scratch);
    ct_expect_secret(out, 32 * c->count);
}

static void equal(const ct_call *c, const lc_codec *codec) {
    const lc_column p = secret_points(c), q = secret_points(c);
    uint8_t *flags = ct_output(c->count);
    codec->equal(flags, &p, &q, c->count);
    ct_expect_secret(flags, c->count);
}

static void edwards_encode(const ct_call *c) { encode(c, &c->backend->edwards25519); }
static void edwards_equal(const ct_call *c) { equal(c, &c->backend->edwards25519); }
static void ristretto_encode(const ct_call *c) { encode(c, &c->backend->ristretto255); }
static void ristretto_equal(const ct_call *c) { equal(c, &c->backend->ristretto255); }

CT_SUITE(GROUPS, CT_CASE(scalars_check), CT_CASE(scalars_reduce_32), CT_CASE(scalars_reduce_64),
         CT_CASE(scalars_from_decimal), CT_CASE(scalars_add), CT_CASE(scalars_sub), CT_CASE(scalars_mul),
         CT_CASE(scalars_invert), CT_CASE(scalars_sum), CT_CASE(mul_base), CT_CASE(secret_table),
         CT_CASE(mul_one_point), CT_CASE(mul_many_points), CT_CASE(add), CT_CASE(subtract), CT_CASE(sum),
         CT_CASE(is_torsion_free), CT_CASE(from_uniform), CT_CASE(expand), CT_CASE(elligator_once),
         CT_CASE(elligator_twice), CT_CASE(select_points), CT_CASE(edwards_encode), CT_CASE(edwards_equal),
         CT_CASE(ristretto_encode), CT_CASE(ristretto_equal))
