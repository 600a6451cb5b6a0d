"""Poly1305 (RFC 8439): the message is a polynomial modulo 2^130 - 5, evaluated at half of the key."""

from lanecurve.reference._bytes import from_int, to_int

_PRIME = 2**130 - 5
_KEPT_BITS = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF


def poly1305(key: bytes, message: bytes) -> bytes:
    """A tag of 16 bytes, under a key of 32 that serves only once."""
    r, s = to_int(key[:16]) & _KEPT_BITS, to_int(key[16:])
    total = 0
    for at in range(0, len(message), 16):
        total = (total + to_int(message[at : at + 16] + b"\x01")) * r % _PRIME
    return from_int((total + s) % 2**128, 16)
