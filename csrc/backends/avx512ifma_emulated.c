#include "common.h"

#ifdef LC_EMULATED
#define BACKEND lc_backend_avx512ifma_emulated
#define BACKEND_NAME "avx512ifma_emulated"
#define LANES 8
#include "simd/emulated.h"
#include "field/p25519_ifma.h"
#include "field/p127_ifma.h"
#include "backends/kernels.h"
#endif
