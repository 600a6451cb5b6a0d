/* Points in memory, one lane's point to a row, so that each lane can take a different one. The addresses are
 * the caller's: none may depend on a secret. */
#ifndef LC_CURVE_EDWARDS_ROWS_H
#define LC_CURVE_EDWARDS_ROWS_H

#include "curve/edwards.h"

/* Coordinates in the order of ge, ge_cached and ge_niels. */
typedef struct {
    fe_row at[4];
} ge_row;

typedef struct {
    fe_row at[4];
} ge_cached_row;

typedef struct {
    fe_row at[3];
} ge_niels_row;

/* One addend per lane, and a mask of those to subtract. */
typedef struct {
    const fe_row *row[LANES];
    uint64_t negative[LANES];
} ge_addends;

INLINE void prefetch_row(const void *row, size_t size) {
    UNROLLED(size_t at = 0; at < size + 63; at += 64)
        __builtin_prefetch((const char *)row + min_size(at, size - 1));
}

/* Lane l of r = the point at rows[l]. ge_scatter is the inverse. */
OUTLINE void ge_gather(ge *r, fe_row *const rows[LANES]) {
    const fe_row *const *at = (const fe_row *const *)rows;
    fe_gather(&r->x, at, 0);
    fe_gather(&r->y, at, 1);
    fe_gather(&r->z, at, 2);
    fe_gather(&r->t, at, 3);
}

OUTLINE void ge_scatter(fe_row *const rows[LANES], const ge *p) {
    fe_scatter(rows, 0, &p->x);
    fe_scatter(rows, 1, &p->y);
    fe_scatter(rows, 2, &p->z);
    fe_scatter(rows, 3, &p->t);
}

/* Writes lane l to rows[l * step]. */
INLINE void ge_store(ge_row *rows, size_t step, const ge *p) {
    fe_row *at[LANES];
    EACH_LANE(lane) at[lane] = rows[lane * step].at;
    ge_scatter(at, p);
}

OUTLINE void ge_scatter_cached(fe_row *const rows[LANES], const ge_cached *p) {
    fe_scatter(rows, 0, &p->plus);
    fe_scatter(rows, 1, &p->minus);
    fe_scatter(rows, 2, &p->t2d);
    fe_scatter(rows, 3, &p->z2);
}

OUTLINE void ge_scatter_niels(fe_row *const rows[LANES], const ge_niels *p) {
    fe_scatter(rows, 0, &p->plus);
    fe_scatter(rows, 1, &p->minus);
    fe_scatter(rows, 2, &p->t2d);
}

/* Writes the rows that the lanes work on, from `first`. */
INLINE void ge_store_niels(ge_niels_row *rows, size_t first, size_t count, const ge_niels *p) {
    fe_row *at[LANES];
    EACH_LANE(lane) at[lane] = rows[lane_row(first, lane, count)].at;
    ge_scatter_niels(at, p);
}

/* The row to add in a lane that has nothing to add. */
OUTLINE void ge_niels_row_identity(ge_niels_row *row) {
    ge identity;
    ge_niels niels;
    ge_identity(&identity);
    ge_affine_to_niels(&niels, &identity);
    ge_store_niels(row, 0, 1, &niels);
}

/* Lane l of r = lane (l stride + offset) % LANES of p. r may be p. */
OUTLINE void ge_move_lanes(ge *r, const ge *p, size_t stride, size_t offset) {
    ge_row rows[LANES];
    fe_row *from[LANES];
    ge_store(rows, 1, p);
    EACH_LANE(lane) from[lane] = rows[(lane * stride + offset) % LANES].at;
    ge_gather(r, from);
}

/* Leaves in lane 0 the sum of the first `used` lanes. The others hold the identity. */
OUTLINE void ge_add_lanes(ge *p, size_t used) {
    for (size_t half = LANES / 2; half > 0; half /= 2) {
        ge other;
        if (half >= used) continue;
        ge_move_lanes(&other, p, 1, half);
        ge_add(p, p, &other);
    }
}

/* Normalises a block into `count` rows. */
OUTLINE void ge_block_to_niels(ge_niels_row *rows, ge_block *b, size_t count) {
    ge_block_normalize(b, vectors_for(count), true);
    for (size_t first = 0; first < count; first += LANES) {
        ge_niels niels;
        ge_niels_from_halves(&niels, &b->x[first / LANES], &b->y[first / LANES]);
        ge_store_niels(rows, first, count, &niels);
    }
}

/* Negation exchanges Y + X with Y - X, which here is a choice of address. */
OUTLINE void ge_gather_niels_vartime(ge_niels *r, const ge_addends *q) {
    const fe_row *plus[LANES], *minus[LANES];
    vec negative = v_load(q->negative);
    UNROLLED(size_t lane = 0; lane < LANES; lane++) {
        plus[lane] = q->row[lane] + (q->negative[lane] & 1);
        minus[lane] = q->row[lane] + (~q->negative[lane] & 1);
    }
    fe_gather(&r->t2d, q->row, 2);
    fe_negate_if(&r->t2d, negative);
    fe_gather(&r->plus, plus, 0);
    fe_gather(&r->minus, minus, 0);
}

/* r = the addends themselves. */
OUTLINE void ge_from_niels_rows_vartime(ge *r, const ge_addends *q) {
    ge_niels niels;
    ge_gather_niels_vartime(&niels, q);
    ge_from_niels(r, &niels);
}

/* r = p plus the addends, which are rows of ge_niels_row here, and of ge_cached_row below. */
INLINE void ge_add_niels_rows_vartime(ge_completed *r, const ge *p, const ge_addends *q) {
    ge_niels niels;
    ge_gather_niels_vartime(&niels, q);
    ge_add_niels(r, p, &niels);
}

OUTLINE void ge_add_cached_rows_vartime(ge_completed *r, const ge *p, const ge_addends *q) {
    ge_niels rest;
    fe z2, zz;
    fe_gather(&z2, q->row, 3);
    fe_mul_loose(&zz, &p->z, &z2);
    ge_gather_niels_vartime(&rest, q);
    ge_add_parts(r, p, &rest.plus, &rest.minus, &rest.t2d, &zz);
}

/* As ge_accumulate, for rows of ge_niels_row. */
INLINE void ge_accumulate_rows_vartime(ge *r, const ge *p, const ge_addends *q) {
    ge_niels niels;
    ge_gather_niels_vartime(&niels, q);
    ge_accumulate(r, p, &niels);
}

#endif
