"""Gather the findings of all batches, in file order, and account for every row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from lanecurve._jobs import BallotError, progress
from lanecurve._tables import Input

from .._count import Box, Counting, cause_of_refusals, is_nearly_all
from .._outcome import result_of
from .._reasons import REASONS, TALLY_CATEGORIES, VERIFY_CATEGORIES
from .._report import Outcomes, Rejects, reject_records
from .._roll import Roll
from .._row_index import RowIndex
from .examine import Findings
from .steps import Advanced, Step


class Ledger:
    """Without `counting`, the run only verifies."""

    def __init__(self, counting: Counting | None, roll: Roll | None) -> None:
        self.rows = RowIndex()
        self.rejects = Rejects(self.rows)
        self.outcomes = Outcomes(
            self.rows, "counted" if counting else "valid", roll.names_of if roll else None
        )
        self.box = Box(counting, roll, self.rows) if counting else None
        self._counting = counting
        self.valid = 0  # how many rows verified
        self._hint: str | None = None
        self._refusals: Counter[int] = Counter()
        self._refused_messages: dict[int, bytes] = {}

    def follow(self, inputs: Sequence[Input], steps: Iterator[Step]) -> None:
        """Take in all the steps of a run, and show its progress."""
        extents, done = [_extent(source) for source in inputs], 0
        is_measured = all(source.size is not None or source.table is not None for source in inputs)
        with progress(sum(extents) if is_measured else 0) as tick:
            for source, extent in zip(inputs, extents, strict=True):
                self.rows.begin(source.name)
                while isinstance(step := next(steps), Advanced):
                    self._enter(step.findings)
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
        self.valid += findings.valid
        self.rows.count += findings.rows

    def close(self) -> tuple[dict[str, int], dict[str, Any]]:
        """Count the votes. Returns the number of rows in each category, and the fields of the result."""
        if not (self.box and self._counting):
            return self._counts(VERIFY_CATEGORIES, valid=self.valid), {}
        count = self.box.count()
        if not count.counted and count.asked and count.asked.decides_something:
            raise self._nothing_counted()
        if len(count.positions):
            displaced = reject_records(count.positions, count.lines, count.reasons, count.instead)
            self.rejects = self.rejects._merged(displaced)
            self.outcomes.displace(count.positions, count.reasons)
        result = result_of(count, smallest_group=self._counting.settings.smallest_group)
        return self._counts(TALLY_CATEGORIES, counted=count.counted), result

    def _nothing_counted(self) -> BallotError:
        """A mistyped option can refuse every ballot. That must not read as a motion that failed."""
        refused = ", ".join(f"{n:,} {category}" for category, n in self.rejects._counts.items() if n)
        first = self.rejects[0]
        cause = " ".join(self.notes()) or f"In {first['file']} row {first['row']}, {first['reason']}."
        return BallotError(
            f"no ballot is counted, so nothing can be decided. The rows are {refused}. {cause}"
        )

    def _counts(self, categories: Sequence[str], **accepted: int) -> dict[str, int]:
        found = {**self.rejects._counts, **accepted}
        if sum(found.values()) != self.rows.count:
            raise RuntimeError(f"{self.rows.count} rows were read, but {found} are accounted for")
        return {"rows": self.rows.count, **{name: found.get(name, 0) for name in categories}}

    def notes(self) -> Iterator[str]:
        """The likely cause, if nearly every row was refused."""
        if self._hint and is_nearly_all(self.rows.count - self.valid, self.rows.count):
            yield self._hint
        for reason, refused in self._refusals.items():
            if self._counting and is_nearly_all(refused, self.valid):
                message = self._refused_messages[reason]
                yield cause_of_refusals(REASONS[reason], message, self._counting.settings)


def _extent(source: Input) -> int:
    """How much work an input is: its bytes, or its rows if it is in memory, or 0 if that is unknown."""
    return len(source.table) if source.table is not None else source.size or 0
