/* What this CPU can run. Compiled for the baseline instruction set. */
#include "cpu.h"

enum {
    LEAF1_OSXSAVE = 1 << 27,
    LEAF1_AVX = 1 << 28,
    LEAF7_AVX2_BMI = 1 << 3 | 1 << 5 | 1 << 8,
    XCR0_YMM = 0x06, /* the operating system saves these registers */
};

static bool has(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

unsigned lc_x86_features(uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint32_t xcr0) {
    if (!has(leaf1_ecx, LEAF1_OSXSAVE | LEAF1_AVX) || !has(xcr0, XCR0_YMM)) return 0;
    return has(leaf7_ebx, LEAF7_AVX2_BMI) ? CPU_AVX2 : 0;
}

#if ARCH_X86_64
#include <cpuid.h>

unsigned lc_cpu_features(void) {
    unsigned eax, ebx, ecx, edx, leaf1_ecx, leaf7_ebx, xcr0;
    if (!__get_cpuid(1, &eax, &ebx, &leaf1_ecx, &edx) || !has(leaf1_ecx, LEAF1_OSXSAVE)) return 0;
    if (!__get_cpuid_count(7, 0, &eax, &leaf7_ebx, &ecx, &edx)) return 0;
    __asm__ volatile("xgetbv" : "=a"(xcr0), "=d"(edx) : "c"(0));
    return lc_x86_features(leaf1_ecx, leaf7_ebx, xcr0);
}
#else
unsigned lc_cpu_features(void) { return 0; }
#endif
