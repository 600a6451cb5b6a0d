#include "common.h"

#if ARCH_X86_64
#include <immintrin.h>
TARGET_BEGIN("avx512f,bmi,bmi2,sha")
#define X86_SHA /* hash/sha256.h asks whether the CPU has these instructions before it uses them */
#define BACKEND lc_backend_avx512
#define BACKEND_NAME "avx512"
#include "simd/avx512.h"
#include "field/p25519_r29.h"
#include "field/p127_r26.h"
#include "backends/kernels.h"
TARGET_END
#endif
