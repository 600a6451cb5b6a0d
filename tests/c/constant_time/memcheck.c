/* Runs the cases on every back end, as .ci/constant-time builds them. Under Valgrind the secrets are
 * undefined, so that a branch or an address that depends on one is an error. Without it each case runs twice
 * with different secrets, after which the scratch and the stack must not differ. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <valgrind/memcheck.h>

#include "constant_time/cases.h"

enum { CT_POOL = 1 << 20, CT_STACK = 1 << 18 };

static struct {
    _Alignas(64) uint8_t secrets[CT_POOL], publics[CT_POOL], outputs[CT_POOL], stack[CT_STACK];
    size_t used;
    ct_call call;
    const ct_case *current;
} ct;

static uint8_t *ct_take(uint8_t *pool, size_t size) {
    size_t start = ct.used;
    ct.used += (size + 63) / 64 * 64;
    if (ct.used > CT_POOL) abort();
    return pool + start;
}

uint8_t *ct_secret(size_t size) { return ct_take(ct.secrets, size); }
uint8_t *ct_public(size_t size) { return ct_take(ct.publics, size); }
uint8_t *ct_output(size_t size) { return ct_take(ct.outputs, size); }

void ct_expect_secret(const uint8_t *bytes, size_t size) {
    static uint8_t undefined[CT_POOL];
    if (!RUNNING_ON_VALGRIND) return;
    uint8_t any = 0;
    if (VALGRIND_GET_VBITS(bytes, undefined, size) != 1) abort();
    for (size_t i = 0; i < size; i++) any |= undefined[i];
    if (any) return;
    printf("%s on %s: no secret reached the result\n", ct.current->name, ct.call.backend->name);
    exit(EXIT_FAILURE);
}

static void ct_fill(uint8_t *pool, uint64_t seed) {
    for (size_t i = 0; i < CT_POOL; i += 8) {
        seed = seed * 6364136223846793005u + 1442695040888963407u;
        uint64_t word = seed ^ seed >> 32;
        memcpy(pool + i, &word, 8);
    }
}

/* The gap keeps whatever runs after the case from overwriting its residue. */
static void ct_enter(void) {
    uint8_t gap[4096];
    ct.used = 0;
    ct.current->run(&ct.call);
    __asm__ volatile("" : : "r"(gap) : "memory");
}

static const char *ct_check_flow(void) {
    unsigned before = VALGRIND_COUNT_ERRORS;
    (void)VALGRIND_MAKE_MEM_UNDEFINED(ct.secrets, CT_POOL);
    ct_enter();
    return VALGRIND_COUNT_ERRORS == before ? NULL : "a secret decides a branch or an address";
}

/* Every run starts from the same registers, stack and scratch. */
__attribute__((noinline)) static void ct_run_apart(uint64_t seed, bool first) {
    static ucontext_t blank, inside, outside;
    if (first && getcontext(&blank)) abort();
    ct_fill(ct.secrets, seed);
    memset(ct.stack, 0x5a, CT_STACK);
    memset(ct.call.scratch, 0x5a, ct.call.backend->scratch_size);
    inside = blank;
    inside.uc_stack = (stack_t){.ss_sp = ct.stack, .ss_size = CT_STACK};
    inside.uc_link = &outside;
    makecontext(&inside, ct_enter, 0);
    if (swapcontext(&outside, &inside)) abort();
}

static const char *ct_check_residue(void) {
    static uint8_t stack[CT_STACK];
    size_t size = ct.call.backend->scratch_size;
    uint8_t *scratch = malloc(size);
    if (!scratch) abort();
    ct_run_apart(2, true);
    memcpy(stack, ct.stack, CT_STACK);
    memcpy(scratch, ct.call.scratch, size);
    ct_run_apart(3, false);
    bool in_scratch = memcmp(scratch, ct.call.scratch, size), on_stack = memcmp(stack, ct.stack, CT_STACK);
    free(scratch);
    if (in_scratch) return "a secret left a residue in the scratch";
    return on_stack ? "a secret left a residue on the stack" : NULL;
}

static void *ct_allocate(size_t size) {
    void *memory = aligned_alloc(64, (size + 63) / 64 * 64);
    if (!memory) abort();
    return memory;
}

/* Returns the number of failures. A run that fills more than a block is too slow for Valgrind. */
static int ct_check_backend(const lc_backend *backend) {
    const size_t rows[] = {1, 2, backend->lanes + 1, 65 * backend->lanes + 1};
    lc_secret_base *base = ct_allocate(backend->secret_base_size);
    int failures = 0;
    ct.call = (ct_call){backend, base, ct_allocate(backend->scratch_size), 0};
    backend->build_secret_base(base, ct.call.scratch);
    for (const ct_case *const *suite = CT_SUITES; *suite; suite++) {
        for (ct.current = *suite; ct.current->name; ct.current++) {
            for (int i = 0; i < (RUNNING_ON_VALGRIND ? 3 : 4); i++) {
                if (i && rows[i] == rows[i - 1]) continue;
                ct.call.count = rows[i];
                const char *fault = RUNNING_ON_VALGRIND ? ct_check_flow() : ct_check_residue();
                if (fault)
                    printf("%s on %s, %zu rows: %s\n", ct.current->name, backend->name, rows[i], fault);
                failures += fault != NULL;
            }
        }
    }
    free(base);
    free(ct.call.scratch);
    return failures;
}

/* The arguments name the back ends to check. None means all that can run. */
int main(int argc, char **argv) {
    const lc_backend *backend;
    int failures = 0, checked = 0;
    ct_fill(ct.publics, 1);
    ct_fill(ct.secrets, 2);
    printf("%s:\n", RUNNING_ON_VALGRIND ? "branches and addresses" : "residue");
    for (size_t i = 0; (backend = lc_backend_at(lc_cpu_features(), i)); i++) {
        bool wanted = argc == 1;
        for (int n = 1; n < argc; n++) wanted |= !strcmp(argv[n], backend->name);
        if (!wanted) continue;
        int found = ct_check_backend(backend);
        printf("  %s %s\n", backend->name, found ? "FAILED" : "ok");
        failures += found;
        checked++;
    }
    return failures || !checked || checked < argc - 1 ? EXIT_FAILURE : EXIT_SUCCESS;
}
