"""The ballot box: a few dozen bytes for each vote, kept until all are in and can be counted."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._jobs import BallotError, quoted
from lanecurve._types import Bytes, Flags, Integers

from .._growing import GrowingArray
from .._reasons import Reason
from .._roll import Roll, describe_key
from .._row_index import RowIndex
from .answers import Answers
from .duplicates import UndecidableError, resolve
from .totals import ChoiceTotals, QuestionTotals, Winners
from .votes import Abstentions, Choices, Counting, Orders, Votes

_MOST_GROUP_TOTALS = 5_000_000  # groups times options


@dataclass(frozen=True)
class Count:
    """The result, and the rows that were replayed or superseded, in file order."""

    counted: int
    positions: Integers
    lines: Integers
    reasons: Bytes
    instead: Integers  # the position of the row that takes each one's place
    notes: list[str]
    totals: dict[str, int] = field(default_factory=dict)
    questions: dict[str, dict[str, Any]] = field(default_factory=dict)
    groups: dict[str, dict[str, Any]] = field(default_factory=dict)


class _Pile:
    """Who cast some ballots, where they lie in the files, and their order fields."""

    def __init__(self, rows: RowIndex) -> None:
        self.size = 0
        self._rows = rows
        self._columns: dict[str, GrowingArray] = defaultdict(GrowingArray)
        self._huge_orders: dict[int, int] = {}

    def add(self, ballots: Votes | Abstentions, first_position: int) -> None:
        self._columns["positions"].extend(ballots.rows + first_position)
        self._columns["lines"].extend(ballots.lines)
        self._columns["voters"].extend(ballots.voters)
        if ballots.orders is not None:
            self._columns["orders"].extend(ballots.orders.small)
            self._huge_orders.update(
                (self.size + index, order) for index, order in ballots.orders.huge.items()
            )
        self.size += len(ballots.rows)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name].array()

    def orders(self) -> Orders:
        return Orders(self["orders"], self._huge_orders)

    def place(self, index: int) -> str:
        return self._rows.name(int(self["positions"][index]), int(self["lines"][index]))


class Box:
    """Takes each batch's votes, in file order."""

    def __init__(self, counting: Counting, roll: Roll | None, rows: RowIndex) -> None:
        self._settings, self._questions, self._roll = counting.settings, counting.questions, roll
        self._group_names = roll.groups.names if roll and roll.groups else []
        cells = len(self._group_names) * sum(len(question.options) for question in self._questions)
        if cells > _MOST_GROUP_TOTALS:
            raise BallotError(f"--by would give {cells:,} totals, past the limit of {_MOST_GROUP_TOTALS:,}")
        self._votes, self._abstentions = _Pile(rows), _Pile(rows)
        self._digests = GrowingArray()
        self._marks: deque[tuple[int, Choices | list[Answers]]] = deque()  # with the number of votes in each
        self._elections: dict[bytes, int] = {}

    def add(self, votes: Votes, first_position: int) -> None:
        for name, index in votes.elections.items():
            self._elections.setdefault(name, self._votes.size + index)
        self._votes.add(votes, first_position)
        self._digests.extend(votes.digests)
        self._marks.append((len(votes.rows), votes.marks))
        if votes.abstentions is not None:
            self._abstentions.add(votes.abstentions, first_position)
        if len(self._elections) > 1:
            earliest = sorted(self._elections.items(), key=lambda item: item[1])[:2]
            one, other = (f"{quoted(name)} at {self._votes.place(index)}" for name, index in earliest)
            raise BallotError(
                f"the ballots name different elections, {one} and {other}: "
                "give --election, or --no-election-field to count them all"
            )

    @property
    def voters(self) -> NDArray[Any]:
        """The voter of each vote, whether or not it will count."""
        return self._votes["voters"]

    def count(self) -> Count:
        """This empties the box."""
        reasons, instead = self._displace()
        wins, lost = reasons == 0, np.flatnonzero(reasons)
        positions = self._votes["positions"]
        return Count(
            len(wins) - len(lost),
            positions[lost],
            self._votes["lines"][lost],
            reasons[lost],
            positions[instead[lost]],
            self._note_on_abstentions(wins),
            **self._add_up(wins),
        )

    def _displace(self) -> tuple[Bytes, Integers]:
        """For each vote, why it does not count (or 0), and the vote that takes its place."""
        digests, self._digests = self._digests.array(), GrowingArray()
        orders = None if self._settings.order_field is None else _comparable(self._votes.orders())
        try:
            replayed, superseded = resolve(self.voters, digests, orders, self._settings)
        except UndecidableError as clash:
            voter = self.voters[clash.first :]
            who = self._roll.describe(int(voter[0])) if self._roll else describe_key(voter)
            raise BallotError(
                f"cannot choose between the ballots of {who} at {self._votes.place(clash.first)} and "
                f"{self._votes.place(clash.second)}: {clash.why}"
            ) from None
        del digests
        reasons, instead = np.zeros(self._votes.size, np.uint8), np.zeros(self._votes.size, np.int64)
        for reason, displaced in ((Reason.REPLAYED, replayed), (Reason.SUPERSEDED, superseded)):
            reasons[displaced.votes], instead[displaced.votes] = reason, displaced.by
        return reasons, instead

    def _add_up(self, wins: Flags) -> dict[str, Any]:
        """The fields of `Count` that hold totals."""
        roll, group_count = self._roll, max(len(self._group_names), 1)
        total_weight = roll.total_weight if roll else len(wins)
        choices = ChoiceTotals(by_group=bool(self._group_names))
        questions = {q.name: QuestionTotals(q, group_count, total_weight) for q in self._questions}
        counted = np.zeros(group_count, np.int64)
        weights = np.zeros(group_count, roll.weights.dtype if roll else np.int64)
        start = 0
        while self._marks:
            size, marks = self._marks.popleft()
            winners = self._winners(wins[start : start + size], self.voters[start : start + size])
            start += size
            np.add.at(counted, winners.groups, 1)
            np.add.at(weights, winners.groups, winners.weights)
            if isinstance(marks, Choices):
                choices.add(marks, winners)
            else:
                for totals, answers in zip(questions.values(), marks, strict=True):
                    totals.add(answers, winners)

        def result(group: int | None) -> dict[str, Any]:
            if questions:
                return {"questions": {name: totals.result(group) for name, totals in questions.items()}}
            return {"totals": choices.result(group)}

        groups = {
            name: {"counted": int(counted[group]), "weight": int(weights[group]), **result(group)}
            for group, name in enumerate(self._group_names)
        }
        return {**result(None), "groups": groups}

    def _winners(self, flags: Flags, voters: NDArray[Any]) -> Winners:
        roll, voters = self._roll, voters[flags]
        weights = roll.weights[voters] if roll else np.ones(len(voters), np.int64)
        groups = roll.groups.codes[voters] if roll and roll.groups else np.zeros(len(voters), np.int64)
        return Winners(flags, weights, groups)

    def _note_on_abstentions(self, wins: Flags) -> list[str]:
        """A voter who sends a null choice after a vote may believe that it withdraws the vote."""
        votes, nulls = self._votes, self._abstentions
        if not nulls.size or not wins.any() or self._settings.duplicates == "first":
            return []
        standing = np.flatnonzero(wins)
        standing = standing[self.voters[standing].argsort()]
        standing = standing[
            np.minimum(self.voters[standing].searchsorted(nulls["voters"]), len(standing) - 1)
        ]
        if self._settings.order_field is None:
            is_later = nulls["positions"] > votes["positions"][standing]
        else:
            ranks = _comparable(votes.orders(), nulls.orders())
            is_later = ranks[votes.size :] >= ranks[standing]
        ignored = np.flatnonzero(is_later & (self.voters[standing] == nulls["voters"]))
        if not len(ignored):
            return []
        voters = len(np.unique(standing[ignored]))
        return [
            f"{voters:,} voter{'s' * (voters > 1)} sent a later ballot with a null choice, the first at "
            f"{nulls.place(ignored[0])}. Such a ballot is unreadable, so the earlier vote stands. "
            "With --questions it is a blank ballot, which can replace the earlier one."
        ]


def _comparable(*parts: Orders) -> Integers:
    """Integers that compare as the order fields of all `parts`, end to end, do."""
    orders = np.concatenate([part.small for part in parts])
    huge = sorted({order for part in parts for order in part.huge.values()})
    if huge:
        orders = np.unique(orders, return_inverse=True)[1]
        ranks = {order: i + (len(orders) if order > 0 else -len(huge)) for i, order in enumerate(huge)}
        start = 0
        for part in parts:
            for index, order in part.huge.items():
                orders[start + index] = ranks[order]
            start += len(part.small)
    return orders
