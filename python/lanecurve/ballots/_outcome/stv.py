"""The single transferable vote, by the Scottish Local Government Elections Order 2007.

The numbers in the comments are those of rules 45 to 52 in its Schedule 1. A ranking of weight w stands for
w ballot papers, which always move together.
"""

import copy
import hashlib
from collections.abc import Hashable

import numpy as np

from lanecurve._types import Integers

from .._count import Rankings, Weights, exact_type, sums_by

DECIMALS = 5
ONE_VOTE: int = 10**DECIMALS  # 48(3) works to five decimal places, so votes are integers in this unit

_NOBODY = -1


class StvCount:
    """The state at the end of a stage. Candidates are the indices of the options."""

    def __init__(self, rankings: Rankings, candidates: int, seats: int) -> None:
        self.papers = int(rankings.weights.sum())  # 45(3)
        self.quota = (self.papers // (seats + 1) + 1) * ONE_VOTE  # 46
        self.seats = seats
        self.continuing = set(range(candidates))
        self.elected: list[int] = []
        self.with_surplus: set[int] = set()  # elected, and their surplus is not yet transferred

        self._weights: Weights = rankings.weights.astype(exact_type((self.papers + 1) * ONE_VOTE))
        self._preferences, self._ends = rankings.options, rankings.sizes.cumsum()
        # For each ranking: the preference that it has reached, who holds it, and the value of one paper.
        self._reached = rankings.starts
        self._holders = self._preferences[self._reached].astype(np.int16)
        self._values = np.full(len(self._holders), ONE_VOTE, np.int32)

        self.votes: list[int] = sums_by(self._holders, self._weights * ONE_VOTE, candidates).tolist()  # 45(2)
        self._standing = dict.fromkeys(self.continuing, 0)
        self._end_stage()

    @property
    def vacancies(self) -> int:
        return self.seats - len(self.elected)

    def next_in_line(self) -> list[int]:
        """Whose papers move next: nobody's if the count is over, and several if a lot must choose."""
        if not self.vacancies:
            return []
        if self.with_surplus:  # 49: the highest surplus goes first
            among, pick = self.with_surplus, max
        else:  # 50(1) and 51: the candidate with the fewest votes is excluded
            among, pick = self.continuing, min
        standing = pick(self._standing[candidate] for candidate in among)
        return sorted(candidate for candidate in among if self._standing[candidate] == standing)

    def run_stage(self, candidate: int) -> None:
        """Transfer the surplus of an elected candidate, or exclude a continuing one."""
        held = np.flatnonzero(self._holders == candidate)
        if candidate in self.with_surplus:
            self.with_surplus.remove(candidate)
            # 48(3): each paper's value becomes surplus * value / votes, and any remainder is ignored.
            votes = self.votes[candidate]
            values, codes = np.unique(self._values[held], return_inverse=True)
            lowered = [(votes - self.quota) * value // votes for value in values.tolist()]
            self._values[held] = np.array(lowered)[codes]
            self.votes[candidate] = self.quota
            self._transfer(held)
        else:
            self.continuing.remove(candidate)
            if len(self.continuing) > self.vacancies:  # 52(2): otherwise no further transfer is made
                self.votes[candidate] = 0
                self._transfer(held)  # 50(4): at the value that each paper came with
        self._end_stage()

    def _transfer(self, moving: Integers) -> None:
        """48(2) and 50(3): each paper goes to its next continuing candidate, or is non-transferable."""
        is_continuing = np.zeros(len(self.votes), bool)
        is_continuing[list(self.continuing)] = True
        self._holders[moving] = _NOBODY
        searching = moving
        while len(searching):
            self._reached[searching] += 1
            searching = searching[self._reached[searching] < self._ends[searching]]
            preferred = self._preferences[self._reached[searching]]
            is_found = is_continuing[preferred]
            self._holders[searching[is_found]] = preferred[is_found]
            searching = searching[~is_found]
        moved = moving[self._holders[moving] != _NOBODY]
        gains = sums_by(self._holders[moved], self._weights[moved] * self._values[moved], len(self.votes))
        self.votes = [votes + gain for votes, gain in zip(self.votes, gains.tolist(), strict=True)]

    def _end_stage(self) -> None:
        # 49(2) and 51(2): equal votes are told apart by the most recent stage at which they were unequal.
        # So a candidate's standing is their rank by votes, and then by their standing at the stage before.
        records = {c: (self.votes[c], self._standing[c]) for c in self.continuing | self.with_surplus}
        rank_of = {record: rank for rank, record in enumerate(sorted(set(records.values())))}
        self._standing = {candidate: rank_of[record] for candidate, record in records.items()}

        self._elect({c for c in self.continuing if self.votes[c] >= self.quota})  # 47
        if len(self.continuing) == self.vacancies:  # 52(1)
            self._elect(set(self.continuing))

    def _elect(self, candidates: set[int]) -> None:
        self.elected += sorted(candidates, key=lambda c: (-self._standing[c], c))
        self.continuing -= candidates
        self.with_surplus |= {c for c in candidates if self.votes[c] > self.quota}  # 48(1)

    def copy(self) -> "StvCount":
        twin = copy.copy(self)
        for name in "continuing", "elected", "with_surplus", "votes", "_reached", "_holders", "_values":
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def fingerprint(self) -> Hashable:
        """Two counts of the same papers that have the same fingerprint go on alike."""
        papers = hashlib.sha256(self._holders.tobytes() + self._values.tobytes()).digest()
        return (
            papers,
            frozenset(self.elected),
            frozenset(self.with_surplus),
            frozenset(self._standing.items()),
        )
