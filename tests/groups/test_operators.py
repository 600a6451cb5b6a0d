"""`Scalars` as a NumPy array, and the operators of scalars and points."""

import copy
import itertools
import operator
import pickle

import numpy as np
import pytest
from support.ed25519_cases import L

from lanecurve import Checked, edwards25519, reference, scalars
from lanecurve.scalars import Scalars, from_ints, to_ints

VALUES = [1, 2, 100, 200, L - 1, 2**252, 3**150]
OPERATIONS = {
    operator.add: operator.add,
    operator.sub: operator.sub,
    operator.mul: operator.mul,
    operator.truediv: lambda x, y: x * pow(y, -1, L),
}


@pytest.fixture
def square():
    """32 rows, so that a column of bytes has the shape of a row."""
    return scalars.random(32)


def test_every_function_gives_scalars():
    one = bytes([1] + [0] * 31)
    results = [scalars.decode(one).value, scalars.from_decimal(["1"]).value, from_ints(1), scalars.random(0)]
    results += [function(one) for function in (scalars.reduce, scalars.neg, scalars.invert, scalars.sum)]
    results += [function(one, [one]) for function in (scalars.add, scalars.sub, scalars.mul)]
    assert {type(result) for result in [*results, scalars.hash_to_scalar(one, dst=one)]} == {Scalars}


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.__name__)
def test_operators_work_modulo_the_order(backend, operation):
    xs, ys = zip(*itertools.product(VALUES, VALUES), strict=True)
    a, b, exact = from_ints(xs), from_ints(ys), OPERATIONS[operation]
    expected = [exact(x, y) % L for x, y in zip(xs, ys, strict=True)]
    for left, right in (
        (a, b),
        (np.asarray(a), b),
        (a, list(map(bytes, b))),
        (scalars.decode(a), b),
        (a, scalars.decode(b)),
    ):
        assert type(result := operation(left, right)) is Scalars
        assert to_ints(result) == expected
    for n in (300, -7, 2**600 + 1, True, np.int64(-3), np.uint8(200)):
        assert to_ints(operation(a, n)) == [exact(x, int(n)) % L for x in xs]
        assert to_ints(operation(n, a)) == [exact(int(n), x) % L for x in xs]
        assert to_ints(operation(a[3], n)) == exact(xs[3], int(n)) % L


def test_negation_and_operators_in_place():
    a = same = from_ints([200, 5])
    a += 100
    a *= from_ints(2)
    a[1:] -= 211
    a /= -1
    assert a is same
    assert to_ints(-a) == [600, L - 1]
    assert to_ints(sum(a)) == L - 599


def test_dividing_by_zero_fails_that_row():
    assert to_ints(6 / from_ints([3, 0, L, 2])) == [2, None, None, 3]
    assert to_ints(from_ints([0, 1]) / 0) == [None, None]


@pytest.mark.parametrize(
    "code",
    [
        *(
            f"a {sign} {other}"
            for sign in ("//", "%", "**", "<<", ">>", "&", "|", "^")
            for other in ("a", "2")
        ),
        *("~a", "+a", "abs(a)", "a @ a", "divmod(a, 2)", "2 ** a", "a[0] ^ 1", "a.sum()", "a.sum(axis=0)"),
        *(
            "np.sum(a, 0)",
            "a.cumsum(0)",
            "a.prod()",
            "a.mean()",
            "a.dot(a)",
            "np.diff(a, axis=0)",
            "np.sqrt(a)",
        ),
        *(
            "np.add.at(a, [0], a[1])",
            "np.add(a, a, dtype=int)",
            "np.einsum('ij->j', a)",
            "np.add.outer(a, a)",
        ),
        *(
            "np.std(a)",
            "np.nancumsum(a, 0)",
            "np.polyadd(a[0], a[1])",
            "type(a)(a)",
            "a + 1.0",
            "a * np.arange(32)",
            "a * list(range(32))",
            "a + None",
            "a + 'text'",
            "from_ints(a[0])",
        ),
    ],
)
def test_other_arithmetic_raises(square, code):
    with pytest.raises(TypeError):
        eval(code, {"a": square, "np": np, "from_ints": from_ints})


def test_a_checked_is_not_joined_or_repeated_as_a_tuple():
    checked = scalars.decode([bytes(32)])
    for attempt in (lambda: checked + checked, lambda: 2 * checked, lambda: checked * 2):
        with pytest.raises(TypeError, match=r"use its \.value"):
            attempt()


