/* Between compare.c and what Python writes for each library. */
#ifndef LC_TESTS_TRACES_COMPARE_H
#define LC_TESTS_TRACES_COMPARE_H

#include "harness.h"

/* ---- From probes.py ---- */

extern const uint8_t library_image[];
extern const uint32_t library_copies[];

/* Calls a function on another stack, with nothing of the caller's in the registers that it may save. */
void call_apart(void (*function)(void), void *stack_top);

/* ---- From program.py ---- */

extern const size_t TABLE;                                     /* the offset of the back end to check */
extern const char ONLY_CASE[];                                 /* or empty, for all */
extern void (*const KNOWN_ANSWERS)(const lc_backend *backend); /* or NULL */

/* Each of these functions calls `enter`, which calls the library in its own convention. */
extern const lc_backend DOORS;

/* ---- From compare.c ---- */

/* Each argument is a word. Passing too many does no harm in these conventions. */
enum { MOST_ARGUMENTS = 20 };

/* Calls the function at this offset in lc_backend. */
uint64_t enter(const char *name, size_t offset, const uint64_t arguments[MOST_ARGUMENTS]);

#endif
