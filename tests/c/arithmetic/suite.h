/* The tests below the curve. build.py compiles each back end's file with this header in place of its kernels.
 */
#include "arithmetic/limbs.h"
#include "arithmetic/p25519.h"
#include "arithmetic/p127.h"
#include "arithmetic/scalars.h"
#include "arithmetic/misuse.h"

#define JOINED(a, b) a##b
#define NAMED(backend, suffix) JOINED(backend, suffix)

void NAMED(BACKEND, _arithmetic)(void) {
    for (size_t round = 0; round < ROUNDS; round++) {
        test_p25519(round);
        test_p127(round);
    }
    for (int i = 0; i < 2000; i++) test_scalars();
    test_halves();
}

void NAMED(BACKEND, _misuse)(const char *which) { misuse(which); }
