"""Python's and NumPy's integers as scalars."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._columns.values import describe, is_masked_array
from .._types import Bytes

L = 2**252 + 27742317777372353535851937790883648493

_NOT_A_COLUMN = (str, bytes, bytearray, memoryview, Mapping, set, frozenset)


def _scalar(where: str, value: Any) -> bytes:
    try:
        number = int(value) if isinstance(value, np.bool_) else operator.index(value)
    except TypeError:
        raise TypeError(f"{where} must be an integer, got {describe(value)}") from None
    return (number % L).to_bytes(32, "little")


def _from_words(words: NDArray[Any]) -> Bytes:
    """A negative word becomes L + word, with no branch or address that depends on a value."""
    out = np.zeros((len(words), 4), "<u8")
    out[:, 0] = words
    if words.dtype.kind == "i":
        negative = (words.astype(np.int64) >> 63).view(np.uint64)
        order = np.frombuffer(L.to_bytes(32, "little"), "<u8")
        out[:, 0] += order[0] & negative
        # The sum borrows if the low word did not wrap, and L's second word absorbs that.
        out[:, 1] = (order[1] - (out[:, 0] >= order[0])) & negative
        out[:, 3] = order[3] & negative
    return out.view(np.uint8)


def to_rows(ints: Any) -> Bytes:
    if is_masked_array(ints) and np.ma.is_masked(ints):
        raise ValueError("ints must have a value in every row, but some are masked")
    if hasattr(ints, "__array__"):
        ints = np.asarray(ints)
        if ints.ndim > 1 or (ints.size and ints.dtype.kind not in "biuO"):
            raise TypeError(f"ints must be an integer or a column of integers, got {describe(ints)}")
        if ints.ndim == 0:
            ints = ints.item()
        elif ints.dtype.kind in "biu":
            return _from_words(ints)
    if isinstance(ints, _NOT_A_COLUMN) or not isinstance(ints, Iterable):
        return np.frombuffer(_scalar("ints", ints), np.uint8).copy()
    data = bytearray()
    for row, value in enumerate(ints):
        data += _scalar(f"ints: row {row}", value)
    return np.frombuffer(data, np.uint8).reshape(-1, 32)
