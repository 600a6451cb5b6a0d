"""What all of `hashes` shares: single values, failed rows and wrong calls, for each argument."""

import functools
import random
import traceback

import numpy as np
import pytest

import lanecurve
from lanecurve import Checked, hashes, to_bytes

SECRET = random.Random("arguments").randbytes(32)
HKDF = functools.partial(hashes.hkdf, secrets=SECRET, length=40)

# A function with all but one of its columns given, and the name of that one.
each_column = pytest.mark.parametrize(
    ("function", "column"),
    [
        (hashes.sha256, "messages"),
        (hashes.sha512, "messages"),
        (functools.partial(hashes.blake2b, size=20), "messages"),
        (functools.partial(hashes.blake2b, messages=SECRET), "key"),
        (functools.partial(hashes.hmac, keys=SECRET * 9), "messages"),
        (functools.partial(hashes.hmac, messages=SECRET, hash="sha512"), "keys"),
        (HKDF, "secrets"),
        (HKDF, "salt"),
        (HKDF, "info"),
    ],
)


@each_column
def test_a_single_value_has_no_row_axis(function, column):
    rows = function(**{column: [b"abc", b"abc"]})
    assert np.array_equal(function(**{column: b"abc"}), rows[1])
    assert function(**{column: []}).shape == (0, rows.shape[1])
    digest, ok = function(**{column: lanecurve.decode("616263", "hex")})
    assert (digest.tolist(), ok.shape, bool(ok)) == (rows[0].tolist(), (), True)
    digest, ok = function(**{column: lanecurve.decode("oops", "hex")})
    assert (digest.shape, digest[-1], ok.shape, bool(ok)) == (rows[0].shape, 0xFF, (), False)


@each_column
def test_failed_rows_stay_failed_and_cannot_be_predicted(function, column):
    values = [None if row % 7 == 2 else row.to_bytes(2, "little") for row in range(17000)]
    passed = np.arange(len(values)) % 3 > 0
    (digests, ok), again = (function(**{column: Checked(values, passed)}) for _ in range(2))
    kept = [row for row, value in enumerate(values) if value and passed[row]]
    assert ok.nonzero()[0].tolist() == kept
    assert np.array_equal(digests[ok], function(**{column: [values[row] for row in kept]}))
    failed = np.concatenate([digests[~ok], again.value[~ok]])
    assert (failed[:, -1] == 0xFF).all()
    assert len(set(to_bytes(failed))) == len(failed)


@each_column
def test_a_bad_column_is_named(function, column):
    for value, error, words in [
        ([SECRET] * 20000 + [None], ValueError, f"{column}: row 20000 is missing"),
        ([None, SECRET], ValueError, f"{column}: row 0 is missing"),
        (SECRET.hex(), TypeError, f"{column}.*decode"),
        ([SECRET, "text"], TypeError, rf"{column}\[1\]"),
        (np.array([SECRET, b"bc"]), TypeError, f"{column}.*S array"),
    ]:
        with pytest.raises(error, match=words):
            function(**{column: value})


@each_column
def test_a_row_of_an_array_is_one_key_but_not_one_message(function, column):
    row = np.frombuffer(SECRET, np.uint8)
    if column in ("messages", "info"):
        with pytest.raises(TypeError, match="one message or a byte for each row"):
            function(**{column: row})
    else:
        assert np.array_equal(function(**{column: row}), function(**{column: SECRET}))


def test_a_row_fails_if_it_fails_in_any_column():
    secrets, salts, infos = (Checked([b"x"] * 4, np.arange(4) != row) for row in range(3))
    assert hashes.hkdf(secrets, length=8, salt=salts, info=infos).ok.tolist() == [False, False, False, True]
    assert hashes.hmac(secrets, salts).ok.tolist() == [False, False, True, True]
    failed_key = Checked(SECRET * 9, np.False_)
    assert hashes.hmac(failed_key, [b"a", b"b"]).ok.tolist() == [False, False]
    assert hashes.hkdf(failed_key, length=8, info=[b"a", b"b"]).ok.tolist() == [False, False]
    with pytest.raises(ValueError, match="info: row 1 is missing"):
        hashes.hkdf(secrets, length=8, info=[b"", None, b"", b""])


def test_wrong_calls_raise_and_show_no_secret():
    for call, error, words in [
        (lambda: hashes.blake2b(SECRET, size=0), ValueError, "size must be at least 1"),
        (lambda: hashes.blake2b(SECRET, size=65), ValueError, "size must be at most 64"),
        (lambda: hashes.blake2b(SECRET, size=SECRET), TypeError, "size must be an integer"),
        (lambda: hashes.blake2b(b"", key=SECRET * 3), ValueError, "key has 96 bytes, expected at most 64"),
        (lambda: hashes.blake2b(b"", key=[SECRET] * 9000 + [bytes(65)]), ValueError, "key: row 9000 has 65"),
        (lambda: hashes.hmac(SECRET, b"", hash="md5"), ValueError, "hash must be one of 'sha256', 'sha512'"),
        (lambda: hashes.hmac([SECRET], [b"", b""]), ValueError, "keys has 1, messages has 2"),
        (lambda: HKDF(hash=SECRET), TypeError, "hash must be one of"),
        (lambda: HKDF(length=0), ValueError, "length must be at least 1"),
        (lambda: HKDF(length=8161), ValueError, "length must be at most 8160"),
        (lambda: HKDF(length=16321, hash="sha512"), ValueError, "length must be at most 16320"),
        (lambda: HKDF(salt=[b""] * 2, info=[b""] * 3), ValueError, "salt has 2, info has 3"),
    ]:
        with pytest.raises(error, match=words) as caught:
            call()
        shown = "".join(traceback.format_exception(caught.value))
        assert SECRET.hex()[:8] not in shown
        assert repr(SECRET[:6])[2:-1] not in shown
