/* Two stray quotes can join several rows into one well-formed record, and no grammar can tell that from a
 * cell whose text looks like rows. This finds such records, so that the user can be asked. */
#ifndef LC_TEXT_CSV_DOUBT_H
#define LC_TEXT_CSV_DOUBT_H

#include "common.h"
#include "text/csv.h"

enum { SHORTEST_ENCODED = 32 }; /* the least run of digits in a field that is `encoded` */

/* The size of the delimiter if the `size` bytes at `text` begin with it, or else 0. */
INLINE size_t delimiter_at(const lc_csv_dialect *d, const uint8_t *text, size_t size) {
    if (size < d->delimiter_size) return 0;
    for (size_t i = 0; i < d->delimiter_size; i++)
        if (text[i] != d->delimiter[i]) return 0;
    return d->delimiter_size;
}

/* A digit of hex, base58 or either base64. */
INLINE bool is_encoded_digit(uint8_t c) {
    return (uint8_t)((c | 32) - 'a') < 26 || (uint8_t)(c - '0') < 10 || c == '+' || c == '/' || c == '-' ||
           c == '_';
}

/* Whether a cell has no quote, and a run of digits that is long enough for an `encoded` field. */
static bool could_be_encoded(const uint8_t *text, size_t size) {
    size_t digits = 0;
    bool found = false;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"') return false;
        digits = is_encoded_digit(text[i]) ? digits + 1 : 0;
        found |= digits >= SHORTEST_ENCODED;
    }
    return found;
}

/* Whether the text between the quotes of `field`, taken as plain lines, has one that fits the table and has
 * such a run in an `encoded` field. The first line goes on from `field`, and the last is only begun. */
static bool hides_row(const lc_csv_dialect *d, const uint8_t *text, size_t size, size_t field) {
    size_t place = field, start = 0;
    bool has_encoded = false;
    if (d->width == 1) return false; /* joined values do not decode, so the caller refuses them */
    for (size_t at = 0; at < size;) {
        bool ends_line = text[at] == '\n' || text[at] == '\r';
        size_t mark = ends_line ? 1 : delimiter_at(d, text + at, size - at);
        if (!mark) {
            at++;
            continue;
        }
        if (start && place < d->width && d->encoded[place])
            has_encoded |= could_be_encoded(text + start, at - start);
        place++;
        if (ends_line) {
            if (has_encoded && place == d->width) return true;
            has_encoded = false;
            place = 0;
        }
        at += mark;
        start = at;
    }
    return has_encoded && place < d->width;
}

#endif
