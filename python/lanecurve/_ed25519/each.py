"""method="each": a table for every frequent key, and half-size scalars for the other rows."""

import numpy as np

from .. import _engine
from .._engine.buffers import aligned
from .._types import Verdict
from . import costs
from .batch import Batch, Job, steps
from .raw import Struct

_HALVED_STEP = 512
_TABLED_STEP = 2048
_TABLE_MEMORY = 2 << 20  # holds the widest table; keys take turns in it


def verify_each(job: Job, batch: Batch) -> None:
    if batch.size < costs.TABLE_REPEATS or batch.size == len(batch.keys):
        verify_halved(job, batch)
        return
    widths = costs.table_widths(batch.repeats())[batch.key_index]
    for width in np.flatnonzero(np.bincount(widths)).tolist():
        part = batch.where(widths == width)
        if width:
            verify_tabled(job, part, width)
        else:
            verify_halved(job, part)


def verify_halved(job: Job, batch: Batch) -> None:
    worker = job.worker
    batch = batch.with_commitments(worker)
    verdicts = np.empty(batch.size, np.uint8)
    for step in steps(batch.size, _HALVED_STEP):
        worker.call(
            worker.c.ed25519.verify_halved_vartime,
            verdicts[step],
            batch.struct(step),
            step.stop - step.start,
            job.rules.flags,
            worker.public_base,
            worker.scratch,
        )
    job.verdicts[batch.places] = verdicts


def verify_tabled(job: Job, batch: Batch, width: int) -> None:
    worker, kernels = job.worker, job.worker.c.ed25519
    table_size = worker.c.comb_table_size(width)
    at_once = min(max(_TABLE_MEMORY // table_size, 1), len(batch.keys))
    tables = aligned(at_once * table_size)
    verdicts = np.empty(batch.size, np.uint8)
    for turn in steps(len(batch.keys), at_once):
        keys = batch.keys[turn]
        worker.call(kernels.key_tables_vartime, tables, keys, len(keys), width, worker.scratch)
        first, last = np.searchsorted(batch.key_index, [turn.start, turn.stop]).tolist()
        for start in range(first, last, _TABLED_STEP):
            step = slice(start, min(start + _TABLED_STEP, last))
            index = batch.key_index[step] - turn.start
            worker.call(
                kernels.verify_tabled_vartime,
                verdicts[step],
                batch.struct(step, points=False),
                Struct("lc_key_tables *", {"tables": tables, "points": keys, "index": index, "width": width}),
                len(index),
                job.rules.flags,
                worker.public_base,
                worker.scratch,
            )
    job.verdicts[batch.places] = verdicts
    undecided = verdicts == _engine.kernels.constant("LC_UNDECIDED")
    if undecided.any():
        _decide_differing(job, batch.where(undecided))


def _decide_differing(job: Job, batch: Batch) -> None:
    """Decide rows whose R is not the encoding of SB - hA."""
    if job.rules.cofactored:  # R may be off by torsion, or spelt another way
        verify_halved(job, batch)
    else:  # these rules refuse other spellings, so only the reason is open
        reasons = job.screen(batch.with_commitments(job.worker))
        job.verdicts[batch.places] = np.where(reasons == Verdict.VALID, Verdict.MISMATCH, reasons)
