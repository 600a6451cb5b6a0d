"""Key exchange on a Kummer surface in plain Python, one at a time. **Not constant time**: use no real secret.

This is the Gaudry-Schost surface, with the bytes of SUPERCOP's `crypto_scalarmult/kummer`. It is **not a
standard**. It is to a genus-2 curve what the u-line of X25519 is to an elliptic one: a point stands for a
pair of opposite group elements, and a ladder multiplies it. Genus 2 gives a group of 250 bits from a field of
only 127. Pass the shared value through a key derivation function, with both public keys, before using it.

>>> alice, bob = generate(), generate()
>>> ours = exchange(alice.secret_keys, bob.public_keys)
>>> ours.ok and ours.value == exchange(bob.secret_keys, alice.public_keys).value
True
"""

import math
import os

from lanecurve.reference import _bytes, _ladder
from lanecurve.reference._results import Checked, KeyPairs

__all__ = ["exchange", "generate", "public_key", "scalar_mult"]

_P = 2**127 - 1

_Point = tuple[int, ...]  # (x, y, z, t), up to a common factor

_IDENTITY = (11, -22, -19, -3)
_K = (-833, 2499, 1617, 561)  # proportional to the entrywise inverse of _hadamard(_IDENTITY)
_E = (-114, 57, 66, 418)  # proportional to the entrywise inverse of _IDENTITY


def _hadamard(point: _Point) -> _Point:
    x, y, z, t = point
    return x + y + z + t, x + y - z - t, x - y + z - t, x - y - z + t


def _times(*points: _Point) -> _Point:
    """The product entry by entry."""
    return tuple(math.prod(entries) % _P for entries in zip(*points, strict=True))


def _step(p: _Point, q: _Point, inverse_difference: _Point) -> tuple[_Point, _Point]:
    """(2p, p + q), given the entrywise inverse of p - q. Doubling is adding with the difference _IDENTITY."""
    u, v = _hadamard(p), _hadamard(q)
    doubled = _hadamard(_times(_K, u, u))
    added = _hadamard(_times(_K, u, v))
    return _times(_E, doubled, doubled), _times(inverse_difference, added, added)


def _fields(encoding: bytes) -> list[int]:
    return [_bytes.to_int(encoding[start : start + 16]) for start in (0, 16, 32)]


def _from_ratios(u: int, v: int, w: int) -> _Point:
    """The point with x/y = u, x/z = v and x/t = w."""
    return u * v * w, v * w, u * w, u * v


def _encode(point: _Point) -> bytes:
    """x/y, x/z and x/t in 16 bytes each, or all zeros if any entry is zero."""
    x, y, z, t = point
    r = x * pow(y * z * t, _P - 2, _P)  # one inversion serves all three
    return b"".join(_bytes.from_int(ratio % _P, 16) for ratio in (r * z * t, r * y * t, r * y * z))


_BASE = b"".join(_bytes.from_int(field, 16) for field in (6, 142514137003289508520683013813888233576, 1))

# The identity and three points of order 2. The other twelve have zero entries, and so no encoding.
_SMALL_ORDER = {
    _encode(point) for point in (_IDENTITY, (-22, 11, -3, -19), (-19, -3, 11, -22), (-3, -19, -22, 11))
}


def _is_on_surface(point: _Point) -> bool:
    x, y, z, t = point
    q = (
        306475 * (x * x + y * y + z * z + t * t)
        - 485875 * (x * t + y * z)
        - 12259 * (x * z + y * t)
        + 240875 * (x * y + z * t)
    )
    return (q * q + 344574175176 * x * y * z * t) % _P == 0


def _check_point(encoding: bytes) -> str:
    """The first reason to refuse a peer's point, or "ok"."""
    fields = _fields(encoding)
    if max(fields) >= _P:
        return "noncanonical"
    if 0 in fields:  # two zeros give (0, 0, 0, 0), which would pass the next test
        return "zero"
    if not _is_on_surface(_from_ratios(*fields)):  # there the ladder is no group law, and can leak key bits
        return "off-surface"
    if encoding in _SMALL_ORDER:
        return "small-order"
    return "ok"


def _is_degenerate(encoding: bytes) -> bool:
    return not any(encoding) or encoding in _SMALL_ORDER


def scalar_mult(scalar: bytes, point: bytes) -> bytes:
    """The bare function: 48 bytes from any 32-byte scalar and 48-byte point. Other lengths raise ValueError.

    The scalar's top 5 bits and each field's top bit are ignored. The point is not checked.

    >>> point = public_key(bytes(range(32)))
    >>> scalar_mult(bytes([1]) + bytes(31), point) == point
    True
    """
    n = _bytes.to_int(_bytes.as_bytes("scalar", scalar, 32))
    u, v, w = (field % 2**127 for field in _fields(_bytes.as_bytes("point", point, 48)))
    start: _Point = _IDENTITY
    # The bytes hold ratios because (1, u, v, w) is the point's entrywise inverse, which each step needs.
    product = _ladder.ladder(n, 251, start, _from_ratios(u, v, w), lambda p, q: _step(p, q, (1, u, v, w)))
    return _encode(product)


def public_key(secret_key: bytes) -> bytes:
    """The 48-byte public key of any 32-byte secret. Another length raises ValueError.

    >>> public_key(bytes([1]) + bytes(31)).hex()[:8]
    '06000000'
    """
    return scalar_mult(_bytes.as_bytes("secret_key", secret_key, 32), _BASE)


def generate() -> KeyPairs:
    """One new key pair, of 32 and 48 bytes, from the operating system's randomness.

    The secret is even, since a peer who adds a point of order 2 to its key can learn the lowest bit.

    >>> generate().secret_keys[0] % 2
    0
    """
    while True:
        secret_key = _bytes.from_int(_bytes.to_int(os.urandom(32)) & ~1)
        key = public_key(secret_key)
        if not _is_degenerate(key):
            return KeyPairs(secret_key, key)


def exchange(secret_key: bytes, public_key: bytes | None) -> Checked:
    """`Checked(value, ok)`: the 48-byte shared value, or fresh random bytes and False.

    It fails for a peer's key that is missing, is not 48 bytes, has a field that is zero or not reduced, is
    off the surface or has small order; and for a result that is zero or has small order. A secret key that is
    not 32 bytes raises ValueError.

    >>> exchange(bytes(range(32)), bytes(48)).ok
    False
    """
    secret_key = _bytes.as_bytes("secret_key", secret_key, 32)
    peer = _bytes.untrusted("public_key", public_key, 48)
    if peer is not None and _check_point(peer) == "ok":
        shared = scalar_mult(secret_key, peer)
        if not _is_degenerate(shared):
            return Checked(shared, True)
    return Checked(os.urandom(48), False)
