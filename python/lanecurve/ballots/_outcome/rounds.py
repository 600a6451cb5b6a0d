"""Run an STV count, and record each stage of it as a round."""

import functools
from collections.abc import Sequence
from typing import Any

from .._count import Rankings
from .lots import Lots
from .stv import DECIMALS, ONE_VOTE, StvCount


def by_stv(names: Sequence[str], rankings: Rankings, seats: int, counts_in_file: int) -> dict[str, Any]:
    """The count stops at the first lot that matters. Any other is recorded, and takes its first option."""
    count = StvCount(rankings, len(names), seats)
    lots = Lots(len(rankings.sizes), len(names), counts_in_file)
    in_decimals = functools.cache(_in_decimals)  # most votes stay the same from round to round

    def named(candidates: Sequence[int]) -> list[str]:
        return [names[candidate] for candidate in candidates]

    def standings(elected_before: int) -> dict[str, Any]:
        remaining = count.continuing.union(count.elected)
        return {
            "votes": {names[c]: in_decimals(n) for c, n in enumerate(count.votes) if n or c in remaining},
            "non_transferable": in_decimals(count.papers * ONE_VOTE - sum(count.votes)),
            "elected": named(count.elected[elected_before:]),
        }

    rounds = [{"surplus_of": None, "excluded": None, "lot": [], **standings(0)}]
    while (in_line := count.next_in_line()) and not lots.matters(count, in_line):
        candidate, elected_before = in_line[0], len(count.elected)
        has_surplus = candidate in count.with_surplus
        count.run_stage(candidate)
        action = {
            "surplus_of": names[candidate] if has_surplus else None,
            "excluded": None if has_surplus else names[candidate],
            "lot": named(in_line) if len(in_line) > 1 else [],
        }
        rounds.append(action | standings(elected_before))
    return {
        "elected": named(count.elected),
        "tied": named(in_line),
        "quota": count.quota // ONE_VOTE,
        "rounds": rounds,
    }


def _in_decimals(votes: int) -> str:
    """As text, because a JSON number with decimals is read as a float, which would round it."""
    whole, fraction = divmod(votes, ONE_VOTE)
    return f"{whole}.{fraction:0{DECIMALS}}"
