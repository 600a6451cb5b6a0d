"""Arrow columns of bytes or text, read in place with no Python object per row.

Offsets, views and dictionary indices may come from a damaged file, so each is checked before it is used.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from .._messages import MISSING, Run
from .._types import Bytes, Flags, Integers
from .arrow_abi import Array, Type, borrow
from .runs import NO_BYTES, cuts, greatest, groups, least, packed, run_of
from .sources import Source

_OFFSETS = {"z": np.int32, "u": np.int32, "Z": np.int64, "U": np.int64}
_LIST_OFFSETS = {"+l": np.int32, "+L": np.int64}
_UINT8 = Type("C", None, None)
_INDICES = dict(zip("cCsSiIlL", ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"), strict=True))
_TEXT = ("u", "U", "vu")
_LONG_CHUNK = 512  # rows
_VIEW_BYTES = 16
_INLINE_BYTES = 12  # a value this short lies in its view, after the 4 bytes of its length


class _Damaged(Exception):
    pass


class _Located(NamedTuple):
    """Rows that may lie in several buffers: row i is `buffer(which[i])[starts[i]:][:lengths[i]]`."""

    buffer: Callable[[int], Bytes]
    buffer_count: int
    which: Integers
    starts: Integers
    lengths: Integers


def _check(good: Flags) -> None:
    if np.count_nonzero(good) != len(good):
        raise _Damaged


def _valid(array: Array, slots: Integers) -> Flags:
    bits = array.buffer(0, (array.offset + array.length + 7) // 8)
    flags: Flags = (bits[slots >> 3] >> (slots & 7).astype(np.uint8) & 1).view(np.bool_)
    return flags


def _in_one(data: Bytes, starts: Integers, lengths: Integers) -> _Located:
    _check((starts >= 0) & (lengths >= 0) & (starts <= len(data)) & (lengths <= len(data) - starts))
    return _Located(lambda _: data, 1, np.zeros(len(starts), np.int64), starts, lengths)


def _width(kind: Type) -> int | None:
    """Return the width of fixed-size binary, or of a fixed-size list of uint8."""
    prefix, _, width = kind.format.partition(":")
    fixed = prefix == "w" or (prefix == "+w" and kind.child == _UINT8)
    return int(width) if fixed else None


def _fixed(array: Array, slots: Integers, width: int) -> _Located:
    data = array.buffer(1, (array.offset + array.length) * width)
    return _in_one(data, slots * width, np.full(len(slots), width, np.int64))


def _fixed_lists(array: Array, slots: Integers, width: int) -> _Located:
    if array.child.length < (array.offset + array.length - array.lists_cut) * width:
        raise _Damaged
    return _list_items(array.child, (slots - array.lists_cut) * width, np.full(len(slots), width, np.int64))


def _lists(array: Array, slots: Integers, dtype: type) -> _Located:
    offsets = array.buffer(1, array.offset + array.length + 1, dtype)
    starts = offsets[slots].astype(np.int64, copy=False)
    return _list_items(array.child, starts, offsets[slots + 1] - starts)


def _list_items(items: Array, starts: Integers, lengths: Integers) -> _Located:
    """Find lists among the uint8 `items` that they share. A list that holds a null is missing."""
    found = _in_one(items.buffer(1, items.offset + items.length)[items.offset :], starts, lengths)
    if items.has_nulls:
        first, last = least(starts), greatest(starts + lengths)
        bits = items.buffer(0, (items.offset + last + 7) // 8)[(items.offset + first) // 8 :]
        valid = np.unpackbits(bits, bitorder="little")[(items.offset + first) % 8 :][: last - first]
        nulls = first + np.flatnonzero(valid == 0)
        lengths[nulls.searchsorted(starts) != nulls.searchsorted(starts + lengths)] = MISSING
    return found


def _binary(array: Array, slots: Integers, dtype: type) -> _Located:
    offsets = array.buffer(1, array.offset + array.length + 1, dtype)
    starts = offsets[slots].astype(np.int64, copy=False)
    return _in_one(array.buffer(2, int(offsets[-1])), starts, offsets[slots + 1] - starts)


def _views(array: Array, slots: Integers) -> _Located:
    views = array.buffer(1, (array.offset + array.length) * _VIEW_BYTES)
    sizes = np.append(len(views), array.buffer(array.buffer_count - 1, array.buffer_count - 3, np.int64))
    # A view is four numbers: the length, a prefix, the buffer and the offset.
    fields = views.view(f"V{_VIEW_BYTES}")[slots].view(np.int32).reshape(-1, 4)
    lengths = fields[:, 0].astype(np.int64)
    inline = lengths <= _INLINE_BYTES
    which = np.where(inline, 0, fields[:, 2].astype(np.int64) + 1)
    starts = np.where(inline, slots * _VIEW_BYTES + 4, fields[:, 3])
    _check((inline | (which > 0)) & (which < len(sizes)))
    _check((starts >= 0) & (lengths >= 0) & (starts + lengths <= sizes[which]))
    return _Located(lambda i: array.buffer(1 + i, int(sizes[i])), len(sizes), which, starts, lengths)


def _locate(kind: Type, array: Array, rows: Integers) -> _Located:
    """Find the given rows of one array."""
    slots = rows + array.offset
    if kind.format == "n" or len(rows) == 0:
        nowhere = np.zeros(len(rows), np.int64)
        return _Located(lambda _: NO_BYTES, 1, nowhere, nowhere, nowhere + MISSING)
    if not array.has_nulls or (valid := _valid(array, slots)).all():
        return _locate_valid(kind, array, slots)
    # The slot of a null may hold anything, so it is not read.
    which, starts, lengths = np.zeros((3, len(rows)), np.int64)
    lengths[:] = MISSING
    found = _locate(kind, array, rows[valid])
    which[valid], starts[valid], lengths[valid] = found.which, found.starts, found.lengths
    return found._replace(which=which, starts=starts, lengths=lengths)


def _locate_valid(kind: Type, array: Array, slots: Integers) -> _Located:
    if kind.dictionary is not None:
        values = array.dictionary
        rows = array.buffer(1, array.offset + array.length, _INDICES[kind.format])[slots].astype(np.int64)
        _check((rows >= 0) & (rows < values.length))
        return _locate(kind.dictionary, values, rows)
    if kind.format in _OFFSETS:
        return _binary(array, slots, _OFFSETS[kind.format])
    if kind.format in _LIST_OFFSETS:
        return _lists(array, slots, _LIST_OFFSETS[kind.format])
    if (width := _width(kind)) is not None:
        return (_fixed if kind.child is None else _fixed_lists)(array, slots, width)
    return _views(array, slots)


def _chained(parts: list[_Located]) -> _Located:
    """Join the rows of several chunks, numbering their buffers in one sequence."""
    if len(parts) == 1:
        return parts[0]
    firsts = list(accumulate((part.buffer_count for part in parts), initial=0))

    def buffer(index: int) -> Bytes:
        at = bisect_right(firsts, index) - 1
        return parts[at].buffer(index - firsts[at])

    which = np.concatenate([part.which + first for part, first in zip(parts, firsts, strict=False)])
    starts = np.concatenate([part.starts for part in parts])
    return _Located(buffer, firsts[-1], which, starts, np.concatenate([part.lengths for part in parts]))


def _run(found: _Located, cut: slice) -> Run:
    """Return some rows in one buffer: their own if they share one, else a copy."""
    which, starts, lengths = found.which[cut], found.starts[cut], found.lengths[cut]
    if found.buffer_count == 1:
        return Run(found.buffer(0), starts, lengths)
    filled = np.flatnonzero(lengths > 0)
    if len(filled) == 0:
        return Run(NO_BYTES, np.zeros_like(starts), lengths)
    labels = which[filled].astype(np.min_scalar_type(found.buffer_count))  # a narrow type sorts quicker
    shares = [filled[rows] for rows in groups(labels)]
    if len(shares) == 1:
        return Run(found.buffer(int(labels[0])), starts * (lengths > 0), lengths)
    slack = 4 * _VIEW_BYTES * len(lengths) // len(shares)  # short values lie among the other rows' views
    parts, places, size = [], np.zeros_like(starts), 0
    for rows in shares:
        index = int(which[rows[0]])
        part = _narrowed(Run(found.buffer(index), starts[rows], lengths[rows]), slack)
        parts.append(part.data)
        places[rows] = part.starts + size
        size += len(part.data)
    return Run(np.concatenate(parts), places, lengths, True)


def _narrowed(run: Run, slack: int) -> Run:
    """Return the part of the buffer that holds the rows, or a packed copy if it holds too much else."""
    first, last = least(run.starts), greatest(run.starts + run.lengths)
    if last - first > run.lengths.sum() + slack:
        return packed(run)
    return Run(run.data[first:last], run.starts - first, run.lengths)


class Arrow(Source):
    """Any object that exports Arrow binary or string data: sliced, chunked, with nulls or a dictionary."""

    def __init__(self, name: str, value: Any, expected: str, *, from_polars: bool) -> None:
        self.name = name
        if type(value).__module__.startswith("pyarrow") and hasattr(value, "validate"):
            try:
                value.validate()  # quick, and only pyarrow knows how large its buffers are
            except ValueError:
                raise self._damaged() from None
        self.kind, chunks = borrow(name, value)
        values = self.kind
        while values.dictionary is not None:
            values = values.dictionary
        self.width = _width(values)
        self.textual = values.format in _TEXT
        is_byte_lists = values.format in _LIST_OFFSETS and values.child == _UINT8
        if self.width is None and not is_byte_lists and values.format not in (*_OFFSETS, "vz", "vu", "n"):
            shown = getattr(value, "type", None) or getattr(value, "dtype", None) or repr(values.format)
            raise TypeError(f"{name} must be a column of {expected}, got Arrow data of type {shown}")
        self.chunks = [chunk for chunk in chunks if chunk.length]
        if from_polars and self.width is not None and self.kind.child is not None:
            # Many releases of Polars cut a sliced Array's items and also report the slice's offset. Applying
            # it again would shift every row. A correct export with an offset always has more items than this.
            for chunk in self.chunks:
                if chunk.child.length == chunk.length * self.width:
                    chunk.lists_cut = chunk.offset
        self.firsts = list(accumulate((chunk.length for chunk in self.chunks), initial=0))
        self.count = self.firsts[-1]

    def _damaged(self) -> ValueError:
        return ValueError(f"{self.name} is damaged Arrow data: its rows lie outside their buffers")

    def _locate(self, start: int, stop: int) -> list[_Located]:
        """Find the rows start..stop, chunk by chunk."""
        parts = []
        for at in range(bisect_right(self.firsts, start) - 1, bisect_right(self.firsts, stop - 1)):
            chunk, first = self.chunks[at], self.firsts[at]
            rows = np.arange(max(start - first, 0), min(stop - first, chunk.length), dtype=np.int64)
            try:
                parts.append(_locate(self.kind, chunk, rows))
            except _Damaged:
                raise self._damaged() from None
        return parts

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        if start == stop:
            return
        parts = self._locate(start, stop)
        # Short chunks are copied together, since each run has a fixed cost. Long ones are read in place.
        for found in parts if stop - start >= _LONG_CHUNK * len(parts) else [_chained(parts)]:
            for cut in cuts(found.lengths):
                yield _run(found, cut)

    def whole(self) -> Run:
        """Return every row in one run. Rows that share their bytes, as in a dictionary, still share them."""
        if not self.chunks:
            return run_of([])
        return _run(_chained(self._locate(0, self.firsts[-1])), slice(None))
