"""`equals_vartime`. Each left side is libsodium's point for a logarithm worked out in integers."""

import collections
import functools
import os
import random

import numpy as np
import pytest
from support.ed25519_cases import L

import lanecurve
from lanecurve import Checked, edwards25519, reference, ristretto255, scalars
from lanecurve._engine import thresholds
from lanecurve._engine.equation import choice, search
from lanecurve._engine.equation.sums import Equation
from lanecurve._groups import relations

SIZE = 700  # enough for a search, and too few for a sample, which might find a bad row first
POOL = 23  # different rows, which a batch repeats

SHAPES = {
    "Schnorr": ["base", "column"],
    "one product": ["column"],
    "a single point": ["single", "column"],
    "many": ["column", "base", "single", "column", "column", "base"],
}

# What to add to the left sides of some rows, as (k, j) for k B + j T.
ERRORS = {
    "one": [(1, 0)],
    "a pair that cancels": [(77, 0), (-77, 0)],
    "order 2": [(0, 4)],
    "order 4": [(0, 2)],
    "order 8": [(0, 1)],
    "a pair of order 2": [(0, 4), (0, 4)],
    "a pair of order 8": [(0, 3), (0, 5)],
    "four of order 4": [(0, 2)] * 4,
    "both kinds": [(5, 0), (0, 4), (-5, 4)],
}


@pytest.fixture(autouse=True)
def one_thread():
    with lanecurve.options(threads=1):
        yield


@pytest.fixture
def paths(monkeypatch):
    """Counts the rows that reach the equation, and those that are computed one by one."""
    seen = collections.Counter()

    def spy(owner, name, path):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda rows: seen.update({path: rows.size}) or original(rows))

    spy(choice, "_decide_together", "equation")
    spy(relations._Relations, "decide_each", "each")
    return seen


@pytest.fixture
def always_equation(monkeypatch):
    monkeypatch.setattr(thresholds, "EQUATION", thresholds.BreakEven(1, 0, 0))
    monkeypatch.setattr(choice, "_after_sampling", lambda claims, history: (claims, 0))


@functools.cache
def pool(known_type, group, kinds):
    """True relations, whose points have any torsion. Returns the logs of the left sides, and the terms."""
    known, left, terms = known_type(group), [(0, 0)] * POOL, []
    for place, kind in enumerate(kinds):
        a = [0, L - 1, 4, *known.scalars(POOL - 3, place)]
        logs = {"base": [(1, 0)] * POOL, "single": [(2**251 + 5, 3)] * POOL}.get(kind) or known.logs(
            POOL, place
        )
        points = group.BASE if kind == "base" else known.points(logs)[0 if kind == "single" else slice(None)]
        terms.append((scalars.from_ints(a), points, kind == "column"))
        left = [(k + n * m, j + n * i) for (k, j), n, (m, i) in zip(left, a, logs, strict=True)]
    return left, terms


def batch(known, size, errors, kinds=SHAPES["Schnorr"]):
    """The arguments of a call whose rows have these errors, by place, and the right verdicts."""
    left, terms = pool(type(known), known.group, tuple(kinds))
    rows, expected = np.arange(size) % POOL, np.ones(size, np.bool_)
    logs, sources = list(left), rows.copy()
    for place, (k, j) in errors.items():
        sources[place] = len(logs)
        logs.append((left[rows[place]][0] + k, left[rows[place]][1] + j))
        expected[place] = k == 0 and known.group is ristretto255
    right = [(a[rows], points[rows] if is_column else points) for a, points, is_column in terms]
    return known.points(logs)[sources], right, expected


def check(known, size, errors, kinds=SHAPES["Schnorr"]):
    left, right, expected = batch(known, size, errors, kinds)
    verdicts = known.group.equals_vartime(left, right)
    assert verdicts.dtype == np.bool_
    assert np.array_equal(verdicts, expected)


def scattered(errors, size=SIZE, seed=0):
    return dict(zip(random.Random(seed).sample(range(size), len(errors)), errors, strict=True))


@pytest.mark.parametrize("shape", SHAPES)
def test_one_equation_clears_true_rows_of_any_order(backend, known, shape, paths):
    check(known, 131, {}, SHAPES[shape])
    assert paths == {"equation": 131}


@pytest.mark.parametrize("error", ERRORS)
def test_errors_that_cancel_and_errors_of_torsion(backend, curve, error, paths):
    check(curve, SIZE, scattered(ERRORS[error]))
    assert paths["equation"] == SIZE


@pytest.mark.parametrize("shape", SHAPES)
def test_the_search_leaves_few_rows_to_be_computed(known, shape, paths):
    check(known, SIZE, {444: (1, 0)}, SHAPES[shape])
    assert paths["equation"] == SIZE
    assert 0 < paths["each"] <= 16


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_every_error_in_every_shape(backend, known, shape, always_equation):
    for seed, errors in enumerate(ERRORS.values()):
        check(known, SIZE, scattered(errors, seed=seed), SHAPES[shape])
        check(known, SIZE, dict(enumerate(errors, 300)), SHAPES[shape])


@pytest.mark.parametrize("error", [name for name in ERRORS if "order" in name])
def test_without_the_torsion_test_those_errors_would_pass(curve, error, monkeypatch):
    failed_tests = Equation.failed_tests
    monkeypatch.setattr(Equation, "failed_tests", lambda *call: failed_tests(*call)._replace(torsion=False))
    assert edwards25519.equals_vartime(*batch(curve, 131, scattered(ERRORS[error], 131))[:2]).all()


