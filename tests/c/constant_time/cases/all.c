#include "constant_time/cases.h"

extern const ct_case ED25519[], EXCHANGE[], FIELD[], GROUPS[], HASHES[], SHORT[];
const ct_case *const CT_SUITES[] = {ED25519, EXCHANGE, FIELD, GROUPS, HASHES, SHORT, NULL};
