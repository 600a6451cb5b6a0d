"""Products row by row, with a table for any single point that has enough rows to repay one."""

from typing import NamedTuple

import numpy as np

from .. import _engine
from .._ed25519.costs import table_widths
from .._engine import Struct, Worker
from .._types import Bytes
from .columns import POINT_SIZE, Operand, Scalars

STRATEGIES = ("auto", "naf", "jsf", "separate", "window")

_CHUNK = 256
_TABLED_CHUNK = 1024
_ROWS_PER_THREAD = 64
_SECRET_TABLE_ROWS = 24  # from here a table that is read whole beats the ladder


def _build(size: int, kernel: str, point: Operand, *arguments: int) -> Bytes:
    """One table for the whole call, which its threads share."""
    backend, table = _engine.current_backend(), _engine.memory(size)
    _engine.call(getattr(backend.c.group, kernel), table, point.rows, *arguments, backend.scratch())
    return table


@_engine.one_backend()
def mul(count: int | None, scalars: Scalars, points: Operand | None) -> Bytes:
    """In constant time. No points stands for the base point."""
    out: Bytes = _engine.output(count, POINT_SIZE)
    backend, table = _engine.current_backend(), None
    if points is None:
        table = backend.secret_base
    elif points.count is None and (count or 0) >= _SECRET_TABLE_ROWS:
        table = _build(backend.c.secret_base_size, "secret_table", points)

    def task(worker: Worker, start: int, stop: int) -> None:
        kernels, rows, k = worker.c.group, out[start:stop], scalars.struct(worker, start, stop)
        if points is not None and table is None:
            worker.call(kernels.mul, rows, k, points.struct(start, stop), len(rows), worker.scratch)
        else:
            worker.call(kernels.mul_tabled, rows, k, table, len(rows))

    if table is None:
        _engine.run(count, task, chunk=_CHUNK, rows_per_thread=_ROWS_PER_THREAD)
    else:
        _engine.run(count, task, chunk=_TABLED_CHUNK, rows_per_thread=_engine.TABLED_ROWS_PER_THREAD)
    return out


class Term(NamedTuple):
    """An lc_product: scalars times points, or times the point of a table, or with neither times B."""

    scalars: Scalars
    points: Operand | None = None
    table: Bytes | None = None
    width: int = 0

    def tabled(self, count: int | None) -> "Term":
        if self.points is None or self.points.count is not None or not count:
            return self
        if not (width := int(table_widths(np.array([count], np.int64))[0])):
            return self
        size = _engine.current_backend().c.comb_table_size(width)
        return Term(self.scalars, None, _build(size, "public_table_vartime", self.points, width), width)

    def struct(self, worker: Worker, start: int, stop: int) -> Struct:
        fields: dict[str, object] = {"scalars": self.scalars.struct(worker, start, stop)}
        if self.points is not None:
            fields["points"] = self.points.struct(start, stop)
        if self.table is not None:
            fields.update(table=self.table, width=self.width)
        return Struct("lc_product *", fields)


@_engine.one_backend()
def double_mul(count: int | None, left: Term, right: Term, strategy: str = "auto") -> Bytes:
    """In variable time. A strategy other than "auto" is followed to the letter, and needs B on the left."""
    if strategy == "auto":
        left, right, strategy = left.tabled(count), right.tabled(count), "window"
    code = _engine.constant(f"LC_{strategy.upper()}")
    out: Bytes = _engine.output(count, POINT_SIZE)
    base = _engine.current_backend().public_base

    def task(worker: Worker, start: int, stop: int) -> None:
        terms = left.struct(worker, start, stop), right.struct(worker, start, stop)
        kernel = worker.c.group.double_mul_vartime
        worker.call(kernel, out[start:stop], *terms, code, stop - start, base, worker.scratch)

    if left.points is None and right.points is None:
        _engine.run(count, task, chunk=_TABLED_CHUNK, rows_per_thread=_engine.TABLED_ROWS_PER_THREAD)
    else:
        _engine.run(count, task, chunk=_CHUNK, rows_per_thread=_ROWS_PER_THREAD)
    return out
