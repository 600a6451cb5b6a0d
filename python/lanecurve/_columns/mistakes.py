"""Errors for values that are not bytes. They name the likely remedy, and never show the value."""

import os

import numpy as np

from .._checks import describe
from .lookalikes import looks_like

DECODE_HINT = (
    'decode text first, as in lanecurve.decode(texts, "hex") (or "base64", or "utf8" for plain text)'
)


def length_hint(name: str, sample: bytes, length: int) -> str:
    """Say what a row of the wrong `length` looks like, from a `sample` of its first bytes."""
    if kind := looks_like(sample):
        return f"; this looks encoded: {DECODE_HINT}" if kind.is_encoding else f"; this looks like {kind}"
    if name == "signatures" and length > 64:
        return (
            "; this looks like a signature with its message attached, as NaCl's crypto_sign gives: "
            "pass the first 64 bytes, and the rest as the message"
        )
    if name == "public_keys" and length == 64:
        return "; that is the size of an Ed25519 secret key, which ed25519.load_secret_keys reads"
    return ""


def not_bytes(where: str, value: object, expected: str) -> TypeError:
    """Return the error for a value of the wrong type, with the likely remedy."""
    hint = ""
    if isinstance(value, np.bytes_):
        hint = (
            ", which has already lost any trailing zero bytes: pass the array that it came from, "
            "or keep binary data as uint8"
        )
    elif (kind := looks_like(value)) and not kind.is_encoding:
        hint = f": this looks like {kind}"
    elif isinstance(value, str) or (isinstance(value, np.ndarray) and value.dtype.kind in "UT"):
        hint = f": {DECODE_HINT}"
    elif isinstance(value, np.ndarray):
        hint = ": nothing is cast, since that could change values"
    elif isinstance(value, os.PathLike):
        hint = ": pass the file's contents, as path.read_bytes() gives them"
    elif type(value).__name__ == "Points":
        hint = ": points.encode() gives their bytes"
    return TypeError(f"{where} must be {expected}, got {describe(value)}{hint}")
