/* Rows of any lengths: moving them, and finding equal ones. */
#include "text/text.h"
#include "text/bytes16.h"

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

size_t lc_find_byte(int64_t *places, const uint8_t *text, size_t size, uint8_t byte) {
    size_t count = 0, at = 0;
    for (; size - at >= 16; at += 16) {
        for (unsigned marks = bits_of(equal_to(load16(text + at), byte)); marks; marks &= marks - 1)
            places[count++] = (int64_t)at + __builtin_ctz(marks);
    }
    for (; at < size; at++) {
        if (text[at] == byte) places[count++] = (int64_t)at;
    }
    return count;
}

/* A slot is 0 if it is free. If not, the bits that number the slots hold 1 more than the index of a known
 * row. The bits above them are those of its hash, so that other rows seldom have to be compared with it. */

enum { ROWS_AT_ONCE = 32 }; /* their cache misses overlap, which is most of the time of a large table */

INLINE const uint8_t *text_of(const lc_rows *rows, size_t row) {
    return rows->texts.data + (rows->texts.starts ? (size_t)rows->texts.starts[row] : row * rows->width);
}

INLINE int64_t length_of(const lc_rows *rows, size_t row) {
    return rows->texts.starts ? rows->texts.lengths[row] : (int64_t)rows->width;
}

/* One step of the hash. It keeps the high half too: in the low one, a change of the top bit is known. */
INLINE uint64_t stirred(uint64_t word, uint64_t seed) {
    uint128 product = (uint128)word * (seed ^ 0x9E3779B97F4A7C15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

INLINE uint32_t hash_of(const lc_rows *rows, size_t row, uint64_t seed) {
    const uint8_t *text = text_of(rows, row);
    size_t size = length_of(rows, row) < 0 ? 0 : (size_t)length_of(rows, row);
    uint64_t hash = stirred(seed ^ size, seed);
    for (size_t at = 0; at + 8 < size; at += 8) hash = stirred(hash ^ load64(text + at), seed);
    return (uint32_t)stirred(stirred(hash ^ last_word(text, size), seed), seed);
}

/* The slot that holds a text's equal, or else the free one where it belongs. */
INLINE uint32_t *slot_of(const lc_row_table *table, const uint8_t *text, int64_t length, uint32_t hash) {
    uint32_t mask = (uint32_t)(table->slot_count - 1);
    for (uint32_t at = hash;; at++) {
        uint32_t *slot = &table->slots[at & mask];
        if (!*slot) return slot;
        size_t known = (*slot & mask) - 1;
        if ((*slot ^ hash) & ~mask || length_of(&table->known, known) != length) continue;
        if (same_bytes(text_of(&table->known, known), text, (size_t)length)) return slot;
    }
}

/* With `adds`, the rows are the known ones, and each that is not yet in the table is put there. */
INLINE void look_up(int64_t *indices, const lc_row_table table, const lc_rows rows, bool adds) {
    uint32_t mask = (uint32_t)(table.slot_count - 1), hashes[ROWS_AT_ONCE];
    for (size_t first = 0; first < rows.count; first += ROWS_AT_ONCE) {
        size_t count = min_size(ROWS_AT_ONCE, rows.count - first);
        for (size_t i = 0; i < count; i++) {
            hashes[i] = hash_of(&rows, first + i, table.seed);
            __builtin_prefetch(&table.slots[hashes[i] & mask]);
        }
        for (size_t i = 0; i < count && !adds; i++) {
            uint32_t likely = table.slots[hashes[i] & mask] & mask;
            if (likely) __builtin_prefetch(text_of(&table.known, likely - 1));
        }
        for (size_t i = 0, row = first; i < count; i++, row++) {
            indices[row] = (int64_t)table.known.count;
            if (length_of(&rows, row) < 0) continue;
            uint32_t *slot = slot_of(&table, text_of(&rows, row), length_of(&rows, row), hashes[i]);
            if (adds && !*slot) *slot = (hashes[i] & ~mask) | (uint32_t)(row + 1);
            if (*slot) indices[row] = (*slot & mask) - 1;
        }
    }
}

void lc_index_rows(int64_t *indices, const lc_row_table *table) {
    look_up(indices, *table, table->known, true);
}

void lc_find_rows(int64_t *indices, const lc_row_table *table, const lc_rows *rows) {
    look_up(indices, *table, *rows, false);
}
