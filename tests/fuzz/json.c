/* The JSON scanner, and everything that goes on from what it finds. The input is one document. */
#include "fuzz.h"

/* The paths a, b, a.b and a.b.c. */
enum { NODES = 5 };
static const lc_json_paths PATHS = {
    {(const uint8_t *)"abc", (const int64_t[]){0, 0, 1, 1, 2}, (const int64_t[]){0, 1, 1, 1, 1}},
    (const int64_t[]){1, 3, 4, 4, 5, 5},
    NODES};

typedef struct {
    int64_t starts[NODES], lengths[NODES], size;
    uint8_t kinds[NODES], fault;
} scanned;

static scanned scan(const lc_messages *document, unsigned options, size_t slots) {
    scanned s;
    BUFFER(uint64_t, scratch, slots);
    lc_json_values found = {s.starts, s.lengths, s.kinds};
    lc_json_scan(&s.fault, &s.size, &found, document, 1, &PATHS, options, scratch, slots);
    return s;
}

static size_t slots_for(int64_t length) { return 2 * (((size_t)length + 3) / 4); }

/* These take any text, valid or not. */
static void read_scalar(const uint8_t *data, int64_t start, int64_t length) {
    const lc_messages *text = ONE_ROW(data, start, length);
    BUFFER(uint8_t, out, length);
    int64_t size, number;
    lc_json_unescape(out, &size, text, 1);
    EXPECT(size >= 0 && size <= length);
    if (!lc_json_any_escape(text, 1)) EXPECT(size == length && !memcmp(out, data + start, (size_t)size));
    bool ok;
    lc_json_integers(&number, &ok, text, 1);
    EXPECT(ok ? length <= 20 : number == 0);
}

static void check_value(const uint8_t *data, int64_t start, int64_t length, uint8_t kind, unsigned depth);

static void check_items(const lc_messages *container, bool named, int64_t expected, unsigned depth) {
    size_t count = (size_t)expected;
    int64_t counted;
    BUFFER(int64_t, starts, 2 * count);
    BUFFER(int64_t, lengths, 2 * count);
    BUFFER(uint8_t, kinds, 2 * count);
    lc_json_values values = {starts + count, lengths + count, kinds + count},
                   names = {starts, lengths, kinds};
    lc_json_values full = {starts + 2 * count, lengths + 2 * count, kinds + 2 * count};
    /* With no room, or with too many items, nothing may be written. */
    EXPECT(lc_json_items(&counted, &full, named ? &full : NULL, 0, container, 1, count) == count);
    EXPECT(lc_json_items(&counted, &full, named ? &full : NULL, count, container, 1, 0) == 0);
    EXPECT(lc_json_items(&counted, &values, named ? &names : NULL, count, container, 1, count) == count);
    EXPECT(counted == expected);
    for (size_t i = named ? 0 : count; i < 2 * count; i++) {
        EXPECT(starts[i] > *container->starts &&
               starts[i] + lengths[i] < *container->starts + *container->lengths);
        if (depth < 3) check_value(container->data, starts[i], lengths[i], kinds[i], depth + 1);
    }
}

/* Whatever the scanner reports must be a document by itself, of the same kind and with nothing around it. */
static void check_value(const uint8_t *data, int64_t start, int64_t length, uint8_t kind, unsigned depth) {
    const lc_messages *value = ONE_ROW(data, start, length);
    scanned s = scan(value, LC_JSON_ALLOW_NAN, slots_for(length));
    EXPECT(s.fault == LC_JSON_NO_FAULT && s.kinds[0] == kind && s.starts[0] == start &&
           s.lengths[0] == length);
    if (kind == LC_JSON_STRING) read_scalar(data, start + 1, length - 2);
    if (kind == LC_JSON_INTEGER) read_scalar(data, start, length);
    if (kind == LC_JSON_ARRAY || kind == LC_JSON_OBJECT)
        check_items(value, kind == LC_JSON_OBJECT, s.size, depth);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int64_t length = (int64_t)size;
    const lc_messages *document = ONE_ROW(data, 0, length);
    read_scalar(data, 0, length);
    scanned s = scan(document, LC_JSON_ALLOW_NAN, slots_for(length));
    EXPECT(s.fault != LC_JSON_TOO_LARGE && s.size >= 0 && s.size <= length);
    for (size_t node = 0; node < NODES; node++) {
        EXPECT((s.kinds[node] == LC_JSON_ABSENT) == (s.lengths[node] == -1));
        if (s.kinds[node] != LC_JSON_ABSENT)
            check_value(data, s.starts[node], s.lengths[node], s.kinds[node], 0);
        if (s.fault) EXPECT(s.kinds[node] == LC_JSON_ABSENT);
    }
    /* Stricter options, or too little scratch, never let more through. */
    if (!scan(document, LC_JSON_OBJECTS_ONLY, size % 8).fault) EXPECT(s.kinds[0] == LC_JSON_OBJECT);
    if (!s.fault) EXPECT(!scan(document, LC_JSON_ALLOW_NAN | LC_JSON_ALLOW_REPEATS, 0).fault);
    return 0;
}
