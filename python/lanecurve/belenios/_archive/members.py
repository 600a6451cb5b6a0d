"""The files inside an archive, read in one pass. Belenios writes an old-style tar with no end blocks.

`tarfile` would take a cut or damaged header for the end of the archive, and is many times slower.
"""

import binascii
import hashlib
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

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

    def __init__(
        self,
        name: str,
        read: Callable[[int], bytes],
        read_again: Callable[[int, int], bytes] | None = None,
        size: int = 0,
        member: str | None = None,
    ) -> None:
        """`read(size)` gives the next bytes. `read_again(offset, size)` gives earlier ones, if possible.

        `member` is the archive's name inside a zip.
        """
        self.name, self.size, self.position = name, size, 0
        self.descriptor: int | None = None  # of the file, so that no output overwrites it
        self._read_next, self._read_again, self._member = read, read_again, member
        self._digest = hashlib.sha256()

    @property
    def can_reread(self) -> bool:
        return self._read_again is not None

    def summary(self) -> dict[str, Any]:
        """The input's entry in a report, once all of it is read."""
        inside = {"member": self._member} if self._member else {}
        return {"file": self.name, **inside, "bytes": self.position, "sha256": self._digest.hexdigest()}

    def members(self) -> Iterator[Member]:
        """Every member after the archive's own header. Many are checked and hashed at a time."""
        with naming(self.name):
            data = self._read(_READ_BYTES)
            if not data.startswith(_FIRST_NAME):
                raise BallotError(
                    "this is not a Belenios archive, which is an uncompressed tar that starts with BELENIOS, "
                    "or a server's archive.zip"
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
        """The content of a member that `members` gave earlier. Calls must come in the archive's order."""
        assert self._read_again is not None
        with naming(self.name):
            content = self._read_again(offset, size)
            if hashlib.sha256(content).digest() != digest:
                raise BallotError("the file changed during the audit")
        return content

    def _read(self, size: int) -> bytes:
        data = self._read_next(size)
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
            raise BallotError(
                f"at byte {offset + at:,}, the member {quoted(name.rstrip(bytes(1)))} is {flaw}"
            )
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
