/* Scalars written in decimal. Only the length of a text decides branches and addresses. */
#ifndef LC_SCALAR_DECIMAL_H
#define LC_SCALAR_DECIMAL_H

#include "scalar/scalar.h"

/* L has this many digits, and any number of that many fits 253 bits. */
#define SC_DECIMAL_DIGITS 76
#define EACH_BYTE(x) (UINT64_C(0x0101010101010101) * (x))

/* The value of 8 ASCII digits. Sets a bit of `wrong` if any byte is no digit. */
INLINE uint64_t decimal_eight_digits(const uint8_t text[8], uint64_t *wrong) {
    uint64_t x = load64(text) ^ EACH_BYTE('0');
    /* A byte above 9 is at least 16, either as it is or after adding 6. */
    *wrong |= (x | (x + EACH_BYTE(6))) & EACH_BYTE(0xf0);
    x = (x * 10 + (x >> 8)) & 0x00ff00ff00ff00ff;   /* pairs of digits */
    x = (x * 100 + (x >> 16)) & 0x0000ffff0000ffff; /* fours */
    return (x * 10000 + (x >> 32)) & UINT32_MAX;
}

/* Reads a number into r. Returns a mask: whether the text is one or more ASCII digits, of a value below L.
 * Any number of leading zeros is allowed. */
INLINE uint64_t sc_from_decimal(sc *r, const uint8_t *text, size_t length) {
    const size_t kept = min_size(length, SC_DECIMAL_DIGITS);
    uint64_t wrong = length == 0;
    uint8_t digits[80];
    for (size_t i = 0; i < length - kept; i++) wrong |= text[i] ^ (uint64_t)'0';
    memset(digits, '0', sizeof digits);
    if (kept) memcpy(digits + sizeof digits - kept, text + (length - kept), kept);
    *r = (sc){{0}};
    UNROLLED(size_t at = 0; at < sizeof digits; at += 16) { /* r = r 10^16 + the next 16 digits */
        uint64_t carry = decimal_eight_digits(digits + at, &wrong) * 100000000;
        carry += decimal_eight_digits(digits + at + 8, &wrong);
        UNROLLED(int i = 0; i < 4; i++) {
            uint128 sum = (uint128)r->word[i] * 10000000000000000 + carry;
            r->word[i] = (uint64_t)sum;
            carry = (uint64_t)(sum >> 64);
        }
    }
    wipe(digits, sizeof digits);
    return ct_mask((~wrong & (wrong - 1)) >> 63) & ct_mask(sc_is_reduced(r));
}

#endif
