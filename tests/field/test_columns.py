"""Elements as columns: what they are made from, failed rows, indices, pickles and wrong calls."""

import copy
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support.ed25519_cases import P

import lanecurve
from lanecurve import Checked, edwards25519, field, scalars


def little(n):
    return n.to_bytes(32, "little")


BAD_ROWS = [
    little(P),
    little(2**255 - 1),
    little(2**255),
    little(2**255 + 1),
    None,
    b"",
    bytes(31),
    bytes(33),
]


def test_integers_in_any_form():
    values = [0, 1, -1, -19, 2**63 - 1, -(2**63)]
    for form in (list, tuple, iter, np.array, pd.Series, pa.array, lambda v: np.array(v, object)):
        assert field.to_ints(field.from_ints(form(values))) == [n % P for n in values]
    assert field.to_ints(field.from_ints(np.array([2**64 - 1, 0, 5], np.uint64)[::2])) == [2**64 - 1, 5]
    assert field.to_ints(field.from_ints([P, -(2**999), True])) == [0, -(2**999) % P, 1]
    assert field.to_ints(field.from_ints(Checked([4, None], np.array([True, False])))) == [4, None]


def test_random_elements_fill_every_bit():
    bits = np.unpackbits(field.random(400).encode(), axis=1, bitorder="little").sum(axis=0)
    assert (abs(bits[:255].astype(int) - 200) < 100).all()
    assert len(field.random(0)) == 0


def test_a_bad_encoding_fails_in_every_lane_and_tail(backend):
    for count in range(1, 11):
        for row in range(count):
            values = [P - 1 - i for i in range(count)]
            encodings = list(map(little, values))
            encodings[row], values[row] = BAD_ROWS[(count + row) % len(BAD_ROWS)], None
            x, ok = field.decode(encodings)
            assert ok.tolist() == x.ok.tolist() == [n is not None for n in values]
            assert field.to_ints(x) == values
            assert lanecurve.to_bytes(x[ok].encode()) == [little(n) for n in values if n]


def test_a_zero_divisor_fails_alone(backend):
    for row in (*range(9), 63, 64, 255, 256, 512, 520):
        quotients = 3 / field.from_ints(np.arange(521) - row)
        assert np.flatnonzero(~quotients.ok).tolist() == [row]
        assert np.count_nonzero(quotients * field.from_ints(np.arange(521) - row) == 3) == 520


@pytest.mark.parametrize(
    "spoiled",
    [
        lambda: field.decode([little(1), None, little(1)]),
        lambda: 1 / field.from_ints([1, 0, 1]),
        lambda: Checked(field.from_ints([1, 1, 1]), np.array([True, False, True])),
    ],
)
def test_a_failed_row_flows_through_everything(spoiled):
    x, one, good = spoiled(), field.from_ints(1), [True, False, True]
    y = one * x
    was_square, root = field.sqrt_ratio(x, 1)
    results = [
        one + x,
        x + one,
        one - x,
        x - one,
        x * one,
        one / x,
        x / one,
        -y,
        y**0,
        y**1,
        y**2,
        y**-2,
        y * 0,
    ]
    results += [root, field.sqrt_ratio(0, x)[1], field.where(True, x, 0), y[:], y[[0, 1, 2]]]
    assert [result.ok.tolist() for result in results] == [good] * len(results)
    for flags in (was_square, y == y, one == x, ~(y != 1), y.is_negative()):
        assert flags.tolist() == good
    assert field.to_ints(x) == [1, None, 1]
    assert field.to_ints(field.where(good, x, 7)) == [1, 7, 1]
    assert field.to_ints(y[1] + field.from_ints([1, 2])) == [None, None]
    assert repr(y) == "<field.Elements: 3 rows, 1 failed>"
    with pytest.raises(ValueError, match=r"row 1 comes from a failed decoding or a division by 0.*x\[ok\]"):
        y.encode()


