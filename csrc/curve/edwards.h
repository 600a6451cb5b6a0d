/* Points of -x^2 + y^2 = 1 + d x^2 y^2, one per lane, by the formulas of Hisil, Wong, Carter and Dawson.
 * They are complete: right for every pair of points on the curve, and Z is never 0. Constant time.
 * Numbers in comments are magnitudes. */
#ifndef LC_CURVE_EDWARDS_H
#define LC_CURVE_EDWARDS_H

/* Extended: x = X/Z, y = Y/Z, xy = T/Z. All of magnitude 1. */
typedef struct {
    fe x, y, z, t;
} ge;

/* A sum or double before its last products: x = E/G, y = H/F. */
typedef struct {
    fe e, f, g, h;
} ge_completed;

/* A point ready to be added: Y + X, Y - X, 2dT and 2Z. */
typedef struct {
    fe plus, minus, t2d, z2;
} ge_cached;

/* The same, scaled so that 2Z = 1: (y + x)/2, (y - x)/2 and dxy. */
typedef struct {
    fe plus, minus, t2d;
} ge_niels;

static const uint64_t GE_D[4] = {0x75eb4dca135978a3, 0x00700a4d4141d8ab, 0x8cc740797779e898,
                                 0x52036cee2b6ffe73};
static const uint64_t GE_2D[4] = {0xebd69b9426b2f159, 0x00e0149a8283b156, 0x198e80f2eef3d130,
                                  0x2406d9dc56dffce7};
static const uint64_t GE_HALF[4] = {0xfffffffffffffff7, UINT64_MAX, UINT64_MAX, 0x3fffffffffffffff};
static const uint64_t GE_BASE_X[4] = {0xc9562d608f25d51a, 0x692cc7609525a7b2, 0xc0a4e231fdd6dc5c,
                                      0x216936d3cd6e53fe};
static const uint64_t GE_BASE_Y[4] = {0x6666666666666658, 0x6666666666666666, 0x6666666666666666,
                                      0x6666666666666666};

OUTLINE void ge_identity(ge *r) {
    fe_set_small(&r->x, 0);
    fe_set_small(&r->y, 1);
    fe_set_small(&r->z, 1);
    fe_set_small(&r->t, 0);
}

/* Completes a point whose affine x and y are set. */
OUTLINE void ge_from_xy(ge *r) {
    fe_set_small(&r->z, 1);
    fe_mul_apart(&r->t, &r->x, &r->y);
}

/* r = B in every lane. */
OUTLINE void ge_base(ge *r) {
    fe_constant(&r->x, GE_BASE_X);
    fe_constant(&r->y, GE_BASE_Y);
    ge_from_xy(r);
}

/* Leaves T out: enough for a doubling or a comparison. Here and below, the products whose factors are ready
 * first come first. */
INLINE void ge_finish_xyz(ge *r, const ge_completed *c) {
    fe_mul_apart(&r->y, &c->g, &c->h); /* 3 x 2 */
    fe_mul_apart(&r->x, &c->e, &c->f); /* 3 x 1 */
    fe_mul_apart(&r->z, &c->f, &c->g);
}

/* The last four products of a sum or double, which give the extended point. */
INLINE void ge_finish(ge *r, const ge_completed *c) {
    fe_mul_apart(&r->z, &c->f, &c->g);
    fe_mul_apart(&r->t, &c->e, &c->h); /* 3 x 2 */
    fe_mul_apart(&r->x, &c->e, &c->f);
    fe_mul_apart(&r->y, &c->g, &c->h);
}

/* Does not read T. */
OUTLINE void ge_double(ge_completed *r, const ge *p) {
    fe xx, yy, sum;
    fe_sqr_loose(&xx, &p->x);
    fe_sqr_loose(&yy, &p->y);
    fe_add(&sum, &p->x, &p->y);
    fe_add(&r->h, &yy, &xx);               /* 2 */
    fe_sub(&r->g, &yy, &xx);               /* 3 */
    fe_sqr_sub(&r->e, &sum, false, &r->h); /* 1 */
    fe_sqr_sub(&r->f, &p->z, true, &r->g); /* 1 */
}

