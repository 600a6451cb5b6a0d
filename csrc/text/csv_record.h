/* The grammar of one record of delimited text. */
#ifndef LC_TEXT_CSV_RECORD_H
#define LC_TEXT_CSV_RECORD_H

#include "text/bytes16.h"
#include "text/csv.h"
#include "text/csv_doubt.h"

enum { AT_FIELD, IN_PLAIN, IN_QUOTES, AFTER_QUOTES, IN_BROKEN_LINE }; /* a cursor's place */

typedef enum {
    UNFINISHED, /* the text ran out, and is not final */
    ENDED,
    BROKEN,     /* by a quote */
    NOT_SPACED, /* to be read again without `spaced` */
    MIXED_ENDS  /* to be read again with `any_line_end` */
} ending;

typedef struct {
    const lc_csv_dialect *dialect;
    const uint8_t *text;
    size_t size;
    size_t stop; /* no step begins here or later, so that each can look ahead */
    bool final;
    lc_csv_rows *rows;
} source;

typedef struct {
    lc_csv_cursor cursor; /* once the record has ended, `field` is the number of its fields */
    size_t at;            /* in the text */
    size_t written;       /* in the cells; never more than `at` */
    size_t line_end_size;
    int64_t lines; /* the line ends that were passed */
} record;

INLINE bool is_line_end(uint8_t byte) { return byte == '\n' || byte == '\r'; }

/* Copy text to the cells up to the next quote, CR, LF or `also`, or up to the stop. */
INLINE void copy_text(record *r, const source *s, uint8_t also) {
    const uint8_t *text = s->text;
    uint8_t *cells = s->rows->cells;
    size_t at = r->at, written = r->written, stop = s->stop;
    for (; at + 16 <= stop; at += 16, written += 16) {
        bytes16 v = load16(text + at);
        bytes16 marks = equal_to(v, '"') | equal_to(v, '\n') | equal_to(v, '\r') | equal_to(v, also);
        store16(cells + written, v);
        if (bits_of(marks)) {
            size_t plain = first_set(marks);
            r->at = at + plain;
            r->written = written + plain;
            return;
        }
    }
    while (at < stop && text[at] != '"' && text[at] != also && !is_line_end(text[at]))
        cells[written++] = text[at++];
    r->at = at;
    r->written = written;
}

/* Copy the inside of a quoted cell, with one quote for each doubled one, up to a single quote, CR or LF. JSON
 * in a cell has a doubled quote every few bytes, so one search serves all those in sixteen bytes. Near the
 * stop it ends at any quote, as copy_text does. */
INLINE void copy_quoted_text(record *r, const source *s) {
    const uint8_t *text = s->text;
    uint8_t *cells = s->rows->cells;
    size_t at = r->at, written = r->written, stop = s->stop;
    while (at + 33 <= stop) { /* the last copy of a turn may start 17 bytes on */
        size_t start = at, end = at + 16;
        bytes16 v = load16(text + start);
        unsigned marks = bits_of(equal_to(v, '"') | equal_to(v, '\n') | equal_to(v, '\r'));
        store16(cells + written, v);
        while (marks) {
            size_t mark = start + (size_t)__builtin_ctz(marks);
            written += mark - at;
            if (text[mark] != '"' || text[mark + 1] != '"') {
                r->at = mark;
                r->written = written;
                return;
            }
            at = mark + 2;
            store16(cells + ++written, load16(text + at));
            marks &= marks - 1; /* clear the bits of both quotes */
            marks &= marks - 1;
        }
        if (at < end) {
            written += end - at;
            at = end;
        }
    }
    r->at = at;
    r->written = written;
    copy_text(r, s, '"');
}

/* Copy the next byte to the cells. It must lie before the stop. */
INLINE void copy_byte(record *r, const source *s) { s->rows->cells[r->written++] = s->text[r->at++]; }

/* The size of the line end at a CR or LF, or 0 if it is the other kind and `any` is not set. Windows turns
 * CRLF into CRCRLF in a file opened as text, so a few CRs before an LF belong to it. */
static size_t line_end_at(const source *s, size_t at, bool any) {
    size_t end = at;
    while (end < s->size && end - at < LC_CSV_LOOKAHEAD - 1 && s->text[end] == '\r') end++;
    if (end > at && end == s->size) return end - at;
    if (end > at && s->text[end] == '\n') return end + 1 - at;
    return any || at + 1 == s->size || s->text[at] == s->dialect->newline;
}

/* Move past a delimiter, if one is next. */
INLINE bool take_delimiter(record *r, const source *s) {
    size_t size = delimiter_at(s->dialect, s->text + r->at, s->size - r->at);
    if (size && r->cursor.spaced)
        size = r->at + size < s->size && s->text[r->at + size] == ' ' ? size + 1 : 0;
    r->at += size;
    return size != 0;
}

/* Whether the delimiter that is next, with no space after it, is one all the same: the row's first, or one
 * before a quoted cell, whose text must never be read as cells. */
