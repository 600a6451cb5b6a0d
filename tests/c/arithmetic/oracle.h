/* Claims about big integers. Each goes into the digest and, with -DWITH_GMP, is checked. */
#ifndef LC_TESTS_ORACLE_H
#define LC_TESTS_ORACLE_H

#include "harness.h"

typedef enum { MOD_P25519, MOD_P127, MOD_L, MOD_8L } modulus;

/* The sum of part[i] 2^shift[i]. */
typedef struct {
    int count, shift[10];
    uint128 part[10];
} number;

/* result = x a b + y c. */
typedef struct {
    number result;
    int64_t x;
    number a, b;
    int64_t y;
    number c;
} claim;

static const number ZERO = {0}, ONE = {1, {0}, {1}};

void expect_congruent(const char *what, modulus m, const claim *c);

/* The same, and the result is below the modulus. */
void expect_reduced(const char *what, modulus m, const claim *c);

INLINE number number_of_words(const uint64_t *words, int count) {
    number n = {.count = count};
    for (int i = 0; i < count; i++) {
        n.shift[i] = 64 * i;
        n.part[i] = words[i];
    }
    return n;
}

#endif
