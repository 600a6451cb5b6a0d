"""The ballot box: a few dozen bytes for each vote, kept until all are in and can be counted."""

from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._jobs import BallotError, quoted
from lanecurve._types import Bytes, Flags, Integers

from .._growing import GrowingArray
from .._reasons import Reason
from .._roll import Roll, describe_key
from .._row_index import RowIndex
from .._settings import VoteSettings
from .answers import Answers
from .doubts import check_answers
from .duplicates import UndecidableError, check_one_key_each, resolve
from .questions import Questionnaire
from .rankings import Rankings
from .totals import ChoiceTotals, CountedVotes, QuestionTotals
from .votes import Choices, Counting, Orders, Votes

_MOST_GROUP_TOTALS = 5_000_000  # groups times options


@dataclass(frozen=True)
class Totals:
    """What the counted ballots add up to. `whole` and `groups` are in the form that the report gives."""

    weight: int
    whole: dict[str, Any]  # "totals" and "blank", or "questions"
    groups: dict[str, dict[str, Any]]
    rankings: dict[str, Rankings]  # of each ranked question


@dataclass(frozen=True)
class Count:
    """The totals, and the rows that were replayed or superseded, in file order."""

    counted: int
    positions: Integers
    lines: Integers
    reasons: Bytes
    instead: Integers  # the position of the row that takes each one's place
    totals: Totals
    asked: Questionnaire | None
    roll_weight: int  # 0 without a roll


