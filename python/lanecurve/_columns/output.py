"""Any column as a list, as an Arrow array, or in pieces for the codecs."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, overload

import numpy as np

from .._checks import require
from .._messages import MISSING, Run
from .._types import ColumnLike, Integers, OneValue
from .arguments import binary
from .runs import copy_rows, cuts, end_to_end, greatest, least, packed, take_rows
from .sources import Source

_PIECE_ROWS = 16384
_PIECE_BYTES = 1 << 20  # work on a piece may pass over it many times, so it should stay in a cache
_LARGEST_32_BIT_OFFSET = 2**31 - 1

Piece: TypeAlias = tuple[slice, Run]  # some rows of a column, and which they are


def pieces(source: Source, count: int = 1) -> Iterator[Piece]:
    """Cover a whole column, in order, with small runs. A single value fills `count` rows."""
    count = count if source.count is None else source.count
    first = 0
    for start in range(0, count, _PIECE_ROWS):
        for run in source.runs(start, min(start + _PIECE_ROWS, count)):
            for cut in cuts(run.lengths, _PIECE_BYTES):
                last = first + cut.stop - cut.start
                yield slice(first, last), run.part(cut)
                first = last


def lengths_of(column: list[Piece]) -> Integers:
    return np.concatenate([np.empty(0, np.int64), *(run.lengths for _, run in column)])


@overload
def to_bytes(values: OneValue) -> bytes: ...  # type: ignore[overload-overlap]
@overload
def to_bytes(values: ColumnLike) -> list[bytes | None]: ...
def to_bytes(values: ColumnLike) -> list[bytes | None] | bytes | None:
    """Return any column of bytes as a list, with None for a missing or failed row. One value gives one.

    >>> from lanecurve import Checked
    >>> to_bytes(Checked(np.array([[1, 0], [2, 3]], np.uint8), np.array([True, False])))
    [b'\\x01\\x00', None]
    """
    source = binary("values", values)
    rows: list[bytes | None] = []
    for _, run in pieces(source):
        rows += _as_list(run)
    return rows[0] if source.count is None else rows


def _as_list(run: Run) -> list[bytes | None]:
    width = greatest(run.lengths)
    if width > 0 and least(run.lengths) == width:
        return list(take_rows(run.data, run.starts, width).view(f"V{width}")[:, 0].tolist())
    run = packed(run)
    data, ends = run.data.tobytes(), run.starts + run.lengths
    rows: list[bytes | None] = [
        data[start:end] for start, end in zip(run.starts.tolist(), ends.tolist(), strict=True)
    ]
    for row in np.flatnonzero(run.lengths == MISSING).tolist():
        rows[row] = None
    return rows


def arrow_array(source: Source, convert: Callable[[Run], Run] | None = None, text: bool = False) -> Any:
    """Return a new pyarrow array of a column's rows, each put through `convert`, with missing rows as nulls.

    Its type is binary, or string if `text` promises that the rows are UTF-8; from 2 GiB, the large kind.
    """
    pa = require("pyarrow", "tables")
    column = [(rows, run if convert is None else convert(run)) for rows, run in pieces(source)]
    lengths = lengths_of(column)
    starts, total = end_to_end(lengths)
    data = np.empty(total, np.uint8)
    for rows, run in column:
        copy_rows(data, starts[rows], run)
    large = total > _LARGEST_32_BIT_OFFSET
    offsets = np.append(starts, total).astype(np.int64 if large else np.int32, copy=False)
    present = lengths != MISSING
    validity = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    kinds = (pa.string(), pa.large_string()) if text else (pa.binary(), pa.large_binary())
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(kinds[large], len(lengths), buffers)
