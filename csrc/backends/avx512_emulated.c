#include "common.h"

#ifdef LC_EMULATED
#define BACKEND lc_backend_avx512_emulated
#define BACKEND_NAME "avx512_emulated"
#define LANES 8
#include "simd/emulated.h"
#include "field/p25519_r29.h"
#include "field/p127_r26.h"
#include "backends/kernels.h"
#endif
