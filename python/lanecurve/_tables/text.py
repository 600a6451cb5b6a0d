"""Text files as UTF-8."""

import codecs
import itertools
import re
from collections.abc import Iterator

from .errors import TableError
from .wanted import Schema

_MARKS = {  # UTF-32 comes first, as its little-endian mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# A lone surrogate is written as bytes that are not UTF-8, so bad text stays bad, and fails only its row.
codecs.register_error("lanecurve.spoil", lambda error: ("\ud800", error.end))


def as_utf8(head: bytes, chunks: Iterator[bytes], schema: Schema) -> Iterator[bytes]:
    """Drop a byte-order mark, and recode. `head` is the first of the chunks."""
    mark = next((mark for mark in _MARKS if head.startswith(mark)), b"")
    encoding = _MARKS.get(mark) or schema.encoding or _unmarked_encoding(head, schema)
    chunks = itertools.chain([next(chunks)[len(mark) :]], chunks)
    if codecs.lookup(encoding).name == "utf-8":
        yield from chunks
        return
    try:
        for text in codecs.iterdecode(chunks, encoding, "lanecurve.spoil"):
            yield text.encode(errors="surrogatepass")
    except UnicodeError as error:
        raise TableError(f"the file is not in {encoding}: check --roll-encoding ({error})") from error


def _unmarked_encoding(head: bytes, schema: Schema) -> str:
    """A header is ASCII, so in UTF-16 every other byte is zero."""
    if not schema.header and re.search(rb"[!-~]{32}", head):  # a key in UTF-8, whatever the first cell holds
        return "utf-8"
    even, odd = head[0:16:2], head[1:16:2]
    if odd and all(even) and not any(odd):
        return "utf-16-le"
    if odd and all(odd) and not any(even):
        return "utf-16-be"
    return "utf-8"
