"""Undo compression as a stream. One that is cut off, or is followed by anything else, is an error."""

import gzip
import importlib
import io
import itertools
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from lanecurve._checks import require
from lanecurve._text import quoted

from . import blocks
from .errors import TableError
from .inputs import is_bookkeeping
from .stored import Meter, chunks_of

# The limit on what bzip2, xz, zip and Arrow may unpack to. Keys and signatures hardly compress, so real
# ballots stay below a ratio of 20. gzip and zstd have no limit, as their own formats bound the ratio.
_FREE_BYTES = 256 << 20
_MOST_RATIO = 200
_FEED_BYTES = 1 << 16  # a decompressor copies what is left of its input at the end of each frame


def check_unpacked(unpacked: int, stored: int) -> None:
    if unpacked > _FREE_BYTES + _MOST_RATIO * stored:
        raise TableError(
            f"the file unpacks to more than the limit of {_FREE_BYTES >> 20} MiB plus {_MOST_RATIO} times "
            "its size: if that is right, unpack it first"
        )


def whole_blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes in blocks of one size, however they came, so that no pause can change a reading."""
    size, held = blocks.BLOCK_BYTES, bytearray()
    for chunk in chunks:
        if not held and len(chunk) == size:
            yield chunk
            continue
        held += chunk
        while len(held) >= size:
            yield bytes(memoryview(held)[:size])
            del held[:size]
    if held:
        yield bytes(held)


def peeked(chunks: Iterable[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first block, and all blocks."""
    rest = whole_blocks(chunks)
    head = next(rest, b"")
    return head, itertools.chain([head], rest)


def decompressed(kind: str, chunks: Iterator[bytes], meter: Meter) -> Iterator[bytes]:
    """`kind` is "gzip", "zstd", "bzip2" or "xz"."""
    if kind == "gzip":
        with _damage_named("compressed file"):
            yield from chunks_of(gzip.GzipFile(fileobj=io.BufferedReader(_ChunkFile(chunks))))  # type: ignore[arg-type]
        return
    start, error = _decompressor(kind)
    total = 0
    with _damage_named("compressed file", error):
        for chunk in _frames(start, chunks):
            total += len(chunk)
            if kind != "zstd":
                check_unpacked(total, meter.size)
            yield chunk


def _decompressor(kind: str) -> tuple[Callable[[], Any], type[Exception]]:
    """How to start a frame, and the error for a bad one. Python may be built without any of these."""
    if kind == "bzip2":
        return importlib.import_module("bz2").BZ2Decompressor, OSError
    if kind == "xz":
        lzma = importlib.import_module("lzma")
        return lzma.LZMADecompressor, lzma.LZMAError
    zstd = require("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd", "tables")
    window = zstd.DecompressionParameter.window_log_max
    return lambda: zstd.ZstdDecompressor(options={window: window.bounds()[1]}), zstd.ZstdError


def _frames(start: Callable[[], Any], chunks: Iterator[bytes]) -> Iterator[bytes]:
    """`bz2.open` and `lzma.open` would take a damaged later frame for the end of the file."""
    frame = None
    for chunk in chunks:
        for at in range(0, len(chunk), _FEED_BYTES):
            data = chunk[at : at + _FEED_BYTES]
            while (data := data if frame else data.lstrip(b"\0")) or (frame and not frame.needs_input):
                frame = frame or start()
                yield frame.decompress(data, blocks.BLOCK_BYTES)
                frame, data = (None, frame.unused_data) if frame.eof else (frame, b"")
    if frame:
        raise EOFError("it ends inside a frame")


@contextmanager
def _damage_named(what: str, *errors: type[Exception]) -> Iterator[None]:
    caught: tuple[type[Exception], ...] = (EOFError, OSError, zlib.error, *errors)
    try:
        yield
    except caught as error:
        raise TableError(f"the {what} is cut off or damaged ({error})") from error


@contextmanager
def zip_archive(file: IO[bytes], meter: Meter) -> Iterator[zipfile.ZipFile]:
    """An archive whose stated sizes are within the limit. `zipfile` gives no more than is stated."""
    with _damage_named("zip archive", zipfile.BadZipFile, UnicodeError, NotImplementedError):
        archive = zipfile.ZipFile(file)
    with archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()), meter.size)
        yield archive


def only_member(archive: zipfile.ZipFile) -> tuple[str, Iterator[bytes]]:
    """The name and the bytes of the one file in an archive."""
    members = [
        m for m in archive.infolist() if not (m.is_dir() or any(map(is_bookkeeping, m.filename.split("/"))))
    ]
    if len(members) != 1:
        names = ", ".join(quoted(member.filename) for member in members[:5]) or "none"
        raise TableError(
            f"a zip archive must hold one file, but this has {len(members)} ({names}): unpack it, and name "
            "the files or their folder; save a workbook as .xlsx or CSV"
        )
    if members[0].flag_bits & 1 or members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks the other methods with no bound on memory.
        raise TableError("the zip archive is encrypted, or uses a method other than Deflate: unpack it first")

    def content() -> Iterator[bytes]:
        errors = zipfile.BadZipFile, UnicodeError, NotImplementedError
        with _damage_named("zip archive", *errors), archive.open(members[0]) as file:
            yield from chunks_of(file)

    return members[0].filename, content()


class _ChunkFile(io.RawIOBase):
    """Chunks as the file object that `gzip` wants."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
