/* Delimited text as rows: which reading each record gets, and when the scan must stop. */
#include "text/csv.h"

#include "text/csv_record.h"

/* Read the record that begins at `*r`, and read it again if it turns out not to be spaced or to mix CR and
 * LF. Both then end lines up to `*mixed_end`, so that no byte is read more than a few times. */
static ending read_row(record *r, const source *s, bool one_line, size_t *mixed_end) {
    const lc_csv_dialect *d = s->dialect;
    record start = {.at = r->at, .written = r->written};
    start.cursor.spaced = d->spaced;
    start.cursor.any_line_end = r->at < *mixed_end || d->width == 1;
    start.cursor.one_line = one_line;
    for (;;) {
        *r = start;
        ending how = read_record(r, s);
        bool is_short = how == ENDED && r->cursor.field < d->width && !r->cursor.spans_lines;
        if (how == MIXED_ENDS) {
            *mixed_end = r->at;
            start.cursor.any_line_end = true;
        } else if (how == NOT_SPACED || (is_short && start.cursor.spaced)) {
            start.cursor.spaced = false;
        } else {
            return how;
        }
    }
}

/* Whether the lines of a record might be rows of their own. */
static bool is_in_doubt(const record *r, ending how, const lc_csv_dialect *d) {
    if (d->line_breaks != LC_CSV_UNLESS_IN_DOUBT || !r->cursor.spans_lines) return false;
    return r->cursor.is_suspect || how == BROKEN || (how == ENDED && r->cursor.field != d->width);
}

/* Whether the record just read has the table's width, and `encoded` cells that are long enough. */
static bool is_whole_row(const record *r, ending how, const source *s) {
    const lc_csv_dialect *d = s->dialect;
    const lc_csv_rows *rows = s->rows;
    if (how != ENDED || r->cursor.field != d->width) return false;
    for (size_t field = 0; field < d->width; field++) {
        if (!d->encoded[field] || d->columns[field] < 0) continue;
        if (rows->lengths[(size_t)d->columns[field] * rows->capacity + rows->count] < SHORTEST_ENCODED)
            return false;
    }
    return true;
}

/* The quote that opens on the line at `start` leads to no record. If a whole row or the end of the text
 * follows that line, it alone is damaged: make `*r` that line and return BROKEN. If not, return ENDED. */
static ending read_damaged_line(record *r, const record *start, const source *s, size_t mixed_end) {
    *r = *start;
    ending how = read_row(r, s, true, &mixed_end);
    if (how != BROKEN || r->at == s->size) return how;
    record next = *r;
    how = read_row(&next, s, true, &mixed_end);
    if (next.at - start->at > s->dialect->row_limit) return ENDED;
    if (how == UNFINISHED) return how;
    return is_whole_row(&next, how, s) ? BROKEN : ENDED;
}

/* A stray quote can pair with the opening quote of a later row. The two make a record of several lines, and
 * the rest of that later row follows with a quote left over. */
static void watch_for_leftovers(lc_csv_state *state, const record *r, ending how, const source *s) {
    if (r->cursor.spans_lines) {
        state->spanning_line = state->row_line;
    } else if (state->spanning_line && (how == BROKEN || r->cursor.is_suspect)) {
        state->stop = LC_CSV_IN_DOUBT;
        state->row_line = state->spanning_line;
    } else if (state->spanning_line && is_whole_row(r, how, s)) {
        state->spanning_line = 0;
    }
}

/* Add a row, whose cells were set as it was read. Returns whether it is whole; if not, it has no cells. */
static bool add_row(lc_csv_rows *rows, int64_t line, uint8_t outcome) {
    for (size_t column = 0; column < rows->column_count && outcome != LC_CSV_WHOLE; column++) {
        rows->starts[column * rows->capacity + rows->count] = 0;
        rows->lengths[column * rows->capacity + rows->count] = -1;
    }
    rows->lines[rows->count] = line;
    rows->outcomes[rows->count++] = outcome;
    return outcome == LC_CSV_WHOLE;
}

/* What becomes of a record within the size limit: it is whole only at the table's width. */
static uint8_t outcome_of(const record *r, ending how, size_t width) {
    if (how != ENDED) return LC_CSV_BAD_QUOTE;
    return r->cursor.field == width ? LC_CSV_WHOLE : r->cursor.field < width ? LC_CSV_SHORT : LC_CSV_LONG;
}

void lc_csv_scan(lc_csv_rows *rows, lc_csv_state *state, const lc_csv_dialect *d, const uint8_t *text,
                 size_t size, bool final) {
    size_t stop = final ? size : size > LC_CSV_LOOKAHEAD ? size - LC_CSV_LOOKAHEAD : 0;
    const source s = {d, text, size, stop, final, rows};
    record done = {0};
    size_t mixed_end = state->mixed_bytes;
    rows->count = 0;
    while (!state->stop && rows->count < rows->capacity &&
           (done.at < stop || (final && state->in_huge_row))) {
        record r = done;
        size_t next_mixed_end = mixed_end;
        ending how;
        if (state->in_huge_row) {
            r.cursor = state->cursor;
            how = read_record(&r, &s);
        } else {
            state->row_line = state->line;
            how = read_row(&r, &s, d->line_breaks == LC_CSV_NEVER, &next_mixed_end);
        }
        bool is_huge = state->in_huge_row || r.at - r.line_end_size - done.at > d->row_limit;
        if (how == UNFINISHED && !is_huge) break;

        if (how == MIXED_ENDS) { /* a huge row cannot be read again, and has run into the next */
            state->stop = LC_CSV_HUGE_AND_MIXED;
        } else if (how == NOT_SPACED) {
            r.cursor.spaced = false;
            how = UNFINISHED;
        } else if (is_in_doubt(&r, how, d)) {
            bool is_record = how == ENDED && r.cursor.field == d->width;
            how = is_huge || is_record ? ENDED : read_damaged_line(&r, &done, &s, mixed_end);
            if (how == UNFINISHED) break;
            if (how == ENDED) state->stop = LC_CSV_IN_DOUBT;
        } else if (how == BROKEN && d->line_breaks == LC_CSV_QUOTED) {
            state->stop = LC_CSV_BROKEN;
        }
        if (d->line_breaks == LC_CSV_UNLESS_IN_DOUBT && !state->stop) watch_for_leftovers(state, &r, how, &s);
        if (state->stop) break;

        bool is_blank = how == ENDED && !r.cursor.has_text && !is_huge;
        uint8_t outcome = is_huge ? LC_CSV_TOO_LARGE : outcome_of(&r, how, d->width);
        if (!state->in_huge_row && !is_blank && add_row(rows, state->line, outcome)) done.written = r.written;
        done.at = r.at;
        mixed_end = next_mixed_end;
        state->line += r.lines;
        state->in_huge_row = how == UNFINISHED;
        state->cursor = r.cursor;
    }
    rows->consumed = done.at;
    state->mixed_bytes = mixed_end > done.at ? mixed_end - done.at : 0;
}

size_t lc_csv_record(lc_csv_rows *rows, const lc_csv_dialect *d, const uint8_t *text, size_t size,
                     bool any_line_end) {
    const source s = {d, text, size, size, true, rows};
    record r = {.cursor = {.any_line_end = any_line_end, .one_line = d->line_breaks == LC_CSV_NEVER}};
    rows->count = 0;
    ending how = read_record(&r, &s);
    rows->consumed = r.at;
    return how == ENDED ? r.cursor.field : 0;
}
