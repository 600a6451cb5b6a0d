/* The interface of the scanners and codecs for untrusted text. cffi reads this file after lanecurve.h,
 * without its preprocessor lines.
 *
 * The rules at the top of lanecurve.h hold, except that a count may be 0 and only natural alignment is
 * needed. A row of length -1 is missing, in inputs and outputs alike. No routine reads outside its rows. */
#ifndef LC_TEXT_H
#define LC_TEXT_H

#include "lanecurve.h"

/* ---- Rows ---- */

/* Whether every row lies within the first `size` bytes of the data, as the other routines assume. */
bool lc_rows_inside(const lc_messages *rows, size_t count, size_t size);

/* Copies each row that is not empty to out + places[row]. Fails at one that would not fit in `size` bytes. */
bool lc_copy_rows(uint8_t *out, size_t size, const int64_t *places, const lc_messages *rows, size_t count);

/* Writes the offset of each `byte` in the text to `places`, which needs `size` entries. Returns how many. */
size_t lc_find_byte(int64_t *places, const uint8_t *text, size_t size, uint8_t byte);

/* Rows of any lengths or, if `texts.starts` is NULL, rows of `width` bytes that lie end to end. */
typedef struct {
    lc_messages texts;
    size_t width, count;
} lc_rows;

/* A hash table of the `known` rows. The number of slots is a power of two, above that of the rows and at most
 * 2^32. No result depends on `seed`, which is random so that a sender cannot aim at it. */
typedef struct {
    lc_rows known;
    uint64_t seed;
    uint32_t *slots;
    size_t slot_count;
} lc_row_table;

/* Fills the slots, which start as zeros, and gives what lc_find_rows would give for the known rows. */
void lc_index_rows(int64_t *indices, const lc_row_table *table);

/* For each row, the index of the first known row that equals it, or their number if there is none. A missing
 * row equals nothing. */
void lc_find_rows(int64_t *indices, const lc_row_table *table, const lc_rows *rows);

/* ---- JSON (RFC 8259) ---- */

/* Arrays and objects nest at most so deep, which also bounds the scanner's recursion. The limit on the
 * digits of an integer is Python's default, and keeps converting one quick. */
enum { LC_JSON_MAX_DEPTH = 64, LC_JSON_MAX_DIGITS = 4300, LC_JSON_MAX_BYTES = 0x7fffffff };

enum {
    LC_JSON_ABSENT,
    LC_JSON_NULL,
    LC_JSON_FALSE,
    LC_JSON_TRUE,
    LC_JSON_INTEGER,
    LC_JSON_FLOAT,
    LC_JSON_STRING,
    LC_JSON_ARRAY,
    LC_JSON_OBJECT
};

enum {
    LC_JSON_NO_FAULT,
    LC_JSON_NOT_JSON,
    LC_JSON_NOT_UTF8,
    LC_JSON_REPEATS_FIELD,
    LC_JSON_TOO_DEEP,
    LC_JSON_TOO_LARGE
};

/* The options of lc_json_scan are a sum of these. */
enum { LC_JSON_OBJECTS_ONLY = 1, LC_JSON_ALLOW_NAN = 2, LC_JSON_ALLOW_REPEATS = 4 };

/* Value i has this kind, and is written at starts[i] in the data of the documents. */
typedef struct {
    int64_t *starts, *lengths;
    uint8_t *kinds;
} lc_json_values;

/* The wanted fields, as a tree whose node 0 is the document. Node i is the member called
 * names[i], and its children are the nodes from children[i] up to children[i + 1]. */
typedef struct {
    lc_messages names;
    const int64_t *children;
    size_t count;
} lc_json_paths;

/* Validates each document, and writes what it has at node j of `paths` to found[j * count + row].
 * A faulty document has nothing at any node. sizes[row] is the number of items in its root or, if it is
 * faulty, the offset at which scanning stopped. `scratch` has `slots` entries. It needs 2 for every 4 bytes
 * of the longest document, rounded up, unless repeats are allowed; with fewer the fault may be TOO_LARGE. */
