"""The ballot box: it keeps a small record of each ballot, and decides which ballots count."""

import binascii
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Bytes, Integers
from lanecurve.edwards25519 import Points

from .._archive import Archive, Event
from .._problems import AuditLog, Failed
from .check import RECORD, BallotRules, Cast, Verdicts, batches, no_sums, sums_again
from .parse import MISFIT, is_large_misfit

CATEGORIES = ("invalid", "superseded", "counted")
INVALID, SUPERSEDED, COUNTED = range(3)


@dataclass(frozen=True)
class Count:
    """Every ballot, in the archive's order."""

    records: NDArray[np.void]
    categories: Bytes
    others: Integers  # the row that each one repeats or is superseded by, or -1
    reasons: dict[int, str]  # for the ballots that failed a check of their own, by the offset of the event

    def voters(self) -> Integers:
        voters: Integers = self.records["voter"][self.categories == COUNTED]
        return voters

    def reason(self, row: int) -> str:
        """Why a ballot is not counted."""
        if self.others[row] < 0:
            return self.reasons[int(self.records["event"][row])]
        height = self.records["height"][self.others[row]]
        if self.categories[row] == INVALID:
            return f"the ballot is a copy of the one at height {height}"
        return f"the voter's ballot at height {height} counts instead"


class Box:
    def __init__(self, rules: BallotRules | None, log: AuditLog) -> None:
        """Without rules, the setup could not be read, and no ballot can be accepted."""
        self._rules, self._log = rules, log
        self._checked: list[NDArray[np.void]] = [np.empty(0, RECORD)]
        self._refused: list[tuple[int, int, int, int, bytes, int]] = []
        self._reasons: dict[int, str] = {}
        self._sums: Points | None = None
        self._to_shuffle: list[Bytes] = []

    def refuse(self, event: Event, reason: str) -> None:
        """Record a Ballot event whose proofs are never looked at."""
        named = binascii.unhexlify(event.payload_name) if event.payload_name else bytes(32)
        self._refused.append((event.offset, event.height, 0, 0, named, -1))
        self._reasons[event.offset] = reason

    def casts(self, events: Iterable[Event]) -> Iterator[Cast]:
        """The ballots of these events, except those that can be refused without parsing them."""
        for event in events:
            try:
                member = event.payload("the ballot")
            except Failed as failure:
                self.refuse(event, str(failure))
                continue
            if event.untaken:
                with self._log.at(event.height):
                    event.ensure_all_taken()
            if not self._rules:
                self.refuse(event, "the ballot cannot be checked, as the setup could not be read")
            elif is_large_misfit(self._rules.form, member.content):
                self.refuse(event, MISFIT)
            else:
                yield Cast(event.offset, event.height, member.offset, member.digest, member.content)

    def add(self, verdicts: Verdicts) -> None:
        """Batches come in the archive's order."""
        self._checked.append(verdicts.records)
        self._reasons.update(
            (int(verdicts.records["event"][row]), why) for row, why in verdicts.reasons.items()
        )
        self._sums = verdicts.sums if self._sums is None else self._sums + verdicts.sums
        self._to_shuffle.append(verdicts.to_shuffle)

    def count(self) -> Count:
        """Each voter's last valid ballot counts. A copy of an earlier ballot is not valid."""
        records = np.concatenate([*self._checked, np.array(self._refused, RECORD)])
        if self._refused:
            records = records[records["event"].argsort()]
        categories, others = np.full(len(records), INVALID, np.uint8), np.full(len(records), -1)

        sound = np.flatnonzero(records["voter"] >= 0)
        originals = sound[_first_equal(records["digest"][sound].view("S32"))]
        others[sound] = np.where(originals == sound, -1, originals)

        backwards = sound[originals == sound][::-1]
        last = backwards[_first_equal(records["voter"][backwards])]
        others[backwards] = np.where(last == backwards, -1, last)
        categories[backwards] = np.where(last == backwards, COUNTED, SUPERSEDED)
        return Count(records, categories, others, self._reasons)

    def encrypted_tally(self, rules: BallotRules, count: Count, archive: Archive) -> tuple[Points, Bytes]:
        """The weighted sums of the counted ballots, and their ciphertexts to shuffle, as in `Verdicts`.

        The running sums hold every accepted ballot. Those that do not count are read again and subtracted.
        """
        sound = count.records["voter"] >= 0
        counts = count.categories[sound] == COUNTED
        withdrawn = (
            Cast(event, height, offset, bytes(digest), archive.reread(offset, size, bytes(digest)))
            for event, height, offset, size, digest, _ in count.records[sound][~counts]
        )
        sums = no_sums(rules) if self._sums is None else self._sums
        for batch in batches(withdrawn):
            sums -= sums_again(batch, rules)
        none = np.empty((0, len(rules.form.knowledge), 64), np.uint8)
        return sums, np.concatenate([none, *self._to_shuffle])[counts]


def _first_equal(values: NDArray[np.generic]) -> Integers:
    """For each value, the index of the first that equals it."""
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]
