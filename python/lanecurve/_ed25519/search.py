"""The search for the bad rows that made an equation fail.

A locator tests small groups of rows with short weights of its own, and proposes suspects for `each`.
The locator accepts and refuses nothing, so its mistakes cost only time.
"""

import numpy as np

from .._engine import random_rows, thresholds
from .._types import Flags, Integers
from .batch import Batch, Job
from .each import verify_each
from .equation import Equation, Tests, draw_weights

LOCATOR_BITS = 8  # two bad rows that are made to cancel escape it one time in 128

_BLOCK = 2048  # rows that are searched in one turn at least, and the largest group
_SMALLEST_GROUP = 64
_LEAF = 32  # halving fewer rows costs more than it saves
_BAD_ROWS_PER_GROUP = 0.3  # the least work, by a flat optimum


def locator_for(equation: Equation, failed: Tests) -> Equation:
    """The same terms under weights of its own. They are odd, so that no bad row alone can escape."""
    weights = draw_weights(equation.worker, equation.terms.count, LOCATOR_BITS)
    weights[:, 0] |= 1
    return equation._replace(weights=weights, bits=LOCATOR_BITS, tests=failed)


def decide_suspects(job: Job, batch: Batch, locator: Equation) -> Flags:
    """Give the rows that may be bad to `each`, and return which rows those were.

    Blocks take their turns in random order, so that the bad rows found so far tell the share in the rest.
    """
    decided = np.zeros(batch.size, np.bool_)
    blocks = np.arange(0, batch.size, _BLOCK)
    waiting = blocks[random_rows(len(blocks), 8).view(np.uint64)[:, 0].argsort()].tolist()
    done = bad = 0
    while waiting:
        turn, waiting = waiting[: max(done, 1)], waiting[max(done, 1) :]
        bad_share = (bad + 1) / ((done + 1) * _BLOCK)
        groups = _groups(sorted(turn), batch.size, bad_share)
        # With the equation paid for, a search repays about twice as many bad rows as `pays` allows.
        too_many = bad_share * thresholds.EQUATION.rows_per_bad_row > 2
        rows = _rows_in(groups if too_many else suspect_ranges(locator, groups))
        suspects = batch.take(rows)
        verify_each(job, suspects)
        decided[rows] = True
        done += len(turn)
        bad += int(np.count_nonzero(job.verdicts[suspects.places]))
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
        # Where every one of several ranges fails, the bad rows are too dense for halving.
        halve = failed & (ranges[1] - ranges[0] > _LEAF) & (len(failed) < 4 or not failed.all())
        leaves.append(ranges[:, failed & ~halve])
        if not halve.any():
            return np.concatenate(leaves, axis=1)
        starts, stops = ranges[:, halve]
        middles = (starts + stops) // 2
        first_halves = locator.sums(np.stack([starts, middles]))
        sums = np.concatenate([first_halves, locator.subtract(sums[halve], first_halves)])
        ranges = np.concatenate([[starts, middles], [middles, stops]], axis=1)


def _rows_in(ranges: Integers) -> Integers:
    """In rising order."""
    return np.sort(np.concatenate([np.arange(0), *(np.arange(*ends) for ends in ranges.T.tolist())]))
