/* Integers modulo the group order L = 2^252 + delta, one at a time in general registers, which the CPU can
 * work on alongside the vectors. Constant time. Outputs may alias inputs. */
#ifndef LC_SCALAR_SCALAR_H
#define LC_SCALAR_SCALAR_H

#include "common.h"

/* A scalar, least significant word first. It is reduced if it is below L. */
typedef struct {
    uint64_t word[4];
} sc;

static const sc SC_L = {{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, 0x1000000000000000}};

/* Reads 32 little-endian bytes, and does not reduce them. */
INLINE sc sc_load(const uint8_t bytes[32]) {
    return (sc){{load64(bytes), load64(bytes + 8), load64(bytes + 16), load64(bytes + 24)}};
}

INLINE void sc_store(uint8_t bytes[32], const sc *a) {
    UNROLLED(int i = 0; i < 4; i++) store64(bytes + 8 * i, a->word[i]);
}

/* r = a + (b & mask) modulo 2^256. */
INLINE void words_add(sc *r, const sc *a, const sc *b, uint64_t mask) {
    uint128 sum = 0;
    UNROLLED(int i = 0; i < 4; i++) {
        sum = (sum >> 64) + a->word[i] + (b->word[i] & mask);
        r->word[i] = (uint64_t)sum;
    }
}

/* r = a - b modulo 2^256. Returns the borrow. */
INLINE uint64_t words_sub(sc *r, const sc *a, const sc *b) {
    uint64_t borrow = 0;
    UNROLLED(int i = 0; i < 4; i++) {
        uint128 difference = (uint128)a->word[i] - b->word[i] - borrow;
        r->word[i] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 64) & 1;
    }
    return borrow;
}

/* r = a b, where a has m words, b has n, and r has m + n. r overlaps neither. */
INLINE void words_mul(uint64_t *r, const uint64_t *a, int m, const uint64_t *b, int n) {
    UNROLLED(int i = 0; i < m; i++) {
        uint128 sum = 0;
        UNROLLED(int j = 0; j < n; j++) {
            sum = (sum >> 64) + (uint128)a[i] * b[j] + (i ? r[i + j] : 0);
            r[i + j] = (uint64_t)sum;
        }
        r[i + n] = (uint64_t)(sum >> 64);
    }
}

INLINE bool sc_is_reduced(const sc *a) {
    sc difference;
    return words_sub(&difference, a, &SC_L);
}

/* r = a - b mod L, for reduced a and b. */
INLINE void sc_sub(sc *r, const sc *a, const sc *b) { words_add(r, r, &SC_L, ct_mask(words_sub(r, a, b))); }

/* r = a + b mod L, for reduced a and b. */
INLINE void sc_add(sc *r, const sc *a, const sc *b) {
    words_add(r, a, b, UINT64_MAX);
    sc_sub(r, r, &SC_L);
}

/* Splits x, of `words` words, at bit 252, and multiplies the upper part, of `high` words, by delta. Then x =
 * low - product modulo L. The product has `high` + 2 words. */
INLINE void sc_fold(sc *low, uint64_t *product, const uint64_t *x, int words, int high) {
    uint64_t top[5];
    UNROLLED(int i = 0; i < high; i++) top[i] = x[i + 3] >> 60 | (i + 4 < words ? x[i + 4] << 4 : 0);
    *low = (sc){{x[0], x[1], x[2], x[3] & ((UINT64_C(1) << 60) - 1)}};
    words_mul(product, top, high, SC_L.word, 2);
}

/* r = x mod L. delta has 125 bits, so three folds take 512 bits to 385, 258 and 131. */
OUTLINE void sc_reduce(sc *r, const uint64_t x[8]) {
    uint64_t first[7], second[5];
    sc low[3], last = {{0}};
    sc_fold(&low[0], first, x, 8, 5);
    sc_fold(&low[1], second, first, 7, 3);
    sc_fold(&low[2], last.word, second, 5, 1);
    sc_sub(&low[0], &low[0], &low[1]);
    sc_sub(&low[2], &last, &low[2]);
    sc_sub(r, &low[0], &low[2]);
}

/* r = `words` little-endian words, up to 8, modulo L. */
INLINE void sc_reduce_bytes(sc *r, const uint8_t *bytes, int words) {
    uint64_t x[8];
    UNROLLED(int i = 0; i < 8; i++) x[i] = i < words ? load64(bytes + 8 * i) : 0;
    sc_reduce(r, x);
}

/* r = a b mod L, for any 256-bit a and b. */
OUTLINE void sc_mul(sc *r, const sc *a, const sc *b) {
    uint64_t product[8];
    words_mul(product, a->word, 4, b->word, 4);
    sc_reduce(r, product);
}

/* RFC 7748 and RFC 8032: clears bits 0 to 2 and 255, and sets bit 254. */
INLINE void sc_clamp(sc *a) {
    a->word[0] &= ~UINT64_C(7);
    a->word[3] = (a->word[3] & (UINT64_MAX >> 1)) | UINT64_C(1) << 62;
}

#endif
