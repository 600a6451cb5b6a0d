"""Sums of points or scalars over rows. Each chunk adds up its own rows, and then adds that to the totals."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import _native
from .._columns import common_count
from .._engine import Chunk, Worker, chunked
from .._types import Bytes, Integers
from .constants import IDENTITY_ROW
from .operands import LIGHT_CHUNK, LIGHT_ROWS_PER_THREAD, Labels, Operand, PointOperand, ScalarOperand


class Addition(NamedTuple):
    """How one kind of row is added: its zero, the sums of two columns, and the sums of runs of rows."""

    zero: Bytes
    add: Callable[[Worker, Bytes, Bytes], Bytes]
    sum_runs: Callable[[Worker, Bytes, Integers], Bytes]


OF_POINTS = Addition(IDENTITY_ROW, _native.points.add_points, _native.points.sum_points)
OF_SCALARS = Addition(
    np.zeros((1, 32), np.uint8),
    lambda worker, a, b: _native.scalars.combine_scalars(worker, "add", a, b),
    _native.scalars.sum_scalars,
)


class _Totals:
    """Running sums that threads share."""

    def __init__(self, addition: Addition, count: int) -> None:
        self.addition = addition
        self.rows: Bytes = addition.zero.repeat(count, axis=0)
        self._lock = threading.Lock()

    def add(self, worker: Worker, parts: Bytes, labels: Integers | slice = slice(None)) -> None:
        """Add each part to the total with its label. No label may occur twice."""
        with self._lock:
            self.rows[labels] = self.addition.add(worker, self.rows[labels], parts)


@chunked(LIGHT_CHUNK, rows_per_thread=LIGHT_ROWS_PER_THREAD)
def _add_all(chunk: Chunk, totals: _Totals, values: Operand) -> None:
    totals.add(chunk, totals.addition.sum_runs(chunk, values.rows(chunk), np.array([chunk.size], np.int64)))


@chunked(8192, rows_per_thread=LIGHT_ROWS_PER_THREAD)  # smaller, since short runs leave lanes idle
def _add_by_label(chunk: Chunk, totals: _Totals, values: Operand, labels: Labels) -> None:
    """Sort the chunk by label, and add up each run of equal labels."""
    own = labels.values[chunk.start : chunk.stop].astype(np.int64)
    order = own.argsort(kind="stable")
    own = own[order]
    ends = np.append(np.flatnonzero(own[1:] != own[:-1]) + 1, len(own)).astype(np.int64)
    runs = values.rows(chunk) if values.count is None else values.rows(chunk).take(order, axis=0)
    totals.add(chunk, totals.addition.sum_runs(chunk, runs, ends), own[ends - 1])


@chunked(32768, rows_per_thread=512)
def _add_products(chunk: Chunk, totals: _Totals, scalars: ScalarOperand, points: PointOperand) -> None:
    weights = scalars.rows(chunk)
    if scalars.count is None:
        weights = weights.repeat(chunk.size, axis=0)
    totals.add(chunk, _native.points.msm(chunk, weights, points.rows(chunk)))


def add_up(addition: Addition, values: Operand, groups: object) -> tuple[int | None, Bytes]:
    """Return the count and the rows of the totals: a single one, or one for each label of `groups`."""
    values.refuse_failed("add up")
    if groups is None:
        totals = _Totals(addition, 1)
        if values.count != 0:
            _add_all(values.count, totals, values)
        return None, totals.rows
    labels = Labels(groups)
    common_count(values, labels)
    totals = _Totals(addition, labels.group_count)
    if labels.count != 0:
        _add_by_label(labels.count, totals, values, labels)
    return labels.group_count, totals.rows


def weighted(scalars: ScalarOperand, points: PointOperand) -> Bytes:
    """Return the sum of the products, in variable time."""
    count = common_count(scalars, points)
    points.refuse_failed("add up")
    scalars.refuse_failed("add up")
    totals = _Totals(OF_POINTS, 1)
    if count != 0:
        _add_products(count, totals, scalars, points)
    return totals.rows
