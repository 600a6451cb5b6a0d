"""Any column as a list, as an Arrow array, or in pieces for the codecs."""

from collections.abc import Callable, Iterator
from typing import Any, overload

import numpy as np

from .._checks import require
from .._messages import MISSING, Run
from .._native import copy_rows, end_to_end
from .._types import Bytes, ColumnLike, Integers, OneValue
from .arguments import binary
from .runs import cuts, greatest, least, packed, take_rows
from .sources import Source

_PIECE_ROWS = 8192
_PIECE_BYTES = 1 << 20  # work on a piece may pass over it many times, so it should stay in a cache
_LARGEST_32_BIT_OFFSET = 2**31 - 1


class Collector:
    """Makes room for `count` rows, end to end in one new buffer, a few rows at a time."""

    def __init__(self, count: int) -> None:
        self._data = np.empty(0, np.uint8)
        self._starts, self._lengths = np.empty(count, np.int64), np.empty(count, np.int64)
        self._rows = self._size = 0

    def room_for(self, lengths: Integers) -> tuple[Bytes, Integers]:
        """Return the buffer, and the places at which the caller must write the next rows."""
        places, total = end_to_end(lengths)
        places += self._size
        rows, size = self._rows + len(lengths), self._size + total
        if size > len(self._data):
            # Guess the final size from the rows so far. Too much is harmless: unwritten pages use no memory.
            expected = size * len(self._starts) // rows * 9 // 8
            capacity = (
                size if rows == len(self._starts) else max(min(expected, 32 * size), 2 * len(self._data))
            )
            larger = np.empty(capacity, np.uint8)
            larger[: self._size] = self._data[: self._size]
            self._data = larger
        self._starts[self._rows : rows], self._lengths[self._rows : rows] = places, lengths
        self._rows, self._size = rows, size
        return self._data, places

    def finished(self) -> Run:
        """Give back the spare room, and return the rows. No view of the buffer may be left."""
        self._data.resize(self._size, refcheck=False)
        return Run(self._data, self._starts, self._lengths, True)


def pieces(source: Source) -> Iterator[tuple[slice, Run]]:
    """Cover a whole column, in order, with small runs, each with its rows. A single value is one row."""
    count = 1 if source.count is None else source.count
    first = 0
    for start in range(0, count, _PIECE_ROWS):
        for run in source.runs(start, min(start + _PIECE_ROWS, count)):
            for cut in cuts(run.lengths, _PIECE_BYTES):
                last = first + cut.stop - cut.start
                yield slice(first, last), run.part(cut)
                first = last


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
    collector = Collector(1 if source.count is None else source.count)
    for _, run in pieces(source):
        run = run if convert is None else convert(run)
        copy_rows(*collector.room_for(run.lengths), run)
    data, starts, lengths, _ = collector.finished()
    total = len(data)
    large = total > _LARGEST_32_BIT_OFFSET
    offsets = np.append(starts, total).astype(np.int64 if large else np.int32, copy=False)
    present = lengths != MISSING
    validity = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    kinds = (pa.string(), pa.large_string()) if text else (pa.binary(), pa.large_binary())
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(kinds[large], len(lengths), buffers)
