"""Delimited text without a header: how wide it is, and whether it has the delimiter that was assumed."""

import re
from collections import Counter

import numpy as np

from lanecurve._columns import packed, rows_with

from ..blocks import MAX_ROW_BYTES, Block, Fault
from ..errors import TableError
from ..header import LINES_SEARCHED
from ..wanted import Holds, Schema
from .window import DELIMITERS, Window

_MOST_BYTES_SEARCHED = 4 * MAX_ROW_BYTES


def shape_of(window: Window, delimiter: bytes, schema: Schema) -> tuple[bytes, int]:
    """The line end and the width that most of the first records have."""
    needed = max(schema.numbered().values()) + 1
    shapes: Counter[tuple[bytes, int]] = Counter()
    # The first line end may be a CR that a writer left unquoted in a cell, so LF is tried first.
    for newline in dict.fromkeys([b"\n", window.first_newline()]):
        widths = _first_widths(window, delimiter, newline, schema)
        shapes.update((newline, width) for width in widths if width >= needed)
    if shapes:
        return shapes.most_common(1)[0][0]
    if not widths and not window.is_final:
        raise TableError(
            f"line {window.line}: the first row is too large, or has a quote that stays open too long, to "
            "show the table's width: add a header or, if each line is one row, give --line-breaks never"
        )
    raise TableError(f"no row has {needed} fields: give --delimiter, or check the columns' numbers")


def _first_widths(window: Window, delimiter: bytes, newline: bytes, schema: Schema) -> list[int]:
    """The number of cells in each of the first records that is not blank; 0 if its quote is broken."""
    blank_lines = re.compile(rb"[ \t\r\n%b]*[\r\n]" % re.escape(delimiter))
    widths: list[int] = []
    start = 0
    while len(widths) < LINES_SEARCHED and start < len(window.text):
        start = blank.end() if (blank := blank_lines.match(window.text, start)) else start
        cells, end = window.record(start, delimiter, newline, schema.line_breaks == "never")
        if end < len(window.text) or window.is_final:
            widths.append(len(cells.starts))
            start = end if widths[-1] else window.line_end(start)
        elif len(window.text) <= _MOST_BYTES_SEARCHED:
            window.grow()  # the record may go on
        else:
            break
    return widths


class DelimiterWatch:
    """Stops the run if the data stand next to another delimiter than the one that was assumed.

    A sender can put such text in a cell, so that alone is not enough. There must also be rows that do not
    fit the table, which no CSV library writes, or most rows must have that delimiter in an ENCODED cell.
    """

    def __init__(self, assumed: bytes, schema: Schema) -> None:
        self._assumed, self._seen = assumed, b""
        self._others = b"".join(delimiter for delimiter in DELIMITERS if delimiter != assumed)
        data = schema.data_row.pattern
        self._beside_data = re.compile(
            rb'[%b](?:(?=[" ]{0,2}%b)|(?<=%b.)|(?<=%b".))' % (self._others, data, data, data)
        )
        self._encoded = [column.key for column in schema.columns if column.holds == Holds.ENCODED]
        self._rows = self._odd_rows = 0

    def see(self, text: bytes, block: Block) -> None:
        """`block` has the rows of `text`."""
        self._rows += len(block)
        if any(other in text for other in self._others) and (match := self._beside_data.search(text)):
            self._seen = match[0]
            if ((block.reasons != 0) & (block.reasons != Fault.TOO_LARGE)).any():
                raise self._error()
            is_odd = np.zeros(len(block), bool)
            for cells in (packed(block.cells[key]) for key in self._encoded):
                is_odd[rows_with(cells, np.isin(cells.data, list(self._others)))] = True
            self._odd_rows += int(is_odd.sum())

    def finish(self) -> None:
        if 2 * self._odd_rows > self._rows:
            raise self._error()

    def _error(self) -> TableError:
        seen, assumed = ("tab" if d == b"\t" else f"'{d.decode()}'" for d in (self._seen, self._assumed))
        return TableError(
            f"without a header, the delimiter is taken to be {assumed}, but it may be {seen}: give "
            f"--delimiter {seen} or --delimiter {assumed}"
        )
