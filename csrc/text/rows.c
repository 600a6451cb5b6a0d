/* Moving rows of any lengths, for joining columns. */
#include "text/text.h"
#include "common.h"

/* Whether `length` bytes from `start` lie within `size`. */
INLINE bool is_inside(int64_t start, int64_t length, size_t size) {
    return (uint64_t)start <= size && (uint64_t)length <= size - (uint64_t)start;
}

bool lc_rows_inside(const lc_messages *rows, size_t count, size_t size) {
    bool inside = true;
    for (size_t row = 0; row < count; row++) {
        int64_t length = rows->lengths[row];
        inside &= is_inside(rows->starts[row], length == -1 ? 0 : length, size);
    }
    return inside;
}

bool lc_copy_rows(uint8_t *out, size_t size, const int64_t *places, const lc_messages *rows, size_t count) {
    for (size_t row = 0; row < count; row++) {
        int64_t length = rows->lengths[row], place = places[row];
        if (length <= 0) continue;
        if (!is_inside(place, length, size)) return false;
        memmove(out + place, rows->data + rows->starts[row], (size_t)length);
    }
    return true;
}
