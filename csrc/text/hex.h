/* Hex digits, by arithmetic alone: no digit decides a branch or an address. */
#ifndef LC_TEXT_HEX_H
#define LC_TEXT_HEX_H

#include "text/bytes16.h"

typedef uint16_t pairs8 __attribute__((vector_size(16)));
typedef uint8_t bytes8 __attribute__((vector_size(8)));

/* Sixteen digits to eight bytes. Sets bytes of `foreign` for characters that are no digits. */
INLINE void hex_read_block(uint8_t *out, bytes16 *foreign, bytes16 text) {
    bytes16 letters = in_range(text | 0x20, 'a', 'f');
    *foreign |= ~(in_range(text, '0', '9') | letters);
    pairs8 x = (pairs8)((text & 15) + (letters & 9));
    x = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? x << 4 | x >> 8 : x >> 4 | x;
    bytes8 bytes = __builtin_convertvector(x, bytes8); /* the low byte of each pair */
    memcpy(out, &bytes, 8);
}

/* Reads 2 * size digits of either case into `size` bytes. Returns whether all were digits. */
static bool hex_read(uint8_t *out, const uint8_t *text, size_t size) {
    bytes16 foreign = {0};
    if (size >= 8) {
        for (size_t at = 0; at < size - 8; at += 8) hex_read_block(out + at, &foreign, load16(text + 2 * at));
        hex_read_block(out + size - 8, &foreign,
                       load16(text + 2 * size - 16)); /* may overlap the one before */
    } else {
        uint8_t block[16];
        memset(block, '0', 16);
        memcpy(block, text, 2 * size);
        hex_read_block(block, &foreign, load16(block));
        memcpy(out, block, size);
    }
    return !any_set(foreign);
}

/* Eight bytes to sixteen digits. */
INLINE void hex_write_block(uint8_t *out, uint64_t bytes) {
    words2 x = {(uint32_t)bytes, bytes >> 32};
    x = (x | x << 16) & 0x0000FFFF0000FFFF;
    x = (x | x << 8) & 0x00FF00FF00FF00FF;
    bytes16 digits = as_bytes(x >> 4 | x << 8) & 15;
    store16(out, digits + '0' + (in_range(digits, 10, 15) & ('a' - '0' - 10)));
}

/* Writes 2 * size digits in lower case. */
static void hex_write(uint8_t *out, const uint8_t *bytes, size_t size) {
    if (size >= 8) {
        for (size_t at = 0; at < size - 8; at += 8) hex_write_block(out + 2 * at, load64(bytes + at));
        hex_write_block(out + 2 * size - 16, load64(bytes + size - 8));
    } else {
        uint8_t block[16] = {0};
        memcpy(block, bytes, size);
        hex_write_block(block, load64(block));
        memcpy(out, block, 2 * size);
    }
}

#endif
