"""Find the delimiter, the line end and the columns of delimited text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from ..blocks import BLOCK_BYTES, MAX_ROW_BYTES, values_of
from ..header import LINES_SEARCHED, Line, find_header, no_header
from ..wanted import LONGEST_NAME, Schema, Wanted
from .headerless import shape_of
from .window import DELIMITERS, Window

_NO_DELIMITER = b"\x1f"  # the unit separator, which no line of a bare list holds
_SEP_LINE = re.compile(rb'"?sep=([^"\r\n])"?([,;|\t ]*)(?:\r*\n|\r)', re.IGNORECASE)
_LONE_CR = re.compile(rb"\r[^\r\n]")
_FILLED = re.compile(rb'[^ \t\r\n",;|]')


@dataclass(frozen=True)
class Layout:
    delimiter: bytes
    newline: bytes
    width: int
    places: dict[Wanted, int]
    unused: dict[str, int] = field(default_factory=dict)
    header_line: int = 0  # 0 if there is no header
    is_spaced: bool = False  # the header has a space after each delimiter, so the rows may too
    is_assumed: bool = False  # neither a header, nor a sep= line, nor an option gave the delimiter


def find_layout(window: Window, schema: Schema, named: str | None) -> Layout | None:
    """Also skips what stands above the first data row. None if the text is blank."""
    stated = None
    # Excel's sep= line. Without a header, one that goes on with empty cells may be a data row.
    if (match := _SEP_LINE.match(window.text)) and (schema.header or not match[2]):
        stated = bytes(match[1])
        window.skip(match.end())
    if schema.delimiter is not None:
        stated = schema.delimiter.encode(errors="surrogateescape")
    while not re.search(rb"\S", window.text):
        if window.is_final:
            return None
        # Blank text is dropped, except for the last CRs, which an LF may follow.
        window.skip(max(len(bytes(window.text).rstrip(b"\r")), len(window.text) - 8))
        window.grow()
    if len(window.text) < BLOCK_BYTES:
        window.grow()
    if schema.header:
        return _from_header(window, (stated,) if stated else DELIMITERS, schema, named is not None)
    delimiter = stated or (b"\t" if named == "tsv" else b",")
    newline, width = shape_of(window, delimiter, schema)
    return Layout(delimiter, newline, width, schema.numbered(), is_assumed=stated is None)


def _from_header(window: Window, delimiters: Sequence[bytes], schema: Schema, named_as_table: bool) -> Layout:
    """The layout that the header shows or, if there is none, that of a bare list."""
    bare, lines = schema.bare_list, partial(_first_lines, window, delimiters, schema)
    if not (header := find_header(lines(), schema)):
        if not bare or bare.has_cells(next((line.text for line in lines()), b""), named_as_table):
            raise no_header(lines(), schema)
        return Layout(_NO_DELIMITER, b"\n", 1, schema.numbered())  # in one column, CR ends a line too
    names, newline = header.cells, b"\r" if _ends_in_cr(window.text, header.end, schema) else b"\n"
    places = schema.locate(names)
    unused = schema.unused_places(names, places.values())
    is_spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
    window.skip(header.end)
    return Layout(header.delimiter, newline, len(names), places, unused, header.number, is_spaced)


def _first_lines(window: Window, delimiters: Sequence[bytes], schema: Schema) -> Iterator[Line]:
    """The lines that could be the header: the first that have more than empty cells."""
    start, number, searched = 0, window.line, 0
    while start < len(window.text) and searched < LINES_SEARCHED:
        end = window.line_end(start)
        if _FILLED.search(window.text, start, end):
            if end == len(window.text) < MAX_ROW_BYTES and not window.is_final:
                window.grow()  # the line may go on
                continue
            searched += 1
            for delimiter in delimiters:
                cells, record_end = window.record(start, delimiter, None, schema.line_breaks == "never")
                names = [(cell or b"")[:LONGEST_NAME].decode(errors="replace") for cell in values_of(cells)]
                yield Line(number, bytes(window.text[start:end]), names, delimiter, record_end)
        start, number = end, number + 1


def _ends_in_cr(text: memoryview, header_end: int, schema: Schema) -> bool:
    """Whether CR is the file's line end: the header's may be a stray one above lines that end in LF."""
    if text[header_end - 1] != ord("\r"):
        return False
    rows = bytes(text[header_end:])
    return b"\n" not in rows or not schema.data_row.search(rows) or bool(_LONE_CR.search(rows + b"."))