/* r = 2^times p, for times >= 1. Does not read T. r may be p. */
OUTLINE void ge_double_times(ge *r, const ge *p, unsigned times) {
    ge_completed c;
    ge_double(&c, p);
    while (--times) {
        ge_finish_xyz(r, &c);
        ge_double(&c, r);
    }
    ge_finish(r, &c);
}

/* zz is the product of Z and the addend's 2Z. The addend has magnitudes up to 2. */
OUTLINE void ge_add_parts(ge_completed *r, const ge *p, const fe *plus, const fe *minus, const fe *t2d,
                          const fe *zz) {
    fe a, b, c, sum, difference;
    fe_mul_loose(&c, &p->t, t2d);
    fe_sub(&difference, &p->y, &p->x);
    fe_add(&sum, &p->y, &p->x);
    fe_mul_loose(&a, &difference, minus); /* 3 x 2 */
    fe_sub(&r->f, zz, &c);
    fe_settle(&r->f);
    fe_add(&r->g, zz, &c); /* 2 */
    fe_mul_loose(&b, &sum, plus);
    fe_sub(&r->e, &b, &a); /* 3 */
    fe_add(&r->h, &b, &a); /* 2 */
}

/* r = p + q, here and below. An affine addend saves one product. */
INLINE void ge_add_niels(ge_completed *r, const ge *p, const ge_niels *q) {
    ge_add_parts(r, p, &q->plus, &q->minus, &q->t2d, &p->z);
}

INLINE void ge_add_cached(ge_completed *r, const ge *p, const ge_cached *q) {
    fe zz;
    fe_mul_loose(&zz, &p->z, &q->z2);
    ge_add_parts(r, p, &q->plus, &q->minus, &q->t2d, &zz);
}

/* r = p + q, for runs of additions. r may be p. X, Y and Z go only into sums here, so they are left as loose
 * products, and may come as such: call ge_tighten after the run. */
OUTLINE void ge_accumulate(ge *r, const ge *p, const ge_niels *q) {
    fe a, b, c, sum, difference, e, f, g, h;
    fe_mul_loose(&c, &p->t, &q->t2d);
    fe_sub(&difference, &p->y, &p->x);
    fe_add(&sum, &p->y, &p->x);
    fe_mul_loose(&a, &difference, &q->minus); /* 3 x 2 */
    fe_add(&g, &p->z, &c);
    fe_sub(&f, &p->z, &c);
    fe_settle(&f);
    fe_mul_loose(&b, &sum, &q->plus);
    fe_mul_loose(&r->z, &f, &g);
    fe_sub(&e, &b, &a);
    fe_add(&h, &b, &a);
    fe_mul_loose(&r->t, &e, &h); /* 3 x 2 */
    fe_mul_loose(&r->x, &e, &f);
    fe_tighten(&r->t);
    fe_mul_loose(&r->y, &g, &h);
}

/* Makes an ordinary point of what ge_accumulate left. */
INLINE void ge_tighten(ge *p) {
    fe_tighten(&p->x);
    fe_tighten(&p->y);
    fe_tighten(&p->z);
}

OUTLINE void ge_to_cached(ge_cached *r, const ge *p) {
    fe d2;
    fe_constant(&d2, GE_2D);
    fe_mul_apart(&r->t2d, &p->t, &d2);
    fe_add(&r->plus, &p->y, &p->x);
    fe_sub(&r->minus, &p->y, &p->x);
    fe_settle(&r->minus);
    fe_add(&r->z2, &p->z, &p->z);
}

/* From x/2 and y/2: dxy = 2d (x/2) (2 y/2). */
OUTLINE void ge_niels_from_halves(ge_niels *r, const fe *x, const fe *y) {
    fe d2, twice, product;
    fe_constant(&d2, GE_2D);
    fe_add(&twice, y, y);
    fe_mul_apart(&product, x, &twice);
    fe_mul_apart(&r->t2d, &product, &d2);
    fe_add(&r->plus, y, x);
    fe_sub(&r->minus, y, x);
    fe_settle(&r->minus);
}

