/* The one JSON grammar: a validating scanner that notes where the wanted values are.
 *
 * Each scan_ function takes the place where its construct should start, and returns the place after it.
 * On a fault it returns NULL, and the scanner says why and where. */
#include "text/text.h"
#include "text/json_names.h"

enum { UNWANTED = -1 }; /* in place of a node: a value on no wanted path */

/* Where the items of a document's root are listed. */
typedef struct {
    const lc_json_values *values, *names;
    size_t first, limit;
} item_list;

typedef struct {
    const uint8_t *data;           /* what the offsets in results count from */
    const uint8_t *document, *end; /* the row being scanned */
    unsigned options;
    const lc_json_paths *paths;
    const lc_json_values *found;
    size_t row, row_count;
    item_list list;
    uint64_t *names; /* the member names of every object that is still open, outermost first */
    size_t name_count, name_capacity;
    size_t root_size;
    uint8_t fault;
    const uint8_t *fault_at;
} scanner;

OUTLINE const uint8_t *scan_unquoted(scanner *s, const uint8_t *at, uint8_t *kind, int64_t node,
                                     unsigned depth);

/* Notes the fault and its place, and returns the NULL that the caller passes on. */
__attribute__((cold)) static const uint8_t *fail(scanner *s, const uint8_t *at, uint8_t fault) {
    s->fault = fault;
    s->fault_at = at;
    return NULL;
}

/* The byte at `at`. Past the end it is 0, which the grammar allows nowhere. */
INLINE uint8_t peek(const scanner *s, const uint8_t *at) { return at < s->end ? *at : 0; }

