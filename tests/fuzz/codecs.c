/* Every decoder and encoder. The input is one row, and is taken both as text and as bytes to encode. */
#include "fuzz.h"

static int64_t decode(uint8_t *out, const uint8_t *text, size_t length, unsigned encoding, int64_t width,
                      bool lenient) {
    BUFFER(uint8_t, scratch, length + LC_CODEC_SCRATCH_EXTRA);
    int64_t size;
    lc_decode(out, &size, ONE_ROW(text, 0, length), 1, encoding, width, lenient, scratch);
    return size;
}

/* A width changes nothing but which rows fail, and leniency only lets more through. */
static void check_decoding(const uint8_t *text, size_t length, unsigned encoding) {
    size_t room = encoding == LC_HEX ? length / 2 : length;
    BUFFER(uint8_t, strict, room);
    BUFFER(uint8_t, lenient, room);
    int64_t size = decode(lenient, text, length, encoding, -1, true);
    int64_t strict_size = decode(strict, text, length, encoding, -1, false);
    if (strict_size >= 0) EXPECT(strict_size == size && !memcmp(strict, lenient, (size_t)size));
    int64_t near = size < 0 ? 33 : size;
    for (int64_t width = near ? near - 1 : 0; width <= near + 1; width++) {
        BUFFER(uint8_t, row, width);
        EXPECT(decode(row, text, length, encoding, width, true) == (width == size ? size : -1));
        for (int64_t i = 0; i < width; i++) EXPECT(row[i] == (width == size ? lenient[i] : 0xFF));
    }
}

static void check_round_trip(const uint8_t *bytes, size_t size, unsigned encoding) {
    const uint8_t *prefix = (const uint8_t *)"a1b";
    size_t prefix_length = encoding == LC_BECH32 ? 3 : 0,
           room = prefix_length + lc_encoded_size(encoding, size);
    BUFFER(uint8_t, text, room);
    BUFFER(uint8_t, scratch, room + LC_CODEC_SCRATCH_EXTRA);
    const lc_messages *value = ONE_ROW(bytes, 0, size);
    int64_t length;
    if (room)
        EXPECT(lc_encode(text + room, 0, &length, value, 1, encoding, prefix, prefix_length, scratch) == 0);
    EXPECT(lc_encode(text, room, &length, value, 1, encoding, prefix, prefix_length, scratch) == 1);
    bool is_utf8;
    lc_is_utf8(&is_utf8, value, 1);
    EXPECT((length >= 0) == (is_utf8 || encoding != LC_UTF8));
    if (length < 0) return;
    BUFFER(uint8_t, back, size);
    EXPECT(decode(back, text, (size_t)length, encoding, (int64_t)size, false) == (int64_t)size);
    EXPECT(!memcmp(back, bytes, size));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (unsigned encoding = 0; encoding < LC_ENCODING_COUNT; encoding++) {
        check_decoding(data, size, encoding);
        if (encoding != LC_STRKEY) check_round_trip(data, size, encoding);
    }
    return 0;
}
