#include "common.h"

#if ARCH_X86_64
#include <immintrin.h>
TARGET_BEGIN("avx512f,bmi,bmi2,sha")
#define BACKEND lc_backend_avx512
#define BACKEND_NAME "avx512"
#include "simd/avx512.h"
#include "simd/x86_sha.h"
#include "field/p25519_r29.h"
#include "field/p127_r26.h"
#include "backends/kernels.h"
TARGET_END
#endif
