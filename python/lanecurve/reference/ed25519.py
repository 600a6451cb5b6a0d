"""Ed25519 signatures (RFC 8032) in plain Python, one at a time. **Not constant time**: use no real secret.

A secret scalar a has the public key A = aB, where B is the base point, of prime order L. To sign a message M,
take a secret r, commit to it with R = rB, derive the challenge h = hash(R, A, M) and answer S = r + ha modulo
L. The signature is (R, S), and anyone can check that SB = R + hA.

Libraries agree about honest signatures, and differ about non-canonical encodings and about points with a part
of small order. The four rule sets of `verify` name the usual choices.

>>> secret_key = bytes(range(32))
>>> signature = sign(secret_key, b"yes")
>>> verify(public_key(secret_key), b"yes", signature)
True
>>> diagnose(public_key(secret_key), b"no", signature).name
'MISMATCH'
"""

import hashlib
import os
from typing import NamedTuple

from lanecurve._types import InvalidSignature, Verdict
from lanecurve.reference import _bytes, _curve
from lanecurve.reference._results import KeyPairs

__all__ = ["Verdict", "diagnose", "generate", "public_key", "require_valid", "sign", "verify"]


class _Rules(NamedTuple):
    canonical_key: bool  # refuse non-canonical encodings of A
    canonical_commitment: bool  # refuse non-canonical encodings of R
    refuse_small_order: bool  # refuse an A or R of small order
    cofactored: bool  # multiply the equation by 8, which forgives an error of small order


_RULES = {
    "strict": _Rules(True, True, refuse_small_order=True, cofactored=False),
    "openssl": _Rules(False, True, refuse_small_order=False, cofactored=False),
    "rfc8032": _Rules(True, True, refuse_small_order=False, cofactored=True),
    "zip215": _Rules(False, False, refuse_small_order=False, cofactored=True),
}

# The shortest and longest context of each variant.
_CONTEXT_LENGTHS = {"pure": (0, 0), "ctx": (1, 255), "ph": (0, 255), "ph-digest": (0, 255)}


def _domain(variant: str, context: bytes) -> bytes:
    """What the hashes start with, so that a signature holds under one variant and context only."""
    _bytes.check_option("variant", variant, _CONTEXT_LENGTHS)
    context = _bytes.as_bytes("context", context)
    shortest, longest = _CONTEXT_LENGTHS[variant]
    if not shortest <= len(context) <= longest:
        expected = f"a context of {shortest} to {longest} bytes" if longest else "no context"
        raise ValueError(f"variant {variant!r} takes {expected}, got {len(context)} bytes")
    if variant == "pure":
        return b""
    prehashed = variant != "ctx"
    return b"SigEd25519 no Ed25519 collisions" + bytes([prehashed, len(context)]) + context


def _content(message: bytes | None, variant: str) -> bytes:
    """What is really signed: the message, or under the prehashed variants its SHA-512."""
    if variant == "ph-digest":
        return _bytes.as_bytes("message", message, 64)
    message = _bytes.as_bytes("message", message)
    return hashlib.sha512(message).digest() if variant == "ph" else message


def _hash_to_scalar(data: bytes) -> int:
    return _bytes.to_int(hashlib.sha512(data).digest()) % _curve.L


def _expand(secret_key: bytes) -> tuple[int, bytes, bytes]:
    """The secret scalar, the secret from which each r is derived, and the public key."""
    secret_key = _bytes.as_bytes("secret_key", secret_key, 32, 64)
    seed, stored_key = secret_key[:32], secret_key[32:]
    digest = hashlib.sha512(seed).digest()
    a = _curve.clamp(digest[:32])
    key = _curve.encode(_curve.multiply(a, _curve.BASE))
    # A wrong public key changes h but not r, and two signatures with the same r reveal a.
    if stored_key and stored_key != key:
        raise ValueError("the second half of secret_key is not the public key of its first half")
    return a, digest[32:], key


def generate() -> KeyPairs:
    """One new key pair, 32 bytes each, from the operating system's randomness.

    >>> secret, public = generate()
    >>> public_key(secret) == public
    True
    """
    seed = os.urandom(32)
    return KeyPairs(seed, public_key(seed))


def public_key(secret_key: bytes) -> bytes:
    """The 32-byte public key of a 32-byte seed, or of 64 bytes of seed and public key.

    Raises ValueError for another length, or if the stored public key is wrong.

    >>> public_key(bytes(32)).hex()[:16]
    '3b6a27bcceb6a42d'
    """
    return _expand(secret_key)[2]


