/* Finding the rows that share a key, and the keys that have a table already. */
#ifndef LC_SCHEME_ED25519_KEYS_H
#define LC_SCHEME_ED25519_KEYS_H

#include "common.h"

#define KEY_SLOT_BITS 16
_Static_assert(LC_MOST_TERMS < UINT16_MAX, "16 bits hold a row's index, plus 1");

/* A chained hash table. A link is a key's number plus 1, or 0 at the end. */
typedef struct {
    uint16_t slot[1 << KEY_SLOT_BITS], next[LC_MOST_TERMS];
    uint16_t first_row[LC_MOST_TERMS], key_of_row[LC_MOST_TERMS], place[LC_MOST_TERMS];
} keys_work;

/* Multiply-shift hashing, which is universal: whoever chose the keys without knowing the seed cannot make the
 * chains long. */
INLINE size_t ed25519_key_slot(const uint8_t key[32], const uint8_t seed[LC_KEY_SEED_BYTES], unsigned bits) {
    uint64_t sum = 0;
    UNROLLED(int i = 0; i < 4; i++) {
        const uint64_t word = load64(key + 8 * i);
        sum += (word & UINT32_MAX) * load64(seed + 16 * i) + (word >> 32) * load64(seed + 16 * i + 8);
    }
    return (size_t)(sum >> (64 - bits));
}

static size_t ed25519_group_keys_vartime(int64_t *order, int64_t *key_index, const lc_hashed *rows,
                                         size_t count, const uint8_t *seed, void *work) {
    keys_work *w = work;
    unsigned bits = 2;
    size_t keys = 0, placed = 0;
    while (bits < KEY_SLOT_BITS && (size_t)1 << bits < 4 * count) bits++;
    memset(w->slot, 0, sizeof *w->slot << bits);
    for (size_t i = 0; i < count; i++) {
        uint16_t *link = &w->slot[ed25519_key_slot(rows[i].key, seed, bits)];
        while (*link && memcmp(rows[w->first_row[*link - 1]].key, rows[i].key, 32))
            link = &w->next[*link - 1];
        if (!*link) {
            w->first_row[keys] = (uint16_t)i;
            w->next[keys] = w->place[keys] = 0;
            *link = (uint16_t)++keys;
        }
        w->key_of_row[i] = (uint16_t)(*link - 1);
        w->place[*link - 1]++;
    }
    for (size_t key = 0; key < keys;
         key++) { /* each key's number of rows becomes the place of its first row */
        const size_t repeats = w->place[key];
        w->place[key] = (uint16_t)placed;
        placed += repeats;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t place = w->place[w->key_of_row[i]]++;
        order[place] = (int64_t)i;
        key_index[place] = w->key_of_row[i];
    }
    return keys;
}

/* The key's place among `count` sorted ones, or -1. */
OUTLINE int64_t ed25519_find_key(const uint8_t key[32], const uint8_t *sorted, size_t count) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const int comparison = memcmp(key, sorted + 32 * middle, 32);
        if (comparison == 0) return (int64_t)middle;
        if (comparison < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return -1;
}

static void ed25519_find_keys_vartime(int64_t *index, const lc_hashed *rows, size_t count,
                                      const lc_key_tables *tables) {
    for (size_t i = 0; i < count; i++)
        index[i] = ed25519_find_key(rows[i].key, tables->encodings, tables->count);
}

#endif
