"""ristretto255 from the system's libsodium, or $LANECURVE_SODIUM, as an oracle. PyNaCl does not bind it."""

import ctypes
import ctypes.util
import functools
import os

import pytest


@functools.cache
def _library():
    path = os.environ.get("LANECURVE_SODIUM") or ctypes.util.find_library("sodium")
    library = ctypes.CDLL(path) if path else None
    if library is None or not hasattr(library, "crypto_core_ristretto255_add"):
        return None
    assert library.sodium_init() >= 0
    return library


def _function(name):
    if _library() is None:
        pytest.skip("needs the system's libsodium, 1.0.18 or later (Debian: libsodium23)")
    return getattr(_library(), name)


def _call(name, *arguments, width=32):
    """The status and the 32-byte result."""
    assert all(isinstance(argument, bytes) and len(argument) == width for argument in arguments)
    result = ctypes.create_string_buffer(b"\xff" * 32, 32)
    return _function(name)(result, *arguments), result.raw


def _point(name, *arguments, width=32):
    status, result = _call(name, *arguments, width=width)
    # A product that is the identity is reported as a failure, but is still written.
    if status != 0 and any(result):
        raise ValueError(f"{name} refused its input")
    return result


def is_valid(encoding):
    """Whether RFC 9496 accepts 32 bytes. libsodium 1.0.18 ignores the top bit, so that is tested here."""
    assert len(encoding) == 32
    return _function("crypto_core_ristretto255_is_valid_point")(encoding) == 1 and encoding[31] < 128


def add(p, q):
    return _point("crypto_core_ristretto255_add", p, q)


def sub(p, q):
    return _point("crypto_core_ristretto255_sub", p, q)


def mul(scalar, p):
    return _point("crypto_scalarmult_ristretto255", scalar, p)


def mul_base(scalar):
    return _point("crypto_scalarmult_ristretto255_base", scalar)


def from_uniform_bytes(data):
    return _point("crypto_core_ristretto255_from_hash", data, width=64)
