/* Runs each case on a library with several secrets, and prints what a secret changed besides the results.
 *
 * The copy with probes runs once for each secret, and must leave the same records every time. The library
 * itself runs for two of them. It must give the copy's results, and leave the same scratch and stack. */
#include "traces/compare.h"

#include "constant_time/cases.h"

#ifdef WINDOWS
#define CONVENTION __attribute__((ms_abi))
#else
#define CONVENTION
#endif

enum { POOL = 1 << 20, STACK = 1 << 17, MOST_RECORDS = 5 << 20 };

/* Every byte 0, every byte 0xff, a 1 in every 32 bytes, and random. The first three are what random bytes
 * never are: zero scalars, refused points, equal points, extreme digits and carries. */
enum { ZEROS, ONES, SMALL, RANDOM, OTHER_RANDOM, SECRETS };

typedef struct {
    uint64_t tag, value;
} record;

/* A digest of each. */
typedef struct {
    uint64_t digests[2];
    size_t count;
} results;

/* The probes write records downwards from here. */
record *trace_cursor;

static struct {
    const lc_backend *library;
    lc_backend doors;
    ct_call call;
    const ct_case *current;
    _Alignas(64) uint8_t stack[STACK]; /* three times what wipe_stack covers */
    uint8_t *pool;
    size_t used;
    int secret;
    bool probed;
    const char *entered;
    const void *function;
    uint64_t arguments[MOST_ARGUMENTS], returned;
    results results;
    record *ends[2]; /* of the first secret's trace, and of each later one's */
} now;

static void say_number(uint64_t number) {
    char text[22] = {0}, *start = text + 21;
    do *--start = (char)('0' + number % 10);
    while (number /= 10);
    *--start = ' ';
    say(start);
}

/* `what` is a fault, with the tag of a record or 0; or the entry that ran, with the length of its trace. */
static void report(const char *what, uint64_t number) {
    const char *const words[] = {"case ", now.current->name, " ", what};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) say(words[i]);
    say_number(now.call.count);
    say_number(number);
    say("\n");
}

/* ---- What the library calls ---- */

_Noreturn void trace_refused(void) {
    report("refused", now.probed ? trace_cursor->tag : 0);
    say("finished\n");
    stop(true); /* the line above is the verdict */
}

/* The C library is not in the wheel, so its functions are trusted to depend on these arguments alone. */
static void record_arguments(const void *to, const void *from, size_t size) {
    if (!now.probed) return;
    const uint64_t values[] = {(uintptr_t)to, (uintptr_t)from, size};
    for (int i = 0; i < 3; i++) *--trace_cursor = (record){0, values[i]};
}

CONVENTION void *traced_memmove(void *to, const void *from, size_t size) {
    record_arguments(to, from, size);
    return memmove(to, from, size);
}

CONVENTION void *traced_memcpy(void *to, const void *from, size_t size) {
    record_arguments(to, from, size);
    return memcpy(to, from, size);
}

CONVENTION void *traced_memset(void *to, int byte, size_t size) {
    record_arguments(to, NULL, size);
    return memset(to, byte, size);
}

/* It stops at the first difference, so no kernel that sees a secret may call it. */
CONVENTION int traced_memcmp(const void *a, const void *b, size_t size) {
    if (now.probed) trace_refused();
    return memcmp(a, b, size);
}

CONVENTION int traced_bcmp(const void *a, const void *b, size_t size) { return traced_memcmp(a, b, size); }

/* ---- Calling the library ---- */

static void call_function(void) {
    const uint64_t *a = now.arguments;
    typedef uint64_t w;
    w(CONVENTION * function)(w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w);
    memcpy(&function, &now.function, sizeof function);
    now.returned = function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
                            a[13], a[14], a[15], a[16], a[17], a[18], a[19]);
}

uint64_t enter(const char *name, size_t offset, const uint64_t arguments[MOST_ARGUMENTS]) {
    const uint8_t *function;
    memcpy(&function, (const uint8_t *)now.library + offset, sizeof function);
    now.function = now.probed ? (const void *)(uintptr_t)library_copies[function - library_image] : function;
    now.entered = name;
    memcpy(now.arguments, arguments, sizeof now.arguments);
    call_apart(call_function, now.stack + STACK);
    return now.returned;
}

/* ---- What the cases call ---- */

static uint64_t mixed(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9e3779b97f4a7c15;
    return digest ^ digest >> 29;
}

/* Up to the end of the last word. */
static uint64_t digest_of(uint64_t digest, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i += 8) digest = mixed(digest, load64(bytes + i));
    return digest;
}

