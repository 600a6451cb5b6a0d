"""Sums of weights that never overflow."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Weights: TypeAlias = NDArray[Any]  # int64, or Python's integers where a sum could overflow


def exact_type(largest: int) -> type:
    """The fastest type of array that holds every integer up to `largest`, and their negatives."""
    return np.int64 if largest < 1 << 63 else object


def sums_by(codes: NDArray[Any], weights: Weights, size: int) -> Weights:
    """For each code below `size`, the sum of the weights that have it."""
    sums = np.zeros(size, weights.dtype)
    np.add.at(sums, codes, weights)
    return sums
