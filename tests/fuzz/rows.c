/* The table of rows, against comparing every pair. The input is a seed, a width, and rows that end at LF. */
#include "fuzz.h"

static size_t first_equal(const lc_messages *rows, size_t row, size_t known_count) {
    int64_t length = rows->lengths[row];
    for (size_t known = 0; known < known_count && length >= 0; known++) {
        if (rows->lengths[known] != length) continue;
        if (!memcmp(rows->data + rows->starts[known], rows->data + rows->starts[row], (size_t)length))
            return known;
    }
    return known_count;
}

/* The first half of the rows is known, and the table has as few slots as it may. `spans` lists the rows. */
static void check(lc_rows rows, const lc_messages *spans, uint64_t seed) {
    lc_row_table table = {rows, seed, NULL, 1};
    size_t known_count = table.known.count = rows.count / 2;
    while (table.slot_count <= known_count) table.slot_count *= 2;
    BUFFER(uint32_t, slots, table.slot_count);
    table.slots = memset(slots, 0, table.slot_count * sizeof *slots);
    BUFFER(int64_t, firsts, known_count);
    BUFFER(int64_t, found, rows.count);
    lc_index_rows(firsts, &table);
    lc_find_rows(found, &table, &rows);
    EXPECT(!memcmp(firsts, found, known_count * sizeof *found));
    for (size_t row = 0; row < rows.count; row++)
        EXPECT((size_t)found[row] == first_equal(spans, row, known_count));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint64_t seed;
    if (size <= sizeof seed) return 0;
    memcpy(&seed, data, sizeof seed);
    size_t width = 1 + data[sizeof seed] % 40;
    data += sizeof seed + 1;
    size -= sizeof seed + 1;

    BUFFER(int64_t, ends, size);
    BUFFER(int64_t, starts, size);
    BUFFER(int64_t, lengths, size);
    const lc_messages spans = {data, starts, lengths};
    size_t count = lc_find_byte(ends, data, size, '\n'), lines = 0;
    for (size_t at = 0, start = 0; at < size; at++) {
        if (data[at] != '\n') continue;
        EXPECT(lines < count && (size_t)ends[lines] == at);
        starts[lines] = (int64_t)start;
        lengths[lines++] = data[start] == '-' ? -1 : (int64_t)(at - start);
        start = at + 1;
    }
    EXPECT(lines == count);
    check((lc_rows){spans, 0, count}, &spans, seed);

    for (size_t row = 0; row < size / width; row++) {
        starts[row] = (int64_t)(row * width);
        lengths[row] = (int64_t)width;
    }
    check((lc_rows){{data, NULL, NULL}, width, size / width}, &spans, seed);
    return 0;
}
