"""Errors for values that are not bytes. They name the likely remedy, and never show the value."""

import re

import numpy as np

from .._checks import describe as describe
from .._checks import is_masked_array as is_masked_array

DECODE_HINT = (
    'decode text first, as in lanecurve.decode(texts, "hex") (or "base64", or "utf8" for plain text)'
)
_ENCODED = r"\s*[0-9A-Za-z+/_-]{16,}=*\s*"


def encoded_hint(sample: bytes) -> str:
    """Return a pointer to `decode` if bytes of the wrong length look like hex or base64."""
    return f"; this looks encoded: {DECODE_HINT}" if re.fullmatch(_ENCODED.encode(), sample) else ""


def not_bytes(where: str, value: object, expected: str) -> TypeError:
    """Return the error for a value of the wrong type, with the likely remedy."""
    hint = ""
    if isinstance(value, np.bytes_):
        hint = (
            ", which has already lost any trailing zero bytes: pass the array that it came from, "
            "or keep binary data as uint8"
        )
    elif isinstance(value, str) or (isinstance(value, np.ndarray) and value.dtype.kind in "UT"):
        hint = f": {DECODE_HINT}"
    elif isinstance(value, np.ndarray):
        hint = ": nothing is cast, since that could change values"
    elif type(value).__name__ in ("VerifyKey", "Ed25519PublicKey"):
        hint = ": ed25519.load_public_keys reads key objects"
    elif type(value).__name__ == "Points":
        hint = ": points.encode() gives their bytes"
    return TypeError(f"{where} must be {expected}, got {describe(value)}{hint}")
