/* What X25519 and Kummer write for a refused row. Every row first gets random bytes, and a mask then chooses
 * between those and the product. So the time does not show which rows were refused. */
#ifndef LC_SCHEME_EXCHANGE_REFUSAL_H
#define LC_SCHEME_EXCHANGE_REFUSAL_H

#include "hash/salsa20.h"

/* A single row takes the seed itself. Otherwise row i is the start of block i of Salsa20's stream, keyed by
 * the seed's first 32 bytes. */
OUTLINE void fill_with_random(uint8_t *rows, size_t width, size_t count, const uint8_t seed[LC_SEED_BYTES]) {
    if (count == 1) {
        memcpy(rows, seed, width);
        return;
    }
    salsa20_queue queue = {0};
    for (size_t i = 0; i < count; i++) salsa20_request(&queue, rows + i * width, width, seed, 0, i);
    salsa20_flush(&queue);
}

/* Replaces the words of each lane that is not accepted by what its row already holds. */
INLINE void keep_random_if_refused(vec *words, vec accepted, const uint8_t *rows, size_t width, size_t first,
                                   size_t count) {
    for (size_t i = 0; i < width / 8; i++) {
        vec held;
        v_read_rows(&held, 1, rows + 8 * i, width, first, count);
        words[i] = v_select(accepted, words[i], held);
    }
}

#endif
