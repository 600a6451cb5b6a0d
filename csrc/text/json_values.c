/* What the strings and integers that the scanner found stand for. */
#include "text/text.h"
#include "text/json_strings.h"

bool lc_json_any_escape(const lc_messages *texts, size_t count) {
    for (size_t row = 0; row < count; row++) {
        int64_t length = texts->lengths[row];
        if (length > 0 && memchr(texts->data + texts->starts[row], '\\', (size_t)length)) return true;
    }
    return false;
}

/* Returns the size written. `out` has room for the string as it is spelt. */
static size_t unescape(uint8_t *out, json_string string) {
    size_t size = 0;
    while (string.at < string.end) {
        if (string.end - string.at >= 16) {
            /* Writing never gets ahead of reading, so there is room for all sixteen. */
            bytes16 v = load16(string.at), backslashes = equal_to(v, '\\');
            store16(out + size, v);
            size_t plain = any_set(backslashes) ? first_set(backslashes) : 16;
            size += plain;
            string.at += plain;
            if (plain == 16) continue;
        }
        size += unescape_next(out + size, &string);
    }
    return size;
}

void lc_json_unescape(uint8_t *out, int64_t *lengths, const lc_messages *texts, size_t count) {
    for (size_t row = 0; row < count; row++) {
        lengths[row] = -1;
        if (texts->lengths[row] < 0) continue;
        const uint8_t *text = texts->data + texts->starts[row];
        lengths[row] = (int64_t)unescape(out, (json_string){text, text + texts->lengths[row], true});
        out += lengths[row];
    }
}

/* Reads the digits of a JSON integer into `*out`. Fails if it is none, or does not fit int64. */
static bool read_integer(int64_t *out, const uint8_t *text, int64_t length) {
    bool negative = length > 0 && text[0] == '-';
    if (length - negative < 1 || length - negative > 19) return false; /* 19 digits cannot overflow 64 bits */
    uint64_t magnitude = 0;
    for (int64_t i = negative; i < length; i++) {
        uint8_t digit = (uint8_t)(text[i] - '0');
        if (digit > 9) return false;
        magnitude = 10 * magnitude + digit;
    }
    if (magnitude > (uint64_t)INT64_MAX + negative) return false;
    *out = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

void lc_json_integers(int64_t *out, bool *ok, const lc_messages *texts, size_t count) {
    for (size_t row = 0; row < count; row++) {
        out[row] = 0;
        ok[row] = read_integer(&out[row], texts->data + texts->starts[row], texts->lengths[row]);
    }
}
