"""`scalars.from_decimal` against Python's `int`."""

import random

import numpy as np
import pyarrow as pa
import pytest
from support.ed25519_cases import L

import lanecurve
from lanecurve import scalars


def expected(text):
    """The row and its flag."""
    data = text.encode() if isinstance(text, str) else text
    digits = data and data.isdigit() and (data.lstrip(b"0") or b"0")
    if digits and len(digits) < 100 and int(digits) < L:
        return int(digits).to_bytes(32, "little"), True
    return b"\xff" * 32, False


def check(texts, column=None):
    values, ok = scalars.from_decimal(texts if column is None else column)
    assert (values.shape, ok.dtype) == ((len(texts), 32), np.bool_)
    assert list(zip(map(bytes, values), ok.tolist(), strict=True)) == list(map(expected, texts))
    return ok


def test_numbers_of_every_length(backend):
    rng = random.Random("decimal")
    numbers = [n for k in range(85) for n in (10**k - 1, 10**k, rng.randrange(10**k))]
    numbers += [
        edge + step for edge in (L, 2**64, 2**128, 2**192, 2**252, 2**256, 2**256 + L) for step in (-1, 0, 1)
    ]
    ok = check([zeros + str(n) for n in numbers for zeros in ("", "0", "0" * 90)])
    assert 0 < ok.sum() < len(ok)


def test_every_byte_in_every_place():
    good = b"0" * 6 + b"%d" % (L // 7)
    check([good[:at] + bytes([byte]) + good[at + 1 :] for at in range(len(good)) for byte in range(256)])


def test_what_int_would_also_take_is_refused():
    texts = ["", None, " 1", "1 ", "1\n", "+1", "-0", "1_000", "1.0", "1e3", "0x1", "\u0661", "\uff11", "1\0"]
    assert not check(texts).any()


def test_long_texts():
    zeros = "0" * 5_000_000
    assert check([zeros + "7", "1" + zeros, zeros + "x" + zeros[:80], "8"]).tolist() == [
        True,
        False,
        False,
        True,
    ]


def test_forms_of_column_and_threads():
    texts = ["12", "x", str(L - 1), ""]
    for column in (np.array(texts), np.array(texts, "S"), pa.array(texts), iter(texts)):
        check(texts, column)
    check([b"12", b"", b"3"], lanecurve.Messages(b"123", [0, 2, 2, 3]))
    check(["1", None], lanecurve.Checked(["1", "2"], np.array([True, False])))
    check([])
    with lanecurve.options(threads=3):
        check([str(n) if n % 5 else None for n in range(33_000)])


def test_a_single_text():
    for text in ("42", b"42", "no"):
        value, ok = scalars.from_decimal(text)
        assert (value.shape, ok.shape) == ((32,), ())
        assert (value.tobytes(), ok) == expected(text)


@pytest.mark.parametrize("texts", [5, [5], ["5", 5], np.array([5])])
def test_integers_are_no_texts(texts):
    with pytest.raises(TypeError, match="texts"):
        scalars.from_decimal(texts)