def sign(secret_key: bytes, message: bytes, *, variant: str = "pure", context: bytes = b"") -> bytes:
    """The 64-byte signature of a message.

    `variant` is "pure" (no context), "ctx" (a context of 1 to 255 bytes), "ph" (0 to 255; signs the SHA-512
    of the message) or "ph-digest" (as "ph", given that digest). Raises ValueError for anything else, and for
    a secret key that `public_key` refuses.

    >>> sign(bytes(32), b"yes", variant="ctx", context=b"2031") == sign(bytes(32), b"yes")
    False
    """
    domain = _domain(variant, context)
    content = _content(message, variant)
    a, nonce_secret, key = _expand(secret_key)

    r = _hash_to_scalar(domain + nonce_secret + content)  # unguessable, yet needs no randomness
    commitment = _curve.encode(_curve.multiply(r, _curve.BASE))
    h = _hash_to_scalar(domain + commitment + key + content)
    return commitment + _bytes.from_int((r + h * a) % _curve.L)


def diagnose(
    public_key: bytes | None,
    message: bytes | None,
    signature: bytes | None,
    *,
    rules: str = "strict",
    method: str = "auto",
    variant: str = "pure",
    context: bytes = b"",
) -> Verdict:
    """The first reason to refuse a signature, or `Verdict.VALID`. Arguments and errors are as for `verify`.

    >>> diagnose(bytes(32), b"yes", bytes(64)).name
    'WEAK_PUBLIC_KEY'
    >>> diagnose(bytes(32), b"yes", bytes(63)).name
    'MALFORMED'
    """
    _bytes.check_option("rules", rules, _RULES)
    _bytes.check_option("method", method, ("auto", "each"))
    rule = _RULES[rules]
    domain = _domain(variant, context)

    public_key = _bytes.untrusted("public_key", public_key, 32)
    message = _bytes.untrusted("message", message, *([64] if variant == "ph-digest" else []))
    signature = _bytes.untrusted("signature", signature, 64)
    if public_key is None or message is None or signature is None:
        return Verdict.MALFORMED

    # S + L satisfies the equation as well as S does, so anyone could make a second signature from a first.
    s = _bytes.to_int(signature[32:])
    if s >= _curve.L:
        return Verdict.BAD_SCALAR

    key = _curve.decode(public_key, canonical=rule.canonical_key)
    if key is None:
        return Verdict.BAD_PUBLIC_KEY
    # With such a key hA takes at most 8 values, so one signature fits many messages.
    if rule.refuse_small_order and _curve.has_small_order(key):
        return Verdict.WEAK_PUBLIC_KEY

    commitment = _curve.decode(signature[:32], canonical=rule.canonical_commitment)
    if commitment is None or (rule.refuse_small_order and _curve.has_small_order(commitment)):
        return Verdict.BAD_COMMITMENT

    # The hash covers the bytes as they came, not the points that they decode to.
    h = _hash_to_scalar(domain + signature[:32] + public_key + _content(message, variant))
    error = _curve.combine([(s, _curve.BASE), (h, _curve.negate(key)), (1, _curve.negate(commitment))])
    holds = _curve.has_small_order(error) if rule.cofactored else _curve.equal(error, _curve.IDENTITY)
    return Verdict.VALID if holds else Verdict.MISMATCH


def verify(
    public_key: bytes | None,
    message: bytes | None,
    signature: bytes | None,
    *,
    rules: str = "strict",
    method: str = "auto",
    variant: str = "pure",
    context: bytes = b"",
) -> bool:
    """Whether a 64-byte signature of a message holds under a 32-byte public key.

    `rules` is "strict" (as libsodium 1.0.16 to 1.0.22), "openssl", "rfc8032" or "zip215". `method` is
    "auto" or "each", which are the same for one signature. `variant` and `context` are as for `sign`. Bad
    data, such as None or a wrong length, gives False. A wrong option raises ValueError, and a value that is
    not bytes TypeError.

    >>> identity = bytes([1]) + bytes(31)
    >>> [verify(identity, b"anything", identity + bytes(32), rules=r) for r in ("strict", "openssl")]
    [False, True]
    """
    verdict = diagnose(
        public_key, message, signature, rules=rules, method=method, variant=variant, context=context
    )
    return verdict == Verdict.VALID


def require_valid(
    public_key: bytes | None,
    message: bytes | None,
    signature: bytes | None,
    *,
    rules: str = "strict",
    method: str = "auto",
    variant: str = "pure",
    context: bytes = b"",
) -> None:
    """As `verify`, but raises `InvalidSignature`, for row 0, in place of returning False.

    >>> require_valid(public_key(bytes(32)), b"yes", sign(bytes(32), b"yes"))
    """
    verdict = diagnose(
        public_key, message, signature, rules=rules, method=method, variant=variant, context=context
    )
    if verdict != Verdict.VALID:
        raise InvalidSignature([0], [verdict])
