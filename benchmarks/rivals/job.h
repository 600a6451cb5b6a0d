/* What each rival's functions take. They have the names of lanecurve.bench's operations, and their inputs:
 *
 *   verify            public keys, messages, signatures
 *   sign              one secret key, messages
 *   keygen            secret keys
 *   x25519_keygen     secret keys
 *   x25519_exchange   one secret key, public keys
 *
 * job.rs and ../native_rivals.py repeat these structs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Contiguous rows, which the caller keeps alive. */
typedef struct {
    uint8_t *data;
    size_t count, width;
} column;

typedef struct {
    column out, inputs[3];
    size_t rows_per_call; /* the most that the rival may work on together */
} job;
