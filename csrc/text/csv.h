/* The scanner of delimited text. cffi reads this file without its preprocessor lines.
 *
 * The grammar is RFC 4180's, with any delimiter. Blanks may follow a closing quote, and unless line_breaks is
 * LC_CSV_QUOTED, a quote inside an unquoted cell is text. A row ends at `newline`, or at CRLF. The other of
 * CR and LF is text, since Python's writer leaves it unquoted, unless the row would then be too wide or
 * broken. What a cell holds never decides where a row ends. It can only stop the scan, with LC_CSV_IN_DOUBT.
 */
#ifndef LC_TEXT_CSV_H
#define LC_TEXT_CSV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Unless a text is final, so many bytes at its end wait for the next call. */
enum { LC_CSV_LOOKAHEAD = 8 };

/* Whether a quoted cell may hold a line break. */
enum {
    LC_CSV_UNLESS_IN_DOUBT, /* yes; but stop where stray quotes may have joined rows */
    LC_CSV_QUOTED,          /* yes; stop at a quote that breaks the grammar */
    LC_CSV_NEVER            /* no */
};

/* What became of a row. Only a whole one has cells. */
enum { LC_CSV_BAD_QUOTE, LC_CSV_SHORT, LC_CSV_LONG, LC_CSV_TOO_LARGE, LC_CSV_WHOLE };

/* Why a scan stopped and cannot go on. LC_CSV_GOING means that it has not. */
enum { LC_CSV_GOING, LC_CSV_IN_DOUBT, LC_CSV_BROKEN, LC_CSV_HUGE_AND_MIXED };

typedef struct {
    uint8_t delimiter[8];
    size_t delimiter_size; /* 1 to 6 */
    bool spaced;           /* a row may have a space after each of its delimiters */
    uint8_t newline;       /* '\n' or '\r' */
    uint8_t line_breaks;
    size_t width;           /* at least 1 */
    size_t row_limit;       /* in bytes, without the line end */
    const int64_t *columns; /* for each of `width` fields: its column of the output, or -1 */
    const bool *encoded;    /* for each field: whether it holds a long run of hex or base64 digits */
} lc_csv_dialect;

/* Where the scan of one record stands. Private to the scanner. */
typedef struct {
    size_t field;
    uint8_t place;
    bool spaced, any_line_end, one_line; /* how it is being read */
    bool spans_lines, has_other_line_end, has_text;
    bool is_suspect; /* if it spans lines: it may be rows that stray quotes have joined */
} lc_csv_cursor;

/* Carried from call to call. It starts as zeros, but for `line`. */
typedef struct {
    int64_t line;          /* of the next byte */
    int64_t row_line;      /* where the last row began, which is the one to blame if `stop` is set */
    int64_t spanning_line; /* where the last row of several lines began; 0 once a whole line has followed */
    uint8_t stop;
    bool in_huge_row; /* the text goes on with the rest of a row that was given as too large */
    lc_csv_cursor cursor;
    size_t mixed_bytes; /* in rows that begin within so many bytes, both CR and LF end a line */
} lc_csv_state;

/* Column c of row r is the lengths[c * capacity + r] bytes at cells + starts[c * capacity + r]. */
typedef struct {
    size_t capacity, column_count;
    uint8_t *cells;            /* with room for as many bytes as the text has */
    int64_t *starts, *lengths; /* a length of -1 means no cell */
    int64_t *lines;
    uint8_t *outcomes;
    size_t count, consumed; /* set by the scan: rows given, and bytes of the text done with */
} lc_csv_rows;

/* Scan rows until the text or the capacity runs out. Rows whose cells are all blank are passed over. Unless
 * the text is `final`, call again with what was not consumed and more. It is sure to consume something, or to
 * stop, if the text is final and not empty, or longer than row_limit + 2 * LC_CSV_LOOKAHEAD. */
void lc_csv_scan(lc_csv_rows *rows, lc_csv_state *state, const lc_csv_dialect *dialect, const uint8_t *text,
                 size_t size, bool final);

/* Scan the first record of a final text, however many fields it has, into `rows` of capacity 1. Returns the
 * number of fields, or 0 if a quote is broken. With `any_line_end`, both CR and LF end it. */
size_t lc_csv_record(lc_csv_rows *rows, const lc_csv_dialect *dialect, const uint8_t *text, size_t size,
                     bool any_line_end);

#endif
