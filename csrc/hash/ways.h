/* Deals rows of any lengths to the ways of a hash. A way is a place for one row: a lane, or one of the
 * streams that the CPU's SHA instructions interleave. A way takes the next row as soon as its own ends, so a
 * long row holds up no other. */
#ifndef LC_HASH_WAYS_H
#define LC_HASH_WAYS_H

#include "common.h"

/* Start it as {.count = the number of rows}. */
typedef struct {
    size_t count, next_row, running;
    size_t row[LANES_U32];
    bool busy[LANES_U32];
} hash_ways;

INLINE bool ways_have_work(const hash_ways *w) { return w->next_row < w->count || w->running; }

/* Gives the next row to a way, if it is idle and a row is left. Returns whether it did. */
INLINE bool way_takes_row(hash_ways *w, size_t way) {
    if (w->busy[way] || w->next_row == w->count) return false;
    w->row[way] = w->next_row++;
    w->busy[way] = true;
    w->running++;
    return true;
}

INLINE void way_ends_row(hash_ways *w, size_t way) {
    w->busy[way] = false;
    w->running--;
}

INLINE const uint8_t *message_at(const lc_messages *all, size_t row) { return all->data + all->starts[row]; }

/* The messages from row `first` on. */
INLINE lc_messages messages_from(const lc_messages *all, size_t first) {
    return (lc_messages){all->data, all->starts + first, all->lengths + first};
}

#endif
