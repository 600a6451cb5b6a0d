"""Find the delimiter, the line end and the columns of delimited text."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..blocks import BLOCK_BYTES, MAX_ROW_BYTES, values_of
from ..header import LINES_SEARCHED, HeaderSearch
from ..wanted import LONGEST_NAME, Schema, Wanted
from .headerless import shape_of
from .records import DELIMITERS, Records, first_newline, line_end
from .window import Window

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
        window.skip(max(len(bytes(window.text).rstrip(b"\r")), len(window.text) - 8))  # an LF may follow
        window.grow()
    if len(window.text) < BLOCK_BYTES:
        window.grow()
    if not schema.header:
        delimiter = stated or (b"\t" if named == "tsv" else b",")
        newline, width = shape_of(window, delimiter, schema)
        return Layout(delimiter, newline, width, schema.numbered(), is_assumed=stated is None)
    while not (layout := _under_header(window, (stated,) if stated else DELIMITERS, schema, named)):
        window.grow()
    return layout


def _filled_lines(text: memoryview) -> Iterator[tuple[int, int, int]]:
    """The number from 0, the start and the end of each line that has more than empty cells."""
    start = 0
    for number in itertools.count():
        if start == len(text):
            return
        end = line_end(text, start)
        if _FILLED.search(text, start, end):
            yield number, start, end
        start = end


def _ends_in_cr(text: memoryview, header_end: int, schema: Schema) -> bool:
    """Whether CR is the file's line end: the header's may be a stray one above lines that end in LF."""
    if text[header_end - 1] != ord("\r"):
        return False
    rows = bytes(text[header_end:])
    return b"\n" not in rows or not schema.data_row.search(rows) or bool(_LONE_CR.search(rows + b"."))


def _under_header(
    window: Window, delimiters: tuple[bytes, ...], schema: Schema, named: str | None
) -> Layout | None:
    """The header is the first line that names every required column, under the first delimiter that does.

    None if the window ends before that is settled.
    """
    text, search = window.text, HeaderSearch(schema)
    readers = {delimiter: Records(delimiter, schema.line_breaks == "never") for delimiter in delimiters}
    first = b""
    for number, start, end in itertools.islice(_filled_lines(text), LINES_SEARCHED):
        if end == len(text) < MAX_ROW_BYTES and not window.is_final:
            return None
        line = window.line + number
        for delimiter, reader in readers.items():
            cells, record_end = reader.at(text, start)
            names = [(cell or b"")[:LONGEST_NAME].decode(errors="replace") for cell in values_of(cells)]
            if search.is_header(line, names):
                is_spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
                window.skip(record_end)
                newline = b"\r" if _ends_in_cr(text, record_end, schema) else b"\n"
                places = schema.locate(names)
                unused = schema.unused_places(names, places.values())
                return Layout(delimiter, newline, len(names), places, unused, line, is_spaced)
        first = first or bytes(text[start:end])
        search.pass_over(line, bytes(text[start:end]))
    if not schema.bare_list or schema.bare_list.has_cells(first, named is not None):
        raise search.failure()
    return Layout(_NO_DELIMITER, first_newline(text), 1, schema.numbered())
