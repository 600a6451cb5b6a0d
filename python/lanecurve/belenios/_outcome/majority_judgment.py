"""Majority judgment, as Belenios counts it.

1. A vote gives every answer a grade, where 1 is the best. A vote of all zeros is blank, if the question
   allows that. Any other vote with a number that is not a grade is invalid.
2. The answer with the better median grade ranks higher. Of two middle grades, the better is the median.
3. Where medians are equal, one median grade is taken from each answer, and the medians are compared again.
4. Answers that got exactly the same grades share a place.
"""

from collections import defaultdict
from typing import Any

import numpy as np

from lanecurve._types import Bytes

from .._setup import Method


def majority_judgment(method: Method, votes: Bytes) -> dict[str, Any]:
    is_valid = ((votes >= 1) & (votes <= min(len(method.grades), 255))).all(axis=1)
    valid = int(is_valid.sum())
    blank = int((~is_valid & ~votes.any(axis=1)).sum()) if method.blank else 0

    # Taking median after median from sorted grades visits them from the middle outwards, the better first.
    from_middle = np.argsort(np.abs(2 * np.arange(valid) - (valid - 1)), kind="stable")
    medians = [np.sort(grades)[from_middle].tobytes() for grades in votes[is_valid].T]
    places = defaultdict(list)
    for answer, own in enumerate(medians):
        places[own].append(answer)
    return {
        "winners": [places[own] for own in sorted(places)],
        "valid": valid,
        "blank": blank,
        "invalid": len(votes) - valid - blank,
        "medians": [own[0] if valid else None for own in medians],
    }
