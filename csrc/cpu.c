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
    LEAF7_1_AVX_IFMA = 1 << 23,
    XCR0_YMM = 0x06, /* the operating system saves these registers */
    XCR0_ZMM = 0xe0, /* the masks, the high halves of zmm0 to zmm15, and zmm16 to zmm31 */
};

#define LEAF7_VL (UINT32_C(1) << 31) /* too large for an enum */

static bool has(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

unsigned lc_x86_features(uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint32_t leaf7_1_eax, uint32_t xcr0) {
    if (!has(leaf1_ecx, LEAF1_OSXSAVE | LEAF1_AVX) || !has(xcr0, XCR0_YMM)) return 0;
    if (!has(leaf7_ebx, LEAF7_AVX2_BMI)) return 0;
    unsigned features = CPU_AVX2;
    if (has(leaf7_ebx, LEAF7_SHA)) features |= CPU_SHA;
    if (has(leaf7_1_eax, LEAF7_1_AVX_IFMA)) features |= CPU_AVX_IFMA;
    if (!has(leaf1_ecx, LEAF1_FMA_F16C) || !has(leaf7_ebx, LEAF7_AVX512F) || !has(xcr0, XCR0_ZMM))
        return features;
    if (has(leaf7_ebx, LEAF7_IFMA)) features |= CPU_IFMA;
    if (has(leaf7_ebx, LEAF7_VL)) features |= CPU_VL;
    return features | CPU_AVX512;
}

#if ARCH_X86_64
#include <cpuid.h>

unsigned lc_cpu_features(void) {
    unsigned eax, ebx, ecx, edx, leaf1_ecx, last_subleaf, leaf7_ebx, leaf7_1_eax = 0, xcr0;
    if (!__get_cpuid(1, &eax, &ebx, &leaf1_ecx, &edx) || !has(leaf1_ecx, LEAF1_OSXSAVE)) return 0;
    if (!__get_cpuid_count(7, 0, &last_subleaf, &leaf7_ebx, &ecx, &edx)) return 0;
    if (last_subleaf >= 1) __cpuid_count(7, 1, leaf7_1_eax, ebx, ecx, edx);
    __asm__ volatile("xgetbv" : "=a"(xcr0), "=d"(edx) : "c"(0));
#ifdef __APPLE__
    /* macOS sets these bits for a thread only once it has used AVX-512, so they do not show whether the
     * system supports it. Finding out takes a system call, and the core makes none. So Intel Macs use AVX2.
     */
    xcr0 &= ~(unsigned)XCR0_ZMM;
#endif
    return lc_x86_features(leaf1_ecx, leaf7_ebx, leaf7_1_eax, xcr0);
}
#else
unsigned lc_cpu_features(void) { return 0; }
#endif
