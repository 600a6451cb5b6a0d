/* Hashing to edwards25519 (RFC 9380). Constant time, but for the lengths of the messages. api/groups.h
 * describes the kernels, which are the `static` functions. */
#ifndef LC_SCHEME_GROUP_HASHING_H
#define LC_SCHEME_GROUP_HASHING_H

#include "curve/elligator.h"
#include "hash/sha512.h"
#include "scheme/group_rows.h"

#define EXPAND_ROWS 64
#define FIELD_SEED_BYTES 48

/* The standard's b_0, the input of the next digest, and that digest. */
typedef struct {
    uint8_t first[EXPAND_ROWS][64], chained[EXPAND_ROWS][64], digest[EXPAND_ROWS][64];
} expand_scratch;

/* Expands up to EXPAND_ROWS messages. Each hash ends with a counter, the tag, and the tag's length. */
OUTLINE void group_expand_rows(uint8_t *out, size_t size, const lc_messages *messages, const uint8_t *tag,
                               size_t tag_size, size_t count, expand_scratch *s) {
    static const uint8_t zeros[128];
    uint8_t ending[3 + LC_LONGEST_TAG + 1] = {(uint8_t)(size >> 8), (uint8_t)size, 0};
    uint8_t *const counter = &ending[2];
    memcpy(counter + 1, tag, tag_size);
    counter[1 + tag_size] = (uint8_t)tag_size;
    const sha2_input whole = {
        .head = {{zeros, 0, sizeof zeros}}, .messages = *messages, .tail = {ending, 0, tag_size + 4}};
    const sha2_input next = {.head = {{(const uint8_t *)s->chained, 64, 64}, {counter, 0, tag_size + 2}}};
    sha512_rows((uint8_t *)s->first, &whole, count);
    memset(s->digest, 0, 64 * count);
    for (size_t done = 0; done < size; done += 64) {
        for (size_t i = 0; i < count; i++) {
            for (size_t at = 0; at < 64; at += 8)
                store64(s->chained[i] + at, load64(s->first[i] + at) ^ load64(s->digest[i] + at));
        }
        ++*counter;
        sha512_rows((uint8_t *)s->digest, &next, count);
        for (size_t i = 0; i < count; i++)
            memcpy(out + size * i + done, s->digest[i], min_size(size - done, 64));
    }
}

static void group_expand(uint8_t *out, size_t size, const lc_messages *messages, const uint8_t *tag,
                         size_t tag_size, size_t count, void *scratch) {
    for (size_t first = 0; first < count; first += EXPAND_ROWS) {
        const lc_messages own = messages_from(messages, first);
        group_expand_rows(out + size * first, size, &own, tag, tag_size, min_size(count - first, EXPAND_ROWS),
                          scratch);
    }
    wipe(scratch, sizeof(expand_scratch));
    wipe_stack();
}

/* r = 48 big-endian bytes modulo p, from each of the rows that the lanes work on. */
OUTLINE void group_read_seed(fe *r, const uint8_t *rows, size_t stride, size_t first, size_t count) {
    fe half[2];
    for (size_t h = 0; h < 2; h++) {
        vec words[4];
        words[3] = v_set(0);
        for (size_t i = 0; i < 3; i++) {
            uint64_t word[LANES];
            EACH_LANE(lane)
                word[lane] = load64_big_endian(rows + stride * lane_row(first, lane, count) + 24 * h + 8 * i);
            words[2 - i] = v_load(word);
        }
        fe_from_words(&half[h], words);
    }
    fe_times_constant(r, &half[0], (const uint64_t[4]){0, 0, 0, 1}); /* 2^192 */
    fe_plus(r, r, &half[1]);
}

/* Writes the points of the rows that the lanes work on. */
OUTLINE void group_elligator_vector(lc_point *out, const lc_column *seeds, bool twice, size_t first,
                                    size_t count) {
    _Static_assert(FE_CHAINS == 2, "a chain for each of the two maps");
    fe u[FE_CHAINS];
    ge image[FE_CHAINS];
    group_read_seed(&u[0], seeds->rows, seeds->stride, first, count);
    group_read_seed(&u[1], seeds->rows + (twice ? FIELD_SEED_BYTES : 0), seeds->stride, first, count);
    elligator_map(image, u, twice ? 2 : 1);
    if (twice) ge_add(&image[0], &image[0], &image[1]);
    ge_double_times(&image[0], &image[0], 3);
    group_write(out, first, count, &image[0]);
}

static void group_elligator(lc_point *out, const lc_column *seeds, size_t width, size_t count) {
    for (size_t first = 0; first < count; first += LANES)
        group_elligator_vector(out, seeds, width == 2 * FIELD_SEED_BYTES, first, count);
    wipe_stack();
}

#endif
