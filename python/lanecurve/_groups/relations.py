"""`equals_vartime`: whether Q = a_1 P_1 + a_2 P_2 + ... in each row. See docs/verification.md."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import _native
from .._engine import Chunk, chunked, equation, thresholds
from .._native.points import Product
from .._types import Bytes, Flags, Integers, Verdict
from . import products
from .operands import PointOperand, failed_in_any
from .products import Term

_MOST_POINTS = _native.constant("LC_MOST_TERMS")  # on the right side of a chunk, which bounds its memory
_SMALLEST_CHUNK = 1024
_ROWS_AT_ONCE = 512  # when each row is computed: their points stay in a cache, and Ctrl-C works

HISTORY = equation.History()


class _Sides(NamedTuple):
    """Both sides of a chunk's relations. A column of one row stands for every row."""

    group: _native.points.Group
    left: Bytes
    right: list[Product]

    def at(self, places: Integers) -> "_Sides":
        def own(rows: Bytes) -> Bytes:
            return rows if len(rows) in (1, len(places)) else rows.take(places, axis=0)

        right = [
            Product(own(scalars), None if points is None else own(points), table)
            for scalars, points, table in self.right
        ]
        return _Sides(self.group, own(self.left), right)

    def tabled(self, worker: _native.Worker, rows: int) -> "_Sides":
        return _Sides(self.group, self.left, [products.with_table(worker, own, rows) for own in self.right])

    def are_equal(self, worker: _native.Worker) -> Flags:
        """Compute each row."""
        return _native.points.are_equal(
            worker, self.group, self.left, products.add_products(worker, self.right)
        )


class _Relations(equation.Claims):
    def __init__(self, worker: _native.Worker, verdicts: Bytes, places: Integers, sides: _Sides) -> None:
        super().__init__(worker, verdicts, places)
        self._sides = sides

    def take(self, indices: Integers) -> "_Relations":
        return _Relations(self.worker, self.verdicts, self.places[indices], self._sides)

    def decide_each(self) -> None:
        sides = self._sides.tabled(self.worker, self.size)
        for first in range(0, self.size, _ROWS_AT_ONCE):
            places = self.places[first : first + _ROWS_AT_ONCE]
            same = sides.at(places).are_equal(self.worker)
            self.verdicts[places] = np.where(same, int(Verdict.VALID), int(Verdict.MISMATCH))

    def terms(self, purpose: str | None = None) -> _native.equation.Terms:
        group, left, right = self._sides.at(self.places)
        # Two points stand for the same element of ristretto255 exactly if they differ by torsion.
        cofactored = group == "ristretto255"
        return _native.equation.relation_terms(self.worker, self.size, left, right, cofactored, purpose)


def _decide(
    chunk: Chunk, group: _native.points.Group, left: PointOperand, right: list[Term], failed: Flags | None
) -> Flags:
    sides = _Sides(group, left.rows(chunk), [term.rows(chunk) for term in right])
    if failed is None and 0 < chunk.size < thresholds.EQUATION.fewest_rows:
        # With so few rows, the bookkeeping below would add a tenth to the time.
        return sides.tabled(chunk, chunk.size).are_equal(chunk)
    verdicts = np.full(chunk.size, Verdict.MALFORMED, np.uint8)
    places = np.arange(chunk.size) if failed is None else np.flatnonzero(~failed[chunk.start : chunk.stop])
    relations = _Relations(chunk, verdicts, places, sides)
    if any(term.has_column_of_points for term in right):
        equation.decide(relations, HISTORY)
    else:  # tables make each row about as quick as the equation would
        relations.decide_each()
    holds: Flags = verdicts == int(Verdict.VALID)
    return holds


@functools.cache
def _in_chunks(rows: int) -> Callable[..., Flags]:
    return chunked(rows)(_decide)


def are_true(group: _native.points.Group, count: int | None, left: PointOperand, right: list[Term]) -> Flags:
    """Return whether `left` is the sum of the terms in each row. A row that has failed anywhere is False."""
    operands = [operand for term in right for operand in (term.scalars, term.points) if operand is not None]
    failed = failed_in_any(count, left, *operands)
    # Neighbours are computed in pairs, which share their doublings if both have a column of points.
    right = sorted(right, key=lambda term: not term.has_column_of_points)
    columns = sum(term.has_column_of_points for term in right)
    return _in_chunks(max(_MOST_POINTS // max(columns, 1), _SMALLEST_CHUNK))(
        count, group, left, right, failed
    )
