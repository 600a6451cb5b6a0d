"""Products row by row, with a table for any single point that has enough rows to make one worthwhile."""

import itertools
from typing import Literal, NamedTuple, TypeAlias, get_args

from .. import _native
from .._engine import Chunk, Worker, chunked, pinned_worker, thresholds
from .._native.points import Product
from .._types import Bytes
from .constants import BASE_ROW, IDENTITY_ROW
from .operands import PointOperand, ScalarOperand

StrategyName: TypeAlias = Literal["auto", "naf", "jsf", "separate", "window"]
STRATEGIES = get_args(StrategyName)

_SECRET_TABLE_ROWS = 24  # from this many rows, building a constant-time table is quicker than the ladder

# A product takes several times longer without a table, so chunks are smaller and threads start sooner.
_untabled = chunked(256, rows_per_thread=64)
_tabled = chunked(1024, rows_per_thread=1536)


@_untabled
def _mul_points(chunk: Chunk, scalars: ScalarOperand, points: PointOperand) -> Bytes:
    return _native.points.mul_points(chunk, scalars.rows(chunk), points.rows(chunk))


@_tabled
def _mul_table(chunk: Chunk, scalars: ScalarOperand, table: _native.points.Table | None) -> Bytes:
    return _native.points.mul_tabled(chunk, scalars.rows(chunk), table)


def mul(count: int | None, scalars: ScalarOperand, points: PointOperand | None) -> Bytes:
    """Scalars times points, or times the base point if `points` is None, in constant time."""
    if points is None or points.all_rows is BASE_ROW:
        return _mul_table(count, scalars, None)
    if points.count is not None or (count or 0) < _SECRET_TABLE_ROWS:
        return _mul_points(count, scalars, points)
    with pinned_worker() as worker:
        return _mul_table(count, scalars, _native.points.secret_table(worker, points.all_rows))


def times_eight(worker: Worker, points: Bytes) -> Bytes:
    """Multiply by the cofactor, in constant time."""
    for _ in range(3):
        points = _native.points.add_points(worker, points, points)
    return points


def _public_table(worker: Worker, point: Bytes, rows: int) -> _native.points.Table | None:
    """Build a table for a point that so many rows multiply, unless it would cost more than it saves."""
    width = int(thresholds.table_widths(rows))
    return _native.points.public_table(worker, point, width) if width else None


def with_table(worker: Worker, product: Product, rows: int) -> Product:
    """Return the product with a table in place of a single point, if that is quicker for so many rows."""
    if product.points is None or len(product.points) != 1:
        return product
    table = _public_table(worker, product.points, rows)
    return product if table is None else Product(product.scalars, None, table)


def add_products(worker: Worker, products: list[Product]) -> Bytes:
    """Return the sum of any number of products in each row, in variable time."""
    total = None
    for left, right in itertools.zip_longest(products[::2], products[1::2]):
        pair = _native.points.double_mul(worker, left, right, "window")
        total = pair if total is None else _native.points.add_points(worker, total, pair)
    return IDENTITY_ROW if total is None else total


class Term(NamedTuple):
    """Scalars times points, or times the point of a table, or with neither times the base point."""

    scalars: ScalarOperand
    points: PointOperand | None = None
    table: _native.points.Table | None = None

    @classmethod
    def of(cls, scalars: ScalarOperand, points: PointOperand) -> "Term":
        """Leave out the points if they are BASE, whose table the kernels already have."""
        return cls(scalars, None if points.all_rows is BASE_ROW and points.failed is None else points)

    @property
    def has_column_of_points(self) -> bool:
        return self.points is not None and self.points.count is not None

    def tabled(self, worker: Worker, count: int | None) -> "Term":
        """Return the term with a table in place of a single point, if that is quicker for `count` rows."""
        if self.points is None or self.has_column_of_points:
            return self
        table = _public_table(worker, self.points.all_rows, count or 1)
        return self if table is None else Term(self.scalars, None, table)

    def rows(self, chunk: Chunk) -> Product:
        points = None if self.points is None else self.points.rows(chunk)
        return Product(self.scalars.rows(chunk), points, self.table)


def _add_terms(chunk: Chunk, left: Term, right: Term, strategy: str) -> Bytes:
    return _native.points.double_mul(chunk, left.rows(chunk), right.rows(chunk), strategy)


def double_mul(count: int | None, left: Term, right: Term, strategy: str = "auto") -> Bytes:
    """The sum of two terms, in variable time. Only "auto" builds tables; the others need B on the left."""
    with pinned_worker() as worker:
        if strategy == "auto":
            left, right, strategy = left.tabled(worker, count), right.tabled(worker, count), "window"
        in_chunks = _tabled if left.points is None and right.points is None else _untabled
        return in_chunks(_add_terms)(count, left, right, strategy)
