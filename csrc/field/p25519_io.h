/* Field elements outside the lanes: as 255-bit numbers, and as rows of a table. */
#ifndef LC_FIELD_P25519_IO_H
#define LC_FIELD_P25519_IO_H

/* Reads four little-endian words. Bit 255 is ignored, and values from p up are accepted. */
INLINE void fe_from_words(fe *r, const vec words[4]) {
    EACH_LIMB(i) {
        int word = FE_SHIFT(i) / 64, shift = FE_SHIFT(i) % 64;
        int bits = i < FE_LIMBS - 1 ? FE_BITS(i) : 255 - FE_SHIFT(i);
        vec limb = words[word] >> shift;
        if (shift + bits > 64) limb |= words[word + 1] << (64 - shift);
        r->limb[i] = limb & ((UINT64_C(1) << bits) - 1);
    }
    CHECKED(fe_set_mag(r, 1);)
}

/* The same constant in every lane. */
OUTLINE void fe_constant(fe *r, const uint64_t value[4]) {
    vec words[4];
    for (int i = 0; i < 4; i++) words[i] = v_set(value[i]);
    fe_from_words(r, words);
}

/* The value of a, from 0 to p - 1, as four little-endian words. a may have any magnitude. */
OUTLINE void fe_to_words(vec words[4], const fe *a) {
    enum { TOP = FE_LIMBS - 1, TOP_BITS = 255 - FE_SHIFT(TOP) };
    const uint64_t top_mask = (UINT64_C(1) << TOP_BITS) - 1;
    vec t[FE_LIMBS], excess = a->limb[TOP] >> TOP_BITS;
    EACH_LIMB(i) t[i] = a->limb[i];
    t[TOP] &= top_mask;
    t[0] += (excess << 4) + (excess << 1) + excess;
    /* Now t < 2p, and t >= p exactly when t + 19 reaches bit 255. */
    vec carry = v_set(19);
    EACH_LIMB(i) carry = (t[i] + carry) >> (i < TOP ? FE_BITS(i) : TOP_BITS);
    carry = v_mask(carry) & 19;
    for (int i = 0; i < 4; i++) words[i] = v_set(0);
    EACH_LIMB(i) {
        int word = FE_SHIFT(i) / 64, shift = FE_SHIFT(i) % 64;
        vec sum = t[i] + carry, limb = sum & (i < TOP ? FE_MASK(i) : top_mask);
        carry = sum >> FE_BITS(i);
        words[word] |= limb << shift;
        if (word < 3 && shift + FE_BITS(i) > 64) words[word + 1] |= limb >> (64 - shift);
    }
}

/* Reads 32 bytes from each of the rows that the lanes work on. */
OUTLINE void fe_read_rows(fe *r, const uint8_t *rows, size_t stride, size_t first, size_t count) {
    vec words[4];
    v_read_rows(words, 4, rows, stride, first, count);
    fe_from_words(r, words);
}

/* Writes the canonical 32 bytes of a to each of the rows that the lanes work on. */
OUTLINE void fe_write_rows(uint8_t *rows, size_t stride, size_t first, size_t count, const fe *a) {
    vec words[4];
    fe_to_words(words, a);
    v_write_rows(rows, stride, first, count, words, 4);
}

/* A mask of the lanes where a is 0 modulo p. */
OUTLINE vec fe_is_zero(const fe *a) {
    vec words[4];
    fe_to_words(words, a);
    return v_is_zero(words[0] | words[1] | words[2] | words[3]);
}

/* A mask of the lanes where a, reduced below p, is odd. The standards call these negative. */
OUTLINE vec fe_is_odd(const fe *a) {
    vec words[4];
    fe_to_words(words, a);
    return v_mask(words[0] & 1);
}

/* A mask of the lanes where a = b modulo p. b has magnitude 1. */
OUTLINE vec fe_equal(const fe *a, const fe *b) {
    fe difference;
    fe_sub(&difference, a, b);
    return fe_is_zero(&difference);
}

/* One lane of r = that of a, through general registers, which leaves the vector unit free. r takes a's
 * magnitude: before it is read, each of its lanes must have been copied from an element that is no larger. */
INLINE void fe_copy_lane(fe *restrict r, const fe *a, size_t lane) {
    CHECK(a->mag <= FE_LOOSE_MAG);
    EACH_LIMB(i) memcpy((char *)&r->limb[i] + 8 * lane, (const char *)&a->limb[i] + 8 * lane, 8);
    CHECKED(r->mag = a->mag;)
}

/* Packs a, of magnitude up to 4, into five words in every radix: a limb each, or two limbs of up to 32
 * bits. */
INLINE void fe_pack(vec words[5], const fe *a) {
    CHECK(a->mag <= 4);
    UNROLLED(int i = 0; i < 5; i++) words[i] = a->limb[i];
    UNROLLED(int i = 5; i < FE_LIMBS; i++) words[i - 5] |= a->limb[i] << 32;
}

/* The inverse of fe_pack. In the checked build, the caller sets the magnitude. */
INLINE void fe_unpack(fe *r, const vec words[5]) {
    EACH_LIMB(i)
        r->limb[i] = i >= 5 ? words[i - 5] >> 32 : i + 5 < FE_LIMBS ? words[i] & 0xffffffff : words[i];
}

/* One lane's element, as tables store it. */
typedef struct {
    uint64_t word[5];
    CHECKED(uint64_t mag;)
} fe_row;

/* Each lane reads rows[lane][index]. */
INLINE void fe_gather(fe *r, const fe_row *const rows[LANES], int index) {
    const uint64_t *at[LANES];
    vec words[5];
    UNROLLED(size_t lane = 0; lane < LANES; lane++) at[lane] = rows[lane][index].word;
    v_gather5(words, at);
    fe_unpack(r, words);
#ifdef LC_CHECKED
    uint64_t mag = 0;
    EACH_LANE(lane)
        if (rows[lane][index].mag > mag) mag = rows[lane][index].mag;
    fe_set_mag(r, mag);
#endif
}

/* Each lane writes rows[lane][index]. Lanes may share a row only if they hold the same value, or nobody reads
 * it. */
INLINE void fe_scatter(fe_row *const rows[LANES], int index, const fe *a) {
    uint64_t *at[LANES];
    vec words[5];
    UNROLLED(size_t lane = 0; lane < LANES; lane++) at[lane] = rows[lane][index].word;
    fe_pack(words, a);
    v_scatter5(at, words);
    CHECKED(EACH_LANE(lane) rows[lane][index].mag = a->mag;)
}

#endif
