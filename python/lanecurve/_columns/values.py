"""What one value is (bytes, missing or a mistake), and how an error names it without showing it."""

import re
import sys
from typing import Any

import numpy as np

DECODE_HINT = (
    'decode text first, as in lanecurve.decode(texts, "hex") (or "base64", or "utf8" for plain text)'
)
_ENCODED = r"\s*[0-9A-Za-z+/_-]{16,}=*\s*"


def is_masked_array(value: object) -> bool:
    module = sys.modules.get("numpy.ma")
    return isinstance(value, getattr(module, "MaskedArray", ()))


def is_missing(value: Any) -> bool:
    """Tell whether a row is None, NaN, one of pandas' missing values, or masked."""
    if value is None:
        return True
    if isinstance(value, float | np.floating):
        return bool(value != value)
    if type(value).__name__ in ("NAType", "NaTType"):
        return type(value).__module__.startswith("pandas")
    return is_masked_array(value) and bool(np.ma.is_masked(value))


def byte_view(value: Any) -> memoryview | None:
    """Return a 1-D view of the bytes of `value`, or None if it is anything but a string of bytes.

    While the view lives, a bytearray cannot change its size.
    """
    if isinstance(value, np.ndarray):
        if value.dtype != np.uint8 or is_missing(value):
            return None
    elif isinstance(value, np.generic):
        return memoryview(value.tobytes()) if type(value) is np.void and value.dtype.names is None else None
    try:
        view = memoryview(value)
    except (TypeError, ValueError):  # no buffer, or none that can be described
        return None
    return view if view.ndim == 1 and view.format.lstrip("@=<>!") in ("B", "b", "c") else None


def describe(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of dtype {value.dtype} and shape {value.shape}"
    if isinstance(value, memoryview):
        return f"a memoryview of format {value.format!r} and shape {value.shape}"
    return "None" if value is None else type(value).__name__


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
    return TypeError(f"{where} must be {expected}, got {describe(value)}{hint}")
