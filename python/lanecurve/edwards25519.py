"""The group edwards25519, the curve of Ed25519, for whole columns of points. See docs/groups.md.

The curve has 8L points, and protocols want the L that are multiples of BASE, so `decode` refuses the others
unless told not to. Scalars are rows of 32 little-endian bytes, below L: `lanecurve.scalars` makes them.
"""

import numpy as _np

from . import _groups, _types
from . import field as _field

__all__ = [
    "BASE",
    "IDENTITY",
    "Points",
    "clear_cofactor",
    "concatenate",
    "coordinates",
    "decode",
    "double_mul_base_vartime",
    "double_mul_vartime",
    "encode",
    "encode_to_group",
    "equals_vartime",
    "from_coordinates",
    "hash_to_group",
    "msm_vartime",
    "mul",
    "mul_base",
    "small_log_vartime",
    "sum",
    "where",
]


class Points(_groups.Points):
    """A column of points, or a single one that stands for every row. It cannot be changed.

    It has `+`, `-`, `*` with scalars, `==` (a bool a row), `len`, indexing and `encode`, and can be pickled.
    A row that failed to decode is poisoned, and so is whatever is computed from it: `ok` is False there.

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
    return Points._decode(encodings, subgroup=_subgroup_option(subgroup))


def _subgroup_option(subgroup: object) -> bool:
    if not isinstance(subgroup, bool | _np.bool_):
        raise TypeError(f"subgroup must be True or False, got {type(subgroup).__name__}")
    return bool(subgroup)


def coordinates(P: Points | _types.Checked) -> tuple[_field.Elements, _field.Elements]:
    """Return each point's affine x and y, in constant time. A poisoned row fails in both.

    >>> from lanecurve import field
    >>> [field.to_ints(coordinate) for coordinate in coordinates(IDENTITY)]
    [0, 1]
    """
    return _groups.coordinates(Points, _field.Elements, P)


def from_coordinates(
    x: _groups.field.ElementsLike, y: _groups.field.ElementsLike, *, subgroup: bool = True
) -> _types.Checked:
    """Return `Checked(Points, ok)` for affine coordinates. Only which rows fail affects the time taken.

    A row fails, and is poisoned, if x or y has failed, if (x, y) is not on the curve, or, with `subgroup`, if
    it is not a multiple of BASE. Raises TypeError unless x and y are field elements or single integers, and
    ValueError for unequal lengths.

    >>> from lanecurve import field
    >>> y = field.from_ints([1, -1, 2])
    >>> from_coordinates(0, y).ok.tolist(), from_coordinates(0, y, subgroup=False).ok.tolist()
    ([True, False, False], [True, True, False])
    """
    return _groups.from_coordinates(Points, x, y, _subgroup_option(subgroup))


def clear_cofactor(P: Points | _types.Checked) -> Points:
    """Return 8 * P, which is a multiple of BASE whatever the order of P, in constant time.

    >>> order_four = decode(bytes(32), subgroup=False)
    >>> bool(clear_cofactor(order_four) == IDENTITY)
    True
    """
    return _groups.clear_cofactor(Points, P)


def encode_to_group(messages: _types.ColumnLike, *, dst: _types.OneValue) -> Points:
    """As `hash_to_group`, but by the suite edwards25519_XMD:SHA-512_ELL2_NU_ of RFC 9380.

    Its points are not uniformly distributed. Use it only where a protocol asks for it, as ECVRF does.

    >>> encode_to_group(b"abc", dst=b"example-v1")
    <edwards25519.Points: single>
    """
    return _groups.encode_to_group(Points, messages, dst)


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
encode = _GROUP.encode
equals_vartime = _GROUP.equals_vartime
hash_to_group = _GROUP.hash_to_group
small_log_vartime = _GROUP.small_log_vartime
where = _GROUP.where
