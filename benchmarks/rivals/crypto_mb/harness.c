/* Intel's crypto_mb: eight rows at a time, one to a lane. Without AVX-512 IFMA, these functions of it only
 * return MBX_STATUS_UNSUPPORTED_ISA_ERR. A lane whose pointers are null is left idle. */
#include <crypto_mb/ed25519.h>
#include <crypto_mb/x25519.h>

#include "../job.h"

enum { LANES = 8 };

/* The rows that go through the library together. */
typedef struct {
    size_t first, count;
} group;

/* The group after `last`, which ends with its call at the latest. Past the last row it is empty. */
static group next(const job *work, group last) {
    size_t first = last.first + last.count, count = LANES;
    size_t left_in_call = work->rows_per_call - first % work->rows_per_call, left = work->out.count - first;
    if (count > left_in_call) count = left_in_call;
    if (count > left) count = left;
    return (group){first, count};
}

#define EACH_GROUP(rows, work) for (group rows = next(work, (group){0}); rows.count; rows = next(work, rows))

static void *row(column rows, size_t index) { return rows.data + index * rows.width; }

void verify(const job *work) {
    EACH_GROUP(rows, work) {
        const ed25519_public_key *keys[LANES] = {0};
        const ed25519_sign_component *r[LANES] = {0}, *s[LANES] = {0};
        const int8u *messages[LANES] = {0};
        int32u lengths[LANES] = {0};
        for (size_t lane = 0; lane < rows.count; lane++) {
            keys[lane] = row(work->inputs[0], rows.first + lane);
            messages[lane] = row(work->inputs[1], rows.first + lane);
            lengths[lane] = (int32u)work->inputs[1].width;
            r[lane] = row(work->inputs[2], rows.first + lane);
            s[lane] = r[lane] + 1;
        }
        mbx_status status = mbx_ed25519_verify_mb8(r, s, messages, lengths, keys);
        for (size_t lane = 0; lane < rows.count; lane++) {
            work->out.data[rows.first + lane] = MBX_GET_STS(status, (int)lane) == MBX_STATUS_OK;
        }
    }
}

void sign(const job *work) {
    const ed25519_private_key *seed = row(work->inputs[0], 0);
    ed25519_public_key key;
    mbx_ed25519_public_key_mb8((ed25519_public_key *[LANES]){&key},
                               (const ed25519_private_key *[LANES]){seed});
    EACH_GROUP(rows, work) {
        const ed25519_private_key *seeds[LANES] = {0};
        const ed25519_public_key *keys[LANES] = {0};
        ed25519_sign_component *r[LANES] = {0}, *s[LANES] = {0};
        const int8u *messages[LANES] = {0};
        int32u lengths[LANES] = {0};
        for (size_t lane = 0; lane < rows.count; lane++) {
            seeds[lane] = seed;
            keys[lane] = &key;
            messages[lane] = row(work->inputs[1], rows.first + lane);
            lengths[lane] = (int32u)work->inputs[1].width;
            r[lane] = row(work->out, rows.first + lane);
            s[lane] = r[lane] + 1;
        }
        mbx_ed25519_sign_mb8(r, s, messages, lengths, seeds, keys);
    }
}

void keygen(const job *work) {
    EACH_GROUP(rows, work) {
        const ed25519_private_key *seeds[LANES] = {0};
        ed25519_public_key *keys[LANES] = {0};
        for (size_t lane = 0; lane < rows.count; lane++) {
            seeds[lane] = row(work->inputs[0], rows.first + lane);
            keys[lane] = row(work->out, rows.first + lane);
        }
        mbx_ed25519_public_key_mb8(keys, seeds);
    }
}

void x25519_keygen(const job *work) {
    EACH_GROUP(rows, work) {
        const int8u *secrets[LANES] = {0};
        int8u *keys[LANES] = {0};
        for (size_t lane = 0; lane < rows.count; lane++) {
            secrets[lane] = row(work->inputs[0], rows.first + lane);
            keys[lane] = row(work->out, rows.first + lane);
        }
        mbx_x25519_public_key_mb8(keys, secrets);
    }
}

void x25519_exchange(const job *work) {
    EACH_GROUP(rows, work) {
        const int8u *secrets[LANES] = {0}, *peers[LANES] = {0};
        int8u *shared[LANES] = {0};
        for (size_t lane = 0; lane < rows.count; lane++) {
            secrets[lane] = row(work->inputs[0], 0);
            peers[lane] = row(work->inputs[1], rows.first + lane);
            shared[lane] = row(work->out, rows.first + lane);
        }
        mbx_x25519_mb8(shared, secrets, peers);
    }
}
