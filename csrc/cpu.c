/* What this CPU can run. Compiled for the baseline instruction set. */
#include "cpu.h"

enum {
    LEAF1_OSXSAVE = 1 << 27,
    LEAF1_AVX = 1 << 28,
    LEAF1_FMA_F16C = 1 << 12 | 1 << 29,
    LEAF7_AVX2_BMI = 1 << 3 | 1 << 5 | 1 << 8,
    LEAF7_AVX512F = 1 << 16,
    LEAF7_IFMA = 1 << 21,
    LEAF7_SHA = 1 << 29,
    XCR0_YMM = 0x06, /* the operating system saves these registers */
    XCR0_ZMM = 0xe0, /* the masks, the high halves of zmm0 to zmm15, and zmm16 to zmm31 */
};

static bool has(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

unsigned lc_x86_features(uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint32_t xcr0) {
    if (!has(leaf1_ecx, LEAF1_OSXSAVE | LEAF1_AVX) || !has(xcr0, XCR0_YMM)) return 0;
    if (!has(leaf7_ebx, LEAF7_AVX2_BMI)) return 0;
    const unsigned features = CPU_AVX2 | (has(leaf7_ebx, LEAF7_SHA) ? CPU_SHA : 0);
    if (!has(leaf1_ecx, LEAF1_FMA_F16C) || !has(leaf7_ebx, LEAF7_AVX512F) || !has(xcr0, XCR0_ZMM))
        return features;
    return features | CPU_AVX512 | (has(leaf7_ebx, LEAF7_IFMA) ? CPU_IFMA : 0);
}

#if ARCH_X86_64
#include <cpuid.h>

unsigned lc_cpu_features(void) {
    unsigned eax, ebx, ecx, edx, leaf1_ecx, leaf7_ebx, xcr0;
    if (!__get_cpuid(1, &eax, &ebx, &leaf1_ecx, &edx) || !has(leaf1_ecx, LEAF1_OSXSAVE)) return 0;
    if (!__get_cpuid_count(7, 0, &eax, &leaf7_ebx, &ecx, &edx)) return 0;
    __asm__ volatile("xgetbv" : "=a"(xcr0), "=d"(edx) : "c"(0));
#ifdef __APPLE__
    /* macOS sets these bits for a thread only once it has used AVX-512, so they do not show whether the
     * system supports it. Finding out takes a system call, and the core makes none. So Intel Macs use AVX2.
     */
    xcr0 &= ~(unsigned)XCR0_ZMM;
#endif
    return lc_x86_features(leaf1_ecx, leaf7_ebx, xcr0);
}
#else
unsigned lc_cpu_features(void) { return 0; }
#endif
