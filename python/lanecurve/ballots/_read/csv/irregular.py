"""Delimited rows that are not one regular line: quoted line breaks, wrong widths and stray quotes.

A quote that is never closed must not swallow the rows below it. Whenever a record of several lines is in
doubt, its first line alone is refused and reading goes on with the second.
"""

import re

from ..._arrow import pa
from ..._reasons import MAX_ROW_BYTES, Reason, Role
from ..lines import Lines, is_too_large
from ..schema import BLOCK_BYTES, Rows, Schema
from .layout import Layout
from .records import TOKEN, Broken, Record, closing_quote, line_end, split


class IrregularRows:
    """Reads one file's irregular rows, in order."""

    def __init__(self, lines: Lines, layout: Layout, schema: Schema) -> None:
        self._lines, self._layout, self._schema = lines, layout, schema
        self._most_fields = 2 * layout.width + 16  # bounds how often a line can be scanned again
        self._last_lone_line = 0  # up to this line, no record spans lines
        self._in_huge_field = False
        edge = re.escape(layout.delimiter) if layout.width > 1 else rb"[\r\n]"
        # A key or a signature standing as a field of its own: the sign of a swallowed row.
        self._row_sign = re.compile(
            rb"%b ?%b ?(?:%b|[\r\n]|\Z)|[\r\n]%b ?%b" % (edge, TOKEN, edge, TOKEN, edge)
        )

    def read(self, text: bytes, start: int, line: int) -> tuple[list[bytes] | Reason, int]:
        """The fields of the row at `text[start]`, or its fault, and its end, which may lie past `text`."""
        newline = self._lines.newline
        first_end = line_end(text, start, newline)
        if is_too_large(text, start, first_end):
            return Reason.TOO_LARGE, first_end
        if line <= self._last_lone_line:
            return self._fields(self._split(text[start:first_end], 0)), first_end
        text, record = self._split_ahead(text, start)
        if record is Broken.OPEN_QUOTE and len(text) - start > MAX_ROW_BYTES:
            if not self._row_sign.search(text, first_end - 1):
                self._in_huge_field = True
                return Reason.TOO_LARGE, len(text)
            return Reason.BAD_QUOTE, first_end
        if isinstance(record, Broken) or record.end == first_end:
            return self._fields(record), first_end
        if self._swallows_rows(record):
            self._last_lone_line = line + text.count(newline, start, record.end - 1)
            return Reason.BAD_QUOTE, first_end
        if is_too_large(text, start, record.end):
            return Reason.TOO_LARGE, record.end
        return self._fields(record), record.end

    def finish_block(self) -> None:
        """Consume the rest of a quoted field that went past the row limit, but no line that may be a row."""
        lines = self._lines
        while self._in_huge_field and (text := lines.peek(BLOCK_BYTES)):
            close = closing_quote(text, 0)
            sign = self._row_sign.search(b"\n" + (text if close < 0 else text[:close]))
            self._in_huge_field = close < 0 and not sign
            if self._in_huge_field:
                lines.skip(len(text))
            elif not sign and text[close + 1 : close + 2] in (b"", b"\r", b"\n", self._layout.delimiter[:1]):
                lines.skip(line_end(text, close, lines.newline))
            else:
                lines.skip(text.rfind(lines.newline, 0, sign.start() if sign else close) + 1)

    def _split(self, text: bytes, start: int) -> Record | Broken:
        return split(text, start, self._layout.delimiter, self._lines.newline, self._most_fields)

    def _split_ahead(self, text: bytes, start: int) -> tuple[bytes, Record | Broken]:
        """Split a record, looking as far past `text` as an open quote needs and the row limit allows."""
        while (record := self._split(text, start)) is Broken.OPEN_QUOTE and len(
            text
        ) - start <= MAX_ROW_BYTES:
            longer = self._lines.peek(min(2 * len(text), start + MAX_ROW_BYTES + 1))
            if len(longer) == len(text):
                break
            text = longer
        return text, record

    def _fields(self, record: Record | Broken) -> list[bytes] | Reason:
        if isinstance(record, Broken):
            return Reason.LONG_ROW if record is Broken.TOO_MANY_FIELDS else Reason.BAD_QUOTE
        if len(record.fields) != self._layout.width:
            return Reason.SHORT_ROW if len(record.fields) < self._layout.width else Reason.LONG_ROW
        return record.fields

    def _swallows_rows(self, record: Record) -> bool:
        """Whether two stray quotes may have joined several rows into this well-formed record."""
        newline, places = self._lines.newline, self._layout.places
        doubtful = [i for i, f in enumerate(record.fields) if newline in f and self._row_sign.search(f)]
        if not doubtful:
            return False
        is_signed = self._schema.is_signed
        if not is_signed or doubtful != [places[Role.MESSAGE]] or len(record.fields) != self._layout.width:
            return True
        # A message may hold anything, and its signature shows that it was meant as one.
        cells = {role: pa.array([record.fields[place]], pa.large_binary()) for role, place in places.items()}
        return not is_signed(Rows.of(cells))
