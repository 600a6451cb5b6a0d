import numpy as np
import pytest
from support.ed25519_cases import L

import lanecurve
from lanecurve import edwards25519
from lanecurve.scalars import from_ints


def weighted(weights, logs):
    terms = list(zip(weights, logs, strict=True))
    return sum(n * k for n, (k, _) in terms), sum(n * j for n, (_, j) in terms)


def by_label(labels, logs):
    totals = [(0, 0)] * (max(labels) + 1)
    for label, (k, j) in zip(labels, logs, strict=True):
        totals[label] = totals[label][0] + k, totals[label][1] + j
    return totals


def test_sums_of_every_length(backend, curve):
    logs = curve.logs(19, 1)
    points = curve.points(logs)
    for n in range(20):
        curve.check(edwards25519.sum(points[:n]), [weighted([1] * n, logs[:n])])
        curve.check(
            points[:n] - points[::-1][:n],
            [(k - m, j - i) for (k, j), (m, i) in zip(logs[:n], logs[::-1], strict=False)],
        )


def test_sums_by_label(backend, curve):
    labels = np.random.default_rng(2).permutation(np.repeat(np.arange(19), np.arange(19))).tolist()
    logs = curve.logs(len(labels), 3)
    curve.check(edwards25519.sum(curve.points(logs), groups=labels), by_label(labels, logs))


@pytest.mark.parametrize("count", [0, 1, 9, 300])
def test_msm(backend, curve, count):
    a = [L - 1, 0, 1, 2**252, *curve.scalars(count, 4)][:count]
    logs = [(3, 1), (5, 0), (0, 0), (0, 4), *curve.logs(count, 5)][:count]
    points = curve.points(logs) + edwards25519.IDENTITY
    curve.check(edwards25519.msm_vartime(from_ints(a), points), [weighted(a, logs)])


@pytest.mark.parametrize(("group", "threads"), [(edwards25519, 1), (lanecurve.ristretto255, 3)])
def test_many_chunks(known, threads):
    count, group, pool = 33_000, known.group, known.logs(101, 6)
    rows = np.arange(count) ** 2 % 101
    points, logs = known.points(pool)[rows], [pool[row] for row in rows]
    a, labels = known.scalars(count, 7), (np.arange(count) * 7 % 23).astype(np.uint8)
    reports = []
    with lanecurve.options(threads=threads, progress=lambda *report: reports.append(report)):
        found = group.sum(points), group.sum(points, groups=labels), group.msm_vartime(from_ints(a), points)
    known.check(found[0], [weighted([1] * count, logs)])
    known.check(found[1], by_label(labels.tolist(), logs))
    known.check(found[2], [weighted(a, logs)])
    assert reports.count((count, count)) == 3 < len(reports)


def test_single_values_stretch(known):
    group, point, points = known.group, known.points([(5, 1)])[0], known.points([(5, 1), (6, 2)])
    known.check(group.sum(point), [(5, 1)])
    known.check(group.sum(point, groups=iter([1, 1, 3])), [(0, 0), (10, 2), (0, 0), (5, 1)])
    known.check(group.sum(points, groups=np.array([True, False])), [(6, 2), (5, 1)])
    known.check(group.msm_vartime(from_ints([L - 1, 2]), point), [(5, L + 1)])
    known.check(group.msm_vartime(from_ints(3), points), [(33, 9)])
    known.check(group.msm_vartime(from_ints(3), point), [(15, 3)])
    assert len(group.sum(points[:0], groups=[])) == 0


@pytest.mark.parametrize(
    ("labels", "error", "text"),
    [
        ([0, -1], ValueError, "row 1 is negative"),
        ([0, 2**32], ValueError, r"row 1 is 2\^32 or more"),
        ([2**63 - 1, 0], ValueError, r"row 0 is 2\^32 or more"),
        (np.array([0, 2**64 - 1], np.uint64), ValueError, r"row 1 is 2\^32 or more"),
        ([0], ValueError, "P has 2, groups has 1"),
        (np.ma.array([0, 1], mask=[0, 1]), ValueError, "masked"),
        ([0.0, 1.0], TypeError, "column of integers"),
        ([0, None], TypeError, "column of integers"),
        ([[0], [1]], TypeError, "column of integers"),
        (1, TypeError, "column of integers"),
    ],
)
def test_bad_labels(labels, error, text):
    with pytest.raises(error, match=text):
        edwards25519.sum(edwards25519.mul_base(from_ints([1, 2])), groups=labels)
