/* Extreme limbs in any radix, and the numbers that lanes hold. */
#ifndef LC_TESTS_LIMBS_H
#define LC_TESTS_LIMBS_H

#include "arithmetic/oracle.h"

typedef struct {
    int count, shift[10];
    uint64_t most[10], mask[10];
    uint64_t prime_gap; /* the masks make a number this much above a multiple of the prime */
} limb_form;

enum { ALL_MOST, ALL_ZERO, MULTIPLE, BELOW_MULTIPLE, ABOVE_MULTIPLE, ALL_MASKS, PRIME, MIXED, PATTERNS };

/* In the first rounds each lane has each pattern in all operands at once. After that they are random. */
enum { ROUNDS = PATTERNS + 512 / LANES };

static uint64_t mixed_limb(uint64_t most, uint64_t mask) {
    const uint64_t random = random_word(), choices[] = {0, 1, mask, mask + 1, most - 1, most, most};
    const uint64_t choice = random_word() % 10, limb = choice < 7 ? choices[choice] : random;
    return limb <= most ? limb : limb % (most + 1);
}

static uint64_t pattern_limb(const limb_form *form, int i, uint64_t pattern) {
    const uint64_t multiple = form->mask[i] - (i ? 0 : form->prime_gap);
    const int last = form->count - 1;
    switch (pattern) {
    case ALL_MOST:
        return form->most[i];
    case ALL_ZERO:
        return 0;
    case MULTIPLE:
        return multiple;
    case BELOW_MULTIPLE:
        return multiple - (i == 0);
    case ABOVE_MULTIPLE:
        return multiple + (i == 0 && multiple < form->most[0]);
    case ALL_MASKS:
        return form->mask[i];
    case PRIME: /* differs from MULTIPLE where the limbs reach past bit 255 */
        if (form->shift[last] + 64 - __builtin_clzll(form->mask[last]) <= 255) return multiple;
        return i == 0     ? form->mask[0] - 18
               : i < last ? form->mask[i]
                          : (UINT64_C(1) << (255 - form->shift[i])) - 1;
    default:
        return mixed_limb(form->most[i], form->mask[i]);
    }
}

OUTLINE void draw_limbs(vec *limbs, const limb_form *form, size_t round) {
    uint64_t word[10][LANES];
    EACH_LANE(lane) {
        uint64_t pattern = round < PATTERNS ? (round + lane) % PATTERNS : random_word() % (3 * PATTERNS);
        for (int i = 0; i < form->count; i++) word[i][lane] = pattern_limb(form, i, pattern);
    }
    for (int i = 0; i < form->count; i++) limbs[i] = v_load(word[i]);
}

INLINE uint64_t lane_word(const vec *a, size_t lane) { return load64((const uint8_t *)a + 8 * lane); }

/* Fails if a limb is out of form. */
OUTLINE number number_of_limbs(const char *what, const vec *limbs, const limb_form *form, size_t lane) {
    number n = {.count = form->count};
    for (int i = 0; i < form->count; i++) {
        n.shift[i] = form->shift[i];
        n.part[i] = lane_word(&limbs[i], lane);
        if (n.part[i] > form->most[i]) {
            say("a limb is too large\n");
            fail(what);
        }
    }
    return n;
}

OUTLINE number number_of_lane(const vec *words, int count, size_t lane) {
    uint64_t own[4];
    for (int i = 0; i < count; i++) own[i] = lane_word(&words[i], lane);
    return number_of_words(own, count);
}

/* Words of 64 bits, with the prime's neighbours among them. */
OUTLINE void draw_words(vec *words, int count, uint64_t prime_gap, size_t round) {
    limb_form form = {.count = count, .prime_gap = prime_gap};
    for (int i = 0; i < count; i++) {
        form.most[i] = UINT64_MAX;
        form.mask[i] = UINT64_MAX >> (i == count - 1);
    }
    draw_limbs(words, &form, round);
}

/* A mask that varies from lane to lane, and over any two rounds is set and clear in each. */
OUTLINE void draw_mask(vec *mask, size_t round) {
    uint64_t word[LANES];
    EACH_LANE(lane) word[lane] = 0 - (((round / 2 * 37) >> lane ^ round) & 1);
    *mask = v_load(word);
}

#endif