def test_with_equal_weights_errors_that_cancel_would_pass(known, monkeypatch):
    left, right, _ = batch(known, 131, scattered(ERRORS["a pair that cancels"], 131))
    monkeypatch.setattr(os, "urandom", lambda size: b"\1" * size)
    assert known.group.equals_vartime(left, right).all()


def test_a_search_that_finds_nothing_changes_no_verdict(curve, monkeypatch):
    monkeypatch.setattr(search, "suspect_ranges", lambda locator, ranges: ranges[:, :0])
    check(curve, SIZE, scattered(ERRORS["both kinds"]))


@pytest.mark.parametrize("error", [(1, 0), (0, 4)], ids=str)
def test_a_bad_row_in_every_lane_and_tail(backend, curve, error, always_equation):
    for size in range(1, 18):
        check(curve, size, {(size - 1) if size < 9 else size - 9: error}, SHAPES["a single point"])


@pytest.mark.parametrize("size", [256, pytest.param(4099, marks=pytest.mark.slow)])
@pytest.mark.parametrize("error", [(1, 0), (0, 4)], ids=str)
def test_every_share_from_one_row_to_all(known, size, error):
    for count in sorted({1, 2, 3, *(size >> shift for shift in range(14))} - {0}):
        relations.HISTORY.bad_share = 0
        check(known, size, scattered([error] * count, size, count))


def test_calls_leave_the_equation_while_they_have_bad_rows(curve, paths):
    for _ in range(4):
        check(curve, 200, scattered([(1, 0)] * 9, 200))
    assert paths["equation"] == 200
    for _ in range(20):
        check(curve, 200, {})
    assert paths["equation"] >= 600


def test_ristretto255_ignores_the_torsion_that_its_points_hide(backend, paths):
    a = scalars.random(200)
    points = ristretto255.hash_to_group(a, dst=b"test")
    assert ristretto255.equals_vartime(ristretto255.decode((a * points).encode()), [(a, points)]).all()
    assert paths == {"equation": 200}


@pytest.mark.parametrize("kinds", [["base"], ["single"], ["single", "base", "single"]], ids=str)
def test_single_points_alone_need_no_equation(known, kinds, paths):
    check(known, 200, scattered(ERRORS["both kinds"], 200), kinds)
    assert paths == {"each": 200}


@pytest.mark.parametrize("size", [9, 140])
def test_a_failed_row_anywhere_is_false_and_fails_no_equation(known, size, paths):
    left, ((r, base), (c, keys)), _ = batch(known, size, {})
    rows = np.arange(size)
    c[3] = 0xFF
    terms = [(Checked(r, rows != 1), base), (c, Checked(keys, rows != 5))]
    verdicts = known.group.equals_vartime(Checked(left, rows != 8), terms)
    assert np.flatnonzero(~verdicts).tolist() == [1, 3, 5, 8]
    assert sum(paths.values()) == size - 4
    for failed in ((c[3], base), (0, Checked(base, np.False_)), (0, known.group.decode(b"short"))):
        assert not known.group.equals_vartime(left, [*terms, failed]).any()


@pytest.mark.parametrize("size", [3, 140])
def test_single_values_and_integers_stretch(known, size):
    group, (left, right, expected) = known.group, batch(known, size, {1: (1, 0)})
    assert np.array_equal(group.equals_vartime(group.IDENTITY, [*right, (1, -left)]), expected)
    assert np.array_equal(
        group.equals_vartime(left + left, iter([*right, *right, [np.int8(0), left]])), expected
    )
    assert group.equals_vartime(left - left, []).all()
    assert group.equals_vartime(left[:0], [(1, left[:0])]).shape == (0,)
    verdict = group.equals_vartime(-group.BASE, [(-1, group.BASE)])
    assert (verdict.shape, bool(verdict)) == ((), True)


@pytest.mark.slow
def test_many_terms_and_chunks_on_threads(known):
    with lanecurve.options(threads=3):
        check(known, 5000, scattered(ERRORS["both kinds"], 5000), SHAPES["many"] * 12)


def test_wrong_calls(group):
    a, points = scalars.random(2), scalars.random(2) * group.BASE
    other = (ristretto255 if group is edwards25519 else edwards25519).BASE
    for terms in ((a, points), points, None, [(a, points, a)], [group.decode([None])], "ab"):
        with pytest.raises(TypeError, match="list of pairs"):
            group.equals_vartime(points, terms)
    for terms, error, text in [
        ([(points, a)], TypeError, r"terms\[0\]\[1\] must be .* Points"),
        ([(a, points), (a, other)], TypeError, "do not mix"),
        ([(a[:1], points)], ValueError, "same number of rows"),
        ([([bytes(32), b"\xff" * 32], points)], ValueError, r"terms\[0\]\[0\]: row 1 is not below"),
    ]:
        with pytest.raises(error, match=text):
            group.equals_vartime(points, terms)


def test_the_reference(known):
    model = getattr(reference, known.group.BASE._group)
    options = {"subgroup": False} if known.group is edwards25519 else {}
    left, ((r, _), (c, keys)), expected = batch(known, 5, {1: (1, 0), 3: (0, 4)})
    for row in range(5):
        Q, P = (model.decode(points[row].encode().tobytes(), **options).value for points in (left, keys))
        assert (
            model.equals_vartime(Q, [(r[row].tobytes(), model.BASE), (c[row].tobytes(), P)]) == expected[row]
        )
    assert not model.equals_vartime(model.IDENTITY, [(bytes(32), model.decode(None).value)])