static bool shows_no_spacing(const record *r, const source *s) {
    size_t after = r->at + delimiter_at(s->dialect, s->text + r->at, s->size - r->at);
    bool opens_quotes = after < s->size && s->text[after] == '"' && !r->cursor.is_suspect;
    return after > r->at && (r->cursor.field == 0 || opens_quotes);
}

/* Give the cell that was written from `start` on to its column, or take it back if none wants it. */
INLINE void end_field(record *r, const source *s, size_t start) {
    lc_csv_rows *rows = s->rows;
    for (size_t i = start; i < r->written && !r->cursor.has_text; i++)
        r->cursor.has_text = rows->cells[i] != ' ' && rows->cells[i] != '\t';
    int64_t column = r->cursor.field < s->dialect->width ? s->dialect->columns[r->cursor.field] : -1;
    if (column >= 0) {
        size_t place = (size_t)column * rows->capacity + rows->count;
        rows->starts[place] = (int64_t)start;
        rows->lengths[place] = (int64_t)(r->written - start);
    } else {
        r->written = start;
    }
    r->cursor.field++;
    r->cursor.place = AT_FIELD;
}

/* Copy a quoted cell, up to its closing quote, the stop, or a line end that it may not hold. */
INLINE void read_quoted(record *r, const source *s) {
    lc_csv_cursor *c = &r->cursor;
    size_t start = r->at;
    bool has_line_end = false;
    for (copy_quoted_text(r, s); r->at < s->stop; copy_quoted_text(r, s)) {
        uint8_t byte = s->text[r->at];
        if (byte == '"') {
            if (r->at + 1 == s->size || s->text[r->at + 1] != '"') {
                c->place = AFTER_QUOTES;
                break;
            }
            r->at++;
        } else if (!c->one_line) {
            has_line_end = true;
            r->lines += byte == s->dialect->newline;
        } else if (line_end_at(s, r->at, c->any_line_end)) {
            c->place = IN_BROKEN_LINE;
            return;
        } else {
            c->has_other_line_end = true;
        }
        copy_byte(r, s);
    }
    c->spans_lines |= has_line_end;
    if (has_line_end && s->dialect->line_breaks == LC_CSV_UNLESS_IN_DOUBT && !c->is_suspect)
        c->is_suspect = hides_row(s->dialect, s->text + start, r->at - start, c->field);
    r->at += c->place == AFTER_QUOTES;
}

/* Move past the line end that ends a record, and return `how`. */
static ending end_line(record *r, size_t line_end_size, ending how) {
    r->at += line_end_size;
    r->line_end_size = line_end_size;
    r->lines++;
    return how;
}

/* Read on from the cursor to the end of its record. */
static ending read_record(record *r, const source *s) {
    const lc_csv_dialect *d = s->dialect;
    lc_csv_cursor *c = &r->cursor;
    bool is_strict = d->line_breaks == LC_CSV_QUOTED;
    size_t cell = r->written;
    while (r->at < s->stop) {
        if (c->place == AT_FIELD) {
            if (c->field >= d->width && c->has_other_line_end) return MIXED_ENDS;
            if (c->field >= d->width && c->spans_lines && !is_strict)
                return BROKEN; /* bounds the look ahead */
            c->place = s->text[r->at] == '"' ? IN_QUOTES : IN_PLAIN;
            r->at += c->place == IN_QUOTES;
        }
        if (c->place == IN_QUOTES) read_quoted(r, s);
        if (c->place == IN_PLAIN) copy_text(r, s, d->delimiter[0]);
        if (r->at >= s->stop) break;

        uint8_t byte = s->text[r->at];
        if (c->place == IN_BROKEN_LINE) {
            if (c->has_other_line_end) return MIXED_ENDS;
            if (c->spans_lines || is_strict) return BROKEN;
            if (is_line_end(byte)) return end_line(r, line_end_at(s, r->at, true), BROKEN);
            r->at++;
        } else if (is_line_end(byte)) {
            size_t size = line_end_at(s, r->at, c->any_line_end || c->place == AFTER_QUOTES);
            if (size) {
                end_field(r, s, cell);
                return end_line(r, size, ENDED);
            }
            c->has_other_line_end = true;
            if (c->field >= d->width) return MIXED_ENDS;
            copy_byte(r, s);
        } else if (take_delimiter(r, s)) {
            end_field(r, s, cell);
            cell = r->written;
        } else if (c->spaced && shows_no_spacing(r, s)) {
            return NOT_SPACED;
        } else if (c->place == IN_PLAIN && !(byte == '"' && is_strict)) {
            c->is_suspect |= byte == '"'; /* no correct writer leaves one here */
            copy_byte(r, s);
        } else if (byte == ' ' || byte == '\t') {
            r->at++;
        } else {
            c->place = IN_BROKEN_LINE;
        }
    }
    if (!s->final) return UNFINISHED;
    if (c->place == IN_QUOTES || c->place == IN_BROKEN_LINE)
        return c->has_other_line_end ? MIXED_ENDS : BROKEN;
    if (c->field >= d->width && c->has_other_line_end) return MIXED_ENDS;
    end_field(r, s, cell);
    return ENDED;
}

#endif
