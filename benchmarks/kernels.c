/* Cycles for the field and point operations of one back end, for all its lanes together.
 *
 *     cc -O2 -fno-tree-vectorize -Icsrc -DSOURCE='"backends/avx2.c"' -march=native benchmarks/kernels.c
 *
 * Each figure is the least of many short rounds. A chain of dependent multiplications, three cycles each on
 * every current x86 core, is timed in the same rounds and turns seconds into cycles. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include SOURCE

enum { ROUNDS = 1500, REPEATS = 48 };

static fe a[4];
static ge p;
static ge_completed sum;
static ge_niels niels;
static ge_cached cached;
static straus_term term;
static lc_secret_base secret_base;
static any_scratch scratch;
static vec words[24];
static uint64_t state = 1;

static uint64_t next_random(void) { return state = state * 6364136223846793005u + 1442695040888963407u; }

/* 500 dependent multiplications: 1,500 cycles. Each call starts from the last one's result, so that the CPU
 * cannot overlap two calls. */
static void clock_chain(void) {
    static uint64_t last = 3;
    uint64_t x = last;
    for (int i = 0; i < 500; i++) {
        x *= x;
        __asm__ volatile("" : "+r"(x));
    }
    last = x;
}

/* Two independent chains, as in a point formula. */
static void product(void) {
    for (int i = 0; i < 4; i++) fe_mul_apart(&a[i ^ 2], &a[i], &p.x);
}

static void square(void) {
    for (int i = 0; i < 4; i++) fe_sqr_apart(&a[i ^ 2], &a[i]);
}

static void doubling(void) {
    ge_double(&sum, &p);
    ge_finish_xyz(&p, &sum);
}

static void mixed_addition(void) {
    ge_add_niels(&sum, &p, &niels);
    ge_finish(&p, &sum);
}

static void addition(void) {
    ge_add_cached(&sum, &p, &cached);
    ge_finish(&p, &sum);
}

static void public_lookup(void) {
    ge_addends addends;
    straus_choose_vartime(&addends, &term, (unsigned)(next_random() >> 59), 4);
    ge_gather_niels_vartime(&niels, &addends);
}

static void secret_lookup(void) { base_pick(&niels, &secret_base.window[1], v_set(3), v_set(0), words + 8); }
static void hash_block(void) {
    const uint8_t *blocks[LANES];
    EACH_LANE(lane) blocks[lane] = (const uint8_t *)(words + 8) + 128 * lane;
    sha512_compress_lanes(words, blocks);
}

static void halving(void) {
    sc h[LANES];
    sc_halves halves[LANES];
    EACH_LANE(lane) h[lane] = (sc){{next_random(), next_random(), next_random(), next_random() >> 4}};
    sc_halve_vartime(halves, h);
    __asm__ volatile("" : : "r"(halves) : "memory");
}

static const struct {
    const char *name;
    void (*run)(void);
    double operations; /* in one call of run */
} CASES[] = {
    {"clock", clock_chain, 1500},
    {"product", product, 4},
    {"square", square, 4},
    {"doubling (3M + 4S)", doubling, 1},
    {"mixed addition (7M)", mixed_addition, 1},
    {"addition (8M)", addition, 1},
    {"table lookup, public", public_lookup, 1},
    {"table lookup, secret", secret_lookup, 1},
    {"SHA-512 block", hash_block, 1},
    {"halving", halving, 1},
};
enum { COUNT = sizeof CASES / sizeof *CASES };

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

int main(void) {
    double least[COUNT];
    base_build_secret(&secret_base, &scratch);
    ge_base(&p);
    ge_to_cached(&cached, &p);
    ge_affine_to_niels(&niels, &p);
    straus_prepare(&term, &p, 4);
    a[0] = p.x;
    a[1] = p.y;
    EACH_LANE(lane) term.k[lane] = (sc){{next_random(), next_random()}};
    for (int round = 0; round < ROUNDS; round++) {
        for (int c = 0; c < COUNT; c++) {
            double start = now();
            for (int i = 0; i < REPEATS; i++) CASES[c].run();
            double each = (now() - start) / (REPEATS * CASES[c].operations);
            if (round == 0 || each < least[c]) least[c] = each;
        }
    }
    printf("%s, %d lanes, %.2f GHz\n", BACKEND_NAME, LANES, 1e-9 / least[0]);
    for (int c = 1; c < COUNT; c++) printf("%-22s %6.0f cycles\n", CASES[c].name, least[c] / least[0]);
    return EXIT_SUCCESS;
}
