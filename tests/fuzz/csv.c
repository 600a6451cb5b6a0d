/* The scanner of delimited text. The first bytes of the input choose the dialect and how the text is cut. */
#include "fuzz.h"
#include "text/csv.h"

enum { CHOICES = 5, MOST_FIELDS = 4 };

/* All that a scan gave, as bytes to compare. */
typedef struct {
    uint8_t bytes[1 << 17];
    size_t size;
} transcript;

static void note(transcript *t, const void *bytes, size_t size) {
    EXPECT(size <= sizeof t->bytes - t->size);
    memcpy(t->bytes + t->size, bytes, size);
    t->size += size;
}

static void note_rows(transcript *t, const lc_csv_rows *rows, size_t text_size) {
    EXPECT(rows->count <= rows->capacity && rows->consumed <= text_size);
    for (size_t row = 0; row < rows->count; row++) {
        note(t, &rows->lines[row], sizeof *rows->lines);
        note(t, &rows->outcomes[row], 1);
        for (size_t column = 0; column < rows->column_count; column++) {
            int64_t start = rows->starts[column * rows->capacity + row];
            int64_t length = rows->lengths[column * rows->capacity + row];
            EXPECT((length >= 0) == (rows->outcomes[row] == LC_CSV_WHOLE));
            note(t, &length, sizeof length);
            if (length >= 0) note(t, rows->cells + start, (size_t)length);
        }
    }
}

/* Gives the scanner `step` more bytes whenever it has no use for those it has. A `capacity` of 0 asks for
 * lc_csv_record instead. */
static void scan(transcript *t, const lc_csv_dialect *dialect, size_t column_count, const uint8_t *text,
                 size_t size, size_t step, size_t capacity) {
    lc_csv_state state = {.line = 1};
    t->size = 0;
    for (size_t first = 0, stop = step < size ? step : size; !state.stop;) {
        size_t length = stop - first, room = capacity ? capacity : 1;
        BUFFER(uint8_t, block, length);
        BUFFER(uint8_t, cells, length);
        BUFFER(int64_t, starts, column_count *room);
        BUFFER(int64_t, lengths, column_count *room);
        BUFFER(int64_t, lines, room);
        BUFFER(uint8_t, outcomes, room);
        memcpy(block, text + first, length);
        lc_csv_rows rows = {room, column_count, cells, starts, lengths, lines, outcomes, 0, 0};
        if (!capacity) {
            EXPECT(lc_csv_record(&rows, dialect, block, length, size % 2) <= length + 1 &&
                   rows.consumed <= length);
            return;
        }
        lc_csv_scan(&rows, &state, dialect, block, length, stop == size);
        note_rows(t, &rows, length);
        bool must_advance = stop == size ? length > 0 : length > dialect->row_limit + 2 * LC_CSV_LOOKAHEAD;
        if (must_advance) EXPECT(rows.consumed || state.stop);
        if (first == size) break;
        first += rows.consumed;
        if (rows.count < capacity) stop = size - stop < step ? size : stop + step;
    }
    note(t, &state.stop, 1);
    if (state.stop) note(t, &state.row_line, sizeof state.row_line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const DELIMITERS[] = {",", "\t", " ", "\xc2\xa6", "||", "<--->;"};
    static transcript whole, cut;
    if (size < CHOICES) return 0;
    const char *delimiter = DELIMITERS[data[0] % 6];
    size_t width = 1 + data[1] % MOST_FIELDS, column_count = 0;
    BUFFER(int64_t, columns, width);
    BUFFER(bool, encoded, width);
    for (size_t field = 0; field < width; field++) {
        columns[field] = data[2] >> field & 1 ? -1 : (int64_t)column_count++;
        encoded[field] = data[2] >> (MOST_FIELDS + field) & 1;
    }
    lc_csv_dialect dialect = {.delimiter_size = strlen(delimiter),
                              .spaced = data[1] & 4,
                              .newline = data[1] & 8 ? '\r' : '\n',
                              .line_breaks = (data[1] >> 4) % 3,
                              .width = width,
                              .row_limit = size,
                              .columns = columns,
                              .encoded = encoded};
    memcpy(dialect.delimiter, delimiter, dialect.delimiter_size);
    size_t step = 1 + data[3] % 64, capacity = 1 + data[3] / 64;
    const uint8_t *text = data + CHOICES;
    size -= CHOICES;

    scan(&whole, &dialect, column_count, text, size, size, 0);
    scan(&whole, &dialect, column_count, text, size, size, size + 1);
    scan(&cut, &dialect, column_count, text, size, step, capacity);
    EXPECT(whole.size == cut.size && !memcmp(whole.bytes, cut.bytes, cut.size));
    dialect.row_limit = data[4];
    scan(&cut, &dialect, column_count, text, size, step, capacity);
    return 0;
}
