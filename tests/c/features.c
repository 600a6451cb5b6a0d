/* What x86 registers promise, with each bit that matters taken away in turn. */
#include "cpu.h"
#include "harness.h"

enum {
    LEAF1,
    LEAF7,
    LEAF7_1,
    XCR0,
    UP_TO_AVX2 = CPU_AVX2 | CPU_SHA | CPU_AVX_IFMA,
    ALL = UP_TO_AVX2 | CPU_AVX512 | CPU_IFMA | CPU_VL
};

static const struct {
    const char *name;
    int word, bit;
    unsigned left;
} NEEDED[] = {
    {"OSXSAVE", LEAF1, 27, 0},
    {"AVX", LEAF1, 28, 0},
    {"BMI1", LEAF7, 3, 0},
    {"AVX2", LEAF7, 5, 0},
    {"BMI2", LEAF7, 8, 0},
    {"saving xmm", XCR0, 1, 0},
    {"saving ymm", XCR0, 2, 0},
    {"FMA", LEAF1, 12, UP_TO_AVX2},
    {"F16C", LEAF1, 29, UP_TO_AVX2},
    {"AVX-512F", LEAF7, 16, UP_TO_AVX2},
    {"saving masks", XCR0, 5, UP_TO_AVX2},
    {"saving zmm0 to zmm15", XCR0, 6, UP_TO_AVX2},
    {"saving zmm16 to zmm31", XCR0, 7, UP_TO_AVX2},
    {"IFMA", LEAF7, 21, ALL & ~CPU_IFMA},
    {"VL", LEAF7, 31, ALL & ~CPU_VL},
    {"AVX-IFMA", LEAF7_1, 23, ALL & ~CPU_AVX_IFMA},
    {"SHA", LEAF7, 29, ALL & ~CPU_SHA},
};

void test_features(void) {
    uint32_t least[4] = {0};
    for (size_t i = 0; i < sizeof NEEDED / sizeof *NEEDED; i++) {
        uint32_t words[4] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}, bit = UINT32_C(1)
                                                                                    << NEEDED[i].bit;
        words[NEEDED[i].word] ^= bit;
        least[NEEDED[i].word] |= bit;
        if (lc_x86_features(words[LEAF1], words[LEAF7], words[LEAF7_1], words[XCR0]) != NEEDED[i].left)
            fail(NEEDED[i].name);
    }
    if (lc_x86_features(least[LEAF1], least[LEAF7], least[LEAF7_1], least[XCR0]) != ALL)
        fail("no other bit is needed");
}