def test_single_elements():
    x, ok = field.decode(little(5))
    assert (ok, x.ok, x == 5, x != 5, x.is_negative()) == (True, True, True, False, True)
    assert (x.encode().shape, repr(x), field.to_ints(x[ok])) == ((32,), "<field.Elements: single>", [5])
    assert field.to_ints(x / 0) is field.to_ints(field.decode(b"short")) is None


def test_indices_are_numpys(backend):
    values = np.arange(100, 119)
    x = field.from_ints(values)
    for index in (
        0,
        -1,
        np.int8(9),
        slice(3, 12),
        slice(None, None, -3),
        slice(0),
        [],
        [4],
        [18, -19, 4, 4],
        values % 3 == 0,
    ):
        assert field.to_ints(x[index] + 0) == values[index].tolist()
    assert list(map(field.to_ints, x)) == values.tolist()
    assert field.to_ints(field.decode(x.encode()).take([2, 0])) == [102, 100]
    for index in (19, -20, [0, 19], [-20], [True]):
        with pytest.raises(IndexError):
            x[index]


def test_a_pickle_loads_under_any_back_end(backend):
    for x in (
        1 / field.from_ints(range(11)),
        field.from_ints(-1),
        field.from_ints([]),
        field.from_ints(1) / 0,
    ):
        for protocol in range(2, pickle.HIGHEST_PROTOCOL + 1):
            for other in lanecurve.backends():
                stored = pickle.dumps(x * 3, protocol)
                with lanecurve.options(backend=other):
                    loaded = pickle.loads(stored)
                    assert type(loaded) is field.Elements
                    assert field.to_ints(loaded / 3) == field.to_ints(x)
        assert copy.copy(x) is copy.deepcopy(x) is x


def test_the_format_of_a_pickle():
    x = field.decode([little(7), None]).value
    version, count, data, flags = state = x.__getstate__()
    assert state == (1, 2, little(7) + b"\xff" * 32, b"\x40")
    assert b"lanecurve._" not in pickle.dumps(x)
    blank = field.Elements.__new__(field.Elements)
    with pytest.raises(ValueError, match="format 2, but this lanecurve reads 1"):
        blank.__setstate__((2, count, data, flags))
    for damaged in (
        (3, data, flags),
        (count, data[1:], flags),
        (count, data, b"\0"),
        (count, little(P) * 2, flags),
    ):
        with pytest.raises(ValueError, match="damaged"):
            blank.__setstate__((version, *damaged))


X = field.from_ints([123456789, 2, 3])
WRONG_TYPES = [
    lambda: X + 1.0,
    lambda: X == 1.0,
    lambda: X == [1, 2, 3],
    lambda: np.arange(3) * X,
    lambda: X - bytes(32),
    lambda: X * scalars.from_ints(2),
    lambda: scalars.from_ints(2) * X,
    lambda: X * edwards25519.BASE,
    lambda: edwards25519.BASE * X,
    lambda: X**X,
    lambda: X**0.5,
    lambda: X < X,
    lambda: X[1.0],
    lambda: X[0][0],
    lambda: bool(X),
    lambda: hash(X),
    lambda: field.Elements([1]),
    lambda: field.from_ints([123456789, 2.0]),
    lambda: field.from_ints("123456789"),
    lambda: field.from_ints(X),
    lambda: field.decode(X),
    lambda: field.to_ints(X.encode()),
    lambda: field.where([1, 0, 1], X, X),
    lambda: field.random(2.0),
]


@pytest.mark.parametrize("call", WRONG_TYPES)
def test_a_wrong_type_raises_and_shows_no_value(call):
    with pytest.raises(TypeError) as raised:
        call()
    assert "123456789" not in str(raised.value)


def test_columns_of_unequal_lengths_raise():
    for call in (
        X.__add__,
        X.__truediv__,
        X.__eq__,
        lambda y: field.sqrt_ratio(X, y),
        lambda y: field.where([True] * 3, y, 0),
    ):
        for other in (X[:2], X[:1], X[:0]):
            with pytest.raises(ValueError, match="same number of rows"):
                call(other)
