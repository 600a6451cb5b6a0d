/* Bitcoin's base58: one big-endian number, after a "1" for each leading zero byte. The time is quadratic in
 * the length, and depends on the value. */
#ifndef LC_TEXT_BASE58_H
#define LC_TEXT_BASE58_H

#include "common.h"

static const char BASE58_DIGITS[] = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

/* A digit's value, or 58 and more for any other character. It has no branch to mispredict. */
INLINE unsigned base58_value(unsigned c) {
    unsigned decimal = c - '1' < 9, upper = (c - 'A' < 26) & (c != 'I') & (c != 'O');
    unsigned lower = (c - 'a' < 26) & (c != 'l');
    unsigned gaps = (unsigned)(7 * (c > '9') + (c > 'I') + (c > 'O') + 6 * (c > 'Z') + (c > 'l'));
    return (c - '1' - gaps) | ((decimal | upper | lower) - 1);
}

/* Returns the number of bytes written, or -1 for a foreign character or more than `room` bytes.
 * `limbs` needs length + 8 bytes. */
static int64_t base58_read(uint8_t *out, size_t room, const uint8_t *text, size_t length, uint8_t *limbs) {
    if (length > 2 * room) return -1; /* spares the slow work on a long row that cannot fit */
    size_t zeros = 0, size = 0;       /* `size` bytes of little-endian words hold the number */
    while (zeros < length && text[zeros] == '1') zeros++;
    for (size_t at = zeros; at < length;) {
        uint64_t carry = 0, scale = 1;
        for (size_t stop = min_size(at + 10, length); at < stop; at++) { /* 58^10 < 2^64 */
            unsigned value = base58_value(text[at]);
            if (value >= 58) return -1;
            carry = 58 * carry + value;
            scale *= 58;
        }
        for (size_t i = 0; i < size; i += 8) {
            uint128 sum = (uint128)load64(limbs + i) * scale + carry;
            store64(limbs + i, (uint64_t)sum);
            carry = (uint64_t)(sum >> 64);
        }
        if (carry) {
            store64(limbs + size, carry);
            size += 8;
        }
    }
    while (size && !limbs[size - 1]) size--;
    if (zeros + size > room) return -1;
    memset(out, 0, zeros);
    for (size_t i = 0; i < size; i++) out[zeros + i] = limbs[size - 1 - i];
    return (int64_t)(zeros + size);
}

/* An upper bound, since log 256 / log 58 < 11 / 8. */
INLINE size_t base58_digit_count(size_t size) { return (11 * size + 7) / 8; }

/* Returns the number of digits written. `limbs` needs base58_digit_count(size) + 8 bytes. */
static size_t base58_write(uint8_t *out, const uint8_t *bytes, size_t size, uint8_t *limbs) {
    const uint64_t radix = 58 * 58 * 58 * 58 * 58; /* below 2^30, so a limb times 2^32 fits a word */
    size_t zeros = 0, count = 0; /* `count` limbs of 4 bytes hold the number, lowest first */
    while (zeros < size && !bytes[zeros]) zeros++;
    for (size_t at = zeros; at < size;) {
        uint64_t carry = 0;
        size_t step = min_size(4, size - at);
        for (size_t i = 0; i < step; i++) carry = carry << 8 | bytes[at++];
        for (size_t i = 0; i < count || carry; i++) {
            uint32_t limb = 0;
            if (i < count) memcpy(&limb, limbs + 4 * i, 4);
            count += i == count;
            carry += (uint64_t)limb << 8 * step;
            limb = (uint32_t)(carry % radix);
            carry /= radix;
            memcpy(limbs + 4 * i, &limb, 4);
        }
    }
    size_t length = 0; /* the digits are written lowest first, and then turned around */
    for (size_t i = 0; i < count; i++) {
        uint32_t limb;
        memcpy(&limb, limbs + 4 * i, 4);
        for (size_t digit = 0; digit < 5 && (limb || i + 1 < count); digit++) {
            out[length++] = (uint8_t)BASE58_DIGITS[limb % 58];
            limb /= 58;
        }
    }
    memset(out + length, '1', zeros);
    length += zeros;
    for (size_t i = 0; i < length / 2; i++) {
        uint8_t digit = out[i];
        out[i] = out[length - 1 - i];
        out[length - 1 - i] = digit;
    }
    return length;
}

#endif
