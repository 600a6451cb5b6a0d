/* Finds a repeated name in an object. Large objects are merge-sorted, so unlike a hash table this has no
 * bad case that a sender could choose: each of the log n rounds reads every name about once. */
#ifndef LC_TEXT_JSON_NAMES_H
#define LC_TEXT_JSON_NAMES_H

#include "text/json_strings.h"

enum { FEW_NAMES = 16 }; /* up to here, comparing every pair is quicker than sorting */

/* A name in one word: 32 bits of offset in its document, 31 bits of size, and whether it is escaped. */
INLINE uint64_t pack_name(const uint8_t *document, json_string name) {
    return (uint64_t)(name.at - document) << 32 | (uint64_t)(name.end - name.at) << 1 | name.escaped;
}

/* The inverse of pack_name, for the same document. */
INLINE json_string unpack_name(const uint8_t *document, uint64_t name) {
    const uint8_t *at = document + (name >> 32);
    return (json_string){at, at + ((uint32_t)name >> 1), name & 1};
}

/* Merges the sorted names[0..middle) and names[middle..count) into `out`. Fails if they share a name. */
static bool merge_names(uint64_t *out, const uint8_t *document, const uint64_t *names, size_t middle,
                        size_t count) {
    size_t left = 0, right = middle;
    while (left < middle && right < count) {
        json_string a = unpack_name(document, names[left]), b = unpack_name(document, names[right]);
        int order = compare_strings(a, b);
        if (order == 0) return false;
        *out++ = order < 0 ? names[left++] : names[right++];
    }
    while (left < middle) *out++ = names[left++];
    while (right < count) *out++ = names[right++];
    return true;
}

/* Whether all `count` names differ. Overwrites them, and as many entries after them. */
static bool names_differ(const uint8_t *document, uint64_t *names, size_t count) {
    if (count <= FEW_NAMES) {
        for (size_t i = 1; i < count; i++) {
            for (size_t j = 0; j < i; j++) {
                if (same_string(unpack_name(document, names[i]), unpack_name(document, names[j])))
                    return false;
            }
        }
        return true;
    }
    uint64_t *spare = names + count;
    for (size_t sorted = 1; sorted < count; sorted *= 2) {
        for (size_t first = 0; first < count; first += 2 * sorted) {
            size_t size = min_size(2 * sorted, count - first);
            if (!merge_names(spare + first, document, names + first, min_size(sorted, size), size))
                return false;
        }
        uint64_t *merged = spare;
        spare = names;
        names = merged;
    }
    return true;
}

#endif
