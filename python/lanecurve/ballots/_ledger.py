"""Gather the outcomes of all batches, in file order, into a report."""

from collections.abc import Iterator, Sequence
from typing import Any

from ._count.box import Box
from ._count.votes import Counting
from ._errors import BallotError
from ._places import Places
from ._read.inputs import Input
from ._reasons import TALLY_CATEGORIES, VERIFY_CATEGORIES
from ._report import Rejects, Report, Tick
from ._steps import Advanced, Step


def extent(source: Input) -> int:
    """How much work an input is: its bytes, or its rows if it is in memory, or 0 if that is unknown."""
    return len(source.table) if source.table is not None else source.size or 0


class Ledger:
    def __init__(self, counting: Counting | None) -> None:
        self.places = Places()
        self._rejects = Rejects(self.places)
        self.box = Box(counting, self.places) if counting else None
        self._valid = 0
        self._hint: str | None = None

    def follow(self, inputs: Sequence[Input], steps: Iterator[Step], tick: Tick) -> None:
        places, done = self.places, 0
        for source in inputs:
            places.begin(source.name)
            while isinstance(step := next(steps), Advanced):
                outcome = step.outcome
                rejects = outcome.rejects.copy()
                rejects["position"] += places.count
                self._rejects._append(rejects)
                if self.box:
                    for votes in outcome.votes:
                        self.box.add(votes, places.count)
                self._valid += outcome.valid
                self._hint = self._hint or outcome.hint
                places.count += outcome.rows
                tick(places.count, done + step.share * extent(source))
            places.finish(step.sha256)
            done += extent(source)
        tick(places.count, done)

    def report(self, about: dict[str, Any], notes: list[str]) -> Report:
        rows = self.places.count
        if not rows:
            raise BallotError("there are no rows to check")
        rejects, accepted = self._rejects, {"valid": self._valid}
        totals: dict[str, int] = {}
        if self.box:
            totals, displaced = self.box.count()
            rejects = rejects._merged(displaced) if len(displaced) else rejects
            accepted = {"counted": self.box.size - len(displaced)}
        found = {**rejects._counts, **accepted}
        if sum(found.values()) != rows:
            raise RuntimeError(f"{rows} rows were read, but {found} are accounted for")
        counts = {name: found.get(name, 0) for name in (TALLY_CATEGORIES if self.box else VERIFY_CATEGORIES)}
        if self._hint and not self._valid:
            notes = [*notes, self._hint]
        return Report({"rows": rows, **counts}, totals, rejects, about, notes)
