/* The C interface: a table of kernels for each back end. cffi reads this file and those of api/, without
 * their preprocessor lines.
 *
 * The core allocates nothing, calls no operating system service and has no mutable globals. The caller
 * provides all memory: `scratch` is scratch_size bytes, and it and every opaque object are aligned to 64.
 * A column is a pointer and a stride; a stride of 0 gives every row the same value. Outputs are dense and
 * overlap no input. A count is at least 1. Functions that end in _vartime must never see a secret. */
#ifndef LANECURVE_H
#define LANECURVE_H

#include "api/bench.h"
#include "api/ed25519.h"
#include "api/exchange.h"
#include "api/field.h"
#include "api/groups.h"
#include "api/hashes.h"
#include "api/short.h"

typedef struct {
    const char *name;
    size_t lanes, scratch_size, public_base_size, secret_base_size;
    size_t term_size; /* of a point, as a multi-scalar product takes it */
    size_t work_size; /* a larger scratch, for the kernels that take `work` */
    /* A vector of field elements starts with its limbs, lowest first, each a 64-bit word for every lane. */
    size_t field_vector_size, field_limbs;
    size_t (*comb_table_size)(unsigned width);
    void (*build_public_base)(lc_public_base *table, void *scratch);
    void (*build_secret_base)(lc_secret_base *table, void *scratch);
    lc_hashes hashes;
    lc_ed25519 ed25519;
    lc_equation equation;
    lc_exchange exchange;
    lc_scalars scalars;
    lc_codec edwards25519, ristretto255;
    lc_group group;
    lc_short short_path;
    lc_field field;
    lc_bench bench;
} lc_backend;

/* What the CPU and the operating system both support, for lc_backend_at. */
unsigned lc_cpu_features(void);

/* The back ends that these features can run, fastest first, and then NULL. */
const lc_backend *lc_backend_at(unsigned features, size_t index);

#endif
