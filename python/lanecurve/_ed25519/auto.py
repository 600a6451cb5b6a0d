"""method="auto": tables for the frequent keys, and the equation of `_engine.equation` for the other rows."""

from .. import _native
from .._engine import equation
from .._types import Integers
from .batch import Batch, Job
from .each import screened, verify_each

# A key with more rows has a table so quick that a failed equation would waste too much time.
MOST_REPEATS = 30

HISTORY = equation.History()


class _Signatures(equation.Claims):
    def __init__(self, job: Job, batch: Batch) -> None:
        super().__init__(job.worker, job.verdicts, batch.places)
        self.job, self.batch = job, batch

    def take(self, indices: Integers) -> "_Signatures":
        return _Signatures(self.job, self.batch.take(indices))

    def decide_each(self) -> None:
        verify_each(self.job, self.batch)

    def terms(self, purpose: str | None = None) -> _native.equation.Terms:
        signed = self.batch.signed(self.worker)
        return _native.ed25519.equation_terms(self.worker, signed, self.job.rules.cofactored, purpose)

    def screened(self) -> "_Signatures":
        decoded = self.batch.with_commitments(self.worker, "commitments")
        return _Signatures(self.job, screened(self.job, decoded))


def verify_auto(job: Job, batch: Batch) -> None:
    if batch.size - len(batch.keys) >= MOST_REPEATS:
        frequent = (batch.repeats() > MOST_REPEATS)[batch.key_index]
        verify_each(job, batch.where(frequent))
        batch = batch.where(~frequent)
    equation.decide(_Signatures(job, batch), HISTORY)
