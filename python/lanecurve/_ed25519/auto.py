"""method="auto": try one equation where it should pay, narrow down a failure, and leave the rest to `each`.

Only `each` ever calls a row's equation wrong. The equation for many rows can only clear them.
"""

import numpy as np

from .. import _engine
from .._types import Flags, Verdict
from . import costs
from .batch import Batch, Job
from .each import verify_each, verify_halved
from .equation import Equation

_FEWEST_ROWS = 600  # below this a failed equation measures too near 1.5 times method="each"
_MOST_REPEATS = 30  # past this a key's table is so quick that a failed equation would waste too much
_ALLOWANCE = 0.36  # the most work that may be lost, as a share of method="each" on the same rows
# Where products are quickest, counting them alone understates the equation. These measure under 1.5 times.
_ALLOWANCES = {"avx512": 0.32, "avx512ifma": 0.32}
_ROWS_PER_PILOT = 128  # a full chunk's pilot misses 1% of bad rows one time in 13
_SMALLEST_SPLIT = 512


def verify_auto(job: Job, batch: Batch) -> None:
    if batch.size < _FEWEST_ROWS:
        verify_each(job, batch)
        return
    frequent = (batch.repeats() > _MOST_REPEATS)[batch.key_index]
    if frequent.any():
        verify_each(job, batch.where(frequent))
        batch = batch.where(~frequent)
    if not batch.size:
        return
    allowance = _allowance(job, batch)
    if allowance < 0 or _pilot_fails(job, batch):
        verify_each(job, batch)
        return
    batch = batch.with_commitments(job.worker)
    reasons = job.verdicts[batch.places] = job.screen(batch)
    batch = batch.where(reasons == Verdict.VALID)
    if batch.size:
        suspects = _suspects(job, batch, allowance)
        if suspects.any():
            verify_each(job, batch.where(suspects))


def _allowance(job: Job, batch: Batch) -> float:
    """What could still be spent on a search after a failed equation; negative if it is not worth trying."""
    repeats = batch.repeats()
    # Not `@`, which on floats wakes BLAS threads that then spin on the other cores.
    alone = float((costs.each(repeats, commitments_decoded=False) * repeats).sum())
    fallback = float((costs.each(repeats, commitments_decoded=True) * repeats).sum())
    attempt = batch.size * (costs.DECODE + costs.TERM) + costs.sums(batch.size, len(batch.keys))
    attempt += _pilot_size(batch) * (costs.DECODE + costs.HALVED)
    if attempt + (0 if job.rules.cofactored else costs.TORSION_TEST) > 0.9 * alone:
        return -1
    shared = batch.size * costs.HASH + len(batch.keys) * costs.DECODE
    share = _ALLOWANCES.get(job.worker.inner.backend.name, _ALLOWANCE)
    return share * (shared + alone) - (attempt + fallback - alone)


def _pilot_size(batch: Batch) -> int:
    return max(batch.size // _ROWS_PER_PILOT, 8)


def _pilot_fails(job: Job, batch: Batch) -> bool:
    """Whether a random sample has a bad equation, which suggests too many for a search."""
    draws = _engine.random_rows(_pilot_size(batch), 4).view(np.uint32)[:, 0]
    sample = batch.take(np.sort(draws.astype(np.int64) % batch.size))
    verify_halved(job, sample)
    return bool((job.verdicts[sample.places] == Verdict.MISMATCH).any())


def _suspects(job: Job, batch: Batch, allowance: float) -> Flags:
    """Flag the rows that no equation cleared. Halves that pass earn the allowance for splitting further."""
    equation = Equation(job, batch)
    whole = equation.sums(0, batch.size)
    suspects = np.full(batch.size, not equation.holds(whole))
    failed = [(0, batch.size, whole)] if suspects[0] else []
    saving = costs.each(batch.repeats(), commitments_decoded=True)[batch.key_index]
    while failed:
        start, stop, sums = failed.pop()
        middle = (start + stop) // 2
        keys = int(batch.key_index[middle] - batch.key_index[start]) + 1
        if (
            stop - start < _SMALLEST_SPLIT
            or (cost := costs.sums(middle - start, keys) + costs.BALANCE) > allowance
        ):
            continue
        allowance -= cost
        left = equation.sums(start, middle)
        equation.subtract(sums, left)
        for half in ((middle, stop, sums), (start, middle, left)):
            if equation.holds(half[2]):
                suspects[half[0] : half[1]] = False
                allowance += saving[half[0] : half[1]].sum() - (
                    0 if job.rules.cofactored else costs.TORSION_TEST
                )
            else:
                failed.append(half)
    return suspects
