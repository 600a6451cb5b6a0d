/* Inversion modulo 2^127 - 1. */
#ifndef LC_FIELD_P127_POW_H
#define LC_FIELD_P127_POW_H

/* r = a^(2^squarings) b, for squarings >= 1. */
OUTLINE void f127_sqr_then_mul(f127 *r, const f127 *a, int squarings, const f127 *b) {
    f127 t;
    f127_sqr(&t, a);
    while (--squarings) f127_sqr(&t, &t);
    f127_mul(r, &t, b);
}

/* r = a^(p - 2), which is 1 / a, or 0 for 0. p - 2 = 4 (2^125 - 1) + 1. The number k beside a step says that
 * it gives a^(2^k - 1). */
OUTLINE void f127_invert(f127 *r, const f127 *a) {
    f127 t, k5, k40;
    f127_sqr_then_mul(&t, a, 1, a);        /* 2 */
    f127_sqr_then_mul(&t, &t, 2, &t);      /* 4 */
    f127_sqr_then_mul(&k5, &t, 1, a);      /* 5 */
    f127_sqr_then_mul(&t, &k5, 5, &k5);    /* 10 */
    f127_sqr_then_mul(&t, &t, 10, &t);     /* 20 */
    f127_sqr_then_mul(&k40, &t, 20, &t);   /* 40 */
    f127_sqr_then_mul(&t, &k40, 40, &k40); /* 80 */
    f127_sqr_then_mul(&t, &t, 40, &k40);   /* 120 */
    f127_sqr_then_mul(&t, &t, 5, &k5);     /* 125 */
    f127_sqr_then_mul(r, &t, 2, a);
}

/* Inverts count >= 1 vectors in place, with one inversion in all and three products each (Montgomery's
 * trick). No lane may be zero. `prefix` is room for `count` vectors. */
OUTLINE void f127_invert_many(f127 *a, f127 *prefix, size_t count) {
    f127 inverse;
    prefix[0] = a[0];
    for (size_t i = 1; i < count; i++) f127_mul(&prefix[i], &prefix[i - 1], &a[i]);
    f127_invert(&inverse, &prefix[count - 1]);
    for (size_t i = count - 1; i > 0; i--) {
        f127 own = a[i];
        f127_mul(&a[i], &inverse, &prefix[i - 1]);
        f127_mul(&inverse, &inverse, &own);
    }
    a[0] = inverse;
}

#endif
