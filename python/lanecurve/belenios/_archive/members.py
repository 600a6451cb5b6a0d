"""The files inside an archive, read in one pass. Belenios writes an old-style tar with no end blocks.

`tarfile` would take a cut or damaged header for the end of the archive, and is many times slower.
"""

import hashlib
import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any, NamedTuple

from lanecurve.ballots import BallotError
from lanecurve.ballots._report import naming, quoted

from .._documents import Nodes
from .._problems import Failed

MAX_DATA_BYTES = 1 << 30
MAX_EVENT_BYTES = 4096

_BLOCK = 512
_BUFFER_BYTES = 1 << 20
# The name, the size and the checksum of a regular file that has no link and no ustar prefix.
_HEADER = re.compile(rb"(.{100}).{24}([0-7]{11})[\0 ].{12}([0-7]{6})\0 [0\0]\0.{187}\0", re.DOTALL)
_NAME = re.compile(rb"([0-9a-f]{64})\.(data|event)\.json\0+")


class Member(NamedTuple):
    is_event: bool
    name: str  # the hash that it claims, in hex
    digest: bytes  # the hash that it has
    offset: int
    content: bytes

    @property
    def is_intact(self) -> bool:
        return self.digest.hex() == self.name


class Archive:
    """An open archive. What goes wrong in reading it is a BallotError that names it."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name, self.position = name, 0
        self._file, self._digest = file, hashlib.sha256()
        self._start = self.size = 0
        self.descriptor: int | None = None
        with suppress(io.UnsupportedOperation):
            self.descriptor = file.fileno()
        self.can_reread = file.seekable()
        if self.can_reread:
            self._start = file.tell()
            self.size = file.seek(0, os.SEEK_END) - self._start
            file.seek(self._start)

    def summary(self) -> dict[str, Any]:
        """The input's entry in a report, once all of it is read."""
        return {"file": self.name, "bytes": self.position, "sha256": self._digest.hexdigest()}

    def members(self) -> Iterator[Member]:
        with naming(self.name):
            self._check_first_member()
            while (header := self._read(_BLOCK)) and header != bytes(_BLOCK):
                name, size = self._parse(header)
                if not (match := _NAME.fullmatch(name)):
                    shown = quoted(name.rstrip(b"\0"))
                    raise BallotError(f"the member {shown} is neither data nor an event")
                is_event, offset = match[2] == b"event", self.position
                content = self._content(size, MAX_EVENT_BYTES if is_event else MAX_DATA_BYTES)
                yield Member(is_event, match[1].decode(), hashlib.sha256(content).digest(), offset, content)
            while rest := self._read(_BUFFER_BYTES):  # other programs end a tar with blocks of zeros
                if rest.strip(b"\0"):
                    raise BallotError("there is more after the blocks that end the archive")

    def reread(self, offset: int, size: int, digest: bytes) -> bytes:
        """The content of a member that `members` gave earlier."""
        with naming(self.name):
            self._file.seek(self._start + offset)
            content = self._file.read(size)
            self._file.seek(self._start + self.position)
            if hashlib.sha256(content).digest() != digest:
                raise BallotError("the file changed during the audit")
        return content

    def _read(self, size: int) -> bytes:
        data = self._file.read(size)
        self._digest.update(data)
        self.position += len(data)
        return data

    def _parse(self, header: bytes) -> tuple[bytes, int]:
        if len(header) < _BLOCK:
            raise BallotError(f"the archive ends inside a member, at byte {self.position:,}")
        match = _HEADER.match(header)
        # The checksum counts its own eight bytes as spaces.
        if not match or int(match[3], 8) != sum(header.rstrip(b"\0")) - sum(header[148:156]) + 8 * ord(" "):
            raise BallotError(f"byte {self.position - _BLOCK:,} does not start a plain file's tar header")
        return match[1], int(match[2], 8)

    def _content(self, size: int, limit: int) -> bytes:
        if size > limit:
            raise BallotError(f"the member at byte {self.position:,} is larger than {limit:,} bytes")
        content, padding = self._read(size), self._read(-size % _BLOCK)
        if len(content) + len(padding) != size + -size % _BLOCK:
            raise BallotError(f"the archive ends inside a member, at byte {self.position:,}")
        if padding != bytes(len(padding)):
            raise BallotError(f"the padding before byte {self.position:,} is not zeros")
        return content

    def _check_first_member(self) -> None:
        header = self._read(_BLOCK)
        if header[:100] != b"BELENIOS".ljust(100, b"\0"):
            raise BallotError("this is not a Belenios archive, an uncompressed tar that starts with BELENIOS")
        content = self._content(self._parse(header)[1], MAX_EVENT_BYTES)
        try:
            version, timestamp = Nodes.of(content, "the archive's header").some_fields("version", "timestamp")
            if version.integer() != 1:
                raise BallotError(f"the archive has version {version.integer()}; only 1 can be audited")
            timestamp.weights()
        except Failed as failure:
            raise BallotError(str(failure)) from None


@contextmanager
def opened(argument: str, source: object) -> Iterator[Archive]:
    """`source` is a path, the archive's bytes, or a binary file, which stays open."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            name = os.fsdecode(source)
            with naming(name):
                file: Any = stack.enter_context(open(source, "rb", _BUFFER_BYTES))
        elif isinstance(source, bytes | bytearray | memoryview):
            name, file = f"<{argument}>", io.BytesIO(source)
        elif isinstance(source, io.BufferedIOBase):
            name, file = f"<{argument}>", source
        else:
            raise TypeError(f"{argument} must be a path, bytes or a binary file, got {type(source).__name__}")
        with naming(name):
            archive = Archive(file, name)
        yield archive
