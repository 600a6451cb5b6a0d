"""Open what the caller gave: a `.bel` file, or the `archive.zip` that a server gives an administrator."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any

from lanecurve._jobs import BallotError, naming
from lanecurve._tables import TableError, member_chunks, open_zip

from .members import Archive

_ZIP_MAGIC = b"PK\x03\x04"
# Hidden files, such as macOS adds, do not match.
_PUBLIC_ARCHIVE = re.compile(r"(.*/)?public/[^./][^/]*\.bel")


@contextmanager
def opened(argument: str, source: object) -> Iterator[Archive]:
    """`source` is a path, bytes, or a binary file, which stays open."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            name = os.fsdecode(source)
            with naming(name):
                file: Any = stack.enter_context(open(source, "rb"))
        elif isinstance(source, bytes | bytearray | memoryview):
            name, file = f"<{argument}>", io.BytesIO(source)
        elif isinstance(source, io.BufferedIOBase):
            name, file = f"<{argument}>", source
        else:
            raise TypeError(f"{argument} must be a path, bytes or a binary file, got {type(source).__name__}")
        with naming(name):
            archive = _archive_in(file, name, stack)
        with suppress(io.UnsupportedOperation):
            archive.descriptor = file.fileno()
        yield archive


def _archive_in(file: IO[bytes], name: str, stack: ExitStack) -> Archive:
    if not file.seekable():
        return Archive(name, file.read)
    start = file.tell()
    is_zip = file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC
    size = file.seek(0, os.SEEK_END) - start
    file.seek(start)
    if is_zip:
        with _as_ballot_error():
            return _public_archive(stack.enter_context(open_zip(file)), name, size)

    def read_again(offset: int, length: int) -> bytes:
        position = file.tell()
        file.seek(start + offset)
        content = file.read(length)
        file.seek(position)
        return content

    return Archive(name, file.read, read_again, size)


def _public_archive(zipped: zipfile.ZipFile, name: str, stored: int) -> Archive:
    """The zip's other files are confidential, and are never unpacked."""
    found = [info for info in zipped.infolist() if _PUBLIC_ARCHIVE.fullmatch(info.filename)]
    if len(found) != 1:
        raise BallotError(
            f"a server's archive.zip holds one public/UUID.bel, but this zip has {len(found)}: "
            "unpack it, and name the .bel file"
        )
    (info,) = found
    # A compressed file cannot seek, so replaced ballots are read again in a second pass over it.
    first, second = (_Pass(member_chunks(zipped, info, stored)) for _ in range(2))
    return Archive(name, first.read, second.read_at, info.file_size, member=info.filename)


class _Pass:
    """One pass over unpacked bytes, from the first to the last."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._held = bytearray()
        self._position = 0  # of the first byte that is held

    def read(self, size: int) -> bytes:
        return self.read_at(self._position, size)

    def read_at(self, offset: int, size: int) -> bytes:
        """`offset` is not before the end of the last read."""
        while self._position + len(self._held) < offset + size:
            self._drop_before(offset)
            with _as_ballot_error():
                chunk = next(self._chunks, None)
            if chunk is None:
                break
            self._held += chunk
        self._drop_before(offset)
        content = bytes(self._held[:size])
        self._drop_before(offset + size)
        return content

    def _drop_before(self, offset: int) -> None:
        count = min(offset - self._position, len(self._held))
        del self._held[:count]
        self._position += count


@contextmanager
def _as_ballot_error() -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise BallotError(str(error)) from error
