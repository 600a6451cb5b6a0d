"""Python's and NumPy's integers, to and from scalars."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._columns import describe, is_masked_array
from .._engine import chunked
from .._types import Bytes, Checked, holds_scalars
from .constants import L
from .operands import LIGHT_CHUNK, ScalarOperand, flags_if_any, ok_of
from .scalars import finished

_NOT_A_COLUMN = (str, bytes, bytearray, memoryview, Mapping, set, frozenset)


def _scalar(where: str, value: Any) -> bytes:
    try:
        number = int(value) if isinstance(value, np.bool_) else operator.index(value)
    except TypeError:
        raise TypeError(f"{where} must be an integer, got {describe(value)}") from None
    return (number % L).to_bytes(32, "little")


def scalars_of_words(words: NDArray[Any]) -> Bytes:
    """Convert NumPy integers. A negative n becomes L + n, with no branch or address that depends on it."""
    out = np.zeros((len(words), 4), "<u8")
    out[:, 0] = words
    if words.dtype.kind == "i":
        negative = (words.astype(np.int64) >> 63).view(np.uint64)
        order = np.frombuffer(L.to_bytes(32, "little"), "<u8")
        out[:, 0] += order[0] & negative
        # Adding a negative n borrows from L's second word unless the low word wrapped around.
        out[:, 1] = (order[1] - (out[:, 0] >= order[0])) & negative
        out[:, 3] = order[3] & negative
    return out.view(np.uint8)


def integer_as_scalar(value: object) -> object:
    """Return a single integer as a scalar, modulo L, and anything else as it is."""
    is_integer = isinstance(value, np.integer | np.ndarray) and not value.ndim and value.dtype.kind in "iu"
    return _scalar("", value) if is_integer or isinstance(value, int) else value


def _from_checked(ints: Checked) -> Bytes:
    """A failed row may hold anything, such as None, so it is converted as 0."""
    values, ok = np.asarray(ints.value, None if hasattr(ints.value, "dtype") else object), np.asarray(ints.ok)
    if ok.dtype != np.bool_ or ok.shape != values.shape[:1]:
        raise ValueError(f"ints.ok must be a bool array of shape {values.shape[:1]}, got {describe(ok)}")
    values = values.copy()
    values[~ok] = 0
    rows = scalars_from_ints(values).reshape(-1, 32)
    return finished(len(ok) if ok.ndim else None, rows, flags_if_any(~ok))


def scalars_from_ints(ints: Any) -> Bytes:
    if isinstance(ints, Checked):
        return _from_checked(ints)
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
            return scalars_of_words(ints)
    if isinstance(ints, _NOT_A_COLUMN) or not isinstance(ints, Iterable):
        return np.frombuffer(_scalar("ints", ints), np.uint8).copy()
    data = bytearray()
    for row, value in enumerate(ints):
        data += _scalar(f"ints: row {row}", value)
    return np.frombuffer(data, np.uint8).reshape(-1, 32)


def scalars_to_ints(a: object) -> list[int | None] | int | None:
    scalars = ScalarOperand("a", a, secret=False)
    data = chunked(LIGHT_CHUNK, rows_per_thread=LIGHT_CHUNK)(scalars.rows)(scalars.count).tobytes()
    ints = [
        int.from_bytes(data[32 * row : 32 * row + 32], "little") if ok else None
        for row, ok in enumerate(ok_of(scalars.count, scalars.failed).tolist())
    ]
    return ints[0] if scalars.count is None else ints