WHOLE_ROWS = [
    *(
        "a[3]",
        "a[np.int64(3)]",
        "a[2:9:3]",
        "a[[4, 4]]",
        "a[flags]",
        "a[:0]",
        "a[3, :]",
        "a[..., :]",
        "a[None]",
    ),
    *(
        "a[3][:]",
        "a[3][None]",
        "next(iter(a))",
        "a.copy()",
        "a.view()",
        "a.reshape(2, -1, 32)",
        "a[:1].ravel()",
    ),
    *("a.take([1], axis=0)", "a.repeat(2, axis=0)", "np.concatenate([a, a[:1]])", "np.stack([a[0], a[1]])"),
    *(
        "np.vstack([a, a[0]])",
        "np.where(flags[:, None], a, a[0])",
        "np.roll(a, 1, axis=0)",
        "np.tile(a[0], (3, 1))",
    ),
    *("np.broadcast_to(a[0], (3, 32))", "np.split(a, 2)[1]", "np.delete(a, 0, axis=0)", "np.atleast_2d(a)"),
    *(
        "np.unique(a, axis=0)",
        "np.flip(a, 0)",
        "np.block([[a], [a]])",
        "np.append(a, a, axis=0)",
        "np.stack([a, a], axis=1)[:, 0]",
    ),
    *(
        "np.where(flags[:, None], a, 0)",
        "np.where(False, a, 0)",
        "np.zeros_like(a)",
        "np.pad(a, ((0, 2), (0, 0)))",
        "np.vsplit(a, 2)[0]",
        "np.broadcast_arrays(a, a[0])[1]",
        "np.unique(a, axis=0, return_counts=True)[0]",
        "np.take_along_axis(a, np.array([[2], [0]]), 0)",
        "np.select([flags[:, None]], [a], a[0])",
        "np.choose(flags[:, None], [a, a[0]])",
    ),
    *(
        "copy.copy(a)",
        "copy.deepcopy(a)",
        "pickle.loads(pickle.dumps(a))",
        "pickle.loads(pickle.dumps(a[0], 2))",
    ),
]
PARTS = [
    *(
        "a[:, 0]",
        "a[:, :16]",
        "a[:, ::-1]",
        "a[3][::-1]",
        "a[3, 1:]",
        "a[np.indices((32, 32))[1] == 5]",
        "a[..., 31]",
    ),
    *(
        "a.T",
        "a.mT" if hasattr(np.ndarray, "mT") else "a.transpose()",
        "a.swapaxes(0, 1)",
        "a.diagonal()",
        "a.ravel()",
        "a.flatten()",
        "a.reshape(-1, 16)",
        "a.astype(int)",
    ),
    *(
        "a.view(np.uint64)",
        "a.view(np.ndarray)",
        "np.asarray(a)",
        "np.roll(a, 1)",
        "np.flip(a)",
        "np.hstack([a, a])",
    ),
    *("np.unpackbits(a, axis=1)", "np.concatenate([a, np.ones((1, 32), np.uint8)])", "a.take(0, axis=1)"),
    *("a.T[:1]", "a[:, [0] * 32]", "np.where(flags, a, 0)", "np.where(flags[:, None], a, 1)"),
    *("np.zeros_like(a, int)", "np.ones_like(a)", "np.unique(a, axis=0, return_counts=True)[1]"),
    *("a == a", "a != 0", "a.any(axis=1)", "a.max(axis=0)", "a[:, 0] + a[:, 1]", "np.split(a, 2, axis=1)[0]"),
]


@pytest.mark.parametrize("code", WHOLE_ROWS + PARTS)
def test_whole_rows_stay_scalars_and_parts_are_plain(square, code):
    names = {"np": np, "copy": copy, "pickle": pickle, "flags": np.arange(32) % 3 == 0}
    found, plain = (eval(code, names | {"a": a}) for a in (square, np.asarray(square)))
    assert type(found) is (Scalars if code in WHOLE_ROWS else np.ndarray)
    assert found.dtype == plain.dtype
    assert np.array_equal(found, plain)


def test_it_is_still_an_array_of_bytes(square, tmp_path):
    before = np.array(square)
    square[3, 0] ^= 1
    square[4] = 0
    assert np.flatnonzero((square != before).any(axis=1)).tolist() == [3, 4]
    assert type(square[3, 0]) is np.uint8
    assert bytes(square[4]) == square[4].tobytes() == bytes(32)
    assert list(square[3]) == square[3].tolist()
    out = scalars.random(2)
    assert np.take(square, [3, 4], 0, out) is np.concatenate([square[3:4], square[4:5]], out=out) is out
    np.save(tmp_path / "a.npy", square)
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy")[3:5], out)
    assert to_ints(np.ma.array(square, mask=False)) == to_ints(square)
    assert (square.argsort()[0] + 1).sum() == 528


def test_an_array_like_it_adds_as_scalars():
    a = from_ints([200, 100])
    filled = np.empty_like(a)
    filled[:] = a
    assert to_ints(filled + filled) == [400, 200]


def test_shuffling_in_place_moves_whole_rows():
    a = from_ints(np.arange(300, 332))
    np.random.default_rng(1).shuffle(a)
    assert to_ints(a) != sorted(to_ints(a)) == list(range(300, 332))


