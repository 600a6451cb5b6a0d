/* The back ends in this build, and what each needs. */
#include "cpu.h"

extern const lc_backend lc_backend_avx2, lc_backend_portable;

static const struct {
    const lc_backend *backend;
    unsigned needs;
} FASTEST_FIRST[] = {
#if ARCH_X86_64
    {&lc_backend_avx2, CPU_AVX2},
#endif
    {&lc_backend_portable, 0},
};

const lc_backend *lc_backend_at(unsigned features, size_t index) {
    for (size_t i = 0; i < sizeof FASTEST_FIRST / sizeof *FASTEST_FIRST; i++) {
        if (!(FASTEST_FIRST[i].needs & ~features) && index-- == 0) return FASTEST_FIRST[i].backend;
    }
    return NULL;
}
