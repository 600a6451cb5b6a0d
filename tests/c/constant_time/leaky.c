/* Deliberate leaks, one of each kind. .ci/constant-time fails unless the harness reports them all. */
#include <string.h>

#include "constant_time/cases.h"

static void leaky_branch(const ct_call *c) {
    volatile uint8_t *out = ct_output(c->count);
    if (*ct_secret(1) & 1) *out = 1;
}

static void leaky_address(const ct_call *c) {
    const volatile uint8_t *table = ct_public(256);
    uint8_t *out = ct_output(c->count);
    *out = table[*ct_secret(1)];
}

static void leaky_scratch(const ct_call *c) { memcpy(c->scratch, ct_secret(8), 8); }

static void leaky_stack(const ct_call *c) {
    uint8_t copy[8];
    memcpy(copy, ct_secret(8 * c->count), 8);
    __asm__ volatile("" : : "r"(copy) : "memory");
}

CT_SUITE(LEAKY, CT_CASE(leaky_branch), CT_CASE(leaky_address), CT_CASE(leaky_scratch), CT_CASE(leaky_stack))

const ct_case *const CT_SUITES[] = {LEAKY, NULL};
