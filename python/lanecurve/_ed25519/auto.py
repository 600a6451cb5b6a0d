"""method="auto": one equation for all rows where it should pay, and `each` for the rest.

Only `each` ever calls a row's equation wrong, and only the equation with full weights accepts rows in bulk.
All else here chooses between the two, and changes no verdict.
"""

import numpy as np

from .. import _native
from .._engine import random_rows, thresholds
from .._types import Bytes, Flags, Verdict
from . import search
from .batch import Batch, Job
from .each import screened, verify_each
from .equation import FULL_BITS, Equation, Tests, draw_weights

# Past this a key's table is so quick that a failed equation would waste too much.
MOST_REPEATS = 30

# A first sample costs up to 2% of the equation's time. The largest misses 2% of bad rows one time in 13.
_ROWS_PER_SAMPLED_ROW = 128
_SMALLEST_SAMPLE, _LARGEST_FIRST_SAMPLE = 8, 128
_LARGE_SAMPLE = 1024  # tells whether the share of bad rows is above or below the threshold

_HOPELESS_SHARE = 0.01  # no equation pays, and a failed one loses no more at any higher share
_TELLING_ROWS = 4096  # so many rows replace the history
_LEAST_WEIGHT = 0.2  # spreads a failed equation's loss over about ten small calls


def _mismatch_share(verdicts: Bytes) -> float:
    return int(np.count_nonzero(verdicts == int(Verdict.MISMATCH))) / len(verdicts)


class _History:
    """The share of bad rows in recent chunks, for calls that are too small to sample. Threads may race."""

    bad_share = 0.0

    def note(self, verdicts: Bytes) -> None:
        """It rises at once and falls slowly, so that a sender cannot make every other equation fail."""
        share = min(_mismatch_share(verdicts), _HOPELESS_SHARE)
        weight = min(max(len(verdicts) / _TELLING_ROWS, _LEAST_WEIGHT), 1)
        self.bad_share = max(share, weight * share + (1 - weight) * self.bad_share)


HISTORY = _History()


def verify_auto(job: Job, batch: Batch) -> None:
    if batch.size - len(batch.keys) >= MOST_REPEATS:
        frequent = (batch.repeats() > MOST_REPEATS)[batch.key_index]
        verify_each(job, batch.where(frequent))
        batch = batch.where(~frequent)
    if not thresholds.EQUATION.pays(batch.size, 0):
        verify_each(job, batch)
        return
    rest, bad_share = _after_sampling(job, batch)
    if thresholds.EQUATION.pays(rest.size, bad_share):
        _verify_together(job, screened(job, rest.with_commitments(job.worker, "commitments")))
    else:
        verify_each(job, rest)
    HISTORY.note(job.verdicts[batch.places])


def _after_sampling(job: Job, batch: Batch) -> tuple[Batch, float]:
    """Decide a random sample row by row. Return the rows that are left, and their likely bad share."""
    if thresholds.EQUATION.pays(batch.size, HISTORY.bad_share):
        size = min(batch.size // _ROWS_PER_SAMPLED_ROW, _LARGEST_FIRST_SAMPLE)
        # So few rows are not worth taking out of the batch.
        if size < _SMALLEST_SAMPLE or not _sample(job, batch, size)[1]:
            return batch, 0
    if batch.size < 2 * _LARGE_SAMPLE:
        return batch, 1
    sampled, bad_share = _sample(job, batch, _LARGE_SAMPLE)
    return batch.where(~sampled), bad_share


def _sample(job: Job, batch: Batch, size: int) -> tuple[Flags, float]:
    """Decide a random row from each of `size` stretches. Return which, and the share of mismatches."""
    edges = np.arange(size + 1) * batch.size // size
    rows = edges[:-1] + random_rows(size, 4).view(np.uint32)[:, 0] % np.diff(edges)
    sample, sampled = batch.take(rows), np.zeros(batch.size, np.bool_)
    verify_each(job, sample)
    sampled[rows] = True
    return sampled, _mismatch_share(job.verdicts[sample.places])


def _verify_together(job: Job, batch: Batch) -> None:
    """Decide rows that passed the screen. A failed equation gets one more test, without the bad rows."""
    if not batch.size:
        return
    worker, tests = job.worker, Tests(balance=True, torsion=not job.rules.cofactored)
    terms = _native.ed25519.EquationTerms(worker, batch.signed(worker), job.rules.flags, "terms")
    # The weights are drawn only now, when the rows can no longer change.
    equation = Equation(worker, terms, draw_weights(worker, batch.size, FULL_BITS), FULL_BITS, tests)
    sums = equation.sums()
    failed = Tests(not equation.balances(sums)[0], not equation.has_no_torsion(sums)[0])
    if not any(failed):
        job.verdicts[batch.places] = Verdict.VALID
        return
    if batch.size < thresholds.EQUATION.rows_for_a_search:
        verify_each(job, batch)
        return

    decided = search.decide_suspects(job, batch, search.locator_for(equation, failed))
    bad = np.flatnonzero(decided & (job.verdicts[batch.places] != int(Verdict.VALID)))
    if bad.size and not decided.all():
        bad_terms = _native.ed25519.EquationTerms(worker, batch.take(bad).signed(worker), job.rules.flags)
        of_bad_rows = equation._replace(terms=bad_terms, weights=equation.weights[bad])
        if equation.holds(equation.subtract(sums, of_bad_rows.sums()))[0]:
            job.verdicts[batch.places[~decided]] = Verdict.VALID
            return
    verify_each(job, batch.where(~decided))
