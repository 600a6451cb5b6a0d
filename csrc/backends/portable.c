#include "common.h"

#define BACKEND lc_backend_portable
#define BACKEND_NAME "portable"
#include "simd/scalar.h"
#include "field/p25519_r51.h"
#include "field/p127_r64.h"
#include "backends/kernels.h"
