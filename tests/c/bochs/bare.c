/* The tests on a machine with no operating system, and the few C library functions that they need. */
#include "harness.h"

extern uint8_t heap_start[], heap_end[];
static size_t used;

static void send(uint16_t port, const char *text) {
    while (*text) __asm__ volatile("outb %0, %1" : : "a"(*text++), "d"(port));
}

/* Bochs copies this port to its standard output, and quits when the next one is told to. */
void say(const char *text) { send(0xe9, text); }

void stop(bool passed) {
    (void)passed; /* Bochs has no exit status to give: the last line tells */
    for (;;) send(0x8900, "Shutdown");
}

void *obtain(size_t size) {
    void *object = heap_start + used;
    used += (size + 63) / 64 * 64;
    if (used > (uintptr_t)heap_end - (uintptr_t)heap_start) fail("out of memory");
    return object;
}

void release_all(void) { used = 0; }

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    void *at = to;
    __asm__ volatile("rep movsb" : "+D"(at), "+S"(from), "+c"(size) : : "memory");
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    volatile uint8_t *out = to;
    const uint8_t *in = from;
    for (size_t i = 0; i < size; i++) {
        size_t at = (uintptr_t)to < (uintptr_t)from ? i : size - 1 - i;
        out[at] = in[at];
    }
    return to;
}

void *memset(void *to, int byte, size_t size) {
    void *at = to;
    __asm__ volatile("rep stosb" : "+D"(at), "+c"(size) : "a"(byte) : "memory");
    return to;
}

int memcmp(const void *a, const void *b, size_t size) {
    for (const uint8_t *x = a, *y = b; size--; x++, y++) {
        if (*x != *y) return *x - *y;
    }
    return 0;
}

/* clang calls this for a memcmp that is only compared with 0. */
int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

int strcmp(const char *a, const char *b) {
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return (uint8_t)*a - (uint8_t)*b;
}
