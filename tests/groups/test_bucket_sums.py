"""Sums by buckets, at sizes that share out the lanes in every way. The oracle adds logarithms."""

import random

import numpy as np
import pytest
from support.ed25519_cases import L

from lanecurve import _native, edwards25519
from lanecurve._engine import pinned_worker
from lanecurve.scalars import from_ints

POOL = 37  # different points, which a column repeats

SCALARS = {
    "all zero": lambda rng, i: 0,
    "all equal": lambda rng, i: L - 1,
    "one is long": lambda rng, i: L - 2 if i == 5 else rng.randrange(3),
    "one bit each": lambda rng, i: 1 << rng.randrange(253),
    "runs of ones": lambda rng, i: (1 << rng.randrange(253)) - 1,
    "two halves far apart": lambda rng, i: rng.getrandbits(20) << 230 * (i % 2),
}


def column(curve, count):
    pool = curve.logs(POOL, 1)
    rows = np.arange(count) ** 2 % POOL
    return curve.points(pool)[rows], [pool[row] for row in rows]


def weighted(weights, logs):
    return tuple(sum(n * log[part] for n, log in zip(weights, logs, strict=True)) for part in (0, 1))


def test_scalars_of_every_length(backend, curve):
    rng, (points, logs) = random.Random(2), column(curve, 11)
    lists = [[(1 << bits) - 1, *(rng.getrandbits(bits) for _ in range(10))] for bits in range(1, 253)]
    sums = [edwards25519.msm_vartime(from_ints(a), points).encode().tobytes() for a in lists]
    assert sums == curve.encodings([weighted(a, logs) for a in lists])


@pytest.mark.parametrize("count", [6, 1500])
@pytest.mark.parametrize("kind", SCALARS)
def test_scalars_that_crowd_into_few_buckets(backend, curve, kind, count):
    rng, (points, logs) = random.Random(kind), column(curve, count)
    a = [SCALARS[kind](rng, i) for i in range(count)]
    curve.check(edwards25519.msm_vartime(from_ints(a), points), [weighted(a, logs)])


@pytest.mark.parametrize("bits", [8, 128])
@pytest.mark.parametrize(
    "lengths",
    [[1], [2000], [300, 1], [7, 120, 33] * 5, pytest.param([32768], marks=pytest.mark.slow)],
    ids=lambda lengths: f"{sum(lengths)} rows in {len(lengths)}",
)
def test_every_bit_sum_of_every_range(backend, curve, lengths, bits):
    """A wrong bit sum would fail no valid row, and would only weaken the test for torsion."""
    rng, count = random.Random(bits), sum(lengths)
    (points, logs), weights = column(curve, count), [rng.getrandbits(bits) for _ in range(count)]
    ranges = np.stack([np.cumsum(lengths) - lengths, np.cumsum(lengths)])
    with pinned_worker() as worker:
        terms = _native.equation.relation_terms(worker, count, points._rows, [], True, None)
        rows = np.asarray(from_ints(weights))
        sums = _native.equation.sums(worker, terms, rows, bits, ranges, totals=True, bit_sums=True)
        found = _native.points.encode_points(worker, "edwards25519", sums.reshape(-1, sums.shape[2]))
    expected = []
    for part in map(slice, *ranges):
        expected.append(weighted([8 * z for z in weights[part]], logs[part]))
        expected += [weighted([z >> bit & 1 for z in weights[part]], logs[part]) for bit in range(bits)]
    assert [row.tobytes() for row in found] == curve.encodings(expected)
