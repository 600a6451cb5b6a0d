"""A randomised equation over ranges of rows, and its two tests."""

import os
from typing import NamedTuple

import numpy as np

from ... import _native
from ..._types import Bytes, Flags, Integers

FULL_BITS = _native.constant("LC_WEIGHT_BITS")

_POINT_SIZE = _native.size_of("lc_point")


class Tests(NamedTuple):
    """Which tests an equation makes: that its total is the identity, and that it has no torsion."""

    balance: bool
    torsion: bool


def draw_weights(worker: _native.Worker, count: int, bits: int) -> Bytes:
    """Return secret, uniform weights. The worker's next weights of as many bits overwrite them."""
    weights = worker.buffers.get(f"{bits}-bit weights", 32 * count).reshape(count, 32)
    weights.view(np.uint64).fill(0)
    weight = np.dtype((np.void, bits // 8))  # NumPy copies one item a row much faster than its bytes
    weights.view(weight)[:, 0] = np.frombuffer(os.urandom(count * bits // 8), weight)
    return weights


class Equation(NamedTuple):
    """Rows with a weight each.

    The sums of a range of rows are a few points: first its total, if the balance is tested, and then its
    bit sums, if torsion is. The sums of two ranges add up to those of both together.
    """

    worker: _native.Worker
    terms: _native.equation.Terms
    weights: Bytes
    bits: int
    tests: Tests

    def sums(self, ranges: Integers | None = None) -> Bytes:
        """Return the sums of each of the ranges (2, n) of starts and stops, or else those of all rows."""
        ranges = np.array([[0], [self.terms.size]]) if ranges is None else ranges
        wanted = {"totals": self.tests.balance, "bit_sums": self.tests.torsion}
        return _native.equation.sums(self.worker, self.terms, self.weights, self.bits, ranges, **wanted)

    def subtract(self, sums: Bytes, parts: Bytes) -> Bytes:
        """Return the sums of the rows that are left when each range loses a part."""
        pair = sums.reshape(-1, _POINT_SIZE), parts.reshape(-1, _POINT_SIZE)
        return _native.points.add_points(self.worker, *pair, subtract=True).reshape(sums.shape)

    def holds(self, sums: Bytes) -> Flags:
        """True for a range of valid rows. For any other, false but for a chance of 2^-bits."""
        return _native.equation.holds(self.worker, *self._parts(sums))

    def failed_tests(self, sums: Bytes) -> Tests:
        """Tell which tests the sums of one range fail."""
        total, bit_sums = self._parts(sums)
        nothing = sums[:, :0]
        return Tests(
            self.tests.balance and not _native.equation.holds(self.worker, total, nothing)[0],
            self.tests.torsion and not _native.equation.holds(self.worker, nothing, bit_sums)[0],
        )

    def _parts(self, sums: Bytes) -> tuple[Bytes, Bytes]:
        totals = int(self.tests.balance)
        return sums[:, :totals], sums[:, totals:]