static uint8_t *take(size_t size, int contents) {
    uint8_t *bytes = now.pool + now.used;
    size = (size + 63) / 64 * 64;
    now.used += size;
    if (now.used > POOL) fail("a case takes too much memory");
    for (size_t i = 0; i < size; i += 8) {
        const uint64_t fixed[] = {[ZEROS] = 0, [ONES] = UINT64_MAX, [SMALL] = i % 32 == 0};
        store64(bytes + i,
                contents < RANDOM ? fixed[contents] : mixed(mixed(now.used, i), (uint64_t)contents));
    }
    return bytes;
}

uint8_t *ct_secret(size_t size) { return take(size, now.secret); }
uint8_t *ct_public(size_t size) { return take(size, SECRETS); }
uint8_t *ct_output(size_t size) { return take(size, ZEROS); }

void ct_expect_secret(const uint8_t *bytes, size_t size) {
    if (now.results.count == 2) fail("a case has too many results");
    now.results.digests[now.results.count++] = digest_of(0, bytes, size);
}

/* ---- The checks ---- */

static results run_case(int secret, record *trace) {
    now.secret = secret;
    now.used = 0;
    now.results = (results){0};
    now.probed = trace;
    trace_cursor = trace;
    now.current->run(&now.call);
    if (trace && trace - trace_cursor > MOST_RECORDS) fail("a trace is too long");
    return now.results;
}

/* Says where the last trace left the first, which has this many records, if it did. */
static bool same_trace(size_t length) {
    const record *first = now.ends[0], *last = now.ends[1];
    for (size_t i = 0; i < length; i++) {
        first--, last--;
        if (first->value == last->value && first->tag == last->tag) continue;
        report("differs", first->tag);
        return false;
    }
    if (last != trace_cursor) fail("traces of unequal length have no difference");
    return true;
}

static void check_case(void) {
    results got[SECRETS];
    uint64_t residue[SECRETS];
    now.entered = NULL;
    got[0] = run_case(0, now.ends[0]);
    if (!now.entered) return;
    const size_t length = (size_t)(now.ends[0] - trace_cursor);
    for (int secret = 1; secret < SECRETS; secret++) {
        got[secret] = run_case(secret, now.ends[1]);
        if (!same_trace(length)) return;
    }
    for (size_t i = 0; i < got[0].count; i++) {
        bool reached = false;
        for (int secret = 1; secret < SECRETS; secret++)
            reached |= got[secret].digests[i] != got[0].digests[i];
        if (!reached) report("lost", 0);
    }
    for (int secret = RANDOM; secret < SECRETS; secret++) {
        const results own = run_case(secret, NULL);
        if (memcmp(&own, &got[secret], sizeof own)) report("unfaithful", 0);
        residue[secret] =
            digest_of(digest_of(0, now.stack, STACK), now.call.scratch, now.library->scratch_size);
    }
    if (residue[RANDOM] != residue[OTHER_RANDOM]) report("residue", 0);
    report(now.entered, length);
}

/* A lone row and a pair are spread over the lanes, by code of their own. */
static void check_backend(void) {
    const size_t rows[] = {1, 2, now.library->lanes + 1};
    for (const ct_case *const *suite = CT_SUITES; *suite; suite++) {
        for (now.current = *suite; now.current->name; now.current++) {
            if (*ONLY_CASE && strcmp(ONLY_CASE, now.current->name)) continue;
            for (int i = 0; i < 3 && (!i || rows[i] > rows[i - 1]); i++) {
                now.call.count = rows[i];
                check_case();
            }
        }
    }
}

void run_tests(int count, char **arguments) {
    (void)count, (void)arguments;
    now.library = (const lc_backend *)(library_image + TABLE);
    now.doors = DOORS;
    memcpy(&now.doors, now.library, offsetof(lc_backend, comb_table_size));
    now.current = &(ct_case){"setting_up", NULL};
    if (KNOWN_ANSWERS) KNOWN_ANSWERS(&now.doors);

    now.pool = obtain(POOL);
    for (int i = 0; i < 2; i++) now.ends[i] = (record *)obtain(sizeof(record) * MOST_RECORDS) + MOST_RECORDS;
    lc_secret_base *base = obtain(now.library->secret_base_size);
    now.call = (ct_call){&now.doors, base, obtain(now.library->scratch_size), 0};
    if (now.library->build_secret_base) now.doors.build_secret_base(base, now.call.scratch);
    check_backend();
    say("finished\n");
    stop(true);
}
