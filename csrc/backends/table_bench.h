/* The loops of lanecurve.bench, for the table in kernels.h. */
#include "scheme/bench.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

#define BENCH_KERNELS .bench = {.compiler = COMPILER, .repeat_vartime = bench_repeat_vartime}
