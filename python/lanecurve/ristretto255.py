"""The group ristretto255 (RFC 9496), of prime order L, for whole columns of elements. See docs/groups.md.

Scalars are rows of 32 little-endian bytes, below L: `lanecurve.scalars` makes them.
"""

from . import _groups, _types

__all__ = [
    "BASE",
    "IDENTITY",
    "Points",
    "concatenate",
    "decode",
    "double_mul_base_vartime",
    "double_mul_vartime",
    "encode",
    "equals_vartime",
    "from_uniform_bytes",
    "hash_to_group",
    "msm_vartime",
    "mul",
    "mul_base",
    "small_log_vartime",
    "sum",
    "where",
]


class Points(_groups.Points):
    """A column of elements, or a single one that stands for every row. It cannot be changed.

    It has `+`, `-`, `*` with scalars, `==` (a bool a row), `len`, indexing and `encode`, and can be pickled.
    A row that failed to decode is poisoned, and so is whatever is computed from it: `ok` is False there.

    >>> decode([BASE.encode(), None]).value + BASE
    <ristretto255.Points: 2 rows, 1 poisoned>
    """

    __slots__ = ()
    _group = "ristretto255"


def decode(encodings: _types.ColumnLike) -> _types.Checked:
    """Read rows of 32 bytes into `Checked(Points, ok)`. Not constant time.

    A row fails, and is poisoned, if it is missing or is not something that `encode` writes. The identity is
    allowed. An array of another type or width raises TypeError or ValueError.

    >>> decode([bytes(32), b"\\xff" * 32]).ok.tolist()
    [True, False]
    """
    return Points._decode(encodings)


def from_uniform_bytes(rows: _types.ColumnLike) -> Points:
    """Map rows of 64 uniform bytes to elements whose logarithms nobody knows, in constant time.

    A failed row of a `Checked` gives a poisoned row. Any other row that is missing or has another length
    raises ValueError.

    >>> import hashlib
    >>> from_uniform_bytes(hashlib.sha512(b"a second generator").digest())
    <ristretto255.Points: single>
    """
    return _groups.points_from_uniform(Points, rows)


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
