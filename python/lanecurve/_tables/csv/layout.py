"""Find the delimiter and the columns of delimited text: from its header or, without one, its `shape`."""

import itertools
import re
from collections.abc import Iterator

from lanecurve.ballots._reasons import Role

from ..blocks import BLOCK_BYTES
from ..header import LINES_SEARCHED, HeaderSearch, has_key
from ..wanted import LONGEST_NAME, Schema
from .bare import has_cells
from .records import Layout, Records, first_newline, line_end
from .shape import without_header
from .window import Window

_DELIMITERS = (b",", b";", b"\t", b"|")
_NO_DELIMITER = b"\x1f"  # the unit separator, which no key or comment holds
_SEP_LINE = re.compile(rb'"?sep=([^"\r\n])"?([,;|\t ]*)(?:\r*\n|\r)', re.IGNORECASE)
_LONE_CR = re.compile(rb"\r[^\r\n]")
_FILLED = re.compile(rb'[^ \t\r\n",;|]')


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
    return without_header(window, delimiters, schema, named)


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
                readers[delimiter] = Records(delimiter, schema.line_breaks == "never")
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
    return Layout(_NO_DELIMITER, first_newline(text), 1, {Role.PUBLIC_KEY: 0}, is_bare=True)
