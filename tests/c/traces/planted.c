/* A library of back ends that leak on purpose, each in one way, through the entry scalars.invert. */
#include "lanecurve.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Not from common.h, which needs the headers of the target's C library. */
void *memset(void *to, int byte, size_t size);

static uint64_t opaque(uint64_t x) {
    __asm__ volatile("" : "+r"(x));
    return x;
}

static const volatile uint8_t TABLE[1024] = {1, 2, 3};

static size_t no_size(unsigned width) { return width; }

/* `body` has the secret byte `s`, and may write the 32 bytes of `spare`. */
#define PLANT(leak, attributes, ...)                                                                         \
    attributes static void leak##_invert(uint8_t *out, const lc_column *a, size_t count) {                   \
        uint8_t *spare = out + 32;                                                                           \
        const uint8_t s = a->rows[0];                                                                        \
        (void)count, (void)spare;                                                                            \
        out[0] = s;                                                                                          \
        __VA_ARGS__;                                                                                         \
    }                                                                                                        \
    __attribute__((visibility("default")))                                                                   \
    const lc_backend leak = {#leak, 1, 64, 64, 64, 64, 64, 64, 1, no_size, .scalars.invert = leak##_invert};

static void one_way(volatile uint8_t *out) { out[1] = 1; }
static void other_way(volatile uint8_t *out) { out[2] = 2; }

PLANT(nothing, , out[1] = TABLE[count] + (uint8_t)(1000 / opaque(count)))
PLANT(branch, , if (s & 1) __asm__ volatile("nop"))
PLANT(zero_branch, , if (!*(const uint64_t *)a->rows) __asm__ volatile("nop"))
PLANT(call, ,
      ((void (*)(volatile uint8_t *))(uintptr_t)opaque((uintptr_t)(s & 1 ? one_way : other_way)))(out))
PLANT(load, , out[1] = TABLE[s & 1])
PLANT(store, , spare[s & 1] = 0)
PLANT(stack_index, , volatile uint8_t local[2]; local[s & 1] = 0; (void)local)
PLANT(division, , out[1] = (uint8_t)(opaque(1000) / (s + 1u)))
PLANT(length, , memset(spare, 0, opaque(s & 7)))
PLANT(residue, , volatile uint64_t copy = *(const uint64_t *)a->rows; (void)copy)

#ifdef __x86_64__
#define AVX512 __attribute__((target("avx512f")))
PLANT(string, , size_t size = s & 7;
      __asm__ volatile("rep stosb" : "+D"(spare), "+c"(size) : "a"(0) : "memory"))
PLANT(avx512_branch, AVX512, __m512i v = _mm512_loadu_si512(a->rows);
      if (_mm512_test_epi64_mask(v, v)) __asm__ volatile("nop"))
PLANT(avx512_load, AVX512, __m512i v = _mm512_loadu_si512((const void *)(uintptr_t)&TABLE[s]);
      __asm__ volatile("" : : "v"(v)))
PLANT(avx512_masked_load, AVX512,
      __m512i v = _mm512_maskz_loadu_epi64(s, (const void *)opaque((uintptr_t)out));
      __asm__ volatile("" : : "v"(v)))
PLANT(avx512_masked_store, AVX512, _mm512_mask_storeu_epi32(spare, s, _mm512_setzero_si512()))
PLANT(avx512_gather, AVX512, __m512i v = _mm512_i64gather_epi64(_mm512_set1_epi64(s & 1), out, 8);
      __asm__ volatile("" : : "v"(v)))
#endif
