"""Any column as a list, as an Arrow array, or joined with others row by row."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, overload

import numpy as np

from .._checks import byte_view, describe, require
from .._messages import MISSING, Messages, Run
from .._types import Checked, ColumnLike, Integers, OneValue
from .arguments import binary, common_count, messages
from .runs import copy_rows, cuts, end_to_end, greatest, least, packed, take_rows
from .sources import Source

_PIECE_ROWS = 16384
_PIECE_BYTES = 1 << 20  # work on a piece may pass over it many times, so it should stay in a cache
_LARGEST_32_BIT_OFFSET = 2**31 - 1

_Piece = tuple[slice, Run]


def pieces(source: Source) -> Iterator[_Piece]:
    """Cover a whole column, in order, with small runs, each with its rows. A single value is one row."""
    return _pieces(source, 1 if source.count is None else source.count)


def _pieces(source: Source, count: int) -> Iterator[_Piece]:
    first = 0
    for start in range(0, count, _PIECE_ROWS):
        for run in source.runs(start, min(start + _PIECE_ROWS, count)):
            for cut in cuts(run.lengths, _PIECE_BYTES):
                last = first + cut.stop - cut.start
                yield slice(first, last), run.part(cut)
                first = last


def _lengths(column: Iterable[_Piece]) -> Integers:
    return np.concatenate([np.empty(0, np.int64), *(run.lengths for _, run in column)])


def _joined(columns: list[list[_Piece]], count: int) -> Run:
    """Return each row's parts end to end, in a new buffer. A row that is missing in any column is missing."""
    sizes = [_lengths(column) for column in columns]
    lengths, missing = np.zeros(count, np.int64), np.zeros(count, np.bool_)
    for size in sizes:
        lengths += size
        missing |= size == MISSING
    lengths[missing] = MISSING
    starts, total = end_to_end(lengths)
    data, places = np.empty(total, np.uint8), starts.copy()
    for column, size in zip(columns, sizes, strict=True):
        size[missing] = 0
        for rows, run in column:
            copy_rows(data, places[rows], Run(run.data, run.starts, size[rows]))
        places += size
    return Run(data, starts, lengths, True)


@overload
def join(*parts: OneValue, separator: OneValue = b"") -> bytes: ...
@overload
def join(*parts: ColumnLike, separator: OneValue = b"") -> Any: ...
def join(*parts: ColumnLike, separator: OneValue = b"") -> Messages | Checked | bytes | None:
    """Join columns of bytes row by row into `Messages`, with `separator` between the parts.

    A single value goes into every row; if all parts are such, the result is `bytes`. A row that is missing
    in any part is missing. If any part is a `Checked`, so is the result, and its missing rows have failed.
    Parts are read as messages are, so text raises TypeError and columns of unequal lengths ValueError.

    >>> list(join(b"vote", [b"1", b"2", None], [b"yes", b"", b"no"], separator=b":"))
    [b'vote:1:yes', b'vote:2:', None]
    """
    if not parts:
        raise TypeError("join needs at least one part")
    between = byte_view(separator)
    if between is None:
        raise TypeError(f"separator must be bytes, got {describe(separator)}")
    named = [messages(f"parts[{at}]", part) for at, part in enumerate(parts)]
    count = common_count(*named)
    rows = 1 if count is None else count
    gap = [list(_pieces(binary("separator", between), rows))] if len(between) else []
    columns = [column for part in named for column in (*gap, list(_pieces(part.source, rows)))]
    result = Messages._of(_joined(columns[len(gap) :], rows))
    if not any(isinstance(part, Checked) for part in parts):
        return result[0] if count is None else result
    ok = result._run.lengths != MISSING
    return Checked(result[0], ok[0]) if count is None else Checked(result, ok)


@overload
def to_bytes(values: OneValue) -> bytes: ...  # type: ignore[overload-overlap]
@overload
def to_bytes(values: ColumnLike) -> list[bytes | None]: ...
def to_bytes(values: ColumnLike) -> list[bytes | None] | bytes | None:
    """Return any column of bytes as a list, with None for a missing or failed row. One value gives one.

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
    count = 1 if source.count is None else source.count
    column = [(rows, run if convert is None else convert(run)) for rows, run in pieces(source)]
    run = _joined([column], count)
    large = len(run.data) > _LARGEST_32_BIT_OFFSET
    offsets = np.empty(count + 1, np.int64 if large else np.int32)
    offsets[:-1], offsets[-1] = run.starts, len(run.data)
    present = run.lengths != MISSING
    validity = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    kinds = (pa.string(), pa.large_string()) if text else (pa.binary(), pa.large_binary())
    return pa.Array.from_buffers(
        kinds[large], count, [validity, pa.py_buffer(offsets), pa.py_buffer(run.data)]
    )
