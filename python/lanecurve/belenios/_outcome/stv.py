"""The single transferable vote, as Belenios counts it. These are not the Scottish rules of `tally`.

1. A vote ranks some answers 1, 2, 3 and so on, and gives the others 0. A repeated or skipped rank makes it
   invalid. A vote of all zeros is valid, so it raises the quota.
2. The quota is the number of valid votes divided by one more than the seats, rounded down, plus 1.
3. An answer that no valid vote ranks takes no part.
4. If no more answers stand than there are seats left, all of them are elected.
5. Otherwise the answer with the most votes is elected, if it has the quota. Each of its votes moves on to
   its next choice, with its value multiplied by surplus / total.
6. Otherwise the answer with the fewest votes is eliminated, and its votes move on at their present value.
7. In a tie, the answer that the question lists earlier does better.

Belenios counts in floating point. Rounding can make or break a tie, or leave a total just short of the quota,
so the values are added here in the same order as there. The order in which the votes arrive does not matter:
votes that have always shared a pile have equal values.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Bytes

from .._setup import Method

_UNRANKED = 256  # sorts after every rank


def stv(method: Method, votes: Bytes) -> dict[str, Any]:
    ranks = votes.astype(np.int16)
    ranks[votes == 0] = _UNRANKED
    in_order = np.sort(ranks, axis=1)
    is_valid = ((in_order == np.arange(1, votes.shape[1] + 1)) | (in_order == _UNRANKED)).all(axis=1)
    is_blank = ~votes.any(axis=1)
    seats = max(method.seats, 0)
    quota = int(is_valid.sum()) // (seats + 1) + 1
    rounds = _rounds(ranks[is_valid & ~is_blank], seats, quota)
    return {
        "winners": [own["answer"] for own in rounds if own["step"] != "eliminated"],
        "valid": int((is_valid & ~is_blank).sum()),
        "blank": int(is_blank.sum()),
        "invalid": int((~is_valid).sum()),
        "quota": quota,
        "rounds": rounds,
    }


def _rounds(ranks: NDArray[np.int16], seats: int, quota: int) -> list[dict[str, Any]]:
    """Each round elects or eliminates one answer. `ranks` has a row for each vote that ranks something."""
    rounds: list[dict[str, Any]] = []
    values = np.ones(len(ranks))
    standing = np.flatnonzero((ranks != _UNRANKED).any(axis=0)).tolist()
    while seats and standing:
        choices = ranks.argmin(axis=1)
        totals = np.bincount(choices, values, ranks.shape[1]).tolist()  # adds the rows from first to last
        if len(standing) <= seats:
            return rounds + [_round(answer, "unopposed", totals[answer], []) for answer in standing]

        best_first = sorted(standing, key=totals.__getitem__, reverse=True)  # ties keep the question's order
        is_elected = totals[best_first[0]] >= quota
        answer = best_first[0] if is_elected else best_first[-1]
        total = totals[answer]
        standing.remove(answer)
        tied = [other for other in standing if totals[other] == total]
        rounds.append(_round(answer, "elected" if is_elected else "eliminated", total, tied))
        if is_elected:
            seats -= 1
            values[choices == answer] *= (total - quota) / total

        # The next round adds the votes pile by pile, from the best answer's, without the exhausted ones.
        ranks[:, answer] = _UNRANKED
        piles = np.concatenate([np.flatnonzero(choices == own) for own in best_first])
        kept = piles[(ranks != _UNRANKED).any(axis=1)[piles]]
        ranks, values = ranks[kept], values[kept]
    return rounds


def _round(answer: int, step: str, votes: float, tied: list[int]) -> dict[str, Any]:
    return {"answer": answer, "step": step, "votes": float(votes), "tied": tied}
