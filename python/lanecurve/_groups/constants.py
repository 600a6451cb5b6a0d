"""The order of the groups, the field's prime, and the two named points as rows for the kernels."""

import numpy as np

from .._types import Bytes

L = 2**252 + 27742317777372353535851937790883648493

FIELD_PRIME = 2**255 - 19


def _affine(x: int, y: int) -> Bytes:
    """Return the one row of lc_point for the point (x, y)."""
    data = b"".join(value.to_bytes(32, "little") for value in (x, y, 1, x * y % FIELD_PRIME))
    return np.frombuffer(data, np.uint8).reshape(1, -1)


IDENTITY_ROW = _affine(0, 1)
BASE_ROW = _affine(
    0x216936D3CD6E53FEC0A4E231FDD6DC5C692CC7609525A7B2C9562D608F25D51A,
    4 * pow(5, -1, FIELD_PRIME) % FIELD_PRIME,
)
