"""The group edwards25519 in plain Python, one point at a time. **Not constant time**: use no real secret.

The curve has 8L points, and protocols want the L of them that are multiples of BASE. So `decode` refuses the
others unless told not to. Scalars are 32 little-endian bytes, below L.

>>> point = mul_base((5).to_bytes(32, "little"))
>>> decoded, ok = decode(point.encode())
>>> ok and decoded - point == IDENTITY
True
"""

from lanecurve.reference import _bytes, _curve, _group, _hashing
from lanecurve.reference import field as _elements
from lanecurve.reference._results import Checked

__all__ = [
    "BASE",
    "IDENTITY",
    "Points",
    "clear_cofactor",
    "coordinates",
    "decode",
    "double_mul_base_vartime",
    "double_mul_vartime",
    "encode_to_group",
    "equals_vartime",
    "from_coordinates",
    "hash_to_group",
    "msm_vartime",
    "mul",
    "mul_base",
    "small_log_vartime",
    "sum",
]


class Points(_group.Element):
    """One point, with `+`, `-`, `==` and `encode`. Get it from `decode`, `BASE` or a product."""

    _encode = staticmethod(_curve.encode)

    def is_torsion_free(self) -> bool:
        """Whether the point is a multiple of BASE. False if it is poisoned.

        >>> BASE.is_torsion_free(), decode(bytes(32), subgroup=False).value.is_torsion_free()
        (True, False)
        """
        return self._point is not None and _curve.is_torsion_free(self._point)


def decode(encoding: bytes | None, *, subgroup: bool = True) -> Checked:
    """`Checked(value, ok)`: the point with these 32 bytes, or a poisoned point and False.

    It fails for None, a wrong length, a non-canonical encoding, a point off the curve and, with `subgroup`,
    a point that is not a multiple of BASE. A poisoned point equals nothing and cannot be encoded.

    >>> order_four = bytes(32)
    >>> decode(order_four).ok, decode(order_four, subgroup=False).ok
    (False, True)
    """
    encoding = _bytes.untrusted("encoding", encoding, 32)
    point = None if encoding is None else _curve.decode(encoding, canonical=True)
    return _checked(point, subgroup)


def _checked(point: _curve.Point | None, subgroup: bool) -> Checked:
    if subgroup and point is not None and not _curve.is_torsion_free(point):
        point = None
    return Checked(Points(point), point is not None)


def coordinates(P: Points) -> tuple[_elements.Elements, _elements.Elements]:
    """The point's affine x and y. Both fail if it is poisoned.

    >>> x, y = coordinates(IDENTITY)
    >>> x == 0 and y == 1
    True
    """
    point = _GROUP._unwrap(P)
    if point is None:
        return _elements.Elements(None), _elements.Elements(None)
    return _elements.from_ints(point.x) / point.z, _elements.from_ints(point.y) / point.z


def from_coordinates(
    x: _elements.Elements | int, y: _elements.Elements | int, *, subgroup: bool = True
) -> Checked:
    """`Checked(value, ok)`: the point (x, y), or a poisoned point and False.

    It fails if x or y has, off the curve and, with `subgroup`, for a point that is not a multiple of BASE.

    >>> from_coordinates(0, 1).ok, from_coordinates(0, -1).ok, from_coordinates(0, -1, subgroup=False).ok
    (True, False, True)
    """
    a, b = _elements.to_ints(x), _elements.to_ints(y)
    if a is None or b is None or _elements.from_ints(b**2 - a**2) != 1 + _curve.D * a**2 * b**2:
        return _checked(None, subgroup)
    return _checked(_curve.from_affine(a, b), subgroup)


def clear_cofactor(P: Points) -> Points:
    """8 * P, which is a multiple of BASE whatever the order of P.

    >>> clear_cofactor(decode(bytes(32), subgroup=False).value) == IDENTITY
    True
    """
    return mul(_bytes.from_int(_curve.COFACTOR), P)


def _hashed(message: bytes | None, dst: bytes, size: int) -> Points:
    data = _bytes.untrusted("message", message)
    return Points(None if data is None else _hashing.to_edwards(_hashing.expand(data, dst, size)))


def hash_to_group(message: bytes | None, *, dst: bytes) -> Points:
    """RFC 9380's suite edwards25519_XMD:SHA-512_ELL2_RO_. None gives a poisoned point.

    >>> hash_to_group(b"abc", dst=b"example-v1").is_torsion_free()
    True
    """
    return _hashed(message, dst, 96)


def encode_to_group(message: bytes | None, *, dst: bytes) -> Points:
    """RFC 9380's suite edwards25519_XMD:SHA-512_ELL2_NU_, whose points are not uniformly distributed.

    >>> encode_to_group(b"abc", dst=b"example-v1").is_torsion_free()
    True
    """
    return _hashed(message, dst, 48)


_GROUP = _group.Group(Points)

BASE = _GROUP.base
IDENTITY = _GROUP.identity
mul_base = _GROUP.mul_base
mul = _GROUP.mul
double_mul_base_vartime = _GROUP.double_mul_base_vartime
double_mul_vartime = _GROUP.double_mul_vartime
msm_vartime = _GROUP.msm_vartime
sum = _GROUP.sum
equals_vartime = _GROUP.equals_vartime
small_log_vartime = _GROUP.small_log_vartime
