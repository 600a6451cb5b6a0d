/* Sixteen bytes at a time, in the compiler's own vectors: SSE2 on x86-64, NEON on AArch64. */
#ifndef LC_TEXT_BYTES16_H
#define LC_TEXT_BYTES16_H

#include "common.h"

typedef uint8_t bytes16 __attribute__((vector_size(16)));
typedef int8_t signed16 __attribute__((vector_size(16)));
typedef uint64_t words2 __attribute__((vector_size(16)));

INLINE bytes16 load16(const uint8_t *bytes) {
    bytes16 v;
    memcpy(&v, bytes, 16);
    return v;
}

INLINE void store16(uint8_t *bytes, bytes16 v) { memcpy(bytes, &v, 16); }

/* The two halves as little-endian words, and back. */
INLINE words2 as_words(bytes16 v) {
    words2 words = (words2)v;
    return (words2){little_endian(words[0]), little_endian(words[1])};
}

INLINE bytes16 as_bytes(words2 words) { return (bytes16)as_words((bytes16)words); }

/* These two give a mask: 0xFF in each byte that passes, and 0 in the others. */
INLINE bytes16 equal_to(bytes16 v, uint8_t value) { return (bytes16)(v == value); }

INLINE bytes16 in_range(bytes16 v, uint8_t first, uint8_t last) {
    /* SSE2 compares only signed bytes, so the range is moved to start at -128. */
    return (bytes16)((signed16)(v + (uint8_t)(128 - first)) < (int8_t)(last - first - 127));
}

/* A mask as sixteen bits, with the first byte's as the lowest. */
INLINE unsigned bits_of(bytes16 mask) {
#ifdef __SSE2__
    typedef char chars16 __attribute__((vector_size(16)));
    return (unsigned)__builtin_ia32_pmovmskb128((chars16)mask);
#else
    /* Each byte keeps a different bit, and the product adds a word's bytes up in its top byte. */
    words2 sums = (as_words(mask) & 0x8040201008040201) * 0x0101010101010101 >> 56;
    return (unsigned)(sums[0] | sums[1] << 8);
#endif
}

/* Whether any byte is not 0. Unlike bits_of, this takes any bytes, and not only a mask. */
INLINE bool any_set(bytes16 v) { return (((words2)v)[0] | ((words2)v)[1]) != 0; }

/* The index of the first byte that is set. There must be one. */
INLINE size_t first_set(bytes16 mask) { return (size_t)__builtin_ctz(bits_of(mask)); }

/* A word that tells apart texts of one size by their last eight bytes, or by all if they have fewer. */
INLINE uint64_t last_word(const uint8_t *text, size_t size) {
    if (size >= 8) return load64(text + size - 8);
    if (size >= 4) return (uint64_t)load32_big_endian(text) << 32 | load32_big_endian(text + size - 4);
    return size ? (uint64_t)(text[0] << 16 | text[size / 2] << 8 | text[size - 1]) : 0;
}

/* Names and keys are so short that a call of memcmp would take most of the time. Not for secrets. */
INLINE bool same_bytes(const uint8_t *a, const uint8_t *b, size_t size) {
    for (size_t at = 0; at + 8 < size; at += 8) {
        if (load64(a + at) != load64(b + at)) return false;
    }
    return last_word(a, size) == last_word(b, size);
}

#endif
