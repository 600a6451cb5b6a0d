/* Loops of single operations on fixed public values, which lanecurve.bench times. */
#ifndef LC_API_BENCH_H
#define LC_API_BENCH_H

#include "api/rows.h"

enum {
    LC_LOOP_CLOCK,      /* 32 additions of integers, each of which needs the one before: 32 cycles */
    LC_LOOP_MULTIPLIER, /* 40 of the multiply instructions that a field product is made of, in ten chains */
    LC_LOOP_SUM,
    LC_LOOP_DIFFERENCE,
    LC_LOOP_PRODUCT,
    LC_LOOP_SQUARE,
    LC_LOOP_DOUBLING,
    LC_LOOP_MIXED_ADDITION,
    LC_LOOP_ADDITION,
    LC_LOOP_LADDER_STEP,
    LC_LOOP_KUMMER_STEP,
    LC_LOOP_PUBLIC_LOOKUP,
    LC_LOOP_SECRET_LOOKUP,
    LC_LOOP_SHA512_BLOCK,
    LC_LOOP_HALVING
};

typedef struct {
    const char *compiler;
    /* Runs the loop `count` times in every lane, and writes 32 bytes of the first lane's result, so that a
     * test can tell that the work was done. What comes before and after the loop takes a fixed time. */
    void (*repeat_vartime)(uint8_t *result, unsigned loop, size_t count, const lc_public_base *public_base,
                           const lc_secret_base *secret_base, void *scratch);
} lc_bench;

#endif
