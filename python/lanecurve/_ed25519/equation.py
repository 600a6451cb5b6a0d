"""A randomised equation over ranges of rows. docs/verification.md has the argument."""

import os
from typing import NamedTuple

import numpy as np

from .. import _native
from .._engine import Worker
from .._types import Bytes, Flags, Integers

FULL_BITS = _native.constant("LC_WEIGHT_BITS")

_POINT_SIZE = _native.size_of("lc_point")
_X, _Y, _Z = (_native.offset_of("lc_point", name) // 32 for name in "xyz")


class Tests(NamedTuple):
    """Which of its two tests an equation makes."""

    balance: bool
    torsion: bool


def draw_weights(worker: Worker, count: int, bits: int) -> Bytes:
    """Secret and uniform. They hold until the worker draws weights of this size again."""
    weights = worker.buffers.get(f"{bits}-bit weights", 32 * count).reshape(count, 32)
    weights.fill(0)
    weight = np.dtype((np.void, bits // 8))  # one copy a row, where bytes would take a loop each
    weights.view(weight)[:, 0] = np.frombuffer(os.urandom(count * bits // 8), weight)
    return weights


class Equation(NamedTuple):
    """The sums of a range of rows are a few points: first its total, if the balance is tested, and then its
    bit sums, if torsion is. They add up as the ranges do."""

    worker: Worker
    terms: _native.ed25519.EquationTerms
    weights: Bytes
    bits: int
    tests: Tests

    def sums(self, ranges: Integers | None = None) -> Bytes:
        """Of each of the ranges (2, n) of starts and stops, or else of all rows."""
        ranges = np.array([[0], [self.terms.count]]) if ranges is None else ranges
        wanted = {"totals": self.tests.balance, "bit_sums": self.tests.torsion}
        return _native.ed25519.equation_sums(
            self.worker, self.terms, self.weights, self.bits, ranges, **wanted
        )

    def subtract(self, sums: Bytes, parts: Bytes) -> Bytes:
        """The sums of the rows that are left when each range loses a part."""
        pair = sums.reshape(-1, _POINT_SIZE), parts.reshape(-1, _POINT_SIZE)
        return _native.points.add_points(self.worker, *pair, subtract=True).reshape(sums.shape)

    def balances(self, sums: Bytes) -> Flags:
        """Whether each total is the identity. The zeros of a sum that was never written are not."""
        if not self.tests.balance:
            return np.ones(len(sums), np.bool_)
        total = sums[:, 0].reshape(len(sums), -1, 32)  # coordinates below p, so equal numbers are equal bytes
        x, y, z = total[:, _X], total[:, _Y], total[:, _Z]
        is_identity: Flags = ((x == 0) & (y == z)).all(axis=1) & z.any(axis=1)
        return is_identity

    def has_no_torsion(self, sums: Bytes) -> Flags:
        if not self.tests.torsion:
            return np.ones(len(sums), np.bool_)
        bit_sums = np.ascontiguousarray(sums[:, -self.bits :]).reshape(-1, _POINT_SIZE)
        return np.asarray(
            _native.points.are_torsion_free(self.worker, bit_sums).reshape(len(sums), -1).all(axis=1)
        )

    def holds(self, sums: Bytes) -> Flags:
        """True for a range of valid rows. For any other, false but for a chance of 2^-bits."""
        return self.balances(sums) & self.has_no_torsion(sums)
