/* The insides of JSON strings: their escapes, and comparing two strings however each is spelt. */
#ifndef LC_TEXT_JSON_STRINGS_H
#define LC_TEXT_JSON_STRINGS_H

#include "text/utf8.h"

/* The text between the quotes. Unless `escaped`, every byte stands for itself. */
typedef struct {
    const uint8_t *at, *end;
    bool escaped;
} json_string;

/* The code unit of the \uXXXX at `at`, or -1 if there is none. */
static int32_t unicode_escape(const uint8_t *at, const uint8_t *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return -1;
    int32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        uint8_t digit = (uint8_t)(at[i] - '0'), letter = (uint8_t)((at[i] | 0x20) - 'a');
        if (digit > 9 && letter > 5) return -1;
        unit = 16 * unit + (digit <= 9 ? digit : 10 + letter);
    }
    return unit;
}

/* The character that a backslash and `letter` stand for, or 0 if they are no two-byte escape. */
INLINE uint8_t short_escape(uint8_t letter) {
    static const uint8_t MEANING[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                         ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    return MEANING[letter];
}

/* Reads the escape at `at`, joining a pair of surrogates. Returns its size, or 0 if it is invalid. */
INLINE size_t read_escape(uint32_t *code, const uint8_t *at, const uint8_t *end) {
    if (end - at < 2) return 0;
    *code = short_escape(at[1]);
    if (*code) return 2;
    int32_t unit = unicode_escape(at, end);
    if (unit < 0) return 0;
    *code = (uint32_t)unit;
    int32_t low = unit >= 0xD800 && unit < 0xDC00 ? unicode_escape(at + 6, end) : -1;
    if (low < 0xDC00 || low >= 0xE000) return 6;
    *code = (uint32_t)(0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00));
    return 12;
}

/* Moves one byte or one escape from a string that is not empty to `out`. Returns the number of bytes
 * written: at most 4, and no more than were read. */
INLINE size_t unescape_next(uint8_t *out, json_string *string) {
    uint32_t code = 0;
    size_t size = string->escaped && *string->at == '\\' ? read_escape(&code, string->at, string->end) : 0;
    if (!size) {
        *out = *string->at++;
        return 1;
    }
    string->at += size;
    return utf8_write(out, code);
}

/* Gives the bytes that a string stands for, one at a time. */
typedef struct {
    json_string rest;
    uint8_t character[4];
    size_t size, given;
} string_reader;

/* Returns -1 at the end. */
INLINE int read_byte(string_reader *reader) {
    if (reader->given == reader->size) {
        if (reader->rest.at == reader->rest.end) return -1;
        reader->size = unescape_next(reader->character, &reader->rest);
        reader->given = 0;
    }
    return reader->character[reader->given++];
}

/* Orders two strings by the bytes that they stand for, as memcmp does. Stops at the first difference. */
OUTLINE int compare_strings(json_string a, json_string b) {
    if (!a.escaped && !b.escaped) {
        size_t a_size = (size_t)(a.end - a.at), b_size = (size_t)(b.end - b.at);
        int order = memcmp(a.at, b.at, min_size(a_size, b_size));
        return order ? order : (a_size > b_size) - (a_size < b_size);
    }
    string_reader left = {.rest = a}, right = {.rest = b};
    for (;;) {
        int x = read_byte(&left), y = read_byte(&right);
        if (x != y || x < 0) return x - y;
    }
}

/* Whether two valid strings stand for the same text, however they are escaped. */
INLINE bool same_string(json_string a, json_string b) {
    if (a.escaped || b.escaped) return compare_strings(a, b) == 0;
    return a.end - a.at == b.end - b.at && same_bytes(a.at, b.at, (size_t)(a.end - a.at));
}

#endif