INLINE const uint8_t *skip_space(const scanner *s, const uint8_t *at) {
    while (at < s->end && *at <= ' ' &&
           (__builtin_expect(*at == ' ', 1) || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return at;
}

INLINE const uint8_t *skip_digits(const scanner *s, const uint8_t *at) {
    while (at < s->end && *at >= '0' && *at <= '9') at++;
    return at;
}

/* Skips to the next quote, backslash, control character or byte outside ASCII. JSON inside a string has an
 * escape every few bytes, so it may pass escapes of two bytes too, and then sets `*escaped`. */
INLINE const uint8_t *skip_plain(const uint8_t *at, const uint8_t *end, bool *escaped) {
    while (end - at > 16) {
        bytes16 v = load16(at);
        unsigned marks = bits_of(equal_to(v, '"') | equal_to(v, '\\') | (bytes16)((signed16)v < ' '));
        size_t step = 16;
        while (marks) {
            unsigned mark = (unsigned)__builtin_ctz(marks);
            if (__builtin_expect(at[mark] == '"', 1)) return at + mark;
            if (at[mark] != '\\' || !short_escape(at[mark + 1])) return at + mark;
            *escaped = true;
            step = max_size(step, mark + 2);
            marks &= ~(3u << mark);
        }
        at += step;
    }
    while (at < end && *at >= ' ' && *at < 0x80 && *at != '"' && *at != '\\') at++;
    return at;
}

/* `at` is at the opening quote. */
INLINE const uint8_t *scan_string(scanner *s, const uint8_t *at, json_string *string) {
    *string = (json_string){.at = ++at};
    for (;;) {
        at = skip_plain(at, s->end, &string->escaped);
        uint8_t next = peek(s, at);
        if (__builtin_expect(next == '"', 1)) break;
        size_t size = 0;
        if (next == '\\') {
            uint32_t code;
            size = read_escape(&code, at, s->end);
            string->escaped = true;
        } else if (next >= 0x80) {
            size = utf8_character_size(at, s->end);
        }
        if (!size) return fail(s, at, LC_JSON_NOT_JSON);
        at += size;
    }
    string->end = at;
    return at + 1;
}

/* Exactly `word`, such as true or null. */
INLINE const uint8_t *scan_word(scanner *s, const uint8_t *at, const char *word) {
    size_t size = strlen(word);
    if ((size_t)(s->end - at) < size || memcmp(at, word, size)) return fail(s, at, LC_JSON_NOT_JSON);
    return at + size;
}

/* One digit or more. */
static const uint8_t *scan_digits(scanner *s, const uint8_t *at) {
    const uint8_t *after = skip_digits(s, at);
    return after > at ? after : fail(s, at, LC_JSON_NOT_JSON);
}

/* Sets `*kind` to an integer or a float. An integer of too many digits is a fault. */
static const uint8_t *scan_number(scanner *s, const uint8_t *at, uint8_t *kind) {
    const uint8_t *digits = at + (peek(s, at) == '-');
    *kind = LC_JSON_FLOAT;
    if (s->options & LC_JSON_ALLOW_NAN) {
        if (peek(s, at) == 'N') return scan_word(s, at, "NaN");
        if (peek(s, digits) == 'I') return scan_word(s, digits, "Infinity");
    }
    const uint8_t *point = peek(s, digits) == '0' ? digits + 1 : scan_digits(s, digits);
    at = point && peek(s, point) == '.' ? scan_digits(s, point + 1) : point;
    if (!at) return NULL;
    if ((peek(s, at) | 0x20) == 'e') {
        uint8_t sign = peek(s, ++at);
        return scan_digits(s, at + (sign == '+' || sign == '-'));
    }
    if (at != point) return at;
    *kind = LC_JSON_INTEGER;
    return at - digits <= LC_JSON_MAX_DIGITS ? at : fail(s, digits, LC_JSON_NOT_JSON);
}

/* Stores a span of the data, and its kind, as entry `index` of the output. */
INLINE void put_value(const lc_json_values *values, size_t index, int64_t start, int64_t length,
                      uint8_t kind) {
    values->starts[index] = start;
    values->lengths[index] = length;
    values->kinds[index] = kind;
}

/* Notes that the current row has this value at `node`. */
INLINE void put_found(const scanner *s, int64_t node, const uint8_t *at, const uint8_t *after, uint8_t kind) {
    put_value(s->found, (size_t)node * s->row_count + s->row, at - s->data, after - at, kind);
}

/* The child of `node` that has this name. Rows mostly name their fields in one order, so the search starts
 * after `previous`, the child that was found last. */
INLINE int64_t find_child(const lc_json_paths *paths, int64_t node, json_string name, int64_t *previous) {
    int64_t first = paths->children[node], stop = paths->children[node + 1], child = *previous;
    for (int64_t tried = first; tried < stop; tried++) {
        child = child >= first && child + 1 < stop ? child + 1 : first;
        const uint8_t *wanted = paths->names.data + paths->names.starts[child];
        if (same_string(name, (json_string){wanted, wanted + paths->names.lengths[child], false})) {
            return *previous = child;
        }
    }
    return UNWANTED;
}

/* A member's name, its colon, and the space around that. */
INLINE const uint8_t *scan_name(scanner *s, const uint8_t *at, json_string *name) {
    if (peek(s, at) != '"') return fail(s, at, LC_JSON_NOT_JSON);
    if (!(at = scan_string(s, at, name))) return NULL;
    at = skip_space(s, at);
    if (peek(s, at) != ':') return fail(s, at, LC_JSON_NOT_JSON);
    if (!(s->options & LC_JSON_ALLOW_REPEATS)) {
        if (s->name_count == s->name_capacity) return fail(s, at, LC_JSON_TOO_LARGE);
        s->names[s->name_count++] = pack_name(s->document, *name);
    }
    return skip_space(s, at + 1);
}

/* Any value, inside `depth` containers. Sets `*kind`, and notes the wanted fields below `node`. */
INLINE const uint8_t *scan_value(scanner *s, const uint8_t *at, uint8_t *kind, int64_t node, unsigned depth) {
    if (peek(s, at) != '"') return scan_unquoted(s, at, kind, node, depth);
    json_string string;
    *kind = LC_JSON_STRING;
    return scan_string(s, at, &string);
}

/* An array or an object, from its opening bracket. `depth` counts those around it. */
INLINE const uint8_t *scan_items(scanner *s, const uint8_t *at, bool is_object, int64_t node,
                                 unsigned depth) {
    if (depth == LC_JSON_MAX_DEPTH) return fail(s, at, LC_JSON_TOO_DEEP);
    uint8_t closing = is_object ? '}' : ']';
    size_t count = 0, outer_names = s->name_count;
    int64_t previous = UNWANTED;
    for (at = skip_space(s, at + 1); peek(s, at) != closing; count++) {
        if (count) {
            if (peek(s, at) != ',') return fail(s, at, LC_JSON_NOT_JSON);
            at = skip_space(s, at + 1);
        }
        json_string name = {at, at, false};
        if (is_object && !(at = scan_name(s, at, &name))) return NULL;
        int64_t child =
            is_object && node != UNWANTED ? find_child(s->paths, node, name, &previous) : UNWANTED;
        uint8_t kind;
        const uint8_t *after = scan_value(s, at, &kind, child, depth + 1);
        if (!after) return NULL;
        if (child != UNWANTED) put_found(s, child, at, after, kind);
        size_t index = s->list.first + count;
        if (depth == 0 && index < s->list.limit) {
            put_value(s->list.values, index, at - s->data, after - at, kind);
            if (is_object && s->list.names) {
                put_value(s->list.names, index, name.at - 1 - s->data, name.end - name.at + 2,
                          LC_JSON_STRING);
            }
        }
        at = skip_space(s, after);
    }
    if (s->name_count > outer_names && !names_differ(s->document, s->names + outer_names, count)) {
        return fail(s, at, LC_JSON_REPEATS_FIELD);
    }
    s->name_count = outer_names;
    if (depth == 0) s->root_size = count;
    return at + 1;
}

OUTLINE const uint8_t *scan_object(scanner *s, const uint8_t *at, int64_t node, unsigned depth) {
    return scan_items(s, at, true, node, depth);
}

OUTLINE const uint8_t *scan_array(scanner *s, const uint8_t *at, unsigned depth) {
    return scan_items(s, at, false, UNWANTED, depth);
}

/* Any value but a string. Most values are strings, which are spared this call. */
OUTLINE const uint8_t *scan_unquoted(scanner *s, const uint8_t *at, uint8_t *kind, int64_t node,
                                     unsigned depth) {
    switch (peek(s, at)) {
    case '{':
        *kind = LC_JSON_OBJECT;
        return scan_object(s, at, node, depth);
    case '[':
        *kind = LC_JSON_ARRAY;
        return scan_array(s, at, depth);
    case 'n':
        *kind = LC_JSON_NULL;
        return scan_word(s, at, "null");
    case 'f':
        *kind = LC_JSON_FALSE;
        return scan_word(s, at, "false");
    case 't':
        *kind = LC_JSON_TRUE;
        return scan_word(s, at, "true");
    default:
        return scan_number(s, at, kind);
    }
}

/* Scans one row as a whole document. Returns the kind of its root, or ABSENT on a fault. */
static uint8_t scan_document(scanner *s, const lc_messages *documents, size_t row) {
    int64_t length = documents->lengths[row];
    s->row = row;
    s->document = s->data + documents->starts[row];
    s->end = s->document + (length > 0 ? length : 0);
    s->name_count = s->root_size = 0;
    if (length > LC_JSON_MAX_BYTES) {
        fail(s, s->document, LC_JSON_TOO_LARGE);
        return LC_JSON_ABSENT;
    }
    uint8_t kind;
    const uint8_t *at = skip_space(s, s->document);
    const uint8_t *after = scan_value(s, at, &kind, s->paths ? 0 : UNWANTED, 0);
    if (after && skip_space(s, after) != s->end) after = fail(s, skip_space(s, after), LC_JSON_NOT_JSON);
    if (after && s->options & LC_JSON_OBJECTS_ONLY && kind != LC_JSON_OBJECT)
        after = fail(s, at, LC_JSON_NOT_JSON);
    if (!after) return LC_JSON_ABSENT;
    if (s->paths) put_found(s, 0, at, after, kind);
    return kind;
}

/* Marks every wanted field of a row as absent. */
static void clear_found(const scanner *s, size_t row) {
    for (size_t node = 0; node < s->paths->count; node++) {
        put_value(s->found, node * s->row_count + row, 0, -1, LC_JSON_ABSENT);
    }
}

void lc_json_scan(uint8_t *faults, int64_t *sizes, const lc_json_values *found, const lc_messages *documents,
                  size_t count, const lc_json_paths *paths, unsigned options, uint64_t *scratch,
                  size_t slots) {
    scanner s = {.data = documents->data,
                 .options = options,
                 .paths = paths,
                 .found = found,
                 .row_count = count,
                 .names = scratch,
                 .name_capacity = slots / 2}; /* the other half is for sorting */
    for (size_t row = 0; row < count; row++) {
        faults[row] = LC_JSON_NOT_JSON;
        clear_found(&s, row);
        if (scan_document(&s, documents, row) != LC_JSON_ABSENT) {
            sizes[row] = (int64_t)s.root_size;
            faults[row] = LC_JSON_NO_FAULT;
            continue;
        }
        clear_found(&s, row);
        sizes[row] = s.fault_at - s.document;
        /* Report "not UTF-8" in place of any other fault, since it is the likely cause. */
        bool past_limit = s.fault == LC_JSON_TOO_DEEP || s.fault == LC_JSON_TOO_LARGE;
        faults[row] =
            past_limit || is_utf8(s.document, (size_t)(s.end - s.document)) ? s.fault : LC_JSON_NOT_UTF8;
    }
}

size_t lc_json_items(int64_t *counts, const lc_json_values *values, const lc_json_values *names,
                     size_t capacity, const lc_messages *containers, size_t count, size_t most) {
    scanner s = {.data = containers->data, .options = LC_JSON_ALLOW_NAN | LC_JSON_ALLOW_REPEATS};
    size_t listed = 0;
    for (size_t row = 0; row < count; row++) {
        counts[row] = -1;
        size_t room = listed < capacity ? min_size(capacity - listed, most) : 0;
        s.list = (item_list){values, names, listed, listed + room};
        if (scan_document(&s, containers, row) != (names ? LC_JSON_OBJECT : LC_JSON_ARRAY)) continue;
        counts[row] = (int64_t)s.root_size;
        if (s.root_size <= most) listed += s.root_size;
    }
    return listed;
}
