"""The search for the bad rows that made an equation fail.

A locator is a second equation, with short weights of its own. It tests small groups of rows, and the rows of
those that fail are then computed one by one. It accepts and refuses nothing, so its mistakes cost only time.
"""

import numpy as np

from ..._types import Flags, Integers
from .. import thresholds
from ..randomness import random_rows
from .claims import Claims
from .sums import Equation, Tests, draw_weights

LOCATOR_BITS = 8  # two bad rows that are made to cancel escape it one time in 128

_BLOCK = 2048  # the search takes whole blocks of so many rows, and no group is larger
_SMALLEST_GROUP = 64
_LEAF = 16  # halving fewer rows costs more than it saves
_BAD_ROWS_PER_GROUP = 0.3  # near the optimum; the exact value matters little


def locator_for(equation: Equation, failed: Tests) -> Equation:
    """The same terms under weights of its own. They are odd, so that no bad row alone can escape."""
    weights = draw_weights(equation.worker, equation.terms.size, LOCATOR_BITS)
    weights[:, 0] |= 1
    return equation._replace(weights=weights, bits=LOCATOR_BITS, tests=failed)


def decide_suspects(claims: Claims, locator: Equation) -> Flags:
    """Decide the rows that may be bad one by one, and return which rows those were.

    Blocks are searched in random order, so that the bad rows found so far predict the share in the rest.
    """
    decided = np.zeros(claims.size, np.bool_)
    blocks = np.arange(0, claims.size, _BLOCK)
    waiting = blocks[random_rows(len(blocks), 8).view(np.uint64)[:, 0].argsort()].tolist()
    done = bad = 0
    while waiting:
        size = max(3 * done, 1)  # few turns, so that each has ranges enough to fill the lanes
        turn, waiting = waiting[:size], waiting[size:]
        bad_share = (bad + 1) / ((done + 1) * _BLOCK)
        groups = _groups(sorted(turn), claims.size, bad_share)
        # The equation's time is already spent, so a search pays up to twice the share that `pays` allows.
        too_many = bad_share * thresholds.EQUATION.rows_per_bad_row > 2
        rows = _rows_in(groups if too_many else suspect_ranges(locator, groups))
        suspects = claims.take(rows)
        suspects.decide_each()
        decided[rows] = True
        done += len(turn)
        bad += int(np.count_nonzero(claims.verdicts[suspects.places]))
    return decided


def _groups(blocks: list[int], count: int, bad_share: float) -> Integers:
    """The starts and stops of groups that cover the blocks."""
    size = _BLOCK
    while size > _SMALLEST_GROUP and (size * bad_share > 1.4 * _BAD_ROWS_PER_GROUP or 2 * size > count):
        size //= 2
    starts = np.concatenate([np.arange(block, min(block + _BLOCK, count), size) for block in blocks])
    return np.stack([starts, np.minimum(starts + size, count)])


def suspect_ranges(locator: Equation, ranges: Integers) -> Integers:
    """Halve the ranges that fail, again and again. The sums of a second half follow by subtraction."""
    sums, leaves = locator.sums(ranges), []
    while True:
        failed = ~locator.holds(sums)
        too_dense = len(failed) >= 8 and failed.all()  # a few bad rows could make fewer ranges all fail
        halve = failed & (ranges[1] - ranges[0] > _LEAF) & (not too_dense)
        leaves.append(ranges[:, failed & ~halve])
        if not halve.any():
            return np.concatenate(leaves, axis=1)
        starts, stops = ranges[:, halve]
        middles = (starts + stops) // 2
        first_halves = locator.sums(np.stack([starts, middles]))
        sums = np.concatenate([first_halves, locator.subtract(sums[halve], first_halves)])
        ranges = np.concatenate([[starts, middles], [middles, stops]], axis=1)


def _rows_in(ranges: Integers) -> Integers:
    """The indices of the rows in the ranges, in rising order."""
    return np.sort(np.concatenate([np.arange(0), *(np.arange(*ends) for ends in ranges.T.tolist())]))
