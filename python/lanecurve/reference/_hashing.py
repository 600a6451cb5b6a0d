"""The steps of hashing to a curve (RFC 9380), with SHA-512."""

import hashlib

from lanecurve.reference import _bytes, _curve
from lanecurve.reference._field import P, invert, is_negative, sqrt_ratio

_A = 486662  # of the Montgomery curve t^2 = s^3 + A s^2 + s
_FIELD_BYTES = 48  # 128 bits more than P has, so that the remainder is as good as uniform


def expand(message: bytes, dst: bytes, size: int) -> bytes:
    """expand_message_xmd: `size` uniform bytes, which differ for each domain separation tag `dst`."""
    tag = _bytes.as_bytes("dst", dst)
    if not tag:
        raise ValueError("dst must not be empty")
    if len(tag) > 255:
        tag = hashlib.sha512(b"H2C-OVERSIZE-DST-" + tag).digest()

    def digest(data: bytes, counter: int) -> bytes:
        return hashlib.sha512(data + bytes([counter]) + tag + bytes([len(tag)])).digest()

    first = digest(bytes(128) + message + size.to_bytes(2, "big"), 0)
    blocks = [digest(first, 1)]
    while 64 * len(blocks) < size:
        chained = bytes(a ^ b for a, b in zip(first, blocks[-1], strict=True))
        blocks.append(digest(chained, len(blocks) + 1))
    return b"".join(blocks)[:size]


def elligator(u: int) -> _curve.Point:
    """Map a field element to a point of the Montgomery curve, and that to edwards25519."""
    first = -_A * invert(1 + 2 * u * u) % P
    first_fits, _ = sqrt_ratio(first**3 + _A * first**2 + first, 1)
    s = first if first_fits else -first - _A
    _, t = sqrt_ratio(s**3 + _A * s**2 + s, 1)
    if is_negative(t) != first_fits:
        t = -t
    if t == 0:
        return _curve.IDENTITY
    _, scale = sqrt_ratio(-_A - 2, 1)
    return _curve.from_fractions(scale * s, t, s - 1, s + 1)


def to_edwards(uniform: bytes) -> _curve.Point:
    """Add up the images of each 48 bytes, and clear the cofactor."""
    parts = (uniform[at : at + _FIELD_BYTES] for at in range(0, len(uniform), _FIELD_BYTES))
    return _curve.combine((_curve.COFACTOR, elligator(int.from_bytes(part, "big") % P)) for part in parts)
