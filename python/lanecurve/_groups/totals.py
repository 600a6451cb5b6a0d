"""Sums over rows. Each chunk adds its own up, and then adds that to the totals."""

import threading

import numpy as np

from .. import _native
from .._engine import Chunk, Worker, chunked
from .._types import Bytes, Integers
from .operands import LIGHT_CHUNK, LIGHT_ROWS_PER_THREAD, Labels, Operand, Scalars
from .points import IDENTITY_ROW


class _Totals:
    """Running sums that threads share. Each starts as the identity."""

    def __init__(self, count: int) -> None:
        self.rows: Bytes = IDENTITY_ROW.repeat(count, axis=0)
        self._lock = threading.Lock()

    def add(self, worker: Worker, parts: Bytes, labels: Integers | slice = slice(None)) -> None:
        """Add each part to the total with its label. No label may occur twice."""
        with self._lock:
            self.rows[labels] = _native.points.add_points(worker, self.rows[labels], parts)


@chunked(LIGHT_CHUNK, rows_per_thread=LIGHT_ROWS_PER_THREAD)
def _add_all(chunk: Chunk, totals: _Totals, points: Operand) -> None:
    totals.add(chunk, _native.points.sum_points(chunk, points.rows(chunk), np.array([chunk.size], np.int64)))


@chunked(8192, rows_per_thread=LIGHT_ROWS_PER_THREAD)  # smaller, since short runs leave lanes idle
def _add_by_label(chunk: Chunk, totals: _Totals, points: Operand, labels: Labels) -> None:
    """Sort the chunk by label, and add up each run of equal labels."""
    own = labels.values[chunk.start : chunk.stop].astype(np.int64)
    order = own.argsort(kind="stable")
    own = own[order]
    ends = np.append(np.flatnonzero(own[1:] != own[:-1]) + 1, len(own)).astype(np.int64)
    runs = points.all_rows if points.count is None else points.rows(chunk).take(order, axis=0)
    totals.add(chunk, _native.points.sum_points(chunk, runs, ends), own[ends - 1])


@chunked(32768, rows_per_thread=512)
def _add_products(chunk: Chunk, totals: _Totals, scalars: Scalars, points: Operand) -> None:
    weights = scalars.rows(chunk)
    if scalars.count is None:
        weights = weights.repeat(chunk.size, axis=0)
    totals.add(chunk, _native.points.msm(chunk, weights, points.rows(chunk)))


def total(points: Operand) -> Bytes:
    totals = _Totals(1)
    if points.count != 0:
        _add_all(points.count, totals, points)
    return totals.rows


def by_label(points: Operand, labels: Labels) -> Bytes:
    totals = _Totals(labels.group_count)
    if labels.count != 0:
        _add_by_label(labels.count, totals, points, labels)
    return totals.rows


def weighted(count: int | None, scalars: Scalars, points: Operand) -> Bytes:
    """The sum of the products, in variable time."""
    totals = _Totals(1)
    if count != 0:
        _add_products(count, totals, scalars, points)
    return totals.rows
