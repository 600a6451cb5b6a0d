"""What each method costs, in field products, to choose among them. No verdict depends on these numbers."""

import math

import numpy as np
from numpy.typing import NDArray

from .._types import Integers

HASH = 70
DECODE = 240
HALVED = 1750  # with both points decoded
ADDITION = 8  # from a table
TABLE_ENTRY = 21
BASE_PRODUCT = 26 * ADDITION
TERM = 60  # a row's share of the equation, outside the buckets
BALANCE = 25_000
TORSION_TEST = 270_000

_WIDTHS = np.arange(4, 11)  # LC_COMB_MIN_WIDTH to LC_COMB_MAX_WIDTH
_WINDOWS = -(-254 // _WIDTHS)
_TABLE = _WINDOWS * (2.0 ** (_WIDTHS - 1) + 1) * TABLE_ENTRY + 254 * 7
_ROW = _WINDOWS * ADDITION + BASE_PRODUCT
# The number of rows from which each width beats the one before, and the first beats having no table.
_THRESHOLDS = np.ceil(np.diff(_TABLE, prepend=0) / -np.diff(_ROW, prepend=HALVED + DECODE))
TABLE_REPEATS = int(_THRESHOLDS[0])


def _choices(repeats: Integers) -> Integers:
    return np.searchsorted(_THRESHOLDS, repeats, side="right").astype(np.int64, copy=False)


def table_widths(repeats: Integers) -> Integers:
    """The best width of table for keys with so many rows, or 0 for none."""
    widths: Integers = np.append(0, _WIDTHS)[_choices(repeats)]
    return widths


def each(repeats: Integers, *, commitments_decoded: bool) -> NDArray[np.float64]:
    """For each key, the cost of one of its hashed rows under method="each"."""
    choices = _choices(repeats)
    untabled = HALVED + (0 if commitments_decoded else DECODE)
    costs: NDArray[np.float64] = np.append(0, _TABLE)[choices] / repeats + np.append(untabled, _ROW)[choices]
    return costs


def sums(rows: int, keys: int) -> float:
    """Forming and balancing the equation of so many rows."""
    return BALANCE + sum(12 * bits * n / max(math.log2(n) - 2, 1) for n, bits in ((rows, 128), (keys, 254)))
