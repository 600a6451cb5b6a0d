"""The Schulze method: one option beats another if its strongest path to it is stronger than the way back.

A path is a chain of head-to-head wins, and is as strong as its weakest win. The caller says how strong each
win is: `strengths[a, b]` is positive where a wins against b, and 0 elsewhere. Only the values' order matters.
"""

import numpy as np

from ._types import Flags, Integers


def beats(strengths: Integers) -> Flags:
    """Whether the option of each row beats that of each column. This relation has no cycle."""
    paths = strengths.copy()
    for via in range(len(paths)):  # the Floyd-Warshall algorithm
        np.maximum(paths, np.minimum.outer(paths[:, via], paths[via]), out=paths)
    return paths > paths.T


def tiers(strengths: Integers) -> list[list[int]]:
    """The options that nothing beats, then those that nothing else beats, and so on."""
    beating = beats(strengths)
    unplaced = np.ones(len(strengths), bool)
    found = []
    while unplaced.any():
        unbeaten = unplaced & ~beating[unplaced].any(axis=0)
        found.append(np.flatnonzero(unbeaten).tolist())
        unplaced &= ~unbeaten
    return found
