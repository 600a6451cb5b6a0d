/* Ed25519 keys as X25519 keys, with the results and refusals of libsodium 1.0.21 and 1.0.22. */
#ifndef LC_SCHEME_X25519_FROM_ED25519_H
#define LC_SCHEME_X25519_FROM_ED25519_H

#include "curve/edwards_codec.h"
#include "curve/subgroup.h"
#include "hash/sha512.h"
#include "scheme/x25519.h"

/* Puts u = (1 + y) / (1 - y) into the block as X and Z, for up to FE_CHAINS vectors of keys from `first`. A
 * key that is not a multiple of B, or is the identity, gets 0 / 1. No other has u = 0. */
OUTLINE void x25519_map_keys(ge_block *b, const uint8_t *keys, size_t stride, size_t first, size_t count) {
    fe x[FE_CHAINS], y[FE_CHAINS], zero, one;
    ge p[FE_CHAINS];
    vec on_curve[FE_CHAINS], inside[FE_CHAINS];
    const int chains = ge_decode(x, y, on_curve, keys, stride, first, count);
    for (int c = 0; c < FE_CHAINS; c++) {
        p[c].x = x[c < chains ? c : 0];
        p[c].y = y[c < chains ? c : 0];
        ge_from_xy(&p[c]);
    }
    subgroup_contains(inside, p, chains);
    fe_set_small(&zero, 0);
    fe_set_small(&one, 1);
    for (int c = 0; c < chains; c++) {
        const size_t i = first / LANES + (size_t)c;
        const vec refused = ~(on_curve[c] & inside[c]) | ge_is_identity(&p[c]);
        fe_plus(&b->x[i], &one, &y[c]);
        fe_minus(&b->z[i], &one, &y[c]);
        fe_take_if(&b->x[i], refused, &zero);
        fe_take_if(&b->z[i], refused, &one);
    }
}

static void x25519_from_ed25519_public_keys(uint8_t *out, uint8_t *ok, const uint8_t *keys, size_t stride,
                                            size_t count, void *scratch) {
    memset(ok, 0, count);
    for (size_t start = 0; start < count; start += BLOCK_ROWS) {
        const size_t rows = min_size(count - start, BLOCK_ROWS);
        for (size_t first = 0; first < rows; first += FE_CHAINS * LANES)
            x25519_map_keys(scratch, keys + stride * start, stride, first, rows);
        x25519_encode(out + 32 * start, ok + start, scratch, rows, false, true);
    }
}

/* Writes the clamped first half of the SHA-512 of each of up to a block of seeds: the scalar that Ed25519
 * signs with. */
OUTLINE void x25519_expand_seeds(uint8_t *out, const uint8_t *seeds, size_t stride, size_t count,
                                 uint8_t *digests) {
    sha512_rows(digests, &(sha2_input){.head = {{seeds, stride, 32}}}, count);
    for (size_t i = 0; i < count; i++) {
        sc scalar = sc_load(digests + 64 * i);
        sc_clamp(&scalar);
        sc_store(out + 32 * i, &scalar);
    }
}

static void x25519_from_ed25519_secret_keys(uint8_t *out, const uint8_t *seeds, size_t stride, size_t count,
                                            void *scratch) {
    _Static_assert(sizeof(x25519_scratch) >= 64 * BLOCK_ROWS, "the scratch holds a block of digests");
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        const size_t rows = min_size(count - first, BLOCK_ROWS);
        x25519_expand_seeds(out + 32 * first, seeds + stride * first, stride, rows, scratch);
    }
    wipe(scratch, 64 * min_size(count, BLOCK_ROWS));
    wipe_stack();
}

#endif
