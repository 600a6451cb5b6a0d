"""Find the delimiter and the columns of delimited text: from its header or, without one, from its shape."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lanecurve._engine import kernels

from ..._errors import BallotError
from ..._reasons import MAX_ROW_BYTES, Role
from ..blocks import BLOCK_BYTES, CellKey, values_of
from ..header import LINES_SEARCHED, HeaderSearch, has_key
from ..wanted import LONGEST_NAME, Schema
from .bare import has_cells
from .window import LINE_END, Window

_DELIMITERS = (b",", b";", b"\t", b"|")
_NO_DELIMITER = b"\x1f"  # the unit separator, which no key or comment holds
_SEP_LINE = re.compile(rb'"?sep=([^"\r\n])"?([,;|\t ]*)(?:\r*\n|\r)', re.IGNORECASE)
_LONE_CR = re.compile(rb"\r[^\r\n]")
_FILLED = re.compile(rb'[^ \t\r\n",;|]')
_SIGNATURE = re.compile(rb"\s*(?:\\x)?[A-Za-z0-9+/_=\r\n-]{64,132}\s*")
_USUAL_COLUMNS = 64
_MAX_COLUMNS = 20_000
_MOST_RECORDS_TRIED = 10 * LINES_SEARCHED  # those of empty quoted cells too
_MOST_BYTES_SEARCHED = 4 * MAX_ROW_BYTES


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


def find_layout(window: Window, schema: Schema, named: str | None) -> Layout | None:
    """Use up what stands above the first data row. None if the text is blank."""
    delimiters: tuple[bytes, ...] = _DELIMITERS
    # Without a header, a line that goes on with empty cells may be a sender's row.
    if (match := _SEP_LINE.match(window.text)) and (schema.header or not match[2]):
        delimiters = (bytes(match[1]),)
        window.skip(match.end())
    if schema.delimiter is not None:
        delimiters = (schema.delimiter.encode(errors="surrogateescape"),)
    while not re.search(rb"\S", window.text):
        if window.is_final:
            return None
        window.skip(max(len(bytes(window.text).rstrip(b"\r")), len(window.text) - 8))  # an LF may follow
        window.grow()
    if len(window.text) < BLOCK_BYTES:
        window.grow()
    if schema.header:
        return _under_header(window, delimiters, schema, named)
    return _without_header(window, delimiters, schema, named)


class _Records:
    """Reads single records of any width."""

    def __init__(self, delimiter: bytes, one_line: bool, newline: bytes | None = None) -> None:
        self._any_line_end = newline is None
        self._new = partial(
            kernels.CsvScanner,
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


def _line_end(text: memoryview, start: int) -> int:
    match = LINE_END.search(text, start)
    return match.end() if match else len(text)


def _filled_lines(text: memoryview) -> Iterator[tuple[int, int, int]]:
    """The number from 0, the start and the end of each line that has more than empty cells."""
    start = 0
    for number in itertools.count():
        if start == len(text):
            return
        end = _line_end(text, start)
        if _FILLED.search(text, start, end):
            yield number, start, end
        start = end


def _newline(text: memoryview) -> bytes:
    """The last byte of the first line end outside quotes."""
    ends = (match[1] for match in re.finditer(rb'"[^"]*"|(\r+\n?|\n)', text))
    return bytes(next(filter(None, ends), b"\n")[-1:])


def _ends_in_cr(text: memoryview, header_end: int) -> bool:
    """Whether CR is the file's line end: the header's may be a stray one above lines that end in LF."""
    if text[header_end - 1] != ord("\r"):
        return False
    rows = bytes(text[header_end:])
    return b"\n" not in rows or not has_key(rows) or bool(_LONE_CR.search(rows + b"."))


def _under_header(window: Window, delimiters: tuple[bytes, ...], schema: Schema, named: str | None) -> Layout:
    """The header is the first line that names every required column, under the first delimiter that does."""
    text, search, readers = window.text, HeaderSearch(schema), {}
    first = b""
    for number, start, end in itertools.islice(_filled_lines(text), LINES_SEARCHED):
        for delimiter in delimiters:
            if delimiter not in readers:
                readers[delimiter] = _Records(delimiter, schema.line_breaks == "never")
            cells, record_end = readers[delimiter].at(text, start)
            names = [cell[:LONGEST_NAME].decode(errors="replace") for cell in cells]
            if search.is_header(line := window.line + number, names):
                is_spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
                window.skip(record_end)
                newline = b"\r" if _ends_in_cr(text, record_end) else b"\n"
                places = schema.locate(names)
                return Layout(delimiter, newline, len(names), places, tuple(names), line, is_spaced)
        first = first or bytes(text[start:end])
        search.pass_over(window.line + number, bytes(text[start:end]).decode(errors="replace"))
    if not schema.takes_bare_list or has_cells(first, named is not None):
        raise search.failure()
    return Layout(_NO_DELIMITER, _newline(text), 1, {Role.PUBLIC_KEY: 0}, is_bare=True)


@dataclass
class _Reading:
    """How the first records look under one delimiter."""

    layout: Layout
    fitting: int  # records of the layout's width
    faults: tuple[int, int]  # records that no correct writer would leave, and those that do not even fit
    signatures: int  # records that have something like a signature in its place


def _without_header(
    window: Window, delimiters: tuple[bytes, ...], schema: Schema, named: str | None
) -> Layout:
    """A correct writer's records have no fault under its delimiter, whatever the cells hold.

    Senders can make another fit as well. The name then decides, unless the signatures speak against it.
    """
    # The first line end may be a CR that a writer left unquoted in a cell, so LF is tried too.
    newlines = dict.fromkeys([_newline(window.text[:BLOCK_BYTES]), b"\n"])
    while True:
        readings = [_best_reading(window, delimiter, newlines, schema) for delimiter in delimiters]
        is_settled = all(any(reading.faults) or reading.fitting == LINES_SEARCHED for reading in readings)
        if is_settled or window.is_final or len(window.text) > _MOST_BYTES_SEARCHED:
            break
        window.grow()
    if not window.is_final and {reading.fitting for reading in readings if not any(reading.faults)} == {0}:
        raise BallotError(
            f"line {window.line}: the first row is too large, or its quote too long open, to show the "
            "table's shape: add a header or, if each line is one row, give --line-breaks never"
        )
    if not (readings_that_fit := [reading for reading in readings if reading.fitting]):
        needed = readings[0].layout.width
        raise BallotError(f"no row has {needed} fields: check --delimiter and the columns' numbers")
    fewest = min(reading.faults for reading in readings_that_fit)
    best = [reading for reading in readings_that_fit if reading.faults == fewest]
    if len(best) == 1:
        return best[0].layout
    usual = b"\t" if named == "tsv" else b","
    most = max(1, *(reading.signatures for reading in best))
    for reading in best:
        if reading.layout.delimiter == usual and reading.signatures == most:
            return replace(reading.layout, has_rival=True)
    raise BallotError("more than one delimiter fits the rows: give --delimiter")


def _best_reading(window: Window, delimiter: bytes, newlines: Iterable[bytes], schema: Schema) -> _Reading:
    readings = [_reading(window, delimiter, newline, schema) for newline in newlines]
    return max(readings, key=lambda reading: (reading.fitting, -reading.faults[1]))


def _reading(window: Window, delimiter: bytes, newline: bytes, schema: Schema) -> _Reading:
    places = {column.key: int(column.name) - 1 for column in schema.columns}
    needed, text, start = max(places.values()) + 1, window.text, 0
    reader = _Records(delimiter, schema.line_breaks == "never", newline)
    records: list[tuple[list[bytes], bool]] = []  # the cells, and whether the quotes are RFC 4180's
    blank_lines = re.compile(rb"[ \t\r\n%b]*[\r\n]" % re.escape(delimiter))
    for _ in range(_MOST_RECORDS_TRIED):
        start = blank.end() if (blank := blank_lines.match(text, start)) else start
        if len(records) == LINES_SEARCHED or start == len(text):
            break
        cells, end = reader.at(text, start)
        if end >= len(text) and not window.is_final:
            break  # it may go on
        if not cells or any(cell.strip(b" \t") for cell in cells):
            records.append((cells, reader.is_strict(text[start:end])))
        start = end if cells else _line_end(text, start)
    wide = [cells for cells, _ in records if len(cells) >= needed]
    width, fitting = (Counter(map(len, wide)).most_common(1) or [(needed, 0)])[0]
    flawed = sum(len(cells) != width or not is_strict for cells, is_strict in records)
    signatures = sum(bool(_SIGNATURE.fullmatch(cells[places[Role.SIGNATURE]])) for cells in wide)
    layout = Layout(delimiter, newline, width, places)
    return _Reading(layout, fitting, (flawed, len(records) - fitting), signatures)
