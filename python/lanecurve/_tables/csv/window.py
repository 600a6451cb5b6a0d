"""The part of a text that is in memory, and its single lines and records."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lanecurve import _native
from lanecurve._columns import Run

from ..errors import TableError

DELIMITERS = (b",", b";", b"\t", b"|")
LINE_END = re.compile(rb"\r{0,7}\n|\r")  # as the scanner has it
_USUAL_COLUMNS = 64
_MOST_COLUMNS = 250_000


class Window:
    """`text` is what has been read and not yet used. `line` is the number of its first line, from 1."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self.text = memoryview(b"")
        self.is_final = False
        self.line = 1
        self.grow()

    def grow(self) -> None:
        """Read at least as much again, so that a long row is scanned only a few times."""
        parts, added = [bytes(self.text)], 0  # other threads can run during a join, if its parts are bytes
        while added <= len(self.text) and not self.is_final:
            chunk = next(self._chunks, None)
            self.is_final = chunk is None
            parts.append(chunk or b"")
            added += len(parts[-1])
        self.text = memoryview(b"".join(parts))

    def skip(self, size: int) -> None:
        self.line += len(LINE_END.findall(self.text[:size]))
        self.text = self.text[size:]

    def line_end(self, start: int) -> int:
        match = LINE_END.search(self.text, start)
        return match.end() if match else len(self.text)

    def first_newline(self) -> bytes:
        """The last byte of the first line end outside quotes."""
        ends = (match[1] for match in re.finditer(rb'"[^"]*"|(\r+\n?|\n)', self.text))
        return bytes(next(filter(None, ends), b"\n")[-1:])

    def record(self, start: int, delimiter: bytes, newline: bytes | None, one_line: bool) -> tuple[Run, int]:
        """A record's cells (none if a quote is broken) and its end. Without `newline`, CR or LF ends it."""
        text = np.frombuffer(self.text[start:], np.uint8)
        for width in _USUAL_COLUMNS, _MOST_COLUMNS + 1:
            cells, size = _scanner(delimiter, newline or b"\n", one_line, width).record(text, newline is None)
            if 0 < len(cells.starts) < width:
                break
        if len(cells.starts) > _MOST_COLUMNS:
            raise TableError(
                f"a line has more than the limit of {_MOST_COLUMNS:,} columns: remove unused ones"
            )
        return cells, start + size


@lru_cache(2 * len(DELIMITERS))  # a wide one is slow to make
def _scanner(delimiter: bytes, newline: bytes, one_line: bool, width: int) -> _native.csv.CsvScanner:
    breaks = "never" if one_line else "unless_in_doubt"
    return _native.csv.CsvScanner(
        delimiter, newline=newline, line_breaks=breaks, width=width, places=range(width)
    )
