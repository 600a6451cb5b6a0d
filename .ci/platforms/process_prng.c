/* Libraries written in Rust ask Windows for ProcessPrng, which Debian's Wine lacks. */
#include <stddef.h>

unsigned char SystemFunction036(void *bytes, unsigned long size); /* RtlGenRandom */

__declspec(dllexport) int ProcessPrng(void *bytes, size_t size) {
    return SystemFunction036(bytes, (unsigned long)size);
}
