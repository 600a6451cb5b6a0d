/* Memory for a call to fill, and what happens when it holds the wrong bytes. */
#include "harness.h"

enum { JUNK = 0xa5, GUARD = 1024 };

void fail(const char *what) {
    say("FAILED: ");
    say(what);
    say("\n");
    stop(false);
}

void *junk(size_t size) { return memset(obtain(size), JUNK, size); }

void *output(size_t size) { return junk(size + GUARD); }

void expect_output(const char *what, const void *got, const void *expected, size_t size) {
    if (memcmp(got, expected, size)) fail(what);
    for (size_t i = size; i < size + GUARD; i++) {
        if (((const uint8_t *)got)[i] != JUNK) {
            say("wrote past the end\n");
            fail(what);
        }
    }
}
