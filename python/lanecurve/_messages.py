"""A column of messages of any lengths, held in one buffer. Pickles name `_unpickle` in this module."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._checks import byte_view, describe, is_missing
from ._types import Bytes, Integers

MISSING = -1  # the length of a missing row
_PICKLE_FORMAT = 1


class Run(NamedTuple):
    """Rows of any lengths in one buffer: row i is `data[starts[i]:][:lengths[i]]`, unless it is MISSING.

    Every start, a missing row's too, is within 0..len(data).
    """

    data: Bytes  # 1-D and contiguous
    starts: Integers
    lengths: Integers
    frozen: bool = False  # nobody else can write to data

    def part(self, which: Any) -> "Run":
        return Run(self.data, self.starts[which], self.lengths[which], self.frozen)


class Messages(Sequence[bytes | None]):
    """n messages of any lengths: message i is `data[offsets[i] : offsets[i + 1]]`.

    `data` is one contiguous byte buffer (bytes, an mmap, a 1-D uint8 array), which is not copied. `offsets`
    holds n + 1 integers, which are copied. Other types raise TypeError, and offsets that run backwards or
    leave the buffer raise ValueError.

    An integer index gives `bytes`, or None for a missing row. A slice, a mask or an array of indices
    gives `Messages` over the same buffer. Data frames take it as they take a list; `lanecurve.to_arrow` is
    quicker.

    >>> messages = Messages(b"yesno", [0, 3, 3, 5])
    >>> len(messages), messages[0], list(messages[1:])
    (3, b'yes', [b'', b'no'])
    """

    __slots__ = ("_run",)
    _run: Run

    def __init__(self, data: Any, offsets: ArrayLike) -> None:
        buffer = _buffer(data)
        edges = _edges(offsets, len(buffer))
        self._run = Run(buffer, edges[:-1], np.diff(edges), type(data) is bytes)

    @classmethod
    def _of(cls, run: Run) -> "Messages":
        """Wrap a run whose rows are known to lie inside its buffer."""
        self = object.__new__(cls)
        self._run = run
        return self

    def __len__(self) -> int:
        return len(self._run.starts)

    @property
    def lengths(self) -> Integers:
        """The number of bytes in each row, or -1 for a missing row, as a new int64 array."""
        return self._run.lengths.copy()

    def cut(self, start: ArrayLike, stop: ArrayLike | None = None) -> "Messages":
        """The bytes `start` to `stop` of each row, over the same buffer.

        As in a slice, a negative place counts from the row's end, and no `stop` means its end. Either may be
        a column of integers. Unlike in a slice, a row that is too short for the cut is missing.

        >>> list(Messages(b"v1:yesv1:v", [0, 6, 9, 10]).cut(3))
        [b'yes', b'', None]
        """
        data, starts, lengths, frozen = self._run
        first = _places("start", start, lengths)
        last = lengths if stop is None else _places("stop", stop, lengths)
        fits = (first >= 0) & (first <= last) & (last <= lengths)
        return self._of(Run(data, starts + first * fits, np.where(fits, last - first, MISSING), frozen))

    @overload  # type: ignore[override]  # arrays come first, since they have an __index__ too
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> "Messages": ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, index: SupportsIndex) -> bytes | None: ...
    def __getitem__(self, index: Any) -> "Messages | bytes | None":
        if isinstance(index, slice | list) or (isinstance(index, np.ndarray) and index.ndim):
            run = self._run.part(index)
            if run.starts.ndim != 1:
                raise IndexError("an index into Messages must have one dimension")
            return self._of(run)
        row = operator.index(index)
        if not -len(self) <= row < len(self):
            raise IndexError(f"row {row} is outside {len(self)} messages")
        start, length = self._run.starts[row], self._run.lengths[row]
        return None if length == MISSING else self._run.data[start : start + length].tobytes()

    def __iter__(self) -> Iterator[bytes | None]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        missing = np.count_nonzero(self._run.lengths == MISSING)
        return f"<Messages: {len(self)} rows{f', {missing} missing' if missing else ''}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Only the rows themselves: the rest of the buffer may be large, or private.
        return _unpickle, (_PICKLE_FORMAT, _contents(self._run), self._run.lengths)


def _places(name: str, value: ArrayLike, lengths: Integers) -> Integers:
    """One place in each row, counted from its start."""
    places = np.asarray(value)
    if (places.size and places.dtype.kind not in "iu") or is_missing(value):
        raise TypeError(f"{name} must be an integer or a column of integers, got {describe(value)}")
    if places.shape not in ((), lengths.shape):
        raise ValueError(f"{name} must have one value or {len(lengths)}, got shape {places.shape}")
    beyond_any_row = 1 << 62  # so that no uint64 turns negative, and no sum overflows
    signed = np.where(places > beyond_any_row, beyond_any_row, places.astype(np.int64))
    return np.where(signed < 0, signed + np.maximum(lengths, 0), signed)


def _contents(run: Run) -> bytes:
    """Return the rows end to end. Neighbours that already lie so are copied as one stretch."""
    run = run.part(run.lengths > 0)
    ends = run.starts + run.lengths
    gaps = np.flatnonzero(run.starts[1:] != ends[:-1])
    firsts, lasts = np.append(run.starts[:1], run.starts[gaps + 1]), np.append(ends[gaps], ends[-1:])
    view = run.data.data
    return b"".join([view[first:last] for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True)])


def _unpickle(version: int, data: bytes, lengths: Integers) -> Messages:
    if version != _PICKLE_FORMAT:
        raise ValueError(f"these Messages were pickled in format {version}, which needs a newer lanecurve")
    run = Messages(data, np.append(0, np.maximum(lengths, 0).cumsum()))._run
    run.lengths[lengths < 0] = MISSING
    return Messages._of(run)


def _buffer(data: object) -> Bytes:
    view = byte_view(data)
    if view is None:
        raise TypeError(f"data must be bytes or another 1-D buffer of bytes, got {describe(data)}")
    if len(view) and not view.c_contiguous:
        raise ValueError("data must be contiguous, since it is not copied: pass np.ascontiguousarray(data)")
    return np.frombuffer(view or b"", np.uint8)


def _edges(offsets: ArrayLike, size: int) -> Integers:
    edges = np.array(offsets)  # the copy comes first, so what is checked is what is used
    if edges.size and edges.dtype.kind not in "iu":
        raise TypeError(f"offsets must be integers, got {edges.dtype}")
    if edges.ndim != 1 or edges.size == 0:
        raise ValueError(f"offsets must have shape (n + 1,) for n messages, got {edges.shape}")
    backwards = edges[1:] < edges[:-1]
    if backwards.any():
        at = int(backwards.argmax())
        raise ValueError(
            f"offsets run backwards: offsets[{at}] is {edges[at]} and the next is {edges[at + 1]}"
        )
    if int(edges[0]) < 0 or int(edges[-1]) > size:
        raise ValueError(f"offsets must lie within the {size} bytes of data, got {edges[0]} to {edges[-1]}")
    return edges.astype(np.int64, copy=False)
