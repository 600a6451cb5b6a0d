"""The files inside an archive, read in one pass. Belenios writes an old-style tar with no end blocks.

`tarfile` would take a cut or damaged header for the end of the archive, and is many times slower.
"""

import binascii
import hashlib
import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np

from lanecurve import Messages, hashes
from lanecurve._columns import Run
from lanecurve._jobs import BallotError, naming, quoted

from .._documents import Nodes
from .._problems import Failed

MAX_DATA_BYTES = 1 << 30
MAX_EVENT_BYTES = 4096

_BLOCK = 512
_READ_BYTES = 1 << 20
# The name, the size and the checksum of a regular file that has no link and no ustar prefix.
_HEADER = re.compile(rb"(.{100}).{24}([0-7]{11})[\0 ].{12}([0-7]{6})\0 [0\0]\0.{187}\0", re.DOTALL)
_CHECKSUM = slice(148, 156)
_FIRST_NAME = b"BELENIOS".ljust(100, b"\0")
_DATA, _EVENT = (suffix.ljust(100 - 64, b"\0") for suffix in (b".data.json", b".event.json"))
_LIMITS = {_DATA: MAX_DATA_BYTES, _EVENT: MAX_EVENT_BYTES}


class Member(NamedTuple):
    is_event: bool
    name: bytes  # the hash that it claims, in hex
    hash: bytes  # the hash that it has, in hex
    offset: int
    content: bytes

    @property
    def digest(self) -> bytes:
        return binascii.unhexlify(self.hash)


# What a header says: the name, where the content starts in the bytes at hand, its size, and the checksum.
_Entry: TypeAlias = tuple[bytes, int, int, int]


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
        """Every member after the archive's own header. Many are checked and hashed at a time."""
        with naming(self.name):
            data = self._read(_READ_BYTES)
            if not data.startswith(_FIRST_NAME):
                raise BallotError(
                    "this is not a Belenios archive, an uncompressed tar that starts with BELENIOS"
                )
            while data and not data.startswith(bytes(_BLOCK)):
                offset = self.position - len(data)
                entries, used, needed = _whole_entries(data, offset)
                members = _members(data, entries, offset)
                if offset == 0 and members:
                    _check_header(members.pop(0).content)
                yield from members
                more = self._read(max(needed - len(data), _READ_BYTES))
                if not more and not entries:
                    raise BallotError(f"the archive ends inside a member, at byte {self.position:,}")
                data = data[used:] + more
            while data:  # other programs end a tar with blocks of zeros
                if data.strip(b"\0"):
                    raise BallotError("there is more after the blocks that end the archive")
                data = self._read(_READ_BYTES)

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


def _whole_entries(data: bytes, offset: int) -> tuple[list[_Entry], int, int]:
    """The members that are complete in `data`, where they end, and how long `data` must be for one more."""
    entries: list[_Entry] = []
    at = 0
    while (start := at + _BLOCK) <= len(data):
        if not (match := _HEADER.match(data, at)):
            if data.startswith(bytes(_BLOCK), at):
                break
            raise _no_header(offset + at)
        name, size = match[1], int(match[2], 8)
        limit = _LIMITS.get(name[64:]) if offset + at else MAX_EVENT_BYTES
        if limit is None or size > limit:
            flaw = f"larger than {limit:,} bytes" if limit else "neither data nor an event"
            raise BallotError(f"the member {quoted(name.rstrip(bytes(1)))} is {flaw}")
        if (end := start + size + -size % _BLOCK) > len(data):
            return entries, at, end
        entries.append((name, start, size, int(match[3], 8)))
        at = end
    return entries, at, start


def _no_header(offset: int) -> BallotError:
    return BallotError(f"byte {offset:,} does not start a plain file's tar header")


def _members(data: bytes, entries: list[_Entry], offset: int) -> list[Member]:
    if not entries:
        return []
    _, *numbers = zip(*entries, strict=True)
    starts, sizes, checksums = np.array(numbers, np.int64)
    everything = np.frombuffer(data, np.uint8)
    blocks = everything[: len(data) - len(data) % _BLOCK].reshape(-1, _BLOCK)

    headers = blocks[starts // _BLOCK - 1]
    headers[:, _CHECKSUM] = ord(" ")  # the checksum counts its own bytes as spaces
    if (wrong := headers.sum(axis=1, dtype=np.uint32) != checksums).any():
        raise _no_header(offset + starts[wrong][0] - _BLOCK)
    ends = (starts + sizes)[sizes % _BLOCK > 0]
    is_padding = np.arange(_BLOCK, dtype=np.uint16) >= (ends[:, None] % _BLOCK).astype(np.uint16)
    if (hidden := blocks[ends // _BLOCK] * is_padding).any():
        raise BallotError(f"the padding after byte {offset + ends[hidden.any(axis=1)][0]:,} is not zeros")

    digests = binascii.hexlify(hashes.sha256(Messages._of(Run(everything, starts, sizes))).data, " ", 32)
    return [
        Member(name[64:] == _EVENT, name[:64], own, offset + start, data[start : start + size])
        for (name, start, size, _), own in zip(entries, digests.split(), strict=True)
    ]


def _check_header(content: bytes) -> None:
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
                file: Any = stack.enter_context(open(source, "rb"))
        elif isinstance(source, bytes | bytearray | memoryview):
            name, file = f"<{argument}>", io.BytesIO(source)
        elif isinstance(source, io.BufferedIOBase):
            name, file = f"<{argument}>", source
        else:
            raise TypeError(f"{argument} must be a path, bytes or a binary file, got {type(source).__name__}")
        with naming(name):
            archive = Archive(file, name)
        yield archive
