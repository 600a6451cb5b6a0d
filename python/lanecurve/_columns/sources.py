"""The ways in which a column can be stored, each read a run of rows at a time.

A source holds no state that reading changes, so threads may share it. It only reports what is there:
`arguments.py` decides whether a missing or wrong-length row is an error.
"""

import struct
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from .._checks import byte_view, is_missing
from .._messages import MISSING, Run
from .._native import end_to_end
from .._types import Bytes, Flags, Integers, holds_scalars
from .mistakes import not_bytes
from .runs import PIECE_BYTES, cuts, evenly_spaced, fitted


class Source:
    """A column of byte strings."""

    count: int | None  # None for a single value, which fills any range of rows
    width: int | None = None  # the length of every row, where the type fixes it
    padded = False  # it is an S array, in which NumPy pads short values with zeros
    textual = False  # its type says that every row is text

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        """Cover start..stop with runs, none empty. A run that had to be copied is at most one piece."""
        raise NotImplementedError

    def rows(self, start: int, stop: int, width: int) -> tuple[Bytes, Integers | None]:
        """Return contiguous rows of `width`, and their true lengths (or None, if all have that width)."""
        parts = [(fitted(run, width), run.lengths) for run in self.runs(start, stop)]
        if len(parts) == 1:
            return parts[0]
        data = np.concatenate([np.empty((0, width), np.uint8), *(part[0] for part in parts)])
        return data, np.concatenate([np.empty(0, np.int64), *(part[1] for part in parts)])

    def first_length(self) -> int:
        return int(next(self.runs(0, 1)).lengths[0])


class Single(Source):
    """One value, used for every row."""

    def __init__(self, value: bytes | memoryview) -> None:
        self.count = None
        self.value = value if isinstance(value, bytes) or (value and value.c_contiguous) else value.tobytes()

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        if count := stop - start:
            data = np.frombuffer(self.value, np.uint8)
            yield evenly_spaced(data, count, 0, len(data), type(self.value) is bytes)

    def rows(self, start: int, stop: int, width: int) -> tuple[Bytes, Integers | None]:
        if len(self.value) == width:
            return np.frombuffer(self.value, np.uint8).reshape(1, width), None
        return np.full((1, width), 0xFF, np.uint8), np.full(stop - start, len(self.value), np.int64)

    def first_length(self) -> int:
        return len(self.value)


class Matrix(Source):
    """A uint8 array (n, width) with any strides."""

    def __init__(self, array: Bytes, *, padded: bool = False) -> None:
        self.count = len(array)
        self.array = array
        self.width = array.shape[1]
        self.padded = padded

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        width = self.array.shape[1]
        step = max(PIECE_BYTES // max(width, 1), 1)
        for first in range(start, stop, step):
            block = self.array[first : min(first + step, stop)]
            copied = not block.flags.c_contiguous
            yield evenly_spaced(block.ravel(), len(block), width, width, copied)

    def rows(self, start: int, stop: int, width: int) -> tuple[Bytes, Integers | None]:
        assert width == self.width  # a column of another width is refused whole
        return np.ascontiguousarray(self.array[start:stop]), None


class Ragged(Source):
    """Rows that already lie in one buffer."""

    def __init__(self, run: Run) -> None:
        self.count = len(run.starts)
        self.run = run

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        if stop > start:
            yield self.run.part(slice(start, stop))


class Masked(Source):
    """Another source with some rows missing. `missing` has a flag for each row, or for each byte."""

    def __init__(self, inner: Source, missing: Flags) -> None:
        self.count, self.width = inner.count, inner.width
        self.padded, self.textual = inner.padded, inner.textual
        self.inner = inner
        self.missing = missing

    def _missing(self, start: int, stop: int) -> Flags:
        if self.count is None:
            return np.full(stop - start, self.missing.any())
        flags = self.missing[start:stop]
        return flags if flags.ndim == 1 else np.asarray(flags.any(axis=1))

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        for run in self.inner.runs(start, stop):
            last = start + len(run.lengths)
            lengths = np.where(self._missing(start, last), MISSING, run.lengths)
            yield Run(run.data, run.starts, lengths, run.frozen)
            start = last

    def rows(self, start: int, stop: int, width: int) -> tuple[Bytes, Integers | None]:
        data, lengths = self.inner.rows(start, stop, width)
        missing = self._missing(start, stop)
        if not np.count_nonzero(missing):
            return data, lengths
        return data, np.where(missing, MISSING, np.int64(width) if lengths is None else lengths)


class Items(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, index: slice, /) -> Any: ...


class Objects(Source):
    """Python objects, one a row."""

    expected = "bytes or None"

    def __init__(self, name: str, items: Items) -> None:
        self.count = len(items)
        self.name = name
        self.items = items

    def _slice(self, start: int, stop: int) -> list[Any]:
        """Return a list that no other thread can change."""
        part = self.items[start:stop]
        items = part if type(part) is list else part.tolist() if isinstance(part, np.ndarray) else list(part)
        if len(items) != stop - start or len(self.items) != self.count:
            raise ValueError(f"{self.name} changed its length during the call")
        return items

    def _settle(self, items: list[Any], start: int) -> Integers:
        """Make each item `bytes` or a view of fixed size (empty if missing), and return the lengths."""
        missing = []
        for i in [i for i, item in enumerate(items) if type(item) is not bytes]:
            item = items[i]
            if is_missing(item) or (holds_scalars(item) and not item.ok.all()):
                items[i] = b""
                missing.append(i)
            elif (view := byte_view(item)) is not None:
                items[i] = view if view.c_contiguous else view.tobytes()
            else:
                raise not_bytes(f"{self.name}[{start + i}]", item, self.expected)
        lengths = np.fromiter(map(len, items), np.int64, len(items))
        lengths[missing] = MISSING
        return lengths

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        return self._joined(self._slice(start, stop), start)

    def _joined(self, items: list[Any], start: int) -> Iterator[Run]:
        if not all_bytes(items):
            lengths = self._settle(items, start)
        else:
            sizes = list(map(len, items))
            if sizes and sizes[0] * len(sizes) <= PIECE_BYTES and sizes == sizes[:1] * len(sizes):
                data = np.frombuffer(b"".join(items), np.uint8)
                yield evenly_spaced(data, len(sizes), sizes[0], sizes[0], True)
                return
            lengths = np.frombuffer(struct.pack(f"{len(sizes)}q", *sizes), np.int64)  # beats np.fromiter
        for cut in cuts(lengths):
            part = items if cut.stop - cut.start == len(items) else items[cut]
            joined = part[0] if len(part) == 1 else b"".join(part)
            starts, _ = end_to_end(lengths[cut])
            yield Run(np.frombuffer(joined, np.uint8), starts, lengths[cut], type(joined) is bytes)

    def rows(self, start: int, stop: int, width: int) -> tuple[Bytes, Integers | None]:
        items = self._slice(start, stop)
        lengths = None
        if not all_bytes(items) or list(map(len, items)).count(width) != len(items):
            lengths = self._settle(items, start)
            filler = b"\xff" * width
            for i in np.flatnonzero(lengths != width).tolist():
                items[i] = filler
        return np.frombuffer(b"".join(items), np.uint8).reshape(len(items), width), lengths


def all_bytes(items: list[Any]) -> bool:
    # No subclass or other buffer: its len() might not be its size in bytes, or might change.
    return list(map(type, items)).count(bytes) == len(items)
