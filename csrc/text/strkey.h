/* Stellar's "strkey" (SEP-23): base32 of a version byte, a key, and their CRC-16/XMODEM with its low byte
 * first. No character decides a branch or an address. */
#ifndef LC_TEXT_STRKEY_H
#define LC_TEXT_STRKEY_H

#include "text/bytes16.h"

enum { STRKEY_LENGTH = 56, STRKEY_SIZE = 33 };

/* The polynomial is x^16 + x^12 + x^5 + 1, sparse enough to divide by a byte at a time without a table. */
static unsigned crc16_xmodem(const uint8_t *bytes, size_t size) {
    unsigned crc = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned quotient = crc >> 8 ^ bytes[i];
        quotient ^= quotient >> 4;
        crc = (crc << 8 ^ quotient << 12 ^ quotient << 5 ^ quotient) & 0xFFFF;
    }
    return crc;
}

/* Gives the version byte and the key. Returns whether all characters were digits and the checksum holds. */
static bool strkey_read(uint8_t out[STRKEY_SIZE], const uint8_t text[STRKEY_LENGTH]) {
    uint8_t digits[STRKEY_LENGTH], bytes[STRKEY_SIZE + 2];
    bytes16 foreign = {0};
    for (size_t block = 0; block < 4; block++) {
        size_t at = min_size(16 * block, STRKEY_LENGTH - 16);
        bytes16 v = load16(text + at), letters = in_range(v, 'A', 'Z'), decimal = in_range(v, '2', '7');
        foreign |= ~(letters | decimal);
        store16(digits + at, (letters & (v - 'A')) | (decimal & (v - ('2' - 26))));
    }
    for (size_t group = 0; group < STRKEY_LENGTH / 8; group++) {
        uint64_t bits = 0;
        UNROLLED(size_t i = 0; i < 8; i++) bits = bits << 5 | digits[8 * group + i];
        UNROLLED(size_t i = 0; i < 5; i++) bytes[5 * group + i] = (uint8_t)(bits >> (32 - 8 * i));
    }
    memcpy(out, bytes, STRKEY_SIZE);
    unsigned crc = crc16_xmodem(bytes, STRKEY_SIZE);
    foreign[0] |= (uint8_t)((crc ^ bytes[STRKEY_SIZE]) | (crc >> 8 ^ bytes[STRKEY_SIZE + 1]));
    return !any_set(foreign);
}

#endif
