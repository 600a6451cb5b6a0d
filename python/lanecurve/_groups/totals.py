"""Sums over rows. Each chunk adds its own up, and then adds that to the totals."""

import itertools
import threading

import numpy as np

from .. import _engine
from .._engine import Worker
from .._types import Bytes, Integers
from . import columns
from .columns import LIGHT_CHUNK, LIGHT_ROWS_PER_THREAD, POINT_SIZE, Labels, Operand, Scalars
from .points import IDENTITY_ROW

_LABELLED_CHUNK = 8192  # short runs leave lanes idle
_MSM_CHUNK = 32768
_MSM_ROWS_PER_THREAD = 512


class _Totals:
    def __init__(self, count: int) -> None:
        self.rows: Bytes = IDENTITY_ROW.repeat(count, axis=0)
        self._lock = threading.Lock()

    def add(self, worker: Worker, parts: Bytes, labels: Integers | slice = slice(None)) -> None:
        """The labels are distinct."""
        sums = np.empty_like(parts)
        with self._lock:
            pair = columns.struct(self.rows[labels], POINT_SIZE), columns.struct(parts, POINT_SIZE)
            worker.call(worker.c.group.add, sums, *pair, False, len(sums))
            self.rows[labels] = sums


def _sum_runs(worker: Worker, points: _engine.Struct, ends: Integers) -> Bytes:
    sums = np.empty((len(ends), POINT_SIZE), np.uint8)
    worker.call(worker.c.group.sum, sums, points, ends, len(ends))
    return sums


def total(points: Operand) -> Bytes:
    totals = _Totals(1)

    def task(worker: Worker, start: int, stop: int) -> None:
        totals.add(worker, _sum_runs(worker, points.struct(start, stop), np.array([stop - start], np.int64)))

    _engine.run(points.count, task, chunk=LIGHT_CHUNK, rows_per_thread=LIGHT_ROWS_PER_THREAD)
    return totals.rows


def by_label(points: Operand, labels: Labels) -> Bytes:
    totals = _Totals(labels.totals)

    def task(worker: Worker, start: int, stop: int) -> None:
        own = labels.values[start:stop].astype(np.int64)
        order = own.argsort(kind="stable")
        own = own[order]
        ends = np.append(np.flatnonzero(own[1:] != own[:-1]) + 1, len(own)).astype(np.int64)
        if points.count is None:
            runs = points.struct(start, stop)
        else:
            runs = columns.struct(points.rows[start:stop].take(order, axis=0), POINT_SIZE)
        totals.add(worker, _sum_runs(worker, runs, ends), own[ends - 1])

    _engine.run(labels.count, task, chunk=_LABELLED_CHUNK, rows_per_thread=LIGHT_ROWS_PER_THREAD)
    return totals.rows


def weighted(count: int | None, scalars: Scalars, points: Operand) -> Bytes:
    totals = _Totals(1)

    def task(worker: Worker, start: int, stop: int) -> None:
        kernels, size, rows = worker.c.group, stop - start, scalars.rows(worker, start, stop)
        weights = rows.data if rows.stride else rows.data.repeat(size, axis=0)
        terms, buckets = _engine.memory(size * worker.c.term_size), _engine.memory(worker.c.buckets_size)
        worker.call(kernels.msm_terms, terms, points.struct(start, stop), size, worker.scratch)
        part = np.empty((1, POINT_SIZE), np.uint8)
        for step in itertools.count():
            if not worker.call(
                kernels.msm_step_vartime, part, terms, weights, size, step, buckets, worker.scratch
            ):
                break
        totals.add(worker, part)

    _engine.run(count, task, chunk=_MSM_CHUNK, rows_per_thread=_MSM_ROWS_PER_THREAD)
    return totals.rows
