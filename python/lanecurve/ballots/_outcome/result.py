"""The result of a count, as the report gives it."""

from collections.abc import Mapping
from typing import Any

from .._count import Count, Motion, Question, Rankings
from .pooling import pooled_groups
from .rounds import by_stv
from .seats import by_most_votes, by_schulze


def result_of(count: Count, *, smallest_group: int) -> dict[str, Any]:
    """The fields that a tally adds to a report. Those that do not apply to it are left out."""
    totals, asked = count.totals, count.asked
    if asked is None:
        result = dict(totals.whole)
    else:
        result = {"totals": {}}
        if asked.quorum is not None:
            result["quorate"] = totals.weight >= asked.quorum * count.roll_weight
        decides = result.get("quorate", True)
        stv_counts = sum(question.method == "stv" for question in asked.questions)
        result["questions"] = {
            q.name: _question_result(
                q, totals.whole["questions"][q.name], totals.rankings.get(q.name), decides, stv_counts
            )
            for q in asked.questions
        }
    if totals.groups:
        result |= {"groups": totals.groups, "pooled": pooled_groups(totals.groups, smallest_group)}
    return result


def _question_result(
    question: Question, counted: Mapping[str, Any], rankings: Rankings | None, decides: bool, stv_counts: int
) -> dict[str, Any]:
    names, seats = question.options, question.seats if decides else None
    outcome: dict[str, Any] | None = None
    if question.motion and decides:
        outcome = {"passed": _passes(question.motion, counted["totals"])}
    elif seats and question.method == "most":
        outcome = by_most_votes(counted["totals"], seats)
    if rankings is None:
        return {**counted, "outcome": outcome}

    above = rankings.pairwise(len(names))
    if seats and question.method == "schulze":
        outcome = by_schulze(names, above, seats)
    elif seats and question.method == "stv":
        outcome = by_stv(names, rankings, seats, stv_counts)
    pairwise = {
        a: {b: weight for b, weight in zip(names, row, strict=True) if b != a}
        for a, row in zip(names, above.tolist(), strict=True)
    }
    return {**counted, "outcome": outcome, "rankings": rankings.as_lists(names), "pairwise": pairwise}


def _passes(motion: Motion, totals: Mapping[str, int]) -> bool:
    in_favour = totals[motion.in_favour]
    needed = motion.share * (in_favour + totals[motion.against])  # an exact fraction
    return in_favour > 0 and (in_favour >= needed if motion.passes_at_share else in_favour > needed)
