import itertools
import operator
import random

import numpy as np
import pytest
from nacl import bindings
from support.ed25519_cases import L

import lanecurve
from lanecurve import scalars

RNG = random.Random(1)
VALUES = [0, 1, 2, L - 1, L - 2, 2**252, 2**252 - 1, 2**64 - 1, 2**128, *(RNG.randrange(L) for _ in range(8))]


def rows(ints, width=32):
    return [n.to_bytes(width, "little") for n in ints]


def ints(array):
    assert array.dtype == np.uint8
    return [int.from_bytes(row.tobytes(), "little") for row in array]


@pytest.mark.parametrize("name", ["add", "sub", "mul"])
def test_arithmetic(backend, name):
    function, exact = getattr(scalars, name), getattr(operator, name)
    a, b = zip(*itertools.product(VALUES, VALUES), strict=True)
    assert ints(function(rows(a), rows(b))) == [exact(x, y) % L for x, y in zip(a, b, strict=True)]
    single = rows(VALUES)[-1]
    assert ints(function(single, rows(VALUES))) == [exact(VALUES[-1], y) % L for y in VALUES]
    assert function(single, single).tobytes() == getattr(bindings, f"crypto_core_ed25519_scalar_{name}")(
        single, single
    )


def test_neg_and_invert_with_a_zero_in_every_place(backend):
    assert ints(scalars.neg(rows(VALUES))) == [-n % L for n in VALUES]
    for place in range(len(VALUES)):
        values = VALUES[place:] + VALUES[:place]
        assert ints(scalars.invert(rows(values))) == [pow(n, -1, L) if n else 0 for n in values]
    assert scalars.invert(bytes(32)).tobytes() == bytes(32)


def test_many_rows_on_threads():
    with lanecurve.options(threads=3):
        a = scalars.random(40_000)
        assert scalars.to_ints(scalars.mul(a, scalars.invert(a))) == [1] * 40_000
    values = ints(a)
    assert len(set(values)) == 40_000
    assert 0.48 < sum(values) / (40_000 * L) < 0.52  # 14 standard deviations


@pytest.mark.parametrize("width", [32, 64])
def test_reduce(backend, width):
    top = 256**width
    values = [*VALUES, L, L + 1, top - 1, top // L * L, top // L * L - 1, *(top - 1 - n for n in VALUES)]
    assert ints(scalars.reduce(rows(values, width))) == [n % L for n in values]


def test_decode(backend):
    value, ok = scalars.decode([*rows([0, L - 1, L, L + 1, 2**255, 2**256 - 1]), None, bytes(31), bytes(33)])
    assert ok.tolist() == [True, True] + [False] * 7
    assert ints(value) == [0, L - 1] + [2**256 - 1] * 7
    value, ok = scalars.decode(b"short")
    assert (value.tobytes(), ok.shape, bool(ok)) == (b"\xff" * 32, (), False)


def test_python_integers():
    values = [*VALUES, -1, L, -L - 5, 2**600]
    assert ints(scalars.from_ints(iter(values))) == [n % L for n in values]
    assert ints(scalars.from_ints(np.array(values, object))) == [n % L for n in values]
    assert scalars.to_ints(rows(VALUES)) == VALUES
    assert scalars.to_ints(scalars.from_ints(np.int8(-2))) == L - 2
    assert scalars.to_ints(scalars.from_ints([np.True_, False])) == [1, 0]


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i4", "i8", "u8"])
def test_numpy_integers(dtype):
    limits, low_word = np.iinfo(dtype), L % 2**64
    values = [limits.min, limits.max, -1, 0, 1, -low_word - 1, -low_word, 1 - low_word]
    values = [n for n in values if limits.min <= n <= limits.max]
    assert ints(scalars.from_ints(np.array(values, dtype))) == [n % L for n in values]


@pytest.mark.parametrize(
    "value", [1.0, [1, 2.0], [None], "1", b"\x01", {1}, np.ones(2), np.ones((2, 32), np.uint8)], ids=str
)
def test_from_ints_casts_nothing(value):
    with pytest.raises(TypeError, match="integer"):
        scalars.from_ints(value)


def test_no_rows():
    none = scalars.from_ints([])
    results = [
        none,
        scalars.random(0),
        scalars.reduce(none),
        scalars.invert(none),
        scalars.add(none, bytes(32)),
    ]
    assert {result.shape for result in [*results, scalars.decode(none).value]} == {(0, 32)}
    assert scalars.to_ints(none) == []


def test_a_bad_scalar_raises_naming_its_row_and_not_its_value():
    bad = rows([1, 2, L + 123456789])
    for function in (scalars.neg, scalars.invert, scalars.to_ints, lambda a: scalars.mul(a, bytes(32))):
        with pytest.raises(ValueError, match=r"^a: row 2 is not below the group order L: \D*$"):
            function(bad)
    with pytest.raises(ValueError, match="b: row 1 is missing"):
        scalars.add(bytes(32), [bytes(32), None])
    with pytest.raises(ValueError, match="row 1 has 32 bytes"):
        scalars.reduce([bytes(64), bytes(32)])
    with pytest.raises(TypeError, match="S array"):
        scalars.invert(np.array([b"short"], "S32"))


def test_a_masked_integer_is_refused():
    assert scalars.to_ints(scalars.from_ints(np.ma.array([1, 2], mask=False))) == [1, 2]
    with pytest.raises(ValueError, match="some are masked"):
        scalars.from_ints(np.ma.array([1, 2], mask=[False, True]))
