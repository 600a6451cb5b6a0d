"""The layout of delimited text that has no header, from the shape of its first records."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from lanecurve.ballots._reasons import MAX_ROW_BYTES, Role

from ..blocks import BLOCK_BYTES
from ..errors import TableError
from ..header import LINES_SEARCHED
from ..wanted import Schema
from .records import Layout, Records, first_newline, line_end
from .window import Window

_SIGNATURE = re.compile(rb"\s*(?:\\x)?[A-Za-z0-9+/_=\r\n-]{64,132}\s*")
_MOST_RECORDS_TRIED = 10 * LINES_SEARCHED  # those of empty quoted cells too
_MOST_BYTES_SEARCHED = 4 * MAX_ROW_BYTES


@dataclass
class _Reading:
    """How the first records look under one delimiter."""

    layout: Layout
    fitting: int  # records of the layout's width
    faults: tuple[int, int]  # records that no correct writer would leave, and those that do not even fit
    signatures: int  # records that have something like a signature in its place


def without_header(
    window: Window, delimiters: tuple[bytes, ...], schema: Schema, named: str | None
) -> Layout:
    """A correct writer's records have no fault under its delimiter, whatever the cells hold.

    Senders can make another fit as well. The name then decides, unless the signatures speak against it.
    """
    # The first line end may be a CR that a writer left unquoted in a cell, so LF is tried too.
    newlines = dict.fromkeys([first_newline(window.text[:BLOCK_BYTES]), b"\n"])
    while True:
        readings = [_best_reading(window, delimiter, newlines, schema) for delimiter in delimiters]
        is_settled = all(any(reading.faults) or reading.fitting == LINES_SEARCHED for reading in readings)
        if is_settled or window.is_final or len(window.text) > _MOST_BYTES_SEARCHED:
            break
        window.grow()
    if not window.is_final and {reading.fitting for reading in readings if not any(reading.faults)} == {0}:
        raise TableError(
            f"line {window.line}: the first row is too large, or its quote too long open, to show the "
            "table's shape: add a header or, if each line is one row, give --line-breaks never"
        )
    if not (readings_that_fit := [reading for reading in readings if reading.fitting]):
        needed = readings[0].layout.width
        raise TableError(f"no row has {needed} fields: check --delimiter and the columns' numbers")
    fewest = min(reading.faults for reading in readings_that_fit)
    best = [reading for reading in readings_that_fit if reading.faults == fewest]
    if len(best) == 1:
        return best[0].layout
    usual = b"\t" if named == "tsv" else b","
    most = max(1, *(reading.signatures for reading in best))
    for reading in best:
        if reading.layout.delimiter == usual and reading.signatures == most:
            return replace(reading.layout, has_rival=True)
    raise TableError("more than one delimiter fits the rows: give --delimiter")


def _best_reading(window: Window, delimiter: bytes, newlines: Iterable[bytes], schema: Schema) -> _Reading:
    readings = [_reading(window, delimiter, newline, schema) for newline in newlines]
    return max(readings, key=lambda reading: (reading.fitting, -reading.faults[1]))


def _reading(window: Window, delimiter: bytes, newline: bytes, schema: Schema) -> _Reading:
    places = {column.key: int(column.name) - 1 for column in schema.columns}
    needed, text, start = max(places.values()) + 1, window.text, 0
    reader = Records(delimiter, schema.line_breaks == "never", newline)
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
        start = end if cells else line_end(text, start)
    wide = [cells for cells, _ in records if len(cells) >= needed]
    width, fitting = (Counter(map(len, wide)).most_common(1) or [(needed, 0)])[0]
    flawed = sum(len(cells) != width or not is_strict for cells, is_strict in records)
    signatures = sum(bool(_SIGNATURE.fullmatch(cells[places[Role.SIGNATURE]])) for cells in wide)
    layout = Layout(delimiter, newline, width, places)
    return _Reading(layout, fitting, (flawed, len(records) - fitting), signatures)
