"""The methods that put the options in tiers, best first. The seats are filled from the top."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np

from lanecurve._schulze import tiers

from .._count import Weights


def by_most_votes(totals: Mapping[str, int], seats: int) -> dict[str, list[str]]:
    """`totals` has the largest first, and equal ones in the order of the file."""
    return _filled(seats, (list(equals) for _, equals in groupby(totals, key=totals.__getitem__)))


def by_schulze(names: Sequence[str], above: Weights, seats: int) -> dict[str, list[str]]:
    """`above[a, b]` is the weight that ranks a above b. A win is as strong as the winner's weight."""
    wins = np.where(above > above.T, above, 0)
    # Only the order of the strengths matters, and their ranks fit 64 bits whatever the weights are.
    strengths = np.unique(wins.ravel(), return_inverse=True)[1].reshape(wins.shape)
    return _filled(seats, ([names[option] for option in tier] for tier in tiers(strengths)))


def _filled(seats: int, best_first: Iterable[list[str]]) -> dict[str, list[str]]:
    """A tier with more options than there are seats left is tied."""
    elected: list[str] = []
    for tier in best_first:
        if len(elected) + len(tier) > seats:
            return {"elected": elected, "tied": tier if len(elected) < seats else []}
        elected += tier
    return {"elected": elected, "tied": []}
