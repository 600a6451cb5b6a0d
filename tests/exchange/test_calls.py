"""What both exchanges share: shapes, bad rows and wrong calls."""

import hashlib
import traceback

import numpy as np
import pytest

import lanecurve
from lanecurve import kummer, x25519

SECRET = hashlib.sha256(b"a secret").digest()

pytestmark = pytest.mark.parametrize(
    ("scheme", "width"), [(x25519, 32), (kummer, 48)], ids=["x25519", "kummer"]
)


def test_both_sides_agree_across_chunks_and_threads(scheme, width):
    ours, theirs = scheme.generate(3100), scheme.generate(3100)
    assert (ours.secret_keys.shape, ours.public_keys.shape) == ((3100, 32), (3100, width))
    with lanecurve.options(threads=1):
        assert np.array_equal(scheme.public_key(ours.secret_keys), ours.public_keys)
        shared, ok = scheme.exchange(ours.secret_keys, theirs.public_keys)
    with lanecurve.options(threads=3):
        assert np.array_equal(scheme.exchange(theirs.secret_keys, ours.public_keys).value, shared)
    assert (ok.dtype, shared.dtype) == (np.bool_, np.uint8)
    assert ok.all()
    assert len(np.unique(shared, axis=0)) == 3100


def test_a_single_value_stands_for_every_row(scheme, width, backend):
    secrets, publics = scheme.generate(11)
    public = scheme.public_key(SECRET)
    expected = scheme.exchange([SECRET] * 11, publics).value
    assert np.array_equal(scheme.exchange(SECRET, publics).value, expected)
    assert np.array_equal(scheme.exchange(secrets, public).value, expected)
    assert np.array_equal(scheme.scalar_mult(secrets, public), expected)
    shared, ok = scheme.exchange(SECRET, publics[3])
    assert (public.shape, ok.shape, bool(ok)) == ((width,), (), True)
    assert np.array_equal(shared, expected[3])


def test_no_rows(scheme, width):
    secrets, publics = scheme.generate(0)
    shared, ok = scheme.exchange(secrets, publics)
    assert (secrets.shape, ok.shape) == ((0, 32), (0,))
    assert publics.shape == shared.shape == scheme.scalar_mult(SECRET, []).shape == (0, width)


def test_a_malformed_peer_fails_its_own_row(scheme, width):
    good = scheme.generate(1).public_keys[0].tobytes()
    shared, ok = scheme.exchange(SECRET, [good, None, good[:-1], good + b"\0", b"", good])
    assert ok.tolist() == [True, False, False, False, False, True]
    assert (shared[ok] == scheme.exchange(SECRET, good).value).all()
    for secrets, rows in ((SECRET, ()), ([SECRET] * 2, (2,))):
        shared, ok = scheme.exchange(secrets, good + b"\0")
        assert (shared.shape, ok.shape, ok.any()) == ((*rows, width), rows, False)


def test_a_row_that_failed_before_stays_failed(scheme, width):
    passed = np.arange(700) % 3 > 0
    peers = scheme.generate(700).public_keys
    shared, ok = scheme.exchange(SECRET, lanecurve.Checked(peers, passed))
    assert np.array_equal(ok, passed)
    assert np.array_equal((shared == scheme.exchange(SECRET, peers).value).all(axis=1), passed)


def test_wrong_calls_raise_and_show_no_secret(scheme, width):
    peer = scheme.public_key(SECRET).tobytes()
    for function, arguments, error, words in [
        (scheme.generate, [-1], ValueError, "n must"),
        (scheme.generate, [2.0], TypeError, "n must"),
        (scheme.public_key, [SECRET * 2], ValueError, "secret_keys.*64.*32"),
        (scheme.public_key, [SECRET.hex()], TypeError, "secret_keys"),
        (scheme.public_key, [np.array([SECRET])], TypeError, "secret_keys.*S array"),
        (scheme.exchange, [[SECRET, None], peer], ValueError, "secret_keys: row 1 is missing"),
        (scheme.exchange, [[SECRET, SECRET[:31]], peer], ValueError, "secret_keys: row 1 has 31"),
        (scheme.exchange, [[SECRET], [peer] * 2], ValueError, "same number of rows"),
        (scheme.exchange, [SECRET, np.zeros((2, width + 1), np.uint8)], ValueError, f"public_keys.*{width}"),
        (scheme.scalar_mult, [SECRET[:31], peer], ValueError, "scalars.*31"),
        (scheme.scalar_mult, [SECRET, [peer, None]], ValueError, "points: row 1 is missing"),
        (scheme.scalar_mult, [SECRET, peer[1:]], ValueError, f"points.*{width}"),
    ]:
        with pytest.raises(error, match=words) as caught:
            function(*arguments)
        shown = "".join(traceback.format_exception(caught.value))
        assert SECRET.hex()[:8] not in shown
        assert repr(SECRET[:6])[2:-1] not in shown
