/* The calls that see a secret. memcheck.c runs them on a build of the source, and ../traces on a wheel.
 *
 * A file in cases/ has a function for each call, ends with CT_SUITE, and is listed in cases/all.c. A case
 * takes all its memory from ct_secret, ct_public and ct_output, or keeps it in statics. It runs on every back
 * end, for several numbers of rows, and needs no C library. */
#ifndef LC_TESTS_CONSTANT_TIME_CASES_H
#define LC_TESTS_CONSTANT_TIME_CASES_H

#include "common.h"

enum { CT_MAX_ROWS = 2048 };

typedef struct {
    const lc_backend *backend;
    const lc_secret_base *base;
    void *scratch;
    size_t count; /* rows, at most half of CT_MAX_ROWS */
} ct_call;

typedef struct {
    const char *name;
    void (*run)(const ct_call *call);
} ct_case;

/* Both kinds of list end with zeros. */
extern const ct_case *const CT_SUITES[];
#define CT_CASE(function) {#function, function}
#define CT_SUITE(name, ...) const ct_case name[] = {__VA_ARGS__, {0}};

/* Bytes that are secret, random bytes that are not, and room for a result. All are aligned to 64. */
uint8_t *ct_secret(size_t size);
uint8_t *ct_public(size_t size);
uint8_t *ct_output(size_t size);

/* Names a result. The secret must reach it: a case that lost its secret would prove nothing. */
void ct_expect_secret(const uint8_t *bytes, size_t size);

/* Messages whose bytes are secret. Their lengths are not, and are spread from 0 to 299. */
static inline lc_messages ct_secret_messages(size_t count) {
    static int64_t starts[CT_MAX_ROWS], lengths[CT_MAX_ROWS];
    for (size_t i = 0; i < count; i++) {
        starts[i] = (int64_t)i;
        lengths[i] = (int64_t)((i + 1) * 97 % 300);
    }
    return (lc_messages){ct_secret(count + 300), starts, lengths};
}

/* Random bytes are all refused, so most rows are the generator. Those that start with 1 or 0xff are not. */
static inline uint8_t *ct_secret_kummer_points(size_t count) {
    static const uint64_t generator[6] = {6, 0, 0x56c7af4d6b1e3068, 0x6b373971f8a71f9d, 1, 0};
    uint8_t *rows = ct_secret(LC_KUMMER_BYTES * count);
    for (uint8_t *row = rows; row < rows + LC_KUMMER_BYTES * count; row += LC_KUMMER_BYTES) {
        const uint64_t spoil = ct_mask((opaque((row[0] + 1u) & 0xfd) - 1) >> 63);
        for (int i = 0; i < 6; i++) store64(row + 8 * i, generator[i] ^ (load64(row + 8 * i) & spoil));
    }
    return rows;
}

#endif
