"""X25519 key exchange (RFC 7748) in plain Python, one at a time. **Not constant time**: use no real secret.

The curve is v^2 = u^3 + 486662 u^2 + u modulo 2^255 - 19, and a point is known by its u alone. Each side
multiplies the other's public point by its own secret, and both reach a(bG) = b(aG). Pass that shared value
through a key derivation function before using it as a key.

>>> alice, bob = generate(), generate()
>>> ours = exchange(alice.secret_keys, bob.public_keys)
>>> ours.ok and ours.value == exchange(bob.secret_keys, alice.public_keys).value
True
"""

import hashlib
import os

from lanecurve.reference import _bytes, _curve, _field, _ladder, _poly1305, _salsa20
from lanecurve.reference._results import Checked, KeyPairs

__all__ = [
    "box_keys",
    "exchange",
    "from_ed25519_public_keys",
    "from_ed25519_secret_keys",
    "generate",
    "open_boxes",
    "open_sealed",
    "public_key",
    "scalar_mult",
]

_BASE = _bytes.from_int(9)
_A24 = (486662 - 2) // 4

_Fraction = tuple[int, int]  # u as (numerator, denominator); the identity is 1/0


def _step(p: _Fraction, q: _Fraction, difference: int) -> tuple[_Fraction, _Fraction]:
    """(2p, p + q), given the u of p - q."""
    prime = _field.P
    p_plus, p_minus = p[0] + p[1], p[0] - p[1]
    q_plus, q_minus = q[0] + q[1], q[0] - q[1]

    plus_squared, minus_squared = p_plus**2 % prime, p_minus**2 % prime
    gap = plus_squared - minus_squared
    doubled = plus_squared * minus_squared % prime, gap * (plus_squared + _A24 * gap) % prime

    left, right = q_minus * p_plus % prime, q_plus * p_minus % prime
    added = (left + right) ** 2 % prime, difference * (left - right) ** 2 % prime
    return doubled, added


def scalar_mult(scalar: bytes, point: bytes) -> bytes:
    """The bare X25519 function: 32 bytes from any 32 and 32. Other lengths raise ValueError.

    The scalar is clamped and the point's top bit ignored. A point of small order gives zeros.

    >>> nine = bytes([9]) + bytes(31)
    >>> scalar_mult(nine, nine).hex()[:16]
    '422c8e7a6227d7bc'
    """
    n = _curve.clamp(_bytes.as_bytes("scalar", scalar, 32))
    u = _bytes.to_int(_bytes.as_bytes("point", point, 32)) % 2**255
    top, bottom = _ladder.ladder(n, 255, (1, 0), (u, 1), lambda p, q: _step(p, q, u))
    return _bytes.from_int(top * _field.invert(bottom) % _field.P)


def public_key(secret_key: bytes) -> bytes:
    """The 32-byte public key of any 32-byte secret. Another length raises ValueError.

    >>> public_key(bytes(32)).hex()[:16]
    '2fe57da347cd6243'
    """
    return scalar_mult(_bytes.as_bytes("secret_key", secret_key, 32), _BASE)


def generate() -> KeyPairs:
    """One new key pair, 32 bytes each, from the operating system's randomness.

    >>> [len(key) for key in generate()]
    [32, 32]
    """
    secret_key = os.urandom(32)
    return KeyPairs(secret_key, public_key(secret_key))


def exchange(secret_key: bytes, public_key: bytes | None) -> Checked:
    """`Checked(value, ok)`: the 32-byte shared value, or fresh random bytes and False.

    It fails for a peer's key that is missing, is not 32 bytes or has small order, which would make the value
    zero whatever the secret. A secret key that is not 32 bytes raises ValueError.

    >>> exchange(bytes(range(32)), bytes(32)).ok
    False
    """
    secret_key = _bytes.as_bytes("secret_key", secret_key, 32)
    peer = _bytes.untrusted("public_key", public_key, 32)
    shared = bytes(32) if peer is None else scalar_mult(secret_key, peer)
    return Checked(shared, True) if any(shared) else Checked(os.urandom(32), False)


def box_keys(secret_key: bytes, public_key: bytes | None) -> Checked:
    """`Checked(value, ok)`: the key of NaCl's box, which is the HSalsa20 of the shared value.

    It fails, with fresh random bytes and False, where `exchange` does.

    >>> box_keys(bytes(32), public_key(bytes(32))).ok
    True
    """
    shared, ok = exchange(secret_key, public_key)
    return Checked(_salsa20.hsalsa20(shared, bytes(16)), ok)


def open_boxes(
    secret_key: bytes, public_key: bytes | None, nonce: bytes | None, box: bytes | None
) -> Checked:
    """`Checked(value, ok)`: the text in NaCl's box, or None and False.

    A box is a tag of 16 bytes and then the ciphertext. It fails for a wrong tag, for a nonce that is not 24
    bytes, and where `exchange` does.

    >>> box = bytes.fromhex("47613233a3b9785f91216632810f5312e2f1c3")
    >>> open_boxes(bytes(32), public_key(bytes(32)), bytes(24), box).value
    b'yes'
    """
    key, accepted = box_keys(secret_key, public_key)
    nonce, box = _bytes.untrusted("nonce", nonce, 24), _bytes.untrusted("box", box)
    if not accepted or nonce is None or box is None:
        return Checked(None, False)
    tag, ciphertext = box[:16], box[16:]
    stream = _salsa20.xsalsa20(key, nonce, 32 + len(ciphertext))
    if tag != _poly1305.poly1305(stream[:32], ciphertext):
        return Checked(None, False)
    return Checked(bytes(a ^ b for a, b in zip(ciphertext, stream[32:], strict=True)), True)


def open_sealed(secret_key: bytes, box: bytes | None) -> Checked:
    """`Checked(value, ok)`: the text in a sealed box, or None and False.

    A sealed box is the sender's one-time public key and then a box. Its nonce is a hash of both public keys.

    >>> open_sealed(bytes(32), bytes(51)).ok
    False
    """
    sealed = _bytes.untrusted("box", box) or b""
    nonce = hashlib.blake2b(sealed[:32] + public_key(secret_key), digest_size=24).digest()
    return open_boxes(secret_key, sealed[:32], nonce, sealed[32:])


def from_ed25519_public_keys(key: bytes | None) -> Checked:
    """`Checked(value, ok)`: the same point on this curve, u = (1 + y) / (1 - y), or zeros and False.

    It fails for a key that is missing, is not 32 bytes, or is not a point of order L.

    >>> from lanecurve.reference.edwards25519 import BASE
    >>> from_ed25519_public_keys(BASE.encode()).value[0], from_ed25519_public_keys(bytes(32)).ok
    (9, False)
    """
    key = _bytes.untrusted("key", key, 32)
    point = None if key is None else _curve.decode(key, canonical=False)
    if point is None or _curve.has_small_order(point) or not _curve.is_torsion_free(point):
        return Checked(bytes(32), False)
    u = (point.z + point.y) * _field.invert(point.z - point.y) % _field.P
    return Checked(_bytes.from_int(u), True)


def from_ed25519_secret_keys(secret: bytes) -> bytes:
    """The scalar that Ed25519 signs with. The secret is a seed of 32 bytes, or 64 that start with the seed.

    Another length raises ValueError.

    >>> from_ed25519_secret_keys(bytes(32)).hex()[:16]
    '5046adc1dba83886'
    """
    seed = _bytes.as_bytes("secret", secret, 32, 64)[:32]
    return _bytes.from_int(_curve.clamp(hashlib.sha512(seed).digest()[:32]))
