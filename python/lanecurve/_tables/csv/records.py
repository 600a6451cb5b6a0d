"""Single records of delimited text, for the search for its layout."""

import re
from functools import partial

import numpy as np

from lanecurve import _native
from lanecurve._columns import Run

from ..errors import TableError
from .window import LINE_END

DELIMITERS = (b",", b";", b"\t", b"|")
_USUAL_COLUMNS = 64
_MOST_COLUMNS = 250_000


class Records:
    """Reads single records of any width. Without a `newline`, both CR and LF end one."""

    def __init__(self, delimiter: bytes, one_line: bool, newline: bytes | None = None) -> None:
        self._any_line_end = newline is None
        line_breaks = "never" if one_line else "unless_in_doubt"
        self._new = partial(
            _native.csv.CsvScanner, delimiter, newline=newline or b"\n", line_breaks=line_breaks
        )
        self._widen(_USUAL_COLUMNS)

    def _widen(self, width: int) -> None:
        self._width, self._scanner = width, self._new(width=width, places=range(width))

    def at(self, text: memoryview, start: int) -> tuple[Run, int]:
        """The cells, none if a quote is broken, and where the record ends."""
        cells, size = self._scanner.record(np.frombuffer(text[start:], np.uint8), self._any_line_end)
        if self._width == _USUAL_COLUMNS and len(cells.starts) in (0, self._width):  # it may be wider
            self._widen(_MOST_COLUMNS + 1)
            return self.at(text, start)
        if len(cells.starts) > _MOST_COLUMNS:
            raise TableError(
                f"a line has more than the limit of {_MOST_COLUMNS:,} columns: remove unused ones"
            )
        return cells, start + size


def line_end(text: memoryview, start: int) -> int:
    match = LINE_END.search(text, start)
    return match.end() if match else len(text)


def first_newline(text: memoryview) -> bytes:
    """The last byte of the first line end outside quotes."""
    ends = (match[1] for match in re.finditer(rb'"[^"]*"|(\r+\n?|\n)', text))
    return bytes(next(filter(None, ends), b"\n")[-1:])
