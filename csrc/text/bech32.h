/* Bech32 (BIP 173) with no limit of length: a prefix, "1", digits of five bits each, and six digits of
 * checksum over all of it. The prefix is public. No digit decides a branch or an address. */
#ifndef LC_TEXT_BECH32_H
#define LC_TEXT_BECH32_H

#include "text/bytes16.h"

enum { BECH32_CHECK_DIGITS = 6, BECH32_LONGEST_PREFIX = 83 };

static const char BECH32_DIGITS[] = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";

/* The checksum is the remainder of a polynomial over GF(32), whose coefficients are the values fed in. */
INLINE uint32_t bech32_feed(uint32_t remainder, unsigned value) {
    static const uint32_t multiples[5] = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3};
    uint32_t next = (remainder & 0x1ffffff) << 5 ^ value;
    UNROLLED(unsigned bit = 0; bit < 5; bit++) next ^= multiples[bit] & -(remainder >> (25 + bit) & 1);
    return next;
}

INLINE unsigned lower_case(unsigned c) { return c | (unsigned)(c - 'A' < 26) << 5; }

static uint32_t bech32_start(const uint8_t *prefix, size_t length) {
    uint32_t remainder = 1;
    for (size_t i = 0; i < length; i++) remainder = bech32_feed(remainder, lower_case(prefix[i]) >> 5);
    remainder = bech32_feed(remainder, 0);
    for (size_t i = 0; i < length; i++) remainder = bech32_feed(remainder, prefix[i] & 31u);
    return remainder;
}

/* Whether a prefix has a legal length and only visible ASCII. */
static bool bech32_is_prefix(const uint8_t *prefix, size_t length) {
    bool visible = true;
    for (size_t i = 0; i < length; i++) visible &= prefix[i] > ' ' && prefix[i] <= '~';
    return visible && length > 0 && length <= BECH32_LONGEST_PREFIX;
}

/* Reads the `count` digits that follow the prefix and its "1" in `text`, the checksum among them, into
 * 5 * (count - 6) / 8 bytes. Returns whether all were digits, the text has one case, the spare bits are zero
 * and the checksum holds. */
static bool bech32_read(uint8_t *out, const uint8_t *text, size_t prefix_length, size_t count) {
    unsigned upper = 0, lower = 0;
    for (size_t i = 0; i < prefix_length + 1 + count; i++) {
        upper |= (unsigned)(text[i] - 'A') < 26;
        lower |= (unsigned)(text[i] - 'a') < 26;
    }
    uint32_t remainder = bech32_start(text, prefix_length), bits = 0, held = 0;
    bytes16 foreign = {0};
    for (size_t at = 0; at < count; at += 16) {
        size_t step = min_size(16, count - at);
        uint8_t block[16];
        memset(block, 'q', 16);
        memcpy(block, text + prefix_length + 1 + at, step);
        bytes16 v = load16(block), values = {0}, known = {0};
        v |= in_range(v, 'A', 'Z') & 32;
        UNROLLED(uint8_t value = 0; value < 32; value++) {
            bytes16 match = equal_to(v, (uint8_t)BECH32_DIGITS[value]);
            values |= match & value;
            known |= match;
        }
        foreign |= ~known;
        store16(block, values);
        for (size_t i = 0; i < step; i++) {
            remainder = bech32_feed(remainder, block[i]);
            if (at + i >= count - BECH32_CHECK_DIGITS) continue;
            bits = bits << 5 | block[i];
            if ((held += 5) >= 8) *out++ = (uint8_t)(bits >> (held -= 8));
        }
    }
    uint32_t faults = (remainder ^ 1) | (bits & ((1u << held) - 1)) | (upper & lower);
    return !(faults | any_set(foreign));
}

/* With the checksum. */
INLINE size_t bech32_digit_count(size_t size) { return (8 * size + 4) / 5 + BECH32_CHECK_DIGITS; }

/* Writes bech32_digit_count(size) digits, whose checksum goes on from the prefix's `remainder`. */
static void bech32_write(uint8_t *out, const uint8_t *bytes, size_t size, uint32_t remainder) {
    size_t count = bech32_digit_count(size), data = count - BECH32_CHECK_DIGITS;
    for (size_t i = 0; i < data; i++) {
        size_t at = 5 * i / 8;
        unsigned pair = (unsigned)bytes[at] << 8 | (at + 1 < size ? bytes[at + 1] : 0);
        out[i] = pair >> (11 - 5 * i % 8) & 31;
        remainder = bech32_feed(remainder, out[i]);
    }
    for (size_t i = data; i < count; i++) remainder = bech32_feed(remainder, i == count - 1);
    for (size_t i = data; i < count; i++) out[i] = remainder >> 5 * (count - 1 - i) & 31;
    for (size_t at = 0; at < count; at += 16) {
        size_t step = min_size(16, count - at);
        uint8_t block[16] = {0};
        memcpy(block, out + at, step);
        bytes16 values = load16(block), v = {0};
        UNROLLED(uint8_t value = 0; value < 32; value++)
            v |= equal_to(values, value) & (uint8_t)BECH32_DIGITS[value];
        store16(block, v);
        memcpy(out + at, block, step);
    }
}

#endif
