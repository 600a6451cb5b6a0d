/* The kernels of field elements, for the table in kernels.h. */
#include "scheme/field_columns.h"

#define FIELD_KERNELS                                                                                        \
    .field = {                                                                                               \
        .read = field_read,                                                                                  \
        .write = field_write,                                                                                \
        .combine = field_combine,                                                                            \
        .power = field_power,                                                                                \
        .invert = field_invert,                                                                              \
        .sqrt_ratio = field_sqrt_ratio,                                                                      \
        .select = field_select,                                                                              \
        .equal = field_equal,                                                                                \
        .is_negative = field_is_negative,                                                                    \
    }
