"""Find the delimiter, the header and the columns at the top of delimited text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ..._errors import BallotError
from ..._reasons import Role
from ..lines import Lines
from ..schema import BLOCK_BYTES, Schema
from .records import TOKEN, Record, line_end, split

_DELIMITERS = (b",", b";", b"\t", b"|")
_NO_DELIMITER = b"\x1f"  # the unit separator, which no key or comment holds
_SEP_LINE = re.compile(rb'"?sep=([^"\r\n])"?[,;\t ]*(?:\r*\n|\r)', re.IGNORECASE)
_TOKEN = re.compile(rb"\s*%b\s*" % TOKEN)
_LINES_SEARCHED = 100
_MAX_COLUMNS = 20_000


@dataclass(frozen=True)
class Layout:
    delimiter: bytes
    width: int
    places: dict[Role, int]


def find_layout(lines: Lines, schema: Schema) -> Layout | None:
    """Consume what stands above the first data row. None if the text is blank."""
    delimiters: tuple[bytes, ...] = _DELIMITERS
    if match := _SEP_LINE.match(lines.peek(1)):
        delimiters = (match[1],)
        lines.skip(match.end())
    if schema.delimiter is not None:
        delimiters = (schema.delimiter.encode(),)
    while (text := lines.peek(BLOCK_BYTES)) and text.isspace():
        lines.skip(len(text))
    if not text:
        return None
    top = _Top(text, lines.newline, lines.number, schema)
    if not schema.header:
        return top.without_header(delimiters)
    layout, end = top.with_header(delimiters)
    lines.skip(end)
    return layout


@dataclass(frozen=True)
class _Top:
    """The first block of a file."""

    text: bytes
    newline: bytes
    first_line: int
    schema: Schema

    def _records(self, delimiter: bytes, start: int = 0) -> Iterator[tuple[int, Record]]:
        """The record that would start on each of the first lines that are not blank, and its place."""
        searched = 0
        while start < len(self.text) and searched < _LINES_SEARCHED:
            end = line_end(self.text, start, self.newline)
            if self.text[start:end].strip(b' \t\r\n",;|'):
                searched += 1
                record = split(self.text, start, delimiter, self.newline, _MAX_COLUMNS)
                if isinstance(record, Record):
                    yield start, record
            start = end

    def with_header(self, delimiters: tuple[bytes, ...]) -> tuple[Layout, int]:
        """The layout under the first line that names every required column, and where the data starts."""
        required = [column for column in self.schema.columns if column.default is None]
        nearest = (-1, False, 0)
        nearest_names: list[str] = []
        headers = []
        for delimiter in delimiters:
            for start, record in self._records(delimiter):
                names = [field[:1000].decode(errors="replace") for field in record.fields]
                found = sum(bool(column.matches(names)) for column in required)
                if found == len(required):
                    headers.append((start, delimiter, record, names))
                    break
                likeness = (found, not re.search(TOKEN, self.text[start : record.end]), len(names))
                if likeness > nearest:
                    nearest, nearest_names = likeness, names
        if not headers:
            return self._headless(nearest_names), 0
        start, delimiter, record, names = min(headers, key=lambda header: header[0])
        self._refuse_data_above(start, delimiter, self.schema.locate(names)[self.schema.marker])
        if all(name.startswith(" ") for name in names[1:]):
            delimiter = self._spaced(delimiter, record.end, len(names))
        return Layout(delimiter, len(names), self.schema.locate(names)), record.end

    def _headless(self, names: list[str]) -> Layout:
        """A bare list, where one may be given; else the error that says what the header lacks."""
        if self.schema.bare and (len(names) <= 1 or "ssh-ed25519 " in names[0]):
            return Layout(_NO_DELIMITER, 1, {self.schema.marker: 0})
        absent = next(c for c in self.schema.columns if c.default is None and not c.matches(names))
        if self.schema.bare:
            advice = "a table of several columns needs a header"
        elif len(names) <= 1:
            advice = "if the fields are separated in another way, give --delimiter or --format"
        else:
            advice = "if the file has no header, give --no-header and the columns' numbers"
        raise BallotError(f"{absent.absent(names)}; {advice}")

    def _refuse_data_above(self, header: int, delimiter: bytes, marker: int) -> None:
        """Titles are dropped uncounted, so none may be a data row, as in a file sorted with its header."""
        start, line = 0, self.first_line
        while start < header:
            end = line_end(self.text, start, self.newline)
            record = split(self.text, start, delimiter, self.newline, _MAX_COLUMNS)
            if isinstance(record, Record) and _has_token(record, marker):
                raise BallotError(
                    f"line {line} looks like a data row but is above the header: put the header first"
                )
            start, line = end, line + 1

    def _spaced(self, delimiter: bytes, start: int, width: int) -> bytes:
        """The delimiter with a space after it, if the rows, like the header, are typed that way."""
        spaced = delimiter + b" "
        fitting = {
            option: sum(len(record.fields) == width for _, record in self._records(option, start))
            for option in (delimiter, spaced)
        }
        return spaced if width > 1 and 2 * fitting[spaced] > fitting[delimiter] else delimiter

    def without_header(self, delimiters: tuple[bytes, ...]) -> Layout:
        """The delimiter and width under which most rows have a signature where it should be."""
        places = {column.role: int(column.name) - 1 for column in self.schema.columns}
        needed = max(places.values()) + 1
        wide = [(d, r) for d in delimiters for _, r in self._records(d) if len(r.fields) >= needed]
        marked = [(d, r) for d, r in wide if _has_token(r, places[self.schema.marker])]
        if not wide:
            raise BallotError(f"no row has {needed} fields: check --delimiter and the columns' numbers")
        if not marked and len({delimiter for delimiter, _ in wide}) > 1:
            raise BallotError("more than one delimiter fits the rows: give --delimiter")
        (delimiter, width), _ = Counter((d, len(r.fields)) for d, r in marked or wide).most_common(1)[0]
        return Layout(delimiter, width, places)


def _has_token(record: Record, place: int) -> bool:
    return place < len(record.fields) and bool(_TOKEN.fullmatch(record.fields[place]))
