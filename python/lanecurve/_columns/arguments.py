"""A call's arguments as named columns, which hand C their rows and decide whether a bad row is an error.

Making a column looks only at types and shapes. Rows are converted when a run of them is asked for, from any
thread, so memory does not grow with the column. A row of the wrong type raises TypeError at that point.
"""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from .._messages import MISSING, Run
from .._native import Spans
from .._types import Bytes, Flags, Integers, holds_scalars
from .forms import source_of
from .lookalikes import SAMPLE_BYTES
from .mistakes import length_hint
from .runs import cuts, frozen, least
from .sources import Source
from .strings import Reading


class Rows(NamedTuple):
    """A run of fixed-width rows, ready for C."""

    data: Bytes  # C-contiguous (k, width), or (1, width) for a single value; junk where not present
    stride: int  # width, or 0 for a single value
    present: Flags | None  # (k,), False for a missing or wrong-length row; None when all are present


class _Argument:
    def __init__(self, name: str, source: Source, required: bool) -> None:
        self.name = name
        self.count = source.count  # None for a single value
        self.source = source
        self._required = required  # a bad row raises, instead of being marked as not present

    def _check_range(self, start: int, stop: int) -> None:
        if not 0 <= start <= stop or (self.count is not None and stop > self.count):
            raise IndexError(f"rows {start} to {stop} are outside {self.name}")

    def _present(self, good: Flags, start: int, lengths: Integers, expected: str) -> Flags | None:
        """Return the mask for C, or raise for the first bad row if every row is required."""
        if np.count_nonzero(good) == len(good):
            return None
        if self._required:
            at = int(good.argmin())
            raise _bad_row(self.name, self.source, start + at, int(lengths[at]), expected)
        return good


class Column(_Argument):
    """A column of values that should each be `width` bytes long."""

    def __init__(self, name: str, source: Source, width: int, required: bool = False, why: str = "") -> None:
        super().__init__(name, source, required)
        self.width = width
        self._why = why  # why this width is expected, for an error

    def rows(self, start: int, stop: int) -> Rows:
        self._check_range(start, stop)
        data, lengths = self.source.rows(start, stop, self.width)
        stride = 0 if self.count is None else self.width
        if lengths is None:
            return Rows(data, stride, None)
        expected = f"{self.width} bytes{self._why}"
        return Rows(data, stride, self._present(lengths == self.width, start, lengths, expected))


class MessageColumn(_Argument):
    """A column of values of any lengths."""

    def __init__(self, name: str, source: Source, required: bool = False, width: int | None = None) -> None:
        super().__init__(name, source, required)
        self._width = width

    def spans(self, start: int, stop: int, *, private: bool = False) -> Iterator[tuple[int, int, Spans]]:
        """Cover start..stop, in order, with pieces (first, last, spans) of at most 4 MiB of messages.

        A longer message is a piece by itself. With `private`, the bytes cannot change afterwards.
        """
        self._check_range(start, stop)
        for run in self.source.runs(start, stop):
            if private and self.count is None:
                run = frozen(run)  # once, for all the pieces
            for cut in cuts(run.lengths):
                count = cut.stop - cut.start
                piece = run if count == len(run.lengths) else run.part(cut)
                yield start, start + count, self._spans(frozen(piece) if private else piece, start)
                start += count

    def _spans(self, run: Run, start: int) -> Spans:
        starts, lengths, present = run.starts.copy(), run.lengths.copy(), None
        if self._width is not None or least(lengths) < 0:
            good = lengths != MISSING if self._width is None else lengths == self._width
            expected = "bytes" if self._width is None else f"{self._width} bytes"
            present = self._present(good, start, lengths, expected)
            lengths *= good
        return Spans(run.data, starts, lengths, present)


def untrusted(name: str, value: object, width: int) -> Column:
    """Read public keys, signatures or encodings: a missing or wrong-length row is only flagged."""
    source = source_of(name, value)
    if source.width not in (None, width):
        raise _bad_width(name, source, (width,))
    return Column(name, source, width)


