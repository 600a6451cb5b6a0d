#include "common.h"

#if ARCH_X86_64
#include <immintrin.h>
TARGET_BEGIN("avx512f,avx512vl,avx512ifma,bmi,bmi2,sha")
#define BACKEND lc_backend_avx512ifma256
#define BACKEND_NAME "avx512ifma256"
#define EVEX_ENCODING
#include "simd/avxifma.h"
#include "simd/x86_sha.h"
#include "field/p25519_ifma.h"
#include "field/p127_ifma.h"
#include "backends/kernels.h"
TARGET_END
#endif
