"""The chain of events. Each names the one before it by hash, and refers to the data between the two."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from lanecurve._jobs import BallotError, printable, quoted

from .._problems import AuditLog, Failed
from .members import Archive, Member

TYPES = (
    "Setup",
    "Ballot",
    "EndBallots",
    "EncryptedTally",
    "Shuffle",
    "EndShuffles",
    "PartialDecryption",
    "Result",
)
_MOST_DATA = 5  # of a Setup event, which has the most
_EVENT = re.compile(
    rb'\{(?:"parent":"([0-9a-f]{64})",)?"height":(0|[1-9][0-9]{0,17}),'
    rb'"type":"(\w{1,40})"(?:,"payload":"([0-9a-f]{64})")?\}'
)
# The draft of Belenios 4 keeps the header's version 1. Its first event shows the change: "type":["Setup"].
_TYPE_AS_ARRAY = re.compile(rb'"type"\s*:\s*\[')


class Event(NamedTuple):
    height: int
    type: str
    hash: bytes  # in hex, like the names
    offset: int
    payload_name: bytes | None
    data: dict[bytes, Member]  # all since the event before, by name
    untaken: list[bytes]  # the names in `data` that nothing has referred to yet

    def take(self, name: bytes | str, noun: str) -> Member:
        """The data with this hash, which must stand between this event and the one before."""
        member = self.data.get(name if isinstance(name, bytes) else name.encode(errors="replace"))
        if member is None:
            raise Failed(f"{noun} is not among the data before its event")
        if member.hash != member.name:
            raise Failed(f"{noun} does not have the hash in its name")
        if member.name in self.untaken:
            self.untaken.remove(member.name)
        return member

    def payload(self, noun: str) -> Member:
        if self.payload_name is None:
            raise Failed(f"the {self.type} event has no payload")
        return self.take(self.payload_name, noun)

    def ensure_all_taken(self) -> None:
        if self.untaken:
            raise Failed(_stray(self.untaken[0]))


def _stray(name: bytes) -> str:
    return f"no event refers to the data whose name starts with {quoted(name[:16])}"


def read_events(archive: Archive, log: AuditLog) -> Iterator[Event]:
    """Every event that can be read, whether or not it fits the chain."""
    height, parent, last_type = 0, None, None
    data: dict[bytes, Member] = {}
    for member in archive.members():
        if not member.is_event:
            if member.name in data or len(data) == _MOST_DATA:
                oldest = member.name if member.name in data else next(iter(data))
                log.add(height, _stray(data.pop(oldest).name))
            data[member.name] = member
            continue
        if parent is None and member.hash == member.name and _TYPE_AS_ARRAY.search(member.content):
            raise BallotError(
                f"{archive.name}: the events are in the format of Belenios version 4, which cannot be audited"
            )
        if event := _parse(member, height, parent, data, log):
            height, last_type = event.height, event.type
            yield event
        height, parent, data = height + 1, member.hash, {}
    if data and last_type == "Result":
        log.add(height - 1, "there is data after the result")
    elif data or parent is None:
        missing = "the event of its last data" if data else "its first event"
        raise BallotError(f"{archive.name}: the archive ends before {missing}")


def _parse(
    member: Member, expected: int, parent: bytes | None, data: dict[bytes, Member], log: AuditLog
) -> Event | None:
    match = _EVENT.fullmatch(member.content)
    if member.hash != member.name:
        log.add(expected, "the event does not have the hash in its name")
        # A damaged event must not move the election to a later stage. A setup or a ballot never does, so
        # those two are still checked.
        if not match or match[3] not in (b"Setup", b"Ballot"):
            return None
        return Event(expected, match[3].decode(), member.hash, member.offset, match[4], data, list(data))
    if not match:
        log.add(expected, "the event is not compact JSON with parent, height, type and payload")
        return None
    height, kind = int(match[2]), match[3].decode()
    if kind not in TYPES:
        raise BallotError(f"the event at height {height} has the type {kind}, which cannot be audited")
    if height != expected:
        log.add(height, f"the event should have height {expected}")
    if match[1] != parent:
        log.add(height, "the event's parent is not the event before it")
    return Event(height, kind, member.hash, member.offset, match[4], data, list(data))


def check_continues(hashes: list[bytes], previous: Archive, log: AuditLog) -> None:
    """Add a problem unless the events with these hashes start with all those of the previous archive."""
    damage = AuditLog()
    has_parted = False
    for old, own in zip(
        read_events(previous, damage), itertools.chain(hashes, itertools.repeat(None)), strict=False
    ):
        if old.hash != own and not has_parted:
            has_parted = True
            change = "ends before this event of" if own is None else "differs here from"
            log.add(old.height, printable(f"the archive {change} the previous archive {previous.name}"))
    if damage.problems:
        height, reason = damage.problems[0]
        raise BallotError(f"{previous.name}: at height {height}, {reason}")