def trusted(name: str, value: object, widths: tuple[int, ...], *, secret: bool = False) -> Column:
    """Read the caller's own values, all of one of the `widths`. Any other row raises, here or in `rows`."""
    source = source_of(name, value)
    if source.width is not None:
        if secret and source.padded:
            raise _padded(name, "a short secret would be padded with zeros unnoticed")
        width = source.width
        if width not in widths:
            raise _bad_width(name, source, widths)
    else:
        width = widths[0] if source.count == 0 else source.first_length()
        if width not in widths:
            raise _bad_row(name, source, 0, width, f"{_either(widths)} bytes")
    return Column(name, source, width, True, ", like the first row" if len(widths) > 1 else "")


def messages(name: str, value: object, *, required: bool = False, width: int | None = None) -> MessageColumn:
    """Read messages. A row of another `width` counts as missing, and a missing row raises if `required`."""
    source = source_of(name, value)
    if source.count is None and isinstance(value, np.ndarray) and not holds_scalars(value):
        raise TypeError(
            f"{name} is a 1-D uint8 array, which could be one message or a byte for each row: "
            "pass array.tobytes() for the first, or array[:, None] for the second"
        )
    if source.width is not None:
        if source.padded:
            raise _padded(name, "the length of each message is lost")
        if width is not None and source.width != width:
            raise _bad_width(name, source, (width,))
    return MessageColumn(name, source, required, width)


def binary(name: str, value: object) -> Source:
    """Read a column of bytes of any lengths. An S array gives its whole width, trailing zeros included."""
    return source_of(name, value)


def texts(name: str, value: object, reading: Reading) -> Source:
    """Read a column of `str` or bytes, for a decoder. A `str` stands for its UTF-8."""
    return source_of(name, value, reading)


class Counted(Protocol):
    name: str
    count: int | None  # None for a single value


def common_count(*columns: Counted) -> int | None:
    """Return the number of rows that the columns share, or None if all are single values."""
    counts = {column.count for column in columns if column.count is not None}
    if len(counts) > 1:
        found = ", ".join(f"{c.name} has {c.count}" for c in columns if c.count is not None)
        hint = " (only a single value stretches, such as bytes or column[0])" if 1 in counts else ""
        raise ValueError(f"columns must have the same number of rows, but {found}{hint}")
    return counts.pop() if counts else None


def _either(widths: tuple[int, ...]) -> str:
    return " or ".join(map(str, widths))


def _padded(name: str, reason: str) -> TypeError:
    return TypeError(f"{name} cannot be an S array, since {reason}: pass a list of bytes or a uint8 array")


def malformed_hint(name: str, value: object, row: int, width: int) -> str:
    """Return an addition to an error if this row of an untrusted column has the wrong length, or ""."""
    if isinstance(value, Iterator):  # it has been used up
        return ""
    source = source_of(name, value)
    length = int(next(source.runs(row, row + 1)).lengths[0])
    if length in (MISSING, width):
        return ""
    where = name if source.count is None else f"row {row} of {name}"
    return f"; {where} has {length} bytes, expected {width}{_hint(name, source, row)}"


def _hint(name: str, source: Source, row: int) -> str:
    run = next(source.runs(row, row + 1))
    sample = run.data[run.starts[0] :][: min(max(int(run.lengths[0]), 0), SAMPLE_BYTES)]
    return length_hint(name, sample.tobytes(), int(run.lengths[0]))


def _bad_width(name: str, source: Source, widths: tuple[int, ...]) -> ValueError:
    hint = _hint(name, source, 0) if source.count else ""
    shapes = " or ".join(f"(n, {width})" for width in widths)
    return ValueError(
        f"{name} must have {_either(widths)} bytes a row, as in shape {shapes}, "
        f"got {source.width} bytes a row in shape {(source.count, source.width)}{hint}"
    )


def _bad_row(name: str, source: Source, row: int, length: int, expected: str) -> ValueError:
    where = name if source.count is None else f"{name}: row {row}"
    if length == MISSING:
        return ValueError(f"{where} is missing, expected {expected}")
    return ValueError(f"{where} has {length} bytes, expected {expected}{_hint(name, source, row)}")
