"""Undo compression as a stream. One that is cut off, or is followed by anything else, is an error."""

import importlib
import itertools
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from lanecurve._checks import require
from lanecurve._text import quoted

from . import blocks
from .errors import TableError, damage_named
from .inputs import is_bookkeeping
from .stored import Meter, chunks_of

# The limit on what any layer of any compression may unpack to, against the size of the file as it is
# stored. Real tables stay below a ratio of 20.
_FREE_BYTES = 256 << 20
_MOST_RATIO = 200
_FEED_BYTES = 1 << 16  # a decompressor copies what is left of its input at the end of each frame
_ZIP_ERRORS = zipfile.BadZipFile, zlib.error, NotImplementedError


def check_unpacked(unpacked: int, stored: int) -> None:
    if unpacked > _FREE_BYTES + _MOST_RATIO * stored:
        raise TableError(
            f"the file unpacks to more than the limit of {_FREE_BYTES >> 20} MiB plus {_MOST_RATIO} times "
            "its size: if that is right, unpack it first, or write it without compression"
        )


def whole_blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes in blocks of fixed sizes, which make pipes and files parse alike."""
    sizes, held = blocks.text_sizes(), bytearray()
    size = next(sizes)
    for chunk in chunks:
        if not held and len(chunk) == size:
            yield chunk
            size = next(sizes)
            continue
        held += chunk
        while len(held) >= size:
            yield bytes(memoryview(held)[:size])
            del held[:size]
            size = next(sizes)
    if held:
        yield bytes(held)


def peeked(chunks: Iterable[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first block, and all blocks."""
    rest = whole_blocks(chunks)
    head = next(rest, b"")
    return head, itertools.chain([head], rest)


def decompressed(kind: str, chunks: Iterator[bytes], meter: Meter) -> Iterator[bytes]:
    """`kind` is "gzip", "zstd", "bzip2" or "xz"."""
    start, error = _decompressor(kind)
    total = 0
    with damage_named("compressed file", error):
        for chunk in _frames(start, chunks):
            total += len(chunk)
            check_unpacked(total, meter.size)
            yield chunk


def _decompressor(kind: str) -> tuple[Callable[[], Any], type[Exception]]:
    """How to start a frame, and the error for a bad one. Python may be built without bz2 or lzma."""
    if kind == "gzip":
        return lambda: zlib.decompressobj(16 + zlib.MAX_WBITS), zlib.error  # 16 asks for gzip's header
    if kind == "bzip2":
        return importlib.import_module("bz2").BZ2Decompressor, OSError
    if kind == "xz":
        lzma = importlib.import_module("lzma")
        return lzma.LZMADecompressor, lzma.LZMAError
    zstd = require("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd", "tables")
    window = zstd.DecompressionParameter.window_log_max
    return lambda: zstd.ZstdDecompressor(options={window: window.bounds()[1]}), zstd.ZstdError


def _frames(start: Callable[[], Any], chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Unpack frame after frame. `bz2.open` and `lzma.open` take a damaged later one for the file's end."""
    frame = None
    for chunk in chunks:
        for at in range(0, len(chunk), _FEED_BYTES):
            data = chunk[at : at + _FEED_BYTES]
            while data or not getattr(frame, "needs_input", True):
                if not frame and not (data := data.lstrip(b"\0")):  # zeros may pad the frames
                    break
                frame = frame or start()
                yield frame.decompress(data, blocks.BLOCK_BYTES)
                # zlib hands back the input that it has not used yet; the others keep it.
                data = frame.unused_data if frame.eof else getattr(frame, "unconsumed_tail", b"")
                frame = None if frame.eof else frame
    if frame:
        raise EOFError("it ends inside a frame")


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    with damage_named("zip archive", *_ZIP_ERRORS):
        return zipfile.ZipFile(file)


def only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = [member for member in archive.infolist() if not member.is_dir()]
    files = [member for member in files if not any(map(is_bookkeeping, member.filename.split("/")))]
    if len(files) != 1:
        names = ", ".join(quoted(member.filename) for member in files[:5]) or "none"
        raise TableError(
            f"a zip archive must hold one file, but this has {len(files)} ({names}): unpack it, and name "
            "the files or their folder; save a workbook as .xlsx or CSV"
        )
    return files[0]


def member_chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo, stored: int) -> Iterator[bytes]:
    """The bytes of one file in an archive that is stored in `stored` bytes."""
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks the other methods with no bound on memory.
        raise TableError("the zip archive is encrypted, or uses a method other than Deflate: unpack it first")
    check_unpacked(member.file_size, stored)  # zipfile gives no more than the stated size
    with damage_named("zip archive", *_ZIP_ERRORS), archive.open(member) as file:
        yield from chunks_of(file)
