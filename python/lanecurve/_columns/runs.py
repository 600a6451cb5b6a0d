"""Runs of rows of any lengths inside one buffer, and how to move them with no Python loop over rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._types import Bytes, Flags, Integers

MISSING = -1  # the length of a missing row
PIECE_BYTES = 1 << 22
NO_BYTES: Bytes = np.frombuffer(b"", np.uint8)


class Run(NamedTuple):
    """Row i is `data[starts[i]:][:lengths[i]]`. Every start, a missing row's too, is within 0..len(data)."""

    data: Bytes  # 1-D and contiguous
    starts: Integers
    lengths: Integers
    frozen: bool = False  # nobody else can write to data

    def part(self, which: Any) -> "Run":
        return Run(self.data, self.starts[which], self.lengths[which], self.frozen)


def end_to_end(lengths: Integers) -> tuple[Integers, int]:
    """Return the starts of rows laid end to end, and their total size."""
    sizes = np.maximum(lengths, 0)
    ends = sizes.cumsum()
    return ends - sizes, int(ends[-1]) if len(ends) else 0


def cuts(lengths: Integers, limit: int = PIECE_BYTES) -> Iterator[slice]:
    """Cut rows into slices of at most `limit` bytes. A longer row gets a slice to itself."""
    count = len(lengths)
    if count == 0:
        return
    if count == 1 or int(lengths.max()) * count <= limit:
        yield slice(0, count)
        return
    ends = np.maximum(lengths, 0).cumsum()
    first = 0
    while first < count:
        before = ends[first - 1] if first else 0
        last = max(int(ends.searchsorted(before + limit, "right")), first + 1)
        yield slice(first, last)
        first = last


def windows(data: Bytes, width: int) -> NDArray[np.void]:
    """View `data` so that item i is `data[i : i + width]`. Indexing the view checks bounds."""
    return np.ndarray((max(len(data) - width + 1, 0),), f"V{width}", data, strides=(1,))


def take_rows(data: Bytes, starts: Integers, width: int) -> Bytes:
    """Return the `width` bytes at each start, as (k, width): a view if they already lie end to end."""
    count = len(starts)
    if count == 0 or width == 0:
        return np.empty((count, width), np.uint8)
    if (starts[1:] - starts[:-1] == width).all():
        return data[starts[0] : starts[0] + count * width].reshape(count, width)
    return windows(data, width)[starts].view(np.uint8).reshape(count, width)


def fitted(run: Run, width: int) -> Bytes:
    """Return the rows as (k, width), with 0xFF bytes for each row of another length."""
    wrong = run.lengths != width
    if not wrong.any():
        return take_rows(run.data, run.starts, width)
    if wrong.all() or width == 0:
        return np.full((len(wrong), width), 0xFF, np.uint8)
    rows = windows(run.data, width)[np.where(wrong, 0, run.starts)].view(np.uint8).reshape(-1, width)
    rows[np.flatnonzero(wrong)] = 0xFF
    return rows


def copy_rows(target: Bytes, places: Integers, run: Run) -> None:
    """Copy each row of `run` to its place in `target`. Places are in order, and only the rows are written."""
    filled = run.lengths > 0
    if not filled.all():
        places, run = places[filled], run.part(filled)
    for cut in cuts(run.lengths):
        starts, lengths, to = run.starts[cut], run.lengths[cut], places[cut]
        if (np.diff(starts) == lengths[:-1]).all() and (np.diff(to) == lengths[:-1]).all():
            total = int(lengths.sum())
            target[to[0] : to[0] + total] = run.data[starts[0] : starts[0] + total]
            continue
        size = int(lengths.max())
        # Rows of over half the longest's size are covered by two blocks, one from each end.
        while size > 0:
            rows = np.flatnonzero((lengths > size // 2) & (lengths <= size))
            block = int(lengths[rows].min())
            source, sink = windows(run.data, block), windows(target, block)
            sink[to[rows]] = source[starts[rows]]
            if block < size:
                rest = lengths[rows] - block
                sink[to[rows] + rest] = source[starts[rows] + rest]
            size = int(lengths.max(initial=0, where=lengths < block))


def packed(run: Run) -> Run:
    """Return a private copy of `run`, with its rows end to end."""
    starts, total = end_to_end(run.lengths)
    data = np.empty(total, np.uint8)
    copy_rows(data, starts, run)
    return Run(data, starts, run.lengths, True)


def rows_with(run: Run, marks: Flags) -> Integers:
    """Return the row of each byte of `run.data` that `marks` flags. The rows must be in order."""
    return run.starts.searchsorted(np.flatnonzero(marks), "right") - 1
