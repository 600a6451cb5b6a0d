"""One equation for all rows where it should be quicker, and each row by itself otherwise.

A row is called a mismatch only by computing it, and rows are accepted together only by the equation with
full weights. All else here chooses between the two, and changes no verdict.
"""

import numpy as np

from ..._types import Bytes, Flags, Verdict
from .. import thresholds
from ..randomness import random_rows
from . import search
from .claims import Claims
from .sums import FULL_BITS, Equation, Tests, draw_weights

# A first sample only has to notice that most rows are bad, as when the wrong column was given. Lower shares
# are left to the history: a sample that found them would slow every clean chunk by 1%.
_FIRST_SAMPLE = 16
_LARGE_SAMPLE = 1024  # enough to tell whether the equation will pay

_HIGHEST_SHARE_KEPT = 0.01  # no equation pays here, and a higher share would only take longer to forget
_ROWS_TO_RESET_ESTIMATE = 4096
_LEAST_WEIGHT = 0.2  # of a small call in the estimate, which then forgets bad rows after about ten calls


def _mismatch_share(verdicts: Bytes) -> float:
    return int(np.count_nonzero(verdicts == int(Verdict.MISMATCH))) / len(verdicts)


class History:
    """An estimate of the share of bad rows, from recent chunks, for calls that are too small to sample.

    It has no lock: an update that another thread overwrites can only cost time.
    """

    bad_share = 0.0

    def note(self, verdicts: Bytes) -> None:
        """The estimate rises at once and falls slowly, so a sender cannot make every other equation fail."""
        share = min(_mismatch_share(verdicts), _HIGHEST_SHARE_KEPT)
        weight = min(max(len(verdicts) / _ROWS_TO_RESET_ESTIMATE, _LEAST_WEIGHT), 1)
        self.bad_share = max(share, weight * share + (1 - weight) * self.bad_share)


def decide(claims: Claims, history: History) -> None:
    """Write every row's verdict, by whichever way should be quicker."""
    if not thresholds.EQUATION.pays(claims.size, 0):
        claims.decide_each()
        return
    rest, bad_share = _after_sampling(claims, history)
    if thresholds.EQUATION.pays(rest.size, bad_share):
        _decide_together(rest.screened())
    else:
        rest.decide_each()
    history.note(claims.verdicts[claims.places])


def _after_sampling(claims: Claims, history: History) -> tuple[Claims, float]:
    """Decide a random sample row by row. Return the rows that are left, and the likely share of bad ones."""
    seems_clean = thresholds.EQUATION.pays(claims.size, history.bad_share)
    if claims.size < 2 * _LARGE_SAMPLE:
        return claims, 0 if seems_clean else 1
    # The first sample's rows stay in: copying all the others would cost more than deciding these again.
    if seems_clean and not _sample(claims, _FIRST_SAMPLE)[1]:
        return claims, 0
    sampled, bad_share = _sample(claims, _LARGE_SAMPLE)
    return claims.where(~sampled), bad_share


def _sample(claims: Claims, size: int) -> tuple[Flags, float]:
    """Decide a random row from each of `size` stretches. Return which, and the share of mismatches."""
    edges = np.arange(size + 1) * claims.size // size
    rows = edges[:-1] + random_rows(size, 4).view(np.uint32)[:, 0] % np.diff(edges)
    sample, sampled = claims.take(rows), np.zeros(claims.size, np.bool_)
    sample.decide_each()
    sampled[rows] = True
    return sampled, _mismatch_share(sample.verdicts[sample.places])


def _decide_together(claims: Claims) -> None:
    """Decide rows that passed the screen. A failed equation gets one more test, without the bad rows."""
    if not claims.size:
        return
    worker, verdicts, terms = claims.worker, claims.verdicts, claims.terms("terms")
    # The weights are drawn only now, when the rows can no longer change.
    weights = draw_weights(worker, claims.size, FULL_BITS)
    equation = Equation(worker, terms, weights, FULL_BITS, Tests(balance=True, torsion=not terms.cofactored))
    sums = equation.sums()
    failed = equation.failed_tests(sums)
    if not any(failed):
        verdicts[claims.places] = Verdict.VALID
        return
    if claims.size < thresholds.EQUATION.rows_for_a_search:
        claims.decide_each()
        return

    decided = search.decide_suspects(claims, search.locator_for(equation, failed))
    bad = np.flatnonzero(decided & (verdicts[claims.places] != int(Verdict.VALID)))
    if bad.size and not decided.all():
        of_bad_rows = equation._replace(terms=claims.take(bad).terms(), weights=weights[bad])
        if equation.holds(equation.subtract(sums, of_bad_rows.sums()))[0]:
            verdicts[claims.places[~decided]] = Verdict.VALID
            return
    claims.where(~decided).decide_each()
