"""A file's bytes as blocks: hashed as they are stored, then decompressed, then turned into UTF-8."""

import codecs
import gzip
import hashlib
import io
import itertools
import zlib
from collections.abc import Iterator
from typing import IO, Any

from .._arrow import pa
from .._errors import BallotError
from .inputs import COMPRESSED_SUFFIXES, Input
from .schema import BLOCK_BYTES, Rows

_GZIP = b"\x1f\x8b"
_ZSTD = (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")  # a frame, or the skippable frame that pzstd starts with
_UNSUPPORTED = {
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\xfd7zXZ\x00": "compressed with xz",
    b"BZh91AY": "compressed with bzip2",
    b"ARROW1\x00": "an Arrow IPC file",
}
_MARKS = {  # UTF-32 comes first, as its little-endian mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
codecs.register_error("lanecurve.spoil", lambda error: ("\ud800", error.end))


class Meter:
    """The SHA-256 of one input, and the share of it that has been read."""

    def __init__(self, source: Input) -> None:
        self.share = 0.0
        self._source = source
        self._hash = hashlib.sha256()

    def blocks(self, file: IO[bytes]) -> Iterator[bytes]:
        while block := file.read(BLOCK_BYTES):
            self._hash.update(block)
            if self._source.size:
                self.share = file.tell() / self._source.size
            yield block

    def read_all(self, file: IO[bytes]) -> None:
        file.seek(0)
        for _ in self.blocks(file):
            pass

    def counted(self, stream: Iterator[Rows], total: int) -> Iterator[Rows]:
        """Follow an input whose number of rows is known."""
        for rows in stream:
            self.share += len(rows) / max(total, 1)
            yield rows

    def digest(self) -> str | None:
        """The hash in hex; None for a table in memory, which has no bytes of its own."""
        return self._hash.hexdigest() if self._source.table is None else None


def first_block(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Look at the first block without consuming it."""
    head = next(blocks, b"")
    return head, itertools.chain([head], blocks)


class _BlockFile(io.RawIOBase):
    """Blocks as the file object that decompressors want."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def decompressed(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Undo gzip or zstd, known by their first bytes. A stream that ends early is an error."""
    head, blocks = first_block(blocks)
    for magic, kind in _UNSUPPORTED.items():
        if head.startswith(magic):
            raise BallotError(f"the file is {kind}: unpack it, or save it as CSV, JSON Lines or Parquet")
    if name.lower().endswith(COMPRESSED_SUFFIXES) and len(head) < 4:
        raise BallotError("the compressed file is cut off")
    if not head.startswith((_GZIP, *_ZSTD)):
        yield from blocks
        return
    packed = io.BufferedReader(_BlockFile(blocks))
    try:
        file = (
            gzip.GzipFile(fileobj=packed) if head[:2] == _GZIP else pa.CompressedInputStream(packed, "zstd")
        )
        while block := file.read(BLOCK_BYTES):
            yield block
    except (EOFError, OSError, zlib.error) as error:
        raise BallotError(f"the compressed file is cut off or damaged ({error})") from error


def as_utf8(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Drop a byte-order mark and recode UTF-16 or UTF-32. Bad text stays bad, and fails only its row."""
    head, blocks = first_block(blocks)
    mark = next((mark for mark in _MARKS if head.startswith(mark)), b"")
    encoding = _MARKS.get(mark) or _unmarked_encoding(head)
    blocks = itertools.chain([next(blocks)[len(mark) :]], blocks)
    if encoding == "utf-8":
        yield from blocks
    else:
        for text in codecs.iterdecode(blocks, encoding, "lanecurve.spoil"):
            yield text.encode(errors="surrogatepass")


def _unmarked_encoding(head: bytes) -> str:
    """A table starts with ASCII, so in UTF-16 every other byte is zero."""
    even, odd = head[0:16:2], head[1:16:2]
    if odd and all(even) and not any(odd):
        return "utf-16-le"
    if odd and all(odd) and not any(even):
        return "utf-16-be"
    return "utf-8"
