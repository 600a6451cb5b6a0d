"""What a run keeps of each verified batch. This runs on the thread or machine that verified the batch."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Integers

from .._count import Counting, Votes, read_votes
from .._report import outcome_records, reject_records
from .._roll import NOT_ON_ROLL, KeyIndex
from .._verify import Ballots

_SAMPLE_BYTES = 1 << 14


@dataclass(frozen=True)
class Findings:
    """What is kept of one batch. Positions count from the batch's first row."""

    rows: int
    valid: int
    rejects: NDArray[np.void]
    votes: list[Votes]
    refusals: dict[int, tuple[int, bytes]]  # by reason: how many valid rows had it, and one such message
    outcomes: NDArray[np.void]


@dataclass(frozen=True)
class Examiner:
    counting: Counting | None  # None to verify only
    follows_all: bool  # whether every row's outcome is wanted
    sought: KeyIndex | None  # the keys of --find, whose rows' outcomes are wanted in any case

    def __call__(self, ballots: Ballots) -> Findings:
        is_valid = ballots.reasons == 0
        votes: list[Votes] = []
        if self.counting:
            refusals, votes = read_votes(
                self.counting, ballots.keys, ballots.messages, is_valid, ballots.lines
            )
            ballots = replace(ballots, reasons=np.where(is_valid, refusals, ballots.reasons))
        rows = np.flatnonzero(ballots.reasons)
        return Findings(
            len(ballots),
            int(np.count_nonzero(is_valid)),
            reject_records(rows, ballots.lines[rows], ballots.reasons[rows], ballots.details[rows]),
            votes,
            _refusals(ballots, rows[is_valid[rows]]),
            self._outcomes(ballots),
        )

    def _outcomes(self, ballots: Ballots) -> NDArray[np.void]:
        rows = np.arange(len(ballots) if self.follows_all else 0)
        if self.sought is not None and not self.follows_all:
            rows = np.flatnonzero(self.sought.voters_of(ballots.keys) != NOT_ON_ROLL)
        keys, has_key = ballots.keys[rows], ballots.has_key[rows]
        voters = np.full(len(rows), NOT_ON_ROLL)
        if self.counting and self.counting.keys:
            voters[has_key] = self.counting.keys.voters_of(keys[has_key])
        return outcome_records(rows, ballots.lines[rows], ballots.reasons[rows], has_key, keys, voters)


def _refusals(ballots: Ballots, rows: Integers) -> dict[int, tuple[int, bytes]]:
    reasons, firsts, counts = np.unique(ballots.reasons[rows], return_index=True, return_counts=True)
    data, starts, lengths, _ = ballots.messages.part(rows[firsts])
    return {
        int(reason): (int(count), data[start:][: min(length, _SAMPLE_BYTES)].tobytes())
        for reason, count, start, length in zip(reasons, counts, starts, lengths, strict=True)
    }