class Box:
    """Takes each batch's votes, in file order."""

    def __init__(self, counting: Counting, roll: Roll | None, rows: RowIndex) -> None:
        self._counting, self._settings, self._roll, self._rows = counting, counting.settings, roll, rows
        self._group_names = roll.groups.names if roll and roll.groups else []
        cells = len(self._group_names) * sum(len(question.options) for question in counting.questions)
        if cells > _MOST_GROUP_TOTALS:
            raise BallotError(f"--by would give {cells:,} totals, past the limit of {_MOST_GROUP_TOTALS:,}")
        self._size = 0
        self._columns: dict[str, GrowingArray] = defaultdict(GrowingArray)
        self._huge_orders: dict[int, int] = {}
        self._marks: deque[tuple[int, Choices | list[Answers]]] = deque()  # with the number of votes in each
        self._elections: dict[bytes, int] = {}
        self._refused_without_election = False

    def add(self, votes: Votes, first_position: int) -> None:
        self._columns["positions"].extend(votes.rows + first_position)
        for name in "lines", "voters", "digests", "has_election_field":
            self._columns[name].extend(getattr(votes, name))
        if votes.key_places is not None:
            self._columns["key_places"].extend(votes.key_places)
        if votes.orders is not None:
            self._columns["orders"].extend(votes.orders.small)
            self._huge_orders |= {self._size + index: order for index, order in votes.orders.huge.items()}
        for election, index in votes.elections.items():
            self._elections.setdefault(election, self._size + index)
        self._refused_without_election |= votes.refused_without_election
        self._marks.append((len(votes.rows), votes.marks))
        self._size += len(votes.rows)
        if len(self._elections) > 1:
            earliest = sorted(self._elections.items(), key=lambda item: item[1])[:2]
            one, other = (f"{quoted(name)} at {self._place(index)}" for name, index in earliest)
            raise BallotError(
                f"the ballots name different elections, {one} and {other}: "
                "give --election, or --no-election-field to count them all"
            )

    @property
    def voters(self) -> NDArray[Any]:
        """The voter of each vote, whether or not it will count."""
        return self._column("voters")

    def count(self) -> Count:
        """Choose each voter's ballot and add them up. This empties the box."""
        reasons, instead = self._displace()
        wins, lost = reasons == 0, np.flatnonzero(reasons)
        self._check_election_field(wins)
        positions = self._column("positions")
        return Count(
            counted=len(wins) - len(lost),
            positions=positions[lost],
            lines=self._column("lines")[lost],
            reasons=reasons[lost],
            instead=positions[instead[lost]],
            totals=self._add_up(wins),
            asked=self._counting.asked,
            roll_weight=self._roll.total_weight if self._roll else 0,
        )

    def _column(self, name: str) -> NDArray[Any]:
        return self._columns[name].array()

    def _place(self, vote: int) -> str:
        return self._rows.name(int(self._column("positions")[vote]), int(self._column("lines")[vote]))

    def _displace(self) -> tuple[Bytes, Integers]:
        """For each vote, why it does not count (or 0), and the vote that takes its place."""
        digests = self._column("digests")
        del self._columns["digests"]  # the largest column is freed as soon as it has served
        orders = None
        if self._settings.order_field is not None:
            orders = _comparable(Orders(self._column("orders"), self._huge_orders))
        try:
            if self._counting.tells_keys_apart:
                check_one_key_each(self.voters, self._column("key_places"))
            replayed, superseded = resolve(self.voters, digests, orders, self._settings)
        except UndecidableError as clash:
            voter = self.voters[clash.first :]
            who = self._roll.describe(int(voter[0])) if self._roll else describe_key(voter)
            raise BallotError(
                f"cannot choose between the ballots of {who} at {self._place(clash.first)} and "
                f"{self._place(clash.second)}: {clash.why}"
            ) from None
        del digests
        reasons, instead = np.zeros(self._size, np.uint8), np.zeros(self._size, np.int64)
        for reason, displaced in ((Reason.REPLAYED, replayed), (Reason.SUPERSEDED, superseded)):
            reasons[displaced.votes], instead[displaced.votes] = reason, displaced.by
        return reasons, instead

    def _check_election_field(self, wins: Flags) -> None:
        """A misspelt --election-field would mix elections or refuse every ballot. Its default is optional."""
        field = self._settings.election_field
        if field is None or field == VoteSettings.election_field:
            return
        is_in_use = self._column("has_election_field")[wins].any()
        if not is_in_use and (wins.any() or self._refused_without_election):
            raise BallotError(
                f"no counted ballot has the field {quoted(field)}: mend --election-field, "
                "or give --no-election-field if the ballots name no election"
            )

    def _add_up(self, wins: Flags) -> Totals:
        roll, group_count = self._roll, max(len(self._group_names), 1)
        total_weight = roll.total_weight if roll else len(wins)
        choices = ChoiceTotals(by_group=bool(self._group_names))
        questions = {q.name: QuestionTotals(q, group_count, total_weight) for q in self._counting.questions}
        counted = np.zeros(group_count, np.int64)
        weights = np.zeros(group_count, roll.weights.dtype if roll else np.int64)
        start = 0
        while self._marks:
            size, marks = self._marks.popleft()
            votes = self._counted_votes(wins[start : start + size], self.voters[start : start + size])
            start += size
            np.add.at(counted, votes.groups, 1)
            np.add.at(weights, votes.groups, votes.weights)
            if isinstance(marks, Choices):
                choices.add(marks, votes)
            else:
                for totals, answers in zip(questions.values(), marks, strict=True):
                    totals.add(answers, votes)
        for totals in questions.values():
            check_answers(totals)

        def result(group: int | None) -> dict[str, Any]:
            if questions:
                return {"questions": {name: totals.result(group) for name, totals in questions.items()}}
            return choices.result(group)

        groups = {
            name: {"counted": int(counted[group]), "weight": int(weights[group]), **result(group)}
            for group, name in enumerate(self._group_names)
        }
        rankings = {
            name: each.rankings() for name, each in questions.items() if each.question.type == "ranked"
        }
        return Totals(int(weights.sum()), result(None), groups, rankings)

    def _counted_votes(self, flags: Flags, voters: NDArray[Any]) -> CountedVotes:
        roll, voters = self._roll, voters[flags]
        weights = roll.weights[voters] if roll else np.ones(len(voters), np.int64)
        groups = roll.groups.codes[voters] if roll and roll.groups else np.zeros(len(voters), np.int64)
        return CountedVotes(flags, weights, groups)


def _comparable(orders: Orders) -> Integers:
    """Integers that compare as the order fields do, even those that do not fit 64 bits."""
    if not orders.huge:
        return orders.small
    ranks = np.unique(orders.small, return_inverse=True)[1]
    huge = sorted(set(orders.huge.values()))
    rank_of = {order: i + (len(ranks) if order > 0 else -len(huge)) for i, order in enumerate(huge)}
    for vote, order in orders.huge.items():
        ranks[vote] = rank_of[order]
    return ranks
