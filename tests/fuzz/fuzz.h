/* What the libFuzzer targets share. See .ci/fuzz.
 *
 * Every buffer is allocated at exactly the size that csrc/text/text.h asks for, so that AddressSanitizer sees
 * one byte too many. */
#ifndef LC_FUZZ_H
#define LC_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text/text.h"

#define EXPECT(holds)                                                                                        \
    ((holds) ? (void)0 : (fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #holds), abort()))

/* An array that is freed at the end of its block. */
#define BUFFER(type, name, count)                                                                            \
    __attribute__((cleanup(free_buffer))) type *name = allocate((size_t)(count) * sizeof(type))

static inline void free_buffer(void *variable) { free(*(void **)variable); }

/* Junk to start with, so that an output which is not written shows. */
static inline void *allocate(size_t size) { return memset(malloc(size), 0xA5, size); }

/* A column of one row. */
#define ONE_ROW(data, start, length)                                                                         \
    (&(lc_messages){(data), &(int64_t){(int64_t)(start)}, &(int64_t){(int64_t)(length)}})

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
