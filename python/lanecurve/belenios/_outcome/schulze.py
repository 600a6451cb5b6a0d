"""The Schulze method, as Belenios counts it.

1. A vote prefers the answer with the smaller number, except that 0 comes last. Equal numbers prefer neither.
   So no vote is invalid, and a vote of all zeros changes nothing.
2. An answer wins against another if more votes prefer it. A win is stronger the more votes are for it and,
   where those are equal, the fewer are against it.
3. The strongest paths of wins rank the answers. Several may share a place.
"""

from typing import Any

import numpy as np

from lanecurve._schulze import tiers
from lanecurve._types import Bytes

from .._setup import Method


def schulze(method: Method, votes: Bytes) -> dict[str, Any]:
    count, answers = votes.shape
    ranks = votes - np.uint8(1)  # 0 wraps around to 255, after every other number
    votes_for = np.zeros((answers, answers), np.int64)
    for answer in range(answers):
        votes_for[answer] = (ranks[:, answer, None] < ranks).sum(axis=0)
    votes_against = votes_for.T
    # One more vote for a win outweighs any number of votes against it.
    strengths = np.where(votes_for > votes_against, votes_for * (count + 1) - votes_against, 0)
    blank = int((~votes.any(axis=1)).sum()) if method.blank else 0
    return {"winners": tiers(strengths), "valid": count - blank, "blank": blank, "invalid": 0}
