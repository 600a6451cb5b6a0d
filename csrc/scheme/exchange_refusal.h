/* What X25519 and Kummer write for a refused row. */
#ifndef LC_SCHEME_EXCHANGE_REFUSAL_H
#define LC_SCHEME_EXCHANGE_REFUSAL_H

/* The substitutes from row `first` on, or NULL if there are none. */
INLINE const uint8_t *substitutes_from(const lc_exchanges *in, size_t first, size_t width) {
    return in->substitutes ? in->substitutes + first * width : NULL;
}

/* Replaces the words of each lane that is not accepted by its row of the substitutes, unless those are NULL.
 * Every row is read, so the time does not show which were refused. */
INLINE void substitute_refused(vec *words, size_t width, vec accepted, const uint8_t *substitutes,
                               size_t first, size_t count) {
    if (!substitutes) return;
    for (size_t i = 0; i < width / 8; i++) {
        vec substitute;
        v_read_rows(&substitute, 1, substitutes + 8 * i, width, first, count);
        words[i] = v_select(accepted, words[i], substitute);
    }
}

#endif