void lc_json_scan(uint8_t *faults, int64_t *sizes, const lc_json_values *found, const lc_messages *documents,
                  size_t count, const lc_json_paths *paths, unsigned options, uint64_t *scratch,
                  size_t slots);

/* Lists the elements of each array or, if `names` is not NULL, the members of each object. counts[row] is
 * their number, or -1 for any other row. Rows with more than `most` items are counted but not listed.
 * Returns the number of items to list, of which the first `capacity` are written. */
size_t lc_json_items(int64_t *counts, const lc_json_values *values, const lc_json_values *names,
                     size_t capacity, const lc_messages *containers, size_t count, size_t most);

/* Whether any row holds a backslash. */
bool lc_json_any_escape(const lc_messages *texts, size_t count);

/* Replaces the escapes in the insides of strings, and lays the rows end to end in `out`, which needs as many
 * bytes as they have. An unpaired surrogate gives its three bytes, which are not UTF-8. */
void lc_json_unescape(uint8_t *out, int64_t *lengths, const lc_messages *texts, size_t count);

/* Reads rows of decimal digits with an optional minus. A row that does not fit gives 0 and is not ok. */
void lc_json_integers(int64_t *out, bool *ok, const lc_messages *texts, size_t count);

/* Where lc_json_split stands between two blocks. It starts as zeros. */
typedef struct {
    int64_t depth, in_string, after_backslash;
} lc_json_splitter;

/* Finds the outermost brackets of a document that comes in blocks, and the commas directly inside them.
 * It validates nothing. Writes their offsets to `places`, which needs `size` entries, and returns how many.
 */
size_t lc_json_split(int64_t *places, lc_json_splitter *state, const uint8_t *block, size_t size);

/* ---- Bytes as text ---- */

/* Python finds these by name: LC_ and the encoding in capitals. */
enum {
    LC_HEX,
    LC_BASE64,
    LC_BASE64URL,
    LC_BASE58,
    LC_UTF8,
    LC_MULTIBASE,
    LC_BECH32,
    LC_STRKEY, /* Stellar's keys, to a version byte and 32 bytes; for decoding only */
    LC_ENCODING_COUNT
};

/* Base58 takes time quadratic in the length of a row, so lc_decode fails a longer one. */
enum { LC_BASE58_MAX_DIGITS = 65536 };

/* What `scratch` needs beyond the length of the longest text, to decode it or to write it. */
enum { LC_CODEC_SCRATCH_EXTRA = 16 };

/* Decodes each row, and sets its length or -1. With a `width` of 0 or more, row i goes to out + i * width,
 * and a row that fails or has another length is 0xFF bytes. With -1, rows lie end to end, and `out` needs as
 * many bytes as the texts have (half as many for hex). `lenient` also takes hex after "\x" and base64 that is
 * wrapped over lines. */
void lc_decode(uint8_t *out, int64_t *lengths, const lc_messages *texts, size_t count, unsigned encoding,
               int64_t width, bool lenient, uint8_t *scratch);

/* Whether each row is present and UTF-8. */
void lc_is_utf8(bool *ok, const lc_messages *texts, size_t count);

/* The most characters that lc_encode writes for a row of `size` bytes, without a prefix. */
size_t lc_encoded_size(unsigned encoding, size_t size);

/* Encodes each row, and lays the texts end to end. Hex is in lower case, base64 is padded, base64url is not,
 * and multibase uses base58. Only bech32 has a prefix, in lower case; else its length is 0. For LC_UTF8, a
 * row that is not UTF-8 comes out missing. Stops before a row that might not fit in `capacity` bytes, and
 * returns the number of rows done. */
size_t lc_encode(uint8_t *out, size_t capacity, int64_t *lengths, const lc_messages *values, size_t count,
                 unsigned encoding, const uint8_t *prefix, size_t prefix_length, uint8_t *scratch);

#endif
