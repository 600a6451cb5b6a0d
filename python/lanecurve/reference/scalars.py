"""Hashing to a scalar in plain Python. **Not constant time**: use no real secret.

Python's own integers, modulo L, are the reference for the arithmetic of `lanecurve.scalars`.
"""

from lanecurve.reference import _bytes, _curve, _hashing

__all__ = ["hash_to_scalar"]


def hash_to_scalar(message: bytes, *, dst: bytes) -> bytes:
    """The HashToScalar of RFC 9497's ristretto255-SHA512, as 32 little-endian bytes.

    >>> len(hash_to_scalar(b"abc", dst=b"example-v1"))
    32
    """
    uniform = _hashing.expand(_bytes.as_bytes("message", message), dst, 64)
    return _bytes.from_int(_bytes.to_int(uniform) % _curve.L)
