"""The group ristretto255 (RFC 9496) in plain Python, one element at a time. **Not constant time**.

It is a group of prime order L, computed with the points of edwards25519 but free of their torsion. Only the
4L points that are doubles are used, and two of them are the same element if they differ by a point of order
dividing 4. The encoding is the same for all four, and no other point can be decoded, so a protocol has
nothing more to check. Scalars are 32 little-endian bytes, below L.

>>> BASE.encode().hex()[:16]
'e2f2ae0a6abc4e71'
>>> decode((BASE + BASE).encode()).value - BASE == BASE
True
"""

from lanecurve.reference import _bytes, _curve, _group, _hashing, _ristretto
from lanecurve.reference._results import Checked

__all__ = [
    "BASE",
    "IDENTITY",
    "Points",
    "decode",
    "double_mul_base_vartime",
    "double_mul_vartime",
    "equals_vartime",
    "from_uniform_bytes",
    "hash_to_group",
    "msm_vartime",
    "mul",
    "mul_base",
    "small_log_vartime",
    "sum",
]


class Points(_group.Element):
    """One element, with `+`, `-`, `==` and `encode`. Get it from `decode`, `BASE` or a product."""

    _encode = staticmethod(_ristretto.encode)


def decode(encoding: bytes | None) -> Checked:
    """`Checked(value, ok)`: the element with these 32 bytes, or a poisoned one and False.

    It fails for None and for any bytes that `encode` never writes. A poisoned element equals nothing and
    cannot be encoded.

    >>> decode(bytes(32)).value == IDENTITY, decode(b"\\xff" * 32).ok
    (True, False)
    """
    encoding = _bytes.untrusted("encoding", encoding, 32)
    point = None if encoding is None else _ristretto.decode(encoding)
    return Checked(Points(point), point is not None)


def from_uniform_bytes(data: bytes) -> Points:
    """An element whose logarithm nobody knows, from 64 uniform bytes. Another length raises ValueError.

    >>> import hashlib
    >>> from_uniform_bytes(hashlib.sha512(b"a second generator").digest()) == BASE
    False
    """
    data = _bytes.as_bytes("data", data, 64)
    # One image of the map misses many elements, but the sum of two is close to uniform.
    return Points(_curve.add(_ristretto.elligator(data[:32]), _ristretto.elligator(data[32:])))


def hash_to_group(message: bytes | None, *, dst: bytes) -> Points:
    """Hash to an element by appendix B of RFC 9380, with SHA-512. None gives a poisoned element.

    >>> hash_to_group(b"abc", dst=b"one use") == hash_to_group(b"abc", dst=b"another")
    False
    """
    data = _bytes.untrusted("message", message)
    return Points(None) if data is None else from_uniform_bytes(_hashing.expand(data, dst, 64))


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
