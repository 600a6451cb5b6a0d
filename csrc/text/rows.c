/* Rows of any lengths: moving them, and finding equal ones. */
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

typedef struct {
    const lc_messages *known;
    uint64_t seed;
    uint32_t *slots; /* 0 if free, or else 1 more than an index into `known` */
    size_t mask;
} row_table;

/* One step of the hash. It takes only 32 bits: a change to the top bit of 64 would survive any product. */
INLINE uint64_t stirred(uint64_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 32;
}

INLINE uint64_t hash_of(const uint8_t *text, size_t size, uint64_t seed) {
    uint64_t hash = stirred(seed, (uint32_t)size);
    uint32_t word;
    for (; size >= 4; text += 4, size -= 4) {
        memcpy(&word, text, 4);
        hash = stirred(hash, word);
    }
    for (word = 0; size; size--) word = word << 8 | *text++;
    return stirred(hash, word);
}

/* The slot that holds a row's equal, or else the free one where it belongs. The row must not be missing. */
INLINE uint32_t *slot_of(const row_table *table, const lc_messages *rows, size_t row) {
    const lc_messages *known = table->known;
    const uint8_t *text = rows->data + rows->starts[row];
    size_t size = (size_t)rows->lengths[row];
    for (size_t at = (size_t)hash_of(text, size, table->seed);; at++) {
        uint32_t *slot = &table->slots[at & table->mask];
        if (!*slot) return slot;
        if ((size_t)known->lengths[*slot - 1] != size) continue;
        if (!memcmp(known->data + known->starts[*slot - 1], text, size)) return slot;
    }
}

void lc_find_rows(int64_t *indices, const lc_messages *rows, size_t count, const lc_messages *known,
                  size_t known_count, uint64_t seed, uint32_t *slots, size_t slot_count) {
    const row_table table = {known, seed, slots, slot_count - 1};
    for (size_t row = 0; row < known_count; row++) {
        if (known->lengths[row] < 0) continue;
        uint32_t *slot = slot_of(&table, known, row);
        if (!*slot) *slot = (uint32_t)row + 1;
    }
    for (size_t row = 0; row < count; row++) {
        uint32_t found = rows->lengths[row] < 0 ? 0 : *slot_of(&table, rows, row);
        indices[row] = (int64_t)(found ? found - 1 : known_count);
    }
}
