/* The bits of lc_cpu_features. */
#ifndef LC_CPU_H
#define LC_CPU_H

#include "common.h"

/* Each of the first three is set only if those before it are. */
enum {
    CPU_AVX2 = 1,   /* with BMI1 and BMI2 */
    CPU_AVX512 = 2, /* AVX-512F, with FMA and F16C, which clang takes it to imply */
    CPU_IFMA = 4,
    CPU_SHA = 8,      /* only with AVX2. No back end needs it, but SHA-256 is faster with it. */
    CPU_VL = 16,      /* only with AVX-512: its instructions on 256-bit registers */
    CPU_AVX_IFMA = 32 /* only with AVX2: IFMA in the encoding that needs no AVX-512 */
};

/* The features that may be used, given CPUID leaf 1's ECX, leaf 7's EBX, the EAX of its subleaf 1, and
 * XCR0. */
unsigned lc_x86_features(uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint32_t leaf7_1_eax, uint32_t xcr0);

#endif
