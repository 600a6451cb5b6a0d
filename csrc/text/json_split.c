/* Cuts a JSON array that is too large to hold into its elements, which the scanner then validates. */
#include "text/text.h"
#include "text/bytes16.h"

/* The offset of the first quote or backslash from `at` on, or `size`. */
INLINE size_t skip_in_string(const uint8_t *block, size_t at, size_t size) {
    for (; size - at >= 16; at += 16) {
        bytes16 v = load16(block + at), special = equal_to(v, '"') | equal_to(v, '\\');
        if (any_set(special)) return at + first_set(special);
    }
    while (at < size && block[at] != '"' && block[at] != '\\') at++;
    return at;
}

size_t lc_json_split(int64_t *places, lc_json_splitter *state, const uint8_t *block, size_t size) {
    lc_json_splitter now = *state;
    size_t count = 0;
    for (size_t at = 0; at < size; at++) {
        if (now.after_backslash) {
            now.after_backslash = false;
        } else if (now.in_string) {
            at = skip_in_string(block, at, size);
            if (at == size) break;
            now.in_string = now.after_backslash = block[at] == '\\';
        } else {
            uint8_t next = block[at];
            bool opens = next == '[' || next == '{', closes = next == ']' || next == '}';
            now.in_string = next == '"';
            now.depth += opens;
            if (now.depth == 1 && (opens || closes || next == ',')) places[count++] = (int64_t)at;
            now.depth -= closes && now.depth > 0;
        }
    }
    *state = now;
    return count;
}
