/* Runs the subjects, and prints a line for each back end on offer. */
#include "harness.h"

static uint64_t random_state, digest;

static uint64_t scramble(uint64_t x) {
    for (int i = 0; i < 2; i++) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;
    return x ^ x >> 29;
}

uint64_t random_word(void) { return scramble(++random_state); }

void digest_word(uint64_t word) { digest = scramble(digest + word) + 1; }

static void say_digest(void) {
    char text[17] = {0};
    for (int i = 0; i < 16; i++) text[i] = "0123456789abcdef"[digest >> 4 * i & 15];
    say(text);
}

static const subject *subject_named(const char *name) {
    for (const subject *s = SUBJECTS; s->name; s++) {
        if (!strcmp(s->name, name)) return s;
    }
    return NULL;
}

void run_tests(int count, char **arguments) {
    if (count == 2) {
        subject_named(arguments[0])->misuse(arguments[1]);
        fail("a misuse went unnoticed");
    }
    test_features();
    const lc_backend *backend;
    for (size_t i = 0; (backend = lc_backend_at(lc_cpu_features(), i)); i++) {
        const subject *s = subject_named(backend->name);
        say("offered ");
        say(backend->name);
        say("\n");
        if (!s) continue;
        random_state = digest = 0;
        s->arithmetic();
        if (s->has_kernels) known_answers(backend);
        say("passed ");
        say(s->name);
        say(" ");
        say_digest();
        say("\n");
    }
    say("finished\n");
    stop(true);
}
