"""Gather the findings of all batches, in file order, and account for every row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from lanecurve._jobs import BallotError, progress
from lanecurve._tables import Input

from .._count import Box, Count, Counting, cause_of_refusals, causes_of_lost_answers, is_nearly_all
from .._reasons import REASONS, TALLY_CATEGORIES, VERIFY_CATEGORIES
from .._report import Outcomes, Rejects, reject_records
from .._roll import Roll
from .._row_index import RowIndex
from .examine import Findings
from .steps import Advanced, Step


class Ledger:
    def __init__(self, counting: Counting | None, roll: Roll | None) -> None:
        self.rows = RowIndex()
        self.rejects = Rejects(self.rows)
        self.outcomes = Outcomes(
            self.rows, "counted" if counting else "valid", roll.names_of if roll else None
        )
        self.box = Box(counting, roll, self.rows) if counting else None
        self._counting = counting
        self._valid = 0
        self._hint: str | None = None
        self._refusals: Counter[int] = Counter()
        self._refused_messages: dict[int, bytes] = {}

    def follow(self, inputs: Sequence[Input], steps: Iterator[Step]) -> None:
        extents, done = [_extent(source) for source in inputs], 0
        is_measured = all(source.size is not None or source.table is not None for source in inputs)
        with progress(sum(extents) if is_measured else 0) as tick:
            for source, extent in zip(inputs, extents, strict=True):
                self.rows.begin(source.name)
                while isinstance(step := next(steps), Advanced):
                    self._enter(step.outcome)
                    self._hint = self._hint or step.hint
                    tick(self.rows.count, done + step.share * extent)
                self.rows.finish(step.sha256)
                done += extent
            tick(self.rows.count, done)
        if not self.rows.count:
            raise BallotError("there are no rows to check")

    def _enter(self, findings: Findings) -> None:
        first_position = self.rows.count
        rejects, outcomes = findings.rejects.copy(), findings.outcomes.copy()
        rejects["position"] += first_position
        outcomes["position"] += first_position
        self.rejects._append(rejects)
        self.outcomes.append(outcomes)
        if self.box:
            for votes in findings.votes:
                self.box.add(votes, first_position)
        for reason, (count, message) in findings.refusals.items():
            self._refusals[reason] += count
            self._refused_messages.setdefault(reason, message)
        self._valid += findings.valid
        self.rows.count += findings.rows

    def close(self) -> dict[str, Any]:
        """Count the votes. Returns the fields of `Report` that hold the result."""
        count = self.box.count() if self.box else None
        if count and len(count.positions):
            displaced = reject_records(count.positions, count.lines, count.reasons, count.instead)
            self.rejects = self.rejects._merged(displaced)
            self.outcomes.displace(count.positions, count.reasons)
        found = {**self.rejects._counts, **({"counted": count.counted} if count else {"valid": self._valid})}
        if sum(found.values()) != self.rows.count:
            raise RuntimeError(f"{self.rows.count} rows were read, but {found} are accounted for")
        categories = TALLY_CATEGORIES if count else VERIFY_CATEGORIES
        return {
            "counts": {"rows": self.rows.count, **{name: found.get(name, 0) for name in categories}},
            "totals": count.totals if count else {},
            "questions": count.questions if count else {},
            "groups": count.groups if count else {},
            "rejects": self.rejects,
            "_notes": list(self._notes(count)),
        }

    def _notes(self, count: Count | None) -> Iterator[str]:
        if self._hint and is_nearly_all(self.rows.count - self._valid, self.rows.count):
            yield self._hint
        if count and self._counting:
            for reason, refused in self._refusals.items():
                if is_nearly_all(refused, self._valid):
                    message = self._refused_messages[reason]
                    yield cause_of_refusals(REASONS[reason], message, self._counting.settings)
            yield from causes_of_lost_answers(self._counting.questions, count.questions)
            yield from count.notes


def _extent(source: Input) -> int:
    """How much work an input is: its bytes, or its rows if it is in memory, or 0 if that is unknown."""
    return len(source.table) if source.table is not None else source.size or 0