/* p has Z = 1. Does not read Z or T. */
OUTLINE void ge_affine_to_niels(ge_niels *r, const ge *p) {
    fe half, x, y;
    fe_constant(&half, GE_HALF);
    fe_mul_apart(&x, &p->x, &half);
    fe_mul_apart(&y, &p->y, &half);
    ge_niels_from_halves(r, &x, &y);
}

/* The point itself, for one product in place of the seven of an addition to the identity. */
OUTLINE void ge_from_niels(ge *r, const ge_niels *q) {
    fe minus = q->minus;
    fe_carry(&minus);
    fe_sub(&r->x, &q->plus, &minus);
    fe_carry(&r->x);
    fe_add(&r->y, &q->plus, &minus);
    fe_carry(&r->y);
    ge_from_xy(r);
}

/* r = p + q. r may be either. */
OUTLINE void ge_add(ge *r, const ge *p, const ge *q) {
    ge_cached cached;
    ge_completed c;
    ge_to_cached(&cached, q);
    ge_add_cached(&c, p, &cached);
    ge_finish(r, &c);
}

OUTLINE void ge_negate_if(ge *r, vec mask) {
    fe_negate_if(&r->x, mask);
    fe_carry(&r->x);
    fe_negate_if(&r->t, mask);
    fe_carry(&r->t);
}

/* r = a in the lanes where the mask is all ones, and b in the others. */
OUTLINE void ge_select(ge *r, vec mask, const ge *a, const ge *b) {
    fe_select(&r->x, mask, &a->x, &b->x);
    fe_select(&r->y, mask, &a->y, &b->y);
    fe_select(&r->z, mask, &a->z, &b->z);
    fe_select(&r->t, mask, &a->t, &b->t);
}

/* The two predicates give masks, and do not read T. */
/* No point has Z = 0. That is tested all the same, so that the zeros of a fault never pass. */
OUTLINE vec ge_is_identity(const ge *p) {
    return fe_is_zero(&p->x) & fe_equal(&p->y, &p->z) & ~fe_is_zero(&p->z);
}

/* Whether 8p is the identity. */
OUTLINE vec ge_is_small(const ge *p) {
    ge eightfold;
    ge_double_times(&eightfold, p, 3);
    return ge_is_identity(&eightfold);
}

/* Points that wait for one shared inversion. */
typedef struct {
    fe x[FE_BLOCK], y[FE_BLOCK], z[FE_BLOCK], prefix[FE_BLOCK];
} ge_block;

/* Makes p vector i of the block. T is not kept. */
INLINE void ge_block_put(ge_block *b, size_t i, const ge *p) {
    b->x[i] = p->x;
    b->y[i] = p->y;
    b->z[i] = p->z;
}

/* Leaves the affine x and y of the first `count` points, or x/2 and y/2 for ge_niels_from_halves. */
OUTLINE void ge_block_normalize(ge_block *b, size_t count, bool halved) {
    for (size_t i = 0; halved && i < count; i++) fe_add(&b->z[i], &b->z[i], &b->z[i]);
    fe_invert_many(b->z, b->prefix, count);
    for (size_t i = 0; i < count; i++) {
        fe_mul(&b->x[i], &b->x[i], &b->z[i]);
        fe_mul(&b->y[i], &b->y[i], &b->z[i]);
    }
}

OUTLINE void ge_block_wipe(ge_block *b, size_t count) {
    size_t size = count * sizeof(fe);
    wipe(b->x, size);
    wipe(b->y, size);
    wipe(b->z, size);
    wipe(b->prefix, size);
}

/* How many vectors hold so many rows. */
INLINE size_t vectors_for(size_t rows) { return (rows + LANES - 1) / LANES; }

/* The rows that fill a block. */
#define BLOCK_ROWS ((size_t)FE_BLOCK * LANES)

#endif
