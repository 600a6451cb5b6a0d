#include "common.h"

#if ARCH_X86_64
#include <immintrin.h>
TARGET_BEGIN("avx2,bmi,bmi2,sha") /* simd/vex.h adds AVX-IFMA, which the compiler need not know */
#define BACKEND lc_backend_avxifma
#define BACKEND_NAME "avxifma"
#include "simd/avxifma.h"
#include "simd/x86_sha.h"
#include "field/p25519_ifma.h"
#include "field/p127_ifma.h"
#include "backends/kernels.h"
TARGET_END
#endif
