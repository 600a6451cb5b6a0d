/* Columns of text to bytes and back: what may stand around the digits, and where each row goes. */
#include "text/text.h"
#include "text/base58.h"
#include "text/base64.h"
#include "text/bech32.h"
#include "text/hex.h"
#include "text/strkey.h"
#include "text/utf8.h"

enum { FAILED = -1 };

typedef struct {
    const uint8_t *at;
    size_t length;
} text_span;

/* Where one decoded row goes. Each decode_ function returns the size written, or FAILED. */
typedef struct {
    uint8_t *out;
    size_t room;
    uint8_t *scratch;
} destination;

/* The text must have `count` bytes or more. */
INLINE text_span without_first(text_span text, size_t count) {
    return (text_span){text.at + count, text.length - count};
}

/* A space, or tab, LF, VT, FF or CR. */
INLINE bool is_space(uint8_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/* Without the white space at both ends. */
INLINE text_span trimmed(text_span text) {
    while (text.length && is_space(text.at[0])) text = without_first(text, 1);
    while (text.length && is_space(text.at[text.length - 1])) text.length--;
    return text;
}

INLINE text_span without_hex_prefix(text_span text, bool lenient) {
    if (text.length < 2 || (text.at[1] | 0x20) != 'x') return text;
    return text.at[0] == '0' || (lenient && text.at[0] == '\\') ? without_first(text, 2) : text;
}

/* Padding is optional, but must fill the last group exactly. Any other "=" is a foreign character. */
INLINE text_span without_padding(text_span text) {
    if (!text.length || text.length % 4 || text.at[text.length - 1] != '=') return text;
    return (text_span){text.at, text.length - 1 - (text.at[text.length - 2] == '=')};
}

/* Copies the lines of `text` end to end, each without the white space around it. */
static text_span unwrapped(uint8_t *out, text_span text) {
    size_t length = 0;
    for (size_t first = 0, stop = 0; first < text.length; first = ++stop) {
        while (stop < text.length && text.at[stop] != '\n' && text.at[stop] != '\r') stop++;
        text_span line = trimmed((text_span){text.at + first, stop - first});
        memcpy(out + length, line.at, line.length);
        length += line.length;
    }
    return (text_span){out, length};
}

static int64_t decode_hex(destination to, text_span digits) {
    size_t size = digits.length / 2;
    if (digits.length % 2 || size > to.room) return FAILED;
    return hex_read(to.out, digits.at, size) ? (int64_t)size : FAILED;
}

static int64_t decode_base64(destination to, text_span digits, base64_alphabet alphabet) {
    size_t size = 3 * digits.length / 4;
    if (digits.length % 4 == 1 || size > to.room) return FAILED;
    return base64_read(to.out, digits.at, size, alphabet) ? (int64_t)size : FAILED;
}

static int64_t decode_padded_base64(destination to, text_span text, base64_alphabet alphabet, bool lenient) {
    int64_t size = decode_base64(to, without_padding(text), alphabet);
    if (size != FAILED || !lenient) return size;
    text_span joined = unwrapped(to.scratch, text);
    return joined.length < text.length ? decode_base64(to, without_padding(joined), alphabet) : FAILED;
}

static int64_t decode_base58(destination to, text_span digits) {
    if (digits.length > LC_BASE58_MAX_DIGITS) return FAILED;
    return base58_read(to.out, to.room, digits.at, digits.length, to.scratch);
}

static int64_t decode_multibase(destination to, text_span text) {
    if (!text.length) return FAILED;
    text_span digits = without_first(text, 1);
    switch (text.at[0]) {
    case 'z':
        return decode_base58(to, digits);
    case 'f':
        return decode_hex(to, digits);
    case 'm':
        return decode_base64(to, digits, STANDARD_ALPHABET);
    case 'u':
        return decode_base64(to, digits, URL_ALPHABET);
    default:
        return FAILED;
    }
}

/* The last "1" ends the prefix, which is checked and then dropped. */
static int64_t decode_bech32(destination to, text_span text) {
    size_t count = 0;
    while (count < text.length && text.at[text.length - 1 - count] != '1') count++;
    if (count == text.length || count < BECH32_CHECK_DIGITS) return FAILED;
    size_t prefix_length = text.length - 1 - count, size = 5 * (count - BECH32_CHECK_DIGITS) / 8;
    if (bech32_digit_count(size) != count || size > to.room || !bech32_is_prefix(text.at, prefix_length))
        return FAILED;
    return bech32_read(to.out, text.at, prefix_length, count) ? (int64_t)size : FAILED;
}

static int64_t decode_strkey(destination to, text_span text) {
    if (text.length != STRKEY_LENGTH || to.room < STRKEY_SIZE) return FAILED;
    return strkey_read(to.out, text.at) ? STRKEY_SIZE : FAILED;
}

static int64_t copy_utf8(destination to, text_span text) {
    if (text.length > to.room || !is_utf8(text.at, text.length)) return FAILED;
    memcpy(to.out, text.at, text.length);
    return (int64_t)text.length;
}

/* Decodes one text, and returns its size or FAILED. Only UTF-8 keeps the white space around it. */
static int64_t decode_row(destination to, text_span text, unsigned encoding, bool lenient) {
    if (encoding == LC_UTF8) return copy_utf8(to, text);
    text = trimmed(text);
    switch (encoding) {
    case LC_HEX:
        return decode_hex(to, without_hex_prefix(text, lenient));
    case LC_BASE64:
        return decode_padded_base64(to, text, STANDARD_ALPHABET, lenient);
    case LC_BASE64URL:
        return decode_padded_base64(to, text, URL_ALPHABET, lenient);
    case LC_BASE58:
        return decode_base58(to, text);
    case LC_MULTIBASE:
        return decode_multibase(to, text);
    case LC_BECH32:
        return decode_bech32(to, text);
    case LC_STRKEY:
        return decode_strkey(to, text);
    default:
        return FAILED;
    }
}

void lc_decode(uint8_t *out, int64_t *lengths, const lc_messages *texts, size_t count, unsigned encoding,
               int64_t width, bool lenient, uint8_t *scratch) {
    for (size_t row = 0; row < count; row++) {
        int64_t length = texts->lengths[row], size = FAILED;
        if (length >= 0) {
            destination to = {out, (size_t)(width < 0 ? length : width), scratch};
            size = decode_row(to, (text_span){texts->data + texts->starts[row], (size_t)length}, encoding,
                              lenient);
        }
        if (width >= 0 && size != width) {
            memset(out, 0xFF, (size_t)width);
            size = FAILED;
        }
        lengths[row] = size;
        out += width >= 0 ? width : size > 0 ? size : 0;
    }
}

size_t lc_encoded_size(unsigned encoding, size_t size) {
    switch (encoding) {
    case LC_HEX:
        return 2 * size;
    case LC_BASE64:
        return (size + 2) / 3 * 4;
    case LC_BASE64URL:
        return base64_digit_count(size);
    case LC_BASE58:
        return base58_digit_count(size);
    case LC_MULTIBASE:
        return 1 + base58_digit_count(size);
    case LC_BECH32:
        return 1 + bech32_digit_count(size);
    default:
        return size;
    }
}

/* `to.room` is exactly the prefix and lc_encoded_size of the row. Returns the length of its text, or FAILED.
 */
static int64_t encode_row(destination to, const uint8_t *bytes, size_t size, unsigned encoding,
                          text_span prefix) {
    switch (encoding) {
    case LC_HEX:
        hex_write(to.out, bytes, size);
        return (int64_t)to.room;
    case LC_BASE64:
        base64_write(to.out, bytes, size, STANDARD_ALPHABET);
        for (size_t at = base64_digit_count(size); at < to.room; at++) to.out[at] = '=';
        return (int64_t)to.room;
    case LC_BASE64URL:
        base64_write(to.out, bytes, size, URL_ALPHABET);
        return (int64_t)to.room;
    case LC_BASE58:
        return (int64_t)base58_write(to.out, bytes, size, to.scratch);
    case LC_MULTIBASE:
        to.out[0] = 'z';
        return 1 + (int64_t)base58_write(to.out + 1, bytes, size, to.scratch);
    case LC_BECH32:
        memcpy(to.out, prefix.at, prefix.length);
        to.out[prefix.length] = '1';
        bech32_write(to.out + prefix.length + 1, bytes, size, bech32_start(prefix.at, prefix.length));
        return (int64_t)to.room;
    case LC_UTF8:
        return copy_utf8(to, (text_span){bytes, size});
    default:
        return FAILED;
    }
}

size_t lc_encode(uint8_t *out, size_t capacity, int64_t *lengths, const lc_messages *values, size_t count,
                 unsigned encoding, const uint8_t *prefix, size_t prefix_length, uint8_t *scratch) {
    size_t used = 0;
    for (size_t row = 0; row < count; row++) {
        lengths[row] = FAILED;
        if (values->lengths[row] < 0) continue;
        size_t size = (size_t)values->lengths[row], room = prefix_length + lc_encoded_size(encoding, size);
        if (room > capacity - used) return row;
        destination to = {out + used, room, scratch};
        lengths[row] = encode_row(to, values->data + values->starts[row], size, encoding,
                                  (text_span){prefix, prefix_length});
        if (lengths[row] > 0) used += (size_t)lengths[row];
    }
    return count;
}

void lc_is_utf8(bool *ok, const lc_messages *texts, size_t count) {
    for (size_t row = 0; row < count; row++) {
        int64_t length = texts->lengths[row];
        ok[row] = length >= 0 && is_utf8(texts->data + texts->starts[row], (size_t)length);
    }
}
