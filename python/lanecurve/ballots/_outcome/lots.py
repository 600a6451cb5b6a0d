"""Whether a lot in an STV count matters. Most do not: two options with one vote each both lose either way.

A lot does not matter if the count ends alike however it falls. To know that, each way is counted to its end.
"""

from collections.abc import Hashable

from .stv import StvCount

# The search is bounded to a few seconds. A lot that it cannot settle in that time is taken to matter, so the
# count stops there, as the rules say. Work is measured in rankings visited, never by the clock.
_MOST_WORK = 200_000_000
_COUNTS_WITH_FULL_WORK = 5  # a file with more STV questions divides the work of this many among them
_WORK_PER_STAGE = 5000
_WORK_PER_CANDIDATE = 50
_MOST_NESTED_LOTS = 100


class Lots:
    """Searches for one count, and remembers what it has found."""

    def __init__(self, rankings: int, candidates: int, counts_in_file: int) -> None:
        work = min(_MOST_WORK, _MOST_WORK * _COUNTS_WITH_FULL_WORK // counts_in_file)
        self._stages_left = work // (rankings + _WORK_PER_STAGE + _WORK_PER_CANDIDATE * candidates)
        self._common_endings: dict[Hashable, Hashable | None] = {}

    def matters(self, count: StvCount, tied: list[int]) -> bool:
        """`tied` is what `count.next_in_line` gave."""
        return not _is_no_choice(count, tied) and self._common_ending(count, tied, depth=0) is None

    def _common_ending(self, count: StvCount, tied: list[int], depth: int) -> Hashable | None:
        """How the count ends, if that is the same whoever is drawn."""
        state = count.fingerprint()
        if state not in self._common_endings:
            self._common_endings[state] = self._try_each(count, tied, depth)
        return self._common_endings[state]

    def _try_each(self, count: StvCount, tied: list[int], depth: int) -> Hashable | None:
        endings = set()
        for drawn in tied:
            if self._stages_left <= 0 or depth > _MOST_NESTED_LOTS:
                return None
            endings.add(self._ending(count.copy(), drawn, depth + 1))
            if len(endings) > 1:
                return None
        return endings.pop()

    def _ending(self, count: StvCount, drawn: int, depth: int) -> Hashable:
        """Count on, to the set of the elected or to the state at a later lot that matters."""
        tied = [drawn]
        while tied:
            if not _is_no_choice(count, tied):
                common = self._common_ending(count, tied, depth)
                return (
                    (frozenset(count.elected), tuple(tied), tuple(count.votes)) if common is None else common
                )
            count.run_stage(tied[0])
            self._stages_left -= 1
            tied = count.next_in_line()
        return frozenset(count.elected)


def _is_no_choice(count: StvCount, tied: list[int]) -> bool:
    """One candidate needs no lot. Nor do those with no votes if they are all to be excluded, in any order."""
    if len(tied) == 1:
        return True
    return not count.votes[tied[0]] and len(count.continuing) - len(tied) >= count.vacancies
