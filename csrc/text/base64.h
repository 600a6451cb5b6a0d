/* Base64 digits without padding (RFC 4648), by arithmetic alone: no digit decides a branch or an address. */
#ifndef LC_TEXT_BASE64_H
#define LC_TEXT_BASE64_H

#include "text/bytes16.h"

/* The two characters in which the alphabets differ. */
typedef struct {
    uint8_t digit62, digit63;
} base64_alphabet;

static const base64_alphabet STANDARD_ALPHABET = {'+', '/'}, URL_ALPHABET = {'-', '_'};

INLINE size_t base64_digit_count(size_t size) { return (4 * size + 2) / 3; }

/* Sixteen digits to twelve bytes. Sets bytes of `foreign` for characters that are no digits. */
INLINE void base64_read_block(uint8_t *out, bytes16 *foreign, bytes16 text, base64_alphabet alphabet) {
    bytes16 upper = in_range(text, 'A', 'Z'), lower = in_range(text, 'a', 'z'),
            decimal = in_range(text, '0', '9');
    bytes16 is62 = equal_to(text, alphabet.digit62), is63 = equal_to(text, alphabet.digit63);
    *foreign |= ~(upper | lower | decimal | is62 | is63);
    words2 x = as_words((upper & (text - 'A')) | (lower & (text - ('a' - 26))) |
                        (decimal & (text + (52 - '0'))) | (is62 & 62) | (is63 & 63));
    x = (x & 0x00FF00FF00FF00FF) << 6 | (x >> 8 & 0x00FF00FF00FF00FF);
    x = (x & 0x0000FFFF0000FFFF) << 12 | (x >> 16 & 0x0000FFFF0000FFFF);
    x = x << 40 | x >> 32 << 16; /* each word's 48 bits, at its top */
    store64(out + 4, __builtin_bswap64(x[0] << 32 | x[1] >> 16));
    store64(out, __builtin_bswap64(x[0] | x[1] >> 48));
}

/* Reads base64_digit_count(size) digits into `size` bytes. Returns whether all were digits, and the bits
 * left over in the last were zero: otherwise several texts would give one value. */
static bool base64_read(uint8_t *out, const uint8_t *text, size_t size, base64_alphabet alphabet) {
    bytes16 foreign = {0};
    for (; size >= 12; size -= 12) {
        base64_read_block(out, &foreign, load16(text), alphabet);
        out += 12;
        text += 16;
    }
    uint8_t block[16];
    memset(block, 'A', 16);
    memcpy(block, text, base64_digit_count(size));
    base64_read_block(block, &foreign, load16(block), alphabet);
    memcpy(out, block, size);
    foreign[0] |= block[size];
    return !any_set(foreign);
}

/* Twelve bytes to sixteen digits. */
INLINE void base64_write_block(uint8_t *out, const uint8_t *bytes, base64_alphabet alphabet) {
    words2 x = {__builtin_bswap64(load64(bytes)) >> 16, __builtin_bswap64(load64(bytes + 4)) << 16 >> 16};
    x = x >> 24 | (x & 0xFFFFFF) << 32;
    x = (x >> 12 & 0x00000FFF00000FFF) | (x & 0x00000FFF00000FFF) << 16;
    bytes16 digits = as_bytes((x >> 6 & 0x003F003F003F003F) | (x & 0x003F003F003F003F) << 8);
    store16(out, (in_range(digits, 0, 25) & (digits + 'A')) |
                     (in_range(digits, 26, 51) & (digits + ('a' - 26))) |
                     (in_range(digits, 52, 61) & (digits - (52 - '0'))) |
                     (equal_to(digits, 62) & alphabet.digit62) | (equal_to(digits, 63) & alphabet.digit63));
}

/* Writes base64_digit_count(size) digits. */
static void base64_write(uint8_t *out, const uint8_t *bytes, size_t size, base64_alphabet alphabet) {
    for (; size >= 12; size -= 12) {
        base64_write_block(out, bytes, alphabet);
        out += 16;
        bytes += 12;
    }
    uint8_t block[16] = {0};
    memcpy(block, bytes, size);
    base64_write_block(block, block, alphabet);
    memcpy(out, block, base64_digit_count(size));
}

#endif
