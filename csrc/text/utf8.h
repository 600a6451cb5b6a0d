/* UTF-8 as RFC 3629 has it: shortest forms only, no surrogates, nothing above U+10FFFF. */
#ifndef LC_TEXT_UTF8_H
#define LC_TEXT_UTF8_H

#include "text/bytes16.h"

/* The size of the character at `at`, whose first byte is not ASCII, or 0 if it is invalid or cut short. */
INLINE size_t utf8_character_size(const uint8_t *at, const uint8_t *end) {
    uint8_t lead = at[0];
    size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || (size_t)(end - at) < size) return 0;
    uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (at[1] < lowest || at[1] > highest) return 0;
    for (size_t i = 2; i < size; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
    }
    return size;
}

/* For a text of 16 bytes or more. Most are all ASCII, which one test then shows. */
INLINE bool is_ascii(const uint8_t *text, size_t size) {
    bytes16 all = load16(text + size - 16);
    for (size_t at = 0; at < size - 16; at += 16) all |= load16(text + at);
    return !any_set(all & 0x80);
}

OUTLINE bool is_utf8(const uint8_t *at, size_t size) {
    if (size >= 16 && is_ascii(at, size)) return true;
    const uint8_t *end = at + size;
    while (at < end) {
        size_t step = 1;
        if (*at >= 0x80) {
            step = utf8_character_size(at, end);
            if (!step) return false;
        } else if (end - at >= 16) {
            bytes16 high = in_range(load16(at), 0x80, 0xFF);
            step = any_set(high) ? first_set(high) : 16;
        }
        at += step ? step : 1; /* 0 only if another thread writes to the text */
    }
    return true;
}

/* Writes a code point, even a surrogate, and returns its size: at most 4. */
INLINE size_t utf8_write(uint8_t *out, uint32_t code) {
    static const uint8_t LEAD[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--) {
        out[i] = (uint8_t)(0x80 | (code & 0x3F));
        code >>= 6;
    }
    out[0] = (uint8_t)(LEAD[size] | code);
    return size;
}

#endif
