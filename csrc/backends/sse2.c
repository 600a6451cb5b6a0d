#include "common.h"

#if ARCH_X86_64
#include <emmintrin.h>
#define BACKEND lc_backend_sse2
#define BACKEND_NAME "sse2"
#include "simd/sse2.h"
#include "field/p25519_r25.h"
#include "field/p127_r26.h"
#include "backends/kernels.h"
#endif
