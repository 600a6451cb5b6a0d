"""Python objects as cells: those of a sheet, and of a data frame's columns of mixed kinds."""

import datetime
import decimal
import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lanecurve._columns import Run, run_of
from lanecurve._text import quoted
from lanecurve._types import Flags
from lanecurve.ballots._reasons import Role

from .errors import TableError
from .wanted import WantedColumn


class Cells(NamedTuple):
    run: Run
    is_binary: bool = False
    wrong: Flags | None = None  # the rows that hold a kind of value that the column does not take
    textual: Flags | None = None  # the rows that hold text, in a binary column of objects


def cells_of_objects(values: Sequence[Any], column: WantedColumn, float_bits: int = 53) -> Cells:
    """A float stands for an integer only if `float_bits` can tell it from its neighbours."""
    texts = [_text(value, column, float_bits) for value in values]
    wrong = [text is None and not _is_null(value) for text, value in zip(texts, values, strict=True)]
    is_binary = any(isinstance(value, bytes | bytearray | memoryview | np.ndarray) for value in values)
    textual = np.array([isinstance(value, str) for value in values], bool) if is_binary else None
    return Cells(run_of(texts), is_binary, np.array(wrong, bool), textual)


def _is_null(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _text(value: Any, column: WantedColumn, float_bits: int) -> bytes | None:
    if isinstance(value, str):
        return value.encode(errors="surrogatepass")
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.ndim == 1:
        is_bytes = value.itemsize == 1 or (value.astype(np.uint8) == value).all()
        return (
            value.astype(np.uint8).tobytes()
            if is_bytes and not (column.integers or column.in_template)
            else None
        )
    if isinstance(value, bool | datetime.date):
        is_group = column.role is Role.GROUP
        return str(value).lower().removesuffix(" 00:00:00").encode() if is_group else None
    if _is_null(value) or not (column.integers or column.in_template):
        return None
    if isinstance(value, numbers.Integral):
        value = decimal.Decimal(int(value))  # whose digits no setting of the interpreter limits
    elif isinstance(value, float) and column.integers:
        if abs(value) >= 2**float_bits:
            raise TableError(
                f"the column {quoted(column.name)} holds {value!r} as a floating-point number, which may "
                "have lost digits: store it as integers or text"
            )
        value = decimal.Decimal(repr(float(value) + 0.0))
    if not isinstance(value, decimal.Decimal):
        return None
    return format(value.to_integral_value() if value == value.to_integral_value() else value, "f").encode()
