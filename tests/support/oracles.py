"""What other implementations say. A row is (public_key, message, signature); a field may be None.

PyNaCl defines the `strict` verdicts and `cryptography` the `openssl` ones. The reference gives all four rule
sets, the variants and the reasons, at a few milliseconds a row, so its answers are kept.
"""

import functools

import cryptography.exceptions
import nacl.bindings
import nacl.exceptions
import nacl.signing
import numpy as np
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.poly1305 import Poly1305

from lanecurve.reference import ed25519 as reference

RULES = ("strict", "openssl", "rfc8032", "zip215")


def public_key(seed):
    return Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw()


def sign(seed, message):
    return Ed25519PrivateKey.from_private_bytes(seed).sign(message)


def x25519(secret_key, peer):
    """The bare function. `cryptography` refuses to return zeros, which is its only failure."""
    ours, theirs = X25519PrivateKey.from_private_bytes(secret_key), X25519PublicKey.from_public_bytes(peer)
    try:
        return ours.exchange(theirs)
    except ValueError:
        return bytes(32)


def _checked_key(function, *keys):
    """A PyNaCl function's key and True, or zeros and False. PyNaCl leaves some lengths to its caller."""
    if any(key is None or len(key) != 32 for key in keys):
        return bytes(32), False
    try:
        return function(*keys), True
    except nacl.exceptions.RuntimeError:
        return bytes(32), False


def box_key(secret_key, peer):
    return _checked_key(nacl.bindings.crypto_box_beforenm, peer, secret_key)


def x25519_from_ed25519(public_key):
    """Before 1.6.2, PyNaCl came with a libsodium that also converts keys of order 2L."""
    return _checked_key(nacl.bindings.crypto_sign_ed25519_pk_to_curve25519, public_key)


def hkdf(name, length, secret, salt, info):
    return HKDF(getattr(hashes, name.upper())(), length, salt, info).derive(secret)


def poly1305(key, message):
    return Poly1305.generate_tag(key, message)


def pynacl_accepts(public_key, message, signature):
    if None in (public_key, message, signature):
        return False
    try:
        nacl.signing.VerifyKey(public_key).verify(message, signature)
    except (nacl.exceptions.BadSignatureError, ValueError):
        return False
    return True


def cryptography_accepts(public_key, message, signature):
    if None in (public_key, message, signature):
        return False
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, message)
    except (cryptography.exceptions.InvalidSignature, ValueError):
        return False
    return True


LIBRARIES = {"strict": pynacl_accepts, "openssl": cryptography_accepts}


@functools.cache
def _reason(row, rules, variant, context):
    return reference.diagnose(*row, rules=rules, variant=variant, context=context)


def reasons(rows, rules="strict", *, variant="pure", context=b""):
    """What `diagnose` must return, by the reference alone."""
    return np.array([_reason(tuple(row), rules, variant, context) for row in rows], np.uint8)


@functools.cache
def _quick_reason(row, rules):
    # Every rule set accepts what `strict` does, and PyNaCl says so 50 times sooner than the reference.
    return reference.Verdict.VALID if pynacl_accepts(*row) else _reason(row, rules, "pure", b"")


def quick_reasons(rows, rules="strict"):
    """As `reasons`, for large batches that are mostly valid: PyNaCl vouches for the rows that it accepts."""
    return np.array([_quick_reason(tuple(row), rules) for row in rows], np.uint8)


def verdicts(rows, rules="strict"):
    """What `verify` must return: by the library that defines the rule set, or else by `quick_reasons`."""
    if rules in LIBRARIES:
        return np.array([LIBRARIES[rules](*row) for row in rows], bool)
    return quick_reasons(rows, rules) == reference.Verdict.VALID
