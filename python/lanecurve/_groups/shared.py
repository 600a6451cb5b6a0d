"""Several products of each point by public scalars, as the branches of a proof need."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _native
from .._engine import Chunk, Worker, chunked, pinned_worker
from .._types import Bytes
from .points import Points

_PRODUCTS_A_CHUNK = 4096
_PRODUCTS_A_THREAD = 128
_WIDEST_VECTOR = 8


class FixedPoint:
    """A single point that many calls multiply. It keeps a table for each back end, which pickles omit."""

    def __init__(self, point: Points) -> None:
        self._point = point
        self._tables: dict[str, _native.points.Table] = {}

    def _table(self, worker: Worker) -> _native.points.Table:
        # Threads that race build the same bytes, so no lock is needed.
        if worker.backend.name not in self._tables:
            operand = self._point._operand("P", self._point)
            operand.refuse_failed("multiply")
            width = _native.constant("LC_COMB_MAX_WIDTH")
            self._tables[worker.backend.name] = _native.points.public_table(worker, operand.all_rows, width)
        return self._tables[worker.backend.name]

    def __reduce__(self) -> tuple[Any, ...]:
        return FixedPoint, (self._point,)


def _multiply(
    chunk: Chunk, scalars: Bytes, points: Points, tabled: list[tuple[Bytes, _native.points.Table | None]]
) -> Bytes:
    def own(column: Bytes) -> Bytes:
        rows = np.ascontiguousarray(column[:, chunk.start : chunk.stop]).reshape(-1, 32)
        if not _native.scalars.are_reduced(chunk, rows).all():
            raise ValueError("a scalar is not below the group order L")
        return rows

    products = [_native.points.Product(own(column), None, table) for column, table in tabled]
    out = _native.points.mul_shared(
        chunk, own(scalars), points._rows[chunk.start : chunk.stop], products, len(scalars)
    )
    encodings = _native.points.encode_points(chunk, points._group, out)
    return encodings.reshape(len(scalars), chunk.size, 32).swapaxes(0, 1)


def encode_shared_products_vartime(
    scalars: Bytes, points: Points, plus: Sequence[tuple[Bytes, FixedPoint | None]]
) -> Bytes:
    """Multiply each of n points several times, add other products, and return the encodings (uses, n, 32).

    Result [u, i] is scalars[u, i] times point i, plus a[u, i] times P for each (a, P) in `plus`. A P of None
    is the base point. Stretches of zeros in `plus` cost nothing. The uses of a point share its doublings, so
    with two uses a product takes about three quarters of the time of `double_mul_base_vartime`.
    """
    operand, uses = points._operand("P", points), len(scalars)
    operand.refuse_failed("multiply")
    if any(column.shape != (uses, len(points), 32) for column in (scalars, *(column for column, _ in plus))):
        raise ValueError("there must be a scalar for each use of each point")
    rows, rows_per_thread = (
        max(products // max(uses, 1), _WIDEST_VECTOR) for products in (_PRODUCTS_A_CHUNK, _PRODUCTS_A_THREAD)
    )
    with pinned_worker() as worker:
        tabled = [(column, point._table(worker) if point else None) for column, point in plus]
        out = chunked(rows, rows_per_thread=rows_per_thread)(_multiply)(len(points), scalars, points, tabled)
    return out.swapaxes(0, 1)
