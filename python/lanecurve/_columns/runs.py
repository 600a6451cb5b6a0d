"""Cutting and copying runs of rows, with no Python loop over rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._messages import MISSING, Run
from .._native import copy_rows, end_to_end
from .._types import Bytes, Flags, Integers

PIECE_BYTES = 1 << 22  # the most that is copied at a time, unless one row is longer
_SMALL_BUFFER = 1 << 16  # bytes that are quicker to copy whole than to pick rows from
NO_BYTES: Bytes = np.frombuffer(b"", np.uint8)


def least(numbers: Integers) -> int:
    return int(numbers[numbers.argmin()])  # on a few rows, several times quicker than min()


def greatest(numbers: Integers) -> int:
    return int(numbers[numbers.argmax()])


def evenly_spaced(data: Bytes, count: int, stride: int, length: int, frozen: bool) -> Run:
    """Return `count` rows of one length, which start `stride` bytes apart."""
    starts = np.arange(0, count * stride, stride, dtype=np.int64) if stride else np.zeros(count, np.int64)
    lengths = np.empty(count, np.int64)
    lengths.fill(length)
    return Run(data, starts, lengths, frozen)


def run_of(rows: Sequence[bytes | None]) -> Run:
    """Return Python's values as a run. None is a missing row."""
    lengths = np.array([MISSING if row is None else len(row) for row in rows], np.int64)
    return Run(np.frombuffer(b"".join(filter(None, rows)), np.uint8), end_to_end(lengths)[0], lengths, True)


def cuts(lengths: Integers, limit: int = PIECE_BYTES) -> Iterator[slice]:
    """Cut rows into slices of at most `limit` bytes. A longer row gets a slice to itself."""
    count = len(lengths)
    if count == 0:
        return
    if count == 1 or greatest(lengths) * count <= limit:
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
    if not np.count_nonzero(starts[1:] - starts[:-1] != width):
        return data[starts[0] : starts[0] + count * width].reshape(count, width)
    return windows(data, width)[starts].view(np.uint8).reshape(count, width)


def fitted(run: Run, width: int) -> Bytes:
    """Return the rows as (k, width), with 0xFF bytes for each row of another length."""
    wrong = run.lengths != width
    if not np.count_nonzero(wrong):
        return take_rows(run.data, run.starts, width)
    if wrong.all() or width == 0:
        return np.full((len(wrong), width), 0xFF, np.uint8)
    rows = windows(run.data, width)[np.where(wrong, 0, run.starts)].view(np.uint8).reshape(-1, width)
    rows[np.flatnonzero(wrong)] = 0xFF
    return rows


def groups(labels: NDArray[np.integer[Any]]) -> list[NDArray[np.intp]]:
    """Return the rows that have each label."""
    order = labels.argsort(kind="stable")
    labels = labels[order]
    edges = [0, *(np.flatnonzero(labels[1:] != labels[:-1]) + 1).tolist(), len(order)]
    return [order[first:last] for first, last in pairwise(edges)]


def packed(run: Run) -> Run:
    """Return a private copy of `run`, with its rows end to end."""
    starts, total = end_to_end(run.lengths)
    data = np.empty(total, np.uint8)
    copy_rows(data, starts, run)
    return Run(data, starts, run.lengths, True)


def frozen(run: Run) -> Run:
    """Return the same rows in a buffer that nobody else can write to."""
    if run.frozen:
        return run
    if len(run.data) <= _SMALL_BUFFER or len(run.data) <= run.lengths.sum():
        return Run(run.data.copy(), run.starts, run.lengths, True)
    return packed(run)


def rows_with(run: Run, marks: Flags) -> Integers:
    """Return the row of each byte of `run.data` that `marks` flags. The rows must be in order."""
    return run.starts.searchsorted(np.flatnonzero(marks), "right") - 1
