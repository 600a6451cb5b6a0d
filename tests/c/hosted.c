/* The tests as an ordinary program. Each object is an allocation of its own, so that ASan sees its ends. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

enum { MOST_OBJECTS = 4096 };

static void *objects[MOST_OBJECTS];
static size_t object_count;

void say(const char *text) {
    fputs(text, stdout);
    fflush(stdout);
}

void stop(bool passed) { exit(passed ? EXIT_SUCCESS : EXIT_FAILURE); }

void *obtain(size_t size) {
    if (object_count == MOST_OBJECTS || posix_memalign(&objects[object_count], 64, size))
        fail("out of memory");
    return objects[object_count++];
}

void release_all(void) {
    while (object_count) free(objects[--object_count]);
}

int main(int count, char **arguments) { run_tests(count - 1, arguments + 1); }
