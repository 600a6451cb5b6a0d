"""Python's and NumPy's integers, to and from rows of 32 bytes: scalars, or field elements."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._columns import describe, is_masked_array
from .._engine import chunked
from .._types import Bytes, Checked, Flags, holds_scalars
from .constants import L
from .operands import LIGHT_CHUNK, ScalarOperand, flags_if_any, ok_of
from .scalars import finished

_NOT_A_COLUMN = (str, bytes, bytearray, memoryview, Mapping, set, frozenset)


def _row(where: str, value: Any, modulus: int) -> bytes:
    try:
        number = int(value) if isinstance(value, np.bool_) else operator.index(value)
    except TypeError:
        raise TypeError(f"{where} must be an integer, got {describe(value)}") from None
    return (number % modulus).to_bytes(32, "little")


def rows_of_words(words: NDArray[Any], modulus: int) -> Bytes:
    """Convert NumPy integers. A negative n gains the modulus, and decides no branch or address."""
    out = np.zeros((len(words), 4), "<u8")
    out[:, 0] = words
    if words.dtype.kind == "i":
        negative = (words.astype(np.int64) >> 63).view(np.uint64)
        order = np.frombuffer(modulus.to_bytes(32, "little"), "<u8")
        out[:, 0] += order[0] & negative
        # Adding a negative n borrows from the second word, unless the low word wrapped around.
        out[:, 1] = (order[1] - (out[:, 0] >= order[0])) & negative
        out[:, 2:] = order[2:] & negative[:, None]
    return out.view(np.uint8)


def is_one_integer(value: object) -> bool:
    if isinstance(value, np.integer | np.ndarray):
        return not value.ndim and value.dtype.kind in "iu"
    return isinstance(value, int)


def integer_as_scalar(value: object) -> object:
    """Return a single integer as a scalar, modulo L, and anything else as it is."""
    return _row("", value, L) if is_one_integer(value) else value


def _from_checked(ints: Checked, modulus: int) -> tuple[int | None, Bytes, Flags | None]:
    """A failed row may hold anything, such as None, so it is converted as 0."""
    values, ok = np.asarray(ints.value, None if hasattr(ints.value, "dtype") else object), np.asarray(ints.ok)
    if ok.dtype != np.bool_ or ok.shape != values.shape[:1]:
        raise ValueError(f"ints.ok must be a bool array of shape {values.shape[:1]}, got {describe(ok)}")
    values = values.copy()
    values[~ok] = 0
    count, rows, _ = rows_of_ints(values, modulus)
    return count, rows, flags_if_any(~ok)


def rows_of_ints(ints: Any, modulus: int) -> tuple[int | None, Bytes, Flags | None]:
    """Return the count (None for one integer), each remainder as 32 bytes, and the failed rows, if any."""
    if isinstance(ints, Checked):
        return _from_checked(ints, modulus)
    if holds_scalars(ints):
        raise TypeError("ints must be an integer or a column of integers, but these are Scalars already")
    if is_masked_array(ints) and np.ma.is_masked(ints):
        raise ValueError("ints must have a value in every row, but some are masked")
    if hasattr(ints, "__array__"):
        ints = np.asarray(ints)
        if ints.ndim > 1 or (ints.size and ints.dtype.kind not in "biuO"):
            raise TypeError(f"ints must be an integer or a column of integers, got {describe(ints)}")
        if ints.ndim == 0:
            ints = ints.item()
        elif ints.dtype.kind in "biu":
            return len(ints), rows_of_words(ints, modulus), None
    if isinstance(ints, _NOT_A_COLUMN) or not isinstance(ints, Iterable):
        return None, np.frombuffer(bytearray(_row("ints", ints, modulus)), np.uint8).reshape(1, 32), None
    data = bytearray()
    for row, value in enumerate(ints):
        data += _row(f"ints: row {row}", value, modulus)
    return len(data) // 32, np.frombuffer(data, np.uint8).reshape(-1, 32), None


def ints_of_rows(count: int | None, rows: Bytes, failed: Flags | None) -> list[int | None] | int | None:
    """Return a list with None for each failed row, or one value if the count is None."""
    data = rows.tobytes()
    ints = [
        int.from_bytes(data[32 * row : 32 * row + 32], "little") if ok else None
        for row, ok in enumerate(ok_of(count, failed).tolist())
    ]
    return ints[0] if count is None else ints


def scalars_from_ints(ints: object) -> Bytes:
    return finished(*rows_of_ints(ints, L))


def scalars_to_ints(a: object) -> list[int | None] | int | None:
    scalars = ScalarOperand("a", a, secret=False)
    rows = chunked(LIGHT_CHUNK, rows_per_thread=LIGHT_CHUNK)(scalars.rows)(scalars.count)
    return ints_of_rows(scalars.count, rows, scalars.failed)
