"""One randomised equation over any range of a batch's rows. docs/verification.md has the argument."""

import itertools

import numpy as np

from .. import _engine
from .._engine.buffers import aligned
from .._types import Bytes
from .batch import Batch, Job, steps

_TERMS_STEP = 8192


class Equation:
    """The rows, all of which passed the screen, get their secret weights once, after they are fixed."""

    def __init__(self, job: Job, batch: Batch) -> None:
        self._job, self._batch = job, batch
        worker = self._worker = job.worker
        kernels = self._kernels = worker.c.equation
        size = _engine.kernels.constant("LC_WEIGHT_BYTES")
        self._weights = np.zeros((batch.size, 32), np.uint8)
        self._weights[:, :size] = _engine.random_rows(batch.size, size)
        self._buckets = aligned(worker.c.buckets_size)
        self._row_terms, self._key_terms = self._terms(batch.size), self._terms(len(batch.keys))
        worker.call(kernels.key_terms, self._key_terms, batch.keys, len(batch.keys))
        for step in steps(batch.size, _TERMS_STEP):
            terms = self._row_terms[step]
            worker.call(
                kernels.row_terms_vartime,
                terms,
                batch.struct(step),
                len(terms),
                job.rules.flags,
                worker.scratch,
            )

    def _terms(self, count: int) -> Bytes:
        return aligned(count * self._worker.c.term_size).reshape(count, -1)

    def sums(self, start: int, stop: int) -> Bytes:
        rows, worker, kernels = slice(start, stop), self._worker, self._kernels
        index, weights = self._batch.key_index[rows], self._weights[rows]
        key_terms = self._key_terms[index[0] : index[-1] + 1]
        key_weights = np.empty((len(key_terms), 32), np.uint8)
        sums = aligned(kernels.sums_size)
        signed = self._batch.struct(rows, points=False)
        worker.call(
            kernels.weigh_vartime,
            sums,
            key_weights,
            signed,
            weights,
            index,
            len(index),
            self._job.rules.flags,
        )
        for side in ((False, self._row_terms[rows], weights), (True, key_terms, key_weights)):
            for step in itertools.count():
                if not worker.call(kernels.sum_step_vartime, sums, *side, len(side[1]), step, self._buckets):
                    break
        return sums

    def subtract(self, sums: Bytes, part: Bytes) -> None:
        """Turn the sums of a range into those of its rows outside `part`."""
        self._worker.call(self._kernels.subtract, sums, part)

    def holds(self, sums: Bytes) -> bool:
        """Always true if every row summed is valid; otherwise true with probability at most 2^-128."""
        worker = self._worker
        if not worker.call(self._kernels.balances_vartime, sums, worker.public_base, worker.scratch):
            return False
        return self._job.rules.cofactored or self._is_torsion_free(sums)

    def _is_torsion_free(self, sums: Bytes) -> bool:
        return bool(self._worker.call(self._kernels.is_torsion_free_vartime, sums, self._worker.scratch))
