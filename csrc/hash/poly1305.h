/* Poly1305 (RFC 8439), one message to a lane. Only lengths decide branches and addresses. */
#ifndef LC_HASH_POLY1305_H
#define LC_HASH_POLY1305_H

#include "hash/poly1305_limbs.h"
#include "hash/ways.h"

/* Each lane's running sum, the four words of its key, and what is left of its message. */
typedef struct {
    uint64_t h[5][LANES], key[4][LANES];
    const uint8_t *next[LANES];
    size_t left[LANES];
} poly1305_lanes;

/* Reads the next 16 bytes of each lane's message, or as many as are left, with a byte of 1 after them. */
INLINE void poly1305_next_block(vec block[5], poly1305_lanes *p) {
    uint64_t low[LANES], high[LANES], top[LANES];
    UNROLLED(size_t lane = 0; lane < LANES; lane++) {
        const size_t size = min_size(p->left[lane], 16);
        const uint8_t *bytes = p->next[lane];
        uint8_t padded[16] = {0};
        if (size < 16) {
            if (size) memcpy(padded, bytes, size);
            padded[size] = 1;
            bytes = padded;
        }
        low[lane] = load64(bytes);
        high[lane] = load64(bytes + 8);
        top[lane] = size == 16;
        if (size) p->next[lane] += size;
        p->left[lane] -= size;
    }
    poly1305_split(block, v_load(low), v_load(high), v_load(top));
}

/* Absorbs so many blocks in every lane, and gives the tags of the lanes whose messages end there. */
OUTLINE void poly1305_advance(uint64_t tags[2][LANES], poly1305_lanes *p, size_t blocks) {
    const vec r_low = v_load(p->key[0]) & 0x0ffffffc0fffffff, r_high = v_load(p->key[1]) & 0x0ffffffc0ffffffc;
    vec h[5], r[5], s[5], block[5], words[2];
    poly1305_split(r, r_low, r_high, v_set(0));
    UNROLLED(int i = 0; i < 5; i++) h[i] = v_load(p->h[i]);
    for (size_t done = 0; done < blocks; done++) {
        poly1305_next_block(block, p);
        poly1305_absorb(h, block, r);
    }
    UNROLLED(int i = 0; i < 5; i++) v_store(p->h[i], h[i]);
    poly1305_split(s, v_load(p->key[2]), v_load(p->key[3]), v_set(0));
    poly1305_tag(words, h, s);
    UNROLLED(int i = 0; i < 2; i++) v_store(tags[i], words[i]);
}

/* Writes `count` tags of 16 bytes, under keys of 32. */
OUTLINE void poly1305_rows(uint8_t *tags, const lc_column *keys, const lc_messages *messages, size_t count) {
    poly1305_lanes p = {0};
    hash_ways w = {.count = count};
    while (ways_have_work(&w)) {
        size_t fewest_left = SIZE_MAX;
        EACH_LANE(lane) {
            if (way_takes_row(&w, lane)) {
                const size_t row = w.row[lane];
                for (int i = 0; i < 5; i++) p.h[i][lane] = 0;
                for (int i = 0; i < 4; i++) p.key[i][lane] = load64(keys->rows + row * keys->stride + 8 * i);
                p.next[lane] = message_at(messages, row);
                p.left[lane] = (size_t)messages->lengths[row];
            }
            if (w.busy[lane]) fewest_left = min_size(fewest_left, p.left[lane]);
        }
        uint64_t words[2][LANES];
        poly1305_advance(words, &p, (fewest_left + 15) / 16);
        EACH_LANE(lane) {
            if (!w.busy[lane] || p.left[lane]) continue;
            for (int i = 0; i < 2; i++) store64(tags + 16 * w.row[lane] + 8 * i, words[i][lane]);
            way_ends_row(&w, lane);
        }
    }
}

#endif
