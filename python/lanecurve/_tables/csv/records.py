"""What the search for a layout works with: single records, and the layout that it finds."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from lanecurve import _native

from ..blocks import CellKey, values_of
from .window import LINE_END

_USUAL_COLUMNS = 64
_MAX_COLUMNS = 20_000


@dataclass(frozen=True)
class Layout:
    delimiter: bytes
    newline: bytes
    width: int
    places: dict[CellKey, int]
    names: tuple[str, ...] = ()
    header_line: int = 0
    is_spaced: bool = False  # the header has a space after each delimiter, so the rows may too
    is_bare: bool = False
    has_rival: bool = False  # another delimiter fits the first rows as well


class Records:
    """Reads single records of any width."""

    def __init__(self, delimiter: bytes, one_line: bool, newline: bytes | None = None) -> None:
        self._any_line_end = newline is None
        self._new = partial(
            _native.csv.CsvScanner,
            delimiter,
            newline=newline or b"\n",
            line_breaks="never" if one_line else "unless_in_doubt",
            encoded=[],
        )
        self._widen(_USUAL_COLUMNS)

    def _widen(self, width: int) -> None:
        self._width, self._scanner = width, self._new(width=width, places=list(range(width)))

    def at(self, text: memoryview, start: int) -> tuple[list[bytes], int]:
        """The cells, none if a quote is broken, and where the record ends."""
        cells, size = self._scanner.record(np.frombuffer(text[start:], np.uint8), self._any_line_end)
        if self._width < _MAX_COLUMNS and len(cells.starts) not in range(1, self._width):
            self._widen(_MAX_COLUMNS)
            return self.at(text, start)
        return [cell or b"" for cell in values_of(cells)], start + size

    def is_strict(self, record: memoryview) -> bool:
        """Whether every quote in a record is where RFC 4180 allows one."""
        scanner = self._new(width=self._width, places=[0], line_breaks="quoted")
        return len(scanner.record(np.frombuffer(record, np.uint8), self._any_line_end)[0].starts) > 0


def line_end(text: memoryview, start: int) -> int:
    match = LINE_END.search(text, start)
    return match.end() if match else len(text)


def first_newline(text: memoryview) -> bytes:
    """The last byte of the first line end outside quotes."""
    ends = (match[1] for match in re.finditer(rb'"[^"]*"|(\r+\n?|\n)', text))
    return bytes(next(filter(None, ends), b"\n")[-1:])
