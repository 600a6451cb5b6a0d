/* The splitter of JSON arrays: it cuts alike in blocks of any size, and where the scanner does. */
#include "fuzz.h"

/* Splits the input in blocks of `step` bytes, each in a buffer of its own. */
static size_t split(int64_t *places, const uint8_t *data, size_t size, size_t step) {
    lc_json_splitter state = {0};
    size_t count = 0;
    for (size_t first = 0; first < size; first += step) {
        size_t length = size - first < step ? size - first : step;
        BUFFER(uint8_t, block, length);
        BUFFER(int64_t, found, length);
        memcpy(block, data + first, length);
        size_t more = lc_json_split(found, &state, block, length);
        for (size_t i = 0; i < more; i++) places[count++] = (int64_t)first + found[i];
    }
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    BUFFER(int64_t, places, size);
    BUFFER(int64_t, again, size);
    size_t count = split(places, data, size, size);
    EXPECT(split(again, data, size, 1 + size % 37) == count &&
           !memcmp(places, again, count * sizeof *places));

    BUFFER(int64_t, starts, size);
    BUFFER(int64_t, lengths, size);
    BUFFER(uint8_t, kinds, size);
    int64_t elements;
    lc_json_items(&elements, &(lc_json_values){starts, lengths, kinds}, NULL, size, ONE_ROW(data, 0, size), 1,
                  size);
    if (elements > 0) EXPECT(count == (size_t)elements + 1);
    for (int64_t i = 0; i < elements; i++)
        EXPECT(places[i] < starts[i] && starts[i] + lengths[i] <= places[i + 1]);
    return 0;
}
