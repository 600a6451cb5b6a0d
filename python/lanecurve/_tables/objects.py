"""Typed values as cells: the Python objects of a sheet or a data frame, and what all typed readers share."""

import datetime
import decimal
import numbers
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from lanecurve._columns import MISSING, Run, cuts, run_of
from lanecurve._text import quoted
from lanecurve._types import Flags

from .blocks import BLOCK_BYTES, LEAST_BYTE, MAX_ROW_BYTES, Block, Fault
from .errors import TableError
from .wanted import Holds, Schema, Wanted

_MOST_BLOCK_BYTES = 8 * BLOCK_BYTES


class Cells(NamedTuple):
    run: Run
    is_binary: bool = False
    wrong: Flags | None = None  # the rows that hold a kind of value that the column does not take
    textual: Flags | None = None  # the rows that hold text, in a binary column of objects


def blocks_of(
    wanted: dict[Wanted, Any],
    unused: Iterable[tuple[str, Any]],
    cells_of: Callable[[Any, Wanted], Cells],
    schema: Schema,
    lines: list[int] | int = 0,
) -> Iterator[Block]:
    """Some rows of typed columns. The `unused` ones are looked at only if the schema wants them."""
    columns = {column: cells_of(values, column) for column, values in wanted.items()}
    binary = {column: cells for column, cells in columns.items() if cells.is_binary}
    block = Block.of({c.key: cells.run for c, cells in columns.items()}, frozenset(c.key for c in binary))
    block.lines[:] = lines
    textual = [cells.textual for column, cells in binary.items() if column.holds != Holds.ENCODED]
    if textual and all(flags is not None for flags in textual):
        block.textual = np.logical_and.reduce(np.array(textual))
    too_large = _sizes(block.cells.values()) > MAX_ROW_BYTES
    block.refuse(too_large, Fault.TOO_LARGE)
    for column, cells in columns.items():
        block.cells[column.key] = cells.run._replace(lengths=np.where(too_large, MISSING, cells.run.lengths))
        if cells.wrong is not None and column.holds != Holds.DIGITS:
            block.refuse(cells.wrong, Fault.WRONG_TYPE, int(column.key))
    if schema.wants_unused(block):
        for name, values in unused:
            block.unused.setdefault(name, cells_of(values, Wanted(name, name, holds=Holds.ANYTHING)).run)
    # Every row may refer to one huge value, which the caller would copy for each.
    return map(block.part, cuts(_sizes([*block.cells.values(), *block.unused.values()]), _MOST_BLOCK_BYTES))


def _sizes(columns: Collection[Run]) -> Any:
    return sum(np.maximum(run.lengths, 0) for run in columns)


def cells_of_objects(values: Sequence[Any], column: Wanted, float_bits: int = 53) -> Cells:
    """A float stands for an integer only if `float_bits` can tell it from its neighbours."""
    texts = [None if _is_null(value) else _text(value, column, float_bits) for value in values]
    wrong = [text is None and not _is_null(value) for text, value in zip(texts, values, strict=True)]
    is_binary = any(isinstance(value, bytes | bytearray | memoryview | np.ndarray | list) for value in values)
    textual = np.array([isinstance(value, str) for value in values], bool) if is_binary else None
    return Cells(run_of(texts), is_binary, np.array(wrong, bool), textual)


def _is_null(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _text(value: Any, column: Wanted, float_bits: int) -> bytes | None:
    """None for a value that the column does not take."""
    if isinstance(value, str):
        return value.encode(errors="surrogatepass")
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    if isinstance(value, Collection):
        return _list_as_bytes(value) if column.holds <= Holds.BYTES else None
    if isinstance(value, bool | np.bool_ | datetime.date):
        return str(value).lower().removesuffix(" 00:00:00").encode() if column.holds >= Holds.LABELS else None
    if isinstance(value, numbers.Integral):
        value = decimal.Decimal(int(value))  # `str` refuses an integer of very many digits
    elif column.holds == Holds.ANYTHING:
        return str(value).encode(errors="surrogatepass")
    elif isinstance(value, float) and column.holds >= Holds.NAMES:
        if abs(value) >= 2**float_bits:
            raise TableError(
                f"the column {quoted(column.name)} holds {value!r} as a floating-point number, which may "
                "have lost digits: store it as integers or text"
            )
        value = decimal.Decimal(repr(float(value) + 0.0))  # adding 0.0 turns -0.0 into 0.0
    if not isinstance(value, decimal.Decimal) or column.holds < Holds.DIGITS:
        return None
    digits = format(value, "f")
    return (digits.rstrip("0").rstrip(".") if "." in digits else digits).encode()


def _list_as_bytes(value: Any) -> bytes | None:
    if isinstance(value, list) and all(type(item) is int for item in value):
        value = np.array(value, None if value else np.uint8)
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "iu" or value.ndim != 1:
        return None
    are_bytes = ((value >= LEAST_BYTE) & (value <= 255)).all()
    return value.astype(np.uint8).tobytes() if are_bytes else None
