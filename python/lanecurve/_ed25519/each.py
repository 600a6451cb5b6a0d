"""method="each": a table for every frequent key, and half-size scalars for the other rows."""

import numpy as np

from .. import _native
from .._engine import thresholds
from .._types import Bytes, Integers, Verdict
from .batch import Batch, Job, steps
from .rules import UNDECIDED

_HALVED_STEP = 1024
_TABLED_STEP = 4096
_TABLE_MEMORY = 2 << 20  # for the tables that are built at a time; it holds one of the widest


def verify_each(job: Job, batch: Batch) -> None:
    if batch.size - len(batch.keys) + 1 < thresholds.TABLE_ROWS[0]:  # no key has rows enough for a table
        verify_halved(job, batch)
        return
    widths = thresholds.table_widths(batch.repeats())[batch.key_index]
    for width in np.flatnonzero(np.bincount(widths)).tolist():
        part = batch.where(widths == width)
        if width:
            _verify_frequent(job, part, width)
        else:
            verify_halved(job, part)


def verify_halved(job: Job, batch: Batch) -> None:
    for step in steps(0, batch.size, _HALVED_STEP):
        signed = batch.signed(job.worker, step)
        job.verdicts[batch.places[step]] = _native.ed25519.verify_halved(job.worker, signed, job.rules.flags)


def _verify_frequent(job: Job, batch: Batch, width: int) -> None:
    keys_at_once = max(_TABLE_MEMORY // _native.ed25519.key_table_size(job.worker.backend, width), 1)
    for turn in steps(0, len(batch.keys), keys_at_once):
        tables = _native.ed25519.KeyTables(job.worker, batch.keys[turn], width, purpose="key tables")
        own = slice(*np.searchsorted(batch.key_index, [turn.start, turn.stop]).tolist())
        verify_tabled(job, batch.places[own], batch.rows[own], batch.key_index[own] - turn.start, tables)


def verify_tabled(
    job: Job, places: Integers, rows: Bytes, index: Integers, tables: _native.ed25519.KeyTables
) -> None:
    """Decide hashed rows whose keys have these indices among the tables."""
    parts = [
        _native.ed25519.verify_tabled(job.worker, rows[step], index[step], tables, job.rules.flags)
        for step in steps(0, len(rows), _TABLED_STEP)
    ]
    verdicts = np.concatenate(parts)
    differing = np.flatnonzero(verdicts == UNDECIDED)
    verdicts[differing] = Verdict.MISMATCH
    job.verdicts[places] = verdicts
    if differing.size:
        _decide_differing(job, Batch.of(job.worker, places[differing], rows.take(differing, axis=0)))


def _decide_differing(job: Job, batch: Batch) -> None:
    """Decide rows whose R is not the encoding of SB - hA."""
    if job.rules.cofactored:  # R may be off by torsion, or spelt another way
        verify_halved(job, batch)
    else:  # these rules refuse other spellings, so the row is bad and only its reason is unknown
        screened(job, batch)


def screened(job: Job, batch: Batch) -> Batch:
    """Refuse the rows that fail for another reason than their equation, and return the others."""
    reasons = _native.ed25519.screen(job.worker, batch.signed(job.worker), job.rules.flags)
    refused = reasons != UNDECIDED
    if not refused.any():
        return batch
    job.verdicts[batch.places[refused]] = reasons[refused]
    return batch.where(~refused)
