"""The group edwards25519, the curve of Ed25519, for whole columns of points. See docs/groups.md.

The curve has 8L points, and protocols want the L that are multiples of BASE, so `decode` refuses the others
unless told not to. Scalars are rows of 32 little-endian bytes, below L: `lanecurve.scalars` makes them.
"""

import numpy as _np

from . import _groups, _types

__all__ = [
    "BASE",
    "IDENTITY",
    "Points",
    "concatenate",
    "decode",
    "double_mul_base_vartime",
    "double_mul_vartime",
    "msm_vartime",
    "mul",
    "mul_base",
    "sum",
]


class Points(_groups.Points):
    """A column of points, or a single one that stands for every row. It cannot be changed.

    It has `+`, `-`, `==` (a bool a row), `len`, indexing and `encode`, and can be pickled. A row that failed
    to decode is poisoned, and so is whatever is computed from it.

    >>> decode([BASE.encode(), None]).value + BASE
    <edwards25519.Points: 2 rows, 1 poisoned>
    """

    __slots__ = ()
    _group = "edwards25519"

    def is_torsion_free(self) -> _types.Flags:
        """Return whether each point is a multiple of BASE, bool (n,). A poisoned row gives False.

        >>> decode([BASE.encode(), bytes(32)], subgroup=False).value.is_torsion_free().tolist()
        [True, False]
        """
        return _groups.is_torsion_free(self)


def decode(encodings: _types.ColumnLike, *, subgroup: bool = True) -> _types.Checked:
    """Read rows of 32 bytes (RFC 8032) into `Checked(Points, ok)`. Not constant time.

    A row fails, and is poisoned, if it is missing, has another length, is not the canonical encoding of a
    point, or, with `subgroup`, is not a multiple of BASE. The identity is allowed. An array of another type
    or width raises TypeError or ValueError.

    >>> order_four = bytes(32)
    >>> decode([IDENTITY.encode(), order_four]).ok.tolist(), bool(decode(order_four, subgroup=False).ok)
    ([True, False], True)
    """
    if not isinstance(subgroup, bool | _np.bool_):
        raise TypeError(f"subgroup must be True or False, got {type(subgroup).__name__}")
    return Points._decode(encodings, subgroup=subgroup)


_GROUP = _groups.Group(Points)

BASE = _GROUP.base
IDENTITY = _GROUP.identity
concatenate = _GROUP.concatenate
mul_base = _GROUP.mul_base
mul = _GROUP.mul
double_mul_base_vartime = _GROUP.double_mul_base_vartime
double_mul_vartime = _GROUP.double_mul_vartime
msm_vartime = _GROUP.msm_vartime
sum = _GROUP.sum
