"""The one place where a file's bytes become text."""

import codecs
import itertools
from collections.abc import Iterable, Iterator

_ENCODING_OF_MARK = {  # UTF-32 comes first, as its little-endian mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# What does not decode becomes a lone surrogate. That is not UTF-8 either, so only its own row fails.
codecs.register_error("lanecurve.spoil", lambda error: ("\ud800", error.end))


def utf8_chunks(chunks: Iterable[bytes], encoding: str = "utf-8") -> Iterator[bytes]:
    """A stream of text in UTF-8. A byte-order mark in the first chunk is dropped, and overrules `encoding`.

    Bad text stays bad, for the caller to find. Only a codec that needs a mark raises UnicodeError.
    """
    chunks = iter(chunks)
    first = next(chunks, b"")
    mark = next(filter(first.startswith, _ENCODING_OF_MARK), b"")
    encoding = _ENCODING_OF_MARK.get(mark, encoding)
    chunks = itertools.chain([first.removeprefix(mark)], chunks)
    if codecs.lookup(encoding).name == "utf-8":
        return chunks
    texts = codecs.iterdecode(chunks, encoding, "lanecurve.spoil")
    return (text.encode(errors="surrogatepass") for text in texts)


def as_utf8(data: bytes) -> bytes:
    """A whole file in UTF-8, as `utf8_chunks` gives it."""
    return b"".join(utf8_chunks([data]))