def test_in_looks_for_a_whole_row():
    a = scalars.from_decimal(["5", "x", "7"]).value
    assert all(item in a for item in (from_ints(7), np.asarray(a[0]), scalars.decode(a[0]), 7))
    assert not any(item in a for item in (from_ints(6), a[1], np.asarray(a[1]), Checked(a[0], np.False_)))


def test_array_equal_takes_a_checked():
    a = from_ints([5, 7])
    assert np.array_equal(a, scalars.decode(a))
    assert np.array_equal(scalars.decode(a), a)
    assert not np.array_equal(a, scalars.decode(a + 1))
    assert not np.array_equal(a, Checked(a, np.array([True, False])))


def test_the_repr_shows_no_value():
    a = scalars.from_decimal(["123", "x", "5"]).value
    assert repr(a) == str(a) == f"{a}" == "<Scalars: 3 rows, 1 failed>"
    assert (repr(a[0]), repr(a[:1])) == ("<Scalars: single>", "<Scalars: 1 row>")


def test_the_pickle_names_the_public_module():
    assert b"lanecurve.scalars" in (data := pickle.dumps(from_ints(1)))
    assert b"_groups" not in data


def test_scalars_times_points(backend, known):
    group, logs = known.group, known.logs(len(VALUES), "times")
    a, points = from_ints(VALUES), known.points(logs)
    expected = [(n * k, n * j) for n, (k, j) in zip(VALUES, logs, strict=True)]
    checked = Checked(points, points.ok)
    for product in (
        a * points,
        points * a,
        a * checked,
        checked * a,
        scalars.decode(a) * points,
        np.asarray(a) * points,
    ):
        known.check(product, expected)
    known.check(a * group.BASE, [(n, 0) for n in VALUES])
    for n in (3, -1, L + 2, np.int64(5)):
        known.check(n * points, [(int(n) % L * k, int(n) % L * j) for k, j in logs])
    known.check(checked + points - (checked - points), [(2 * k, 2 * j) for k, j in logs])


def test_what_points_cannot_be_combined_with(group):
    a, point = from_ints(1), group.BASE
    for attempt in (
        lambda: point * point,
        lambda: 1.5 * point,
        lambda: a + point,
        lambda: a / point,
        lambda: [1] * point,
    ):
        with pytest.raises(TypeError):
            attempt()


def test_sums_of_scalars(backend):
    values = [L - 1 - 3**n for n in range(40)]
    a, labels = from_ints(values), [n * n % 7 for n in range(40)]
    for size in range(20):
        assert to_ints(scalars.sum(a[:size])) == sum(values[:size]) % L
    expected = [
        sum(n for n, own in zip(values, labels, strict=True) if own == label) % L for label in range(5)
    ]
    assert to_ints(scalars.sum(a, groups=labels)) == expected
    assert to_ints(scalars.sum(from_ints(-2), groups=[1, 1])) == [0, L - 4]
    assert scalars.sum(a[:0], groups=[]).shape == (0, 32)


def test_sums_of_many_chunks():
    numbers = np.arange(-50_000, 0)
    assert to_ints(scalars.sum(from_ints(numbers))) == int(numbers.sum()) % L
    totals = scalars.sum(from_ints(numbers), groups=numbers % 2)
    assert to_ints(totals) == [int(numbers[start::2].sum()) % L for start in (0, 1)]


def test_where(backend, known):
    group, logs = known.group, known.logs(19, "where")
    points, mask = known.points(logs), np.arange(19) % 3 == 1
    known.check(group.where(mask, points, points[::-1]), [logs[i if mask[i] else ~i] for i in range(19)])
    known.check(group.where(mask.tolist(), group.BASE, group.IDENTITY), [(int(flag), 0) for flag in mask])
    known.check(group.where(False, group.BASE, points), logs)
    assert group.where(True, group.BASE, group.IDENTITY).encode().shape == (32,)
    assert len(group.where([], group.BASE, points[:0])) == 0


@pytest.mark.parametrize(
    "mask",
    [[0, 1], [[True], [False]], None, [True, None], [True], np.ma.array([True, True], mask=[0, 1])],
    ids=str,
)
def test_a_bad_mask(group, mask):
    with pytest.raises((TypeError, ValueError), match="mask"):
        group.where(mask, from_ints([1, 2]) * group.BASE, group.BASE)


def test_clear_cofactor(backend, curve):
    logs = [(k, j) for k in (0, 3**150) for j in range(8)]
    curve.check(edwards25519.clear_cofactor(curve.points(logs)), [(8 * k, 0) for k, _ in logs])
    point = reference.edwards25519.decode(curve.encodings(logs)[-1], subgroup=False).value
    assert [reference.edwards25519.clear_cofactor(point).encode()] == curve.encodings([(8 * 3**150, 0)])
