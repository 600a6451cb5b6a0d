/* The back ends in this build, and what each needs. */
#include "cpu.h"

extern const lc_backend lc_backend_avx512ifma, lc_backend_avx512, lc_backend_avx512ifma256,
    lc_backend_avxifma, lc_backend_avx2, lc_backend_sse2, lc_backend_neon, lc_backend_portable,
    lc_backend_avx512ifma_emulated, lc_backend_avx512_emulated, lc_backend_avxifma_emulated;

static const struct {
    const lc_backend *backend;
    unsigned needs;
} FASTEST_FIRST[] = {
#if ARCH_X86_64
    {&lc_backend_avx512ifma, CPU_AVX2 | CPU_AVX512 | CPU_IFMA},
    {&lc_backend_avx512, CPU_AVX2 | CPU_AVX512},
    {&lc_backend_avx512ifma256, CPU_AVX2 | CPU_AVX512 | CPU_IFMA | CPU_VL},
    {&lc_backend_avxifma, CPU_AVX2 | CPU_AVX_IFMA},
    {&lc_backend_avx2, CPU_AVX2},
    {&lc_backend_sse2, 0},
#elif ARCH_AARCH64
    {&lc_backend_neon, 0},
#endif
    {&lc_backend_portable, 0},
#ifdef LC_EMULATED
    {&lc_backend_avx512ifma_emulated, 0},
    {&lc_backend_avx512_emulated, 0},
    {&lc_backend_avxifma_emulated, 0},
#endif
};

const lc_backend *lc_backend_at(unsigned features, size_t index) {
    for (size_t i = 0; i < sizeof FASTEST_FIRST / sizeof *FASTEST_FIRST; i++) {
        if (!(FASTEST_FIRST[i].needs & ~features) && index-- == 0) return FASTEST_FIRST[i].backend;
    }
    return NULL;
}
