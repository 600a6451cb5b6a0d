"""A file's bytes as they are stored, and the proof that its hash is of the very bytes that were read."""

import hashlib
import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from lanecurve._checks import require

from . import blocks
from .errors import TableError, naming
from .inputs import Input

_PIECE_BYTES = 1 << 16
_PAUSE_SECONDS = 0.005
_CHANGED = "the file changed while it was being read"


@contextmanager
def opened(source: Input) -> Iterator[IO[bytes]]:
    """The input's bytes. Errors name it. A file must stay as it was, or nobody could check its hash."""
    with naming(source.name):
        if source.path is None and sys.stdin is None:
            raise TableError("standard input is closed")
        with open(source.path, "rb") if source.path else nullcontext(sys.stdin.buffer) as file:
            before = os.fstat(file.fileno()) if source.size is not None else None
            yield file
            if before:
                after = os.fstat(file.fileno())
                if (after.st_size, after.st_mtime_ns) != (source.size, before.st_mtime_ns):
                    raise TableError(_CHANGED)


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    """Everything up to the end of a file or a pipe, in chunks of no fixed size."""
    while (chunk := file.read(blocks.BLOCK_BYTES)) != b"":
        if chunk is None:  # a non-blocking pipe has paused, which is not its end
            time.sleep(_PAUSE_SECONDS)
        else:
            yield chunk


class Meter:
    """The SHA-256 of one input, and the share of it that has been read."""

    def __init__(self, source: Input) -> None:
        self.share = 0.0
        self.size = 0  # of what has been read
        self._source = source
        self._hash = hashlib.sha256()
        self._given: str | None = None

    def chunks(self, file: IO[bytes]) -> Iterator[bytes]:
        """Read a file in order, hashing what is given."""
        for chunk in chunks_of(file):
            self._hash.update(chunk)
            self.size += len(chunk)
            self.share = self.size / self._source.size if self._source.size else 0.0
            yield chunk

    @contextmanager
    def witnessed(self, file: IO[bytes]) -> Iterator[IO[bytes]]:
        """Read a file in any order. It is hashed afterwards, and must still hold what was read."""
        witness = Witness()
        self.size = self._source.size or 0
        yield witness.watch(file, self._source)
        self._given = witness.confirm(_fingerprint(file, self._source))

    def digest(self) -> str | None:
        """The hash in hex; None for a table in memory, which has no bytes of its own."""
        return self._given or self._hash.hexdigest() if self._source.table is None else None


class Fingerprint(NamedTuple):
    """The hash of a file, and the tag of each of its pieces, from one reading."""

    sha256: str
    pieces: list[bytes]


def fingerprint_of(source: Input) -> Fingerprint:
    with opened(source) as file:
        return _fingerprint(file, source)


def _tagger(source: Input) -> Callable[[int, bytes], bytes]:
    """GMAC of a numbered piece, which is several times as fast as a hash.

    The key and the tags never leave the run, so whoever changes the file cannot make two pieces agree.
    """
    cipher = require("cryptography.hazmat.primitives.ciphers.aead", "tables").AESGCM(source.tag_key)
    return lambda number, piece: bytes(cipher.encrypt(number.to_bytes(12, "big"), b"", piece))


def _fingerprint(file: IO[bytes], source: Input) -> Fingerprint:
    whole, tag = hashlib.sha256(), _tagger(source)
    pieces: list[bytes] = []
    file.seek(0)
    while piece := file.read(_PIECE_BYTES):
        whole.update(piece)
        pieces.append(tag(len(pieces), piece))
    return Fingerprint(whole.hexdigest(), pieces)


@dataclass
class Witness:
    """What was read of a file whose format is not read in order, perhaps on several machines."""

    seen: set[tuple[int, bytes]] = field(default_factory=set)  # the number and the tag of each piece

    def watch(self, file: IO[bytes], source: Input) -> IO[bytes]:
        return io.BufferedReader(_WatchedFile(file, self, source), _PIECE_BYTES)

    def confirm(self, fingerprint: Fingerprint) -> str:
        """The file's hash, once it is known to be of the bytes that were read."""
        if not self.seen <= set(enumerate(fingerprint.pieces)):
            raise TableError(_CHANGED)
        return fingerprint.sha256


class _WatchedFile(io.RawIOBase):
    """Reads whole pieces only, and shows each to a witness."""

    def __init__(self, file: IO[bytes], witness: Witness, source: Input) -> None:
        self._file, self._witness, self._tag = file, witness, _tagger(source)
        self._size, self._position = file.seek(0, os.SEEK_END), 0
        self._number, self._piece = -1, b""
        self._load(max(self._size - 1, 0) // _PIECE_BYTES)  # which vouches for the size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("a place before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        number, start = divmod(self._position, _PIECE_BYTES)
        self._load(number)
        part = memoryview(self._piece)[start : start + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)

    def _load(self, number: int) -> None:
        if number != self._number:
            self._file.seek(number * _PIECE_BYTES)
            self._number, self._piece = number, self._file.read(_PIECE_BYTES)
            self._witness.seen.add((number, self._tag(number, self._piece)))
