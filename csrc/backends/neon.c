#include "common.h"

#if ARCH_AARCH64
#include <arm_neon.h>
#define BACKEND lc_backend_neon
#define BACKEND_NAME "neon"
#include "simd/neon.h"
#include "field/p25519_r25.h"
#include "field/p127_r26.h"
#include "backends/kernels.h"
#endif
