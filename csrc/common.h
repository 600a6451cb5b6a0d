/* What every file needs: compiler glue, byte order, and the tools of constant time. */
#ifndef LC_COMMON_H
#define LC_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "lanecurve.h"

#if !(defined(__GNUC__) || defined(__clang__)) || !defined(__SIZEOF_INT128__)
#error "lanecurve needs gcc, clang or clang-cl, and a 64-bit CPU"
#endif
#if defined(_WIN32) && !defined(__clang__)
#error "on Windows lanecurve needs clang or clang-cl: gcc does not align the stack for AVX spills there"
#endif

#ifdef __x86_64__
#define ARCH_X86_64 1
#else
#define ARCH_X86_64 0
#endif
#ifdef __AARCH64EL__
#define ARCH_AARCH64 1
#else
#define ARCH_AARCH64 0
#endif

__extension__ typedef unsigned __int128 uint128;
__extension__ typedef __int128 int128;

#define PRAGMA(text) _Pragma(#text)

/* A for loop of up to 32 rounds that the compiler writes out, so that its index is a constant. */
#define UNROLLED(...) PRAGMA(GCC unroll 32) for (__VA_ARGS__)

/* Every function is declared with one of these: always inlined, or never. Code size and stack depth then
 * depend little on the compiler. */
#define INLINE static inline __attribute__((always_inline, unused))
#define OUTLINE static __attribute__((noinline, unused))

/* Functions between these two may use the named instruction sets, with no per-file flags. */
#ifdef __clang__
#define TARGET_BEGIN(sets) PRAGMA(clang attribute push(__attribute__((target(sets))), apply_to = function))
#define TARGET_END PRAGMA(clang attribute pop)
#else
#define TARGET_BEGIN(sets) PRAGMA(GCC push_options) PRAGMA(GCC target(sets))
#define TARGET_END PRAGMA(GCC pop_options)
#endif

/* The checked build (-DLC_CHECKED) carries a bound with every field element and aborts past it. */
#ifdef LC_CHECKED
#include <stdio.h>
#include <stdlib.h>
#define CHECKED(...) __VA_ARGS__
#define CHECK(holds)                                                                                         \
    ((holds) ? (void)0 : (fprintf(stderr, "%s:%d: bound broken: %s\n", __FILE__, __LINE__, #holds), abort()))
#else
#define CHECKED(...)
#define CHECK(holds) ((void)0)
#endif

INLINE size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
INLINE size_t max_size(size_t a, size_t b) { return a > b ? a : b; }

/* Converts either way between this CPU's byte order and little-endian. */
INLINE uint64_t little_endian(uint64_t x) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? x : __builtin_bswap64(x);
}

/* Reads 8 little-endian bytes, at any alignment. */
INLINE uint64_t load64(const uint8_t *bytes) {
    uint64_t x;
    memcpy(&x, bytes, 8);
    return little_endian(x);
}

INLINE uint64_t load64_big_endian(const uint8_t *bytes) { return __builtin_bswap64(load64(bytes)); }

INLINE uint32_t load32_big_endian(const uint8_t *bytes) {
    uint32_t x;
    memcpy(&x, bytes, 4);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_bswap32(x) : x;
}

/* Writes 8 little-endian bytes, at any alignment. */
INLINE void store64(uint8_t *bytes, uint64_t x) {
    x = little_endian(x);
    memcpy(bytes, &x, 8);
}

/* Makes the compiler read operands again from where they lie, rather than copy them to the stack. */
INLINE void reload_operands(void) { __asm__ volatile("" ::: "memory"); }

/* Returns x, but the optimiser can assume nothing about the result. */
INLINE uint64_t opaque(uint64_t x) {
    __asm__ volatile("" : "+r"(x));
    return x;
}

/* All ones if bit is 1, zero if it is 0. The barrier keeps compilers from turning its uses into branches. */
INLINE uint64_t ct_mask(uint64_t bit) { return opaque(0 - bit); }

/* Zeroes memory, even if the compiler can see that nothing reads it again. */
INLINE void wipe(void *memory, size_t size) {
    memset(memory, 0, size);
    __asm__ volatile("" : : "r"(memory) : "memory");
}

#endif
