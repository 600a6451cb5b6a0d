"""Products row by row, with a table for any single point that has enough rows to repay one."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from .. import _native
from .._engine import Chunk, Worker, chunked, pinned_worker, thresholds
from .._types import Bytes
from .operands import Operand, Scalars

StrategyName: TypeAlias = Literal["auto", "naf", "jsf", "separate", "window"]
STRATEGIES = get_args(StrategyName)

_SECRET_TABLE_ROWS = 24  # from this many rows, building a constant-time table is quicker than the ladder

# A product takes several times longer without a table, so chunks are smaller and threads start sooner.
_untabled = chunked(256, rows_per_thread=64)
_tabled = chunked(1024, rows_per_thread=1536)


@_untabled
def _mul_points(chunk: Chunk, scalars: Scalars, points: Operand) -> Bytes:
    return _native.points.mul_points(chunk, scalars.rows(chunk), points.rows(chunk))


@_tabled
def _mul_table(chunk: Chunk, scalars: Scalars, table: _native.points.Table | None) -> Bytes:
    return _native.points.mul_tabled(chunk, scalars.rows(chunk), table)


def mul(count: int | None, scalars: Scalars, points: Operand | None) -> Bytes:
    """Scalars times points, or times the base point if `points` is None, in constant time."""
    if points is None:
        return _mul_table(count, scalars, None)
    if points.count is not None or (count or 0) < _SECRET_TABLE_ROWS:
        return _mul_points(count, scalars, points)
    with pinned_worker() as worker:
        return _mul_table(count, scalars, _native.points.secret_table(worker, points.all_rows))


class Term(NamedTuple):
    """Scalars times points, or times the point of a table, or with neither times the base point."""

    scalars: Scalars
    points: Operand | None = None
    table: _native.points.Table | None = None

    def tabled(self, worker: Worker, count: int | None) -> "Term":
        """With a table in place of a single point, if `count` rows repay one."""
        if self.points is None or self.points.count is not None:
            return self
        if not (width := int(thresholds.table_widths(count or 1))):
            return self
        return Term(self.scalars, None, _native.points.public_table(worker, self.points.all_rows, width))

    def rows(self, chunk: Chunk) -> _native.points.Product:
        points = None if self.points is None else self.points.rows(chunk)
        return _native.points.Product(self.scalars.rows(chunk), points, self.table)


def _add_terms(chunk: Chunk, left: Term, right: Term, strategy: str) -> Bytes:
    return _native.points.double_mul(chunk, left.rows(chunk), right.rows(chunk), strategy)


def double_mul(count: int | None, left: Term, right: Term, strategy: str = "auto") -> Bytes:
    """The sum of two terms, in variable time. Only "auto" builds tables; the others need B on the left."""
    with pinned_worker() as worker:
        if strategy == "auto":
            left, right, strategy = left.tabled(worker, count), right.tabled(worker, count), "window"
        in_chunks = _tabled if left.points is None and right.points is None else _untabled
        return in_chunks(_add_terms)(count, left, right, strategy)
