/* Columns of points and scalars, to and from the lanes. Constant time. */
#ifndef LC_SCHEME_GROUP_ROWS_H
#define LC_SCHEME_GROUP_ROWS_H

#include "curve/edwards.h"
#include "scalar/scalar.h"

/* Reads the points of the rows that the lanes work on, without T. */
OUTLINE void group_read_xyz(ge *r, const lc_column *points, size_t first, size_t count) {
    fe_read_rows(&r->x, points->rows + offsetof(lc_point, x), points->stride, first, count);
    fe_read_rows(&r->y, points->rows + offsetof(lc_point, y), points->stride, first, count);
    fe_read_rows(&r->z, points->rows + offsetof(lc_point, z), points->stride, first, count);
}

/* Reads the points of the rows that the lanes work on. */
OUTLINE void group_read(ge *r, const lc_column *points, size_t first, size_t count) {
    group_read_xyz(r, points, first, count);
    fe_read_rows(&r->t, points->rows + offsetof(lc_point, t), points->stride, first, count);
}

/* Reads FE_CHAINS vectors of points from `first`, and returns how many of them hold rows that exist. */
OUTLINE int group_read_chains(ge r[FE_CHAINS], const lc_column *points, size_t first, size_t count) {
    for (size_t c = 0; c < FE_CHAINS; c++) group_read(&r[c], points, first + c * LANES, count);
    return (int)min_size(vectors_for(count - first), FE_CHAINS);
}

/* Writes p to the rows that the lanes work on. */
OUTLINE void group_write(lc_point *out, size_t first, size_t count, const ge *p) {
    uint8_t *rows = (uint8_t *)out;
    fe_write_rows(rows + offsetof(lc_point, x), sizeof *out, first, count, &p->x);
    fe_write_rows(rows + offsetof(lc_point, y), sizeof *out, first, count, &p->y);
    fe_write_rows(rows + offsetof(lc_point, z), sizeof *out, first, count, &p->z);
    fe_write_rows(rows + offsetof(lc_point, t), sizeof *out, first, count, &p->t);
}

/* Fills a block with `count` rows from `start`. */
OUTLINE void group_read_block(ge_block *block, const lc_column *points, size_t start, size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        ge p;
        group_read_xyz(&p, points, start + first, start + count);
        ge_block_put(block, first / LANES, &p);
    }
}

/* Reads the scalars of the rows that the lanes work on. The caller has checked that they are reduced, but
 * another thread could change them: clearing the top bits keeps their digits within the tables. */
OUTLINE void group_read_scalars(sc k[LANES], const lc_column *scalars, size_t first, size_t count) {
    EACH_LANE(lane) {
        k[lane] = sc_load(scalars->rows + scalars->stride * lane_row(first, lane, count));
        k[lane].word[3] &= UINT64_MAX >> 3;
    }
}

/* Puts the identity in the lanes where the mask is zero. */
OUTLINE void group_keep_if(ge *r, vec mask) {
    ge identity;
    ge_identity(&identity);
    ge_select(r, mask, r, &identity);
}

#endif
