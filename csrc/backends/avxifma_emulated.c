#include "common.h"

#ifdef LC_EMULATED
#define BACKEND lc_backend_avxifma_emulated
#define BACKEND_NAME "avxifma_emulated"
#define LANES 4
#include "simd/emulated.h"
#include "field/p25519_ifma.h"
#include "field/p127_ifma.h"
#include "backends/kernels.h"
#endif
