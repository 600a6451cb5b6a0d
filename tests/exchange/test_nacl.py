"""Box keys and the conversions from Ed25519, against libsodium and the reference."""

import functools
import random
import traceback

import numpy as np
import pytest
from nacl import bindings
from support import oracles
from support.ed25519_cases import TORSION, P

import lanecurve
from lanecurve import ed25519, x25519
from lanecurve.reference import x25519 as reference

RNG = random.Random("nacl")
SEEDS = [bytes(32), b"\xff" * 32, *(RNG.randbytes(32) for _ in range(35))]
KEYS = [oracles.public_key(seed) for seed in SEEDS]
REFUSED = (bytes(32), False)
MALFORMED = [None, b"", KEYS[0][:31], KEYS[0] + b"\0"]

NEAR_0_OR_P = [
    (y + top).to_bytes(32, "little") for y in (*range(19), *range(P - 1, P + 19)) for top in (0, 2**255)
]
ORDER_2L = bindings.crypto_core_ed25519_add(KEYS[0], TORSION[4])
MIXED_ORDER = [bindings.crypto_core_ed25519_add(KEYS[j], TORSION[j]) for j in (1, 2, 3, 5, 6, 7)]
ED25519_ROWS = [*NEAR_0_OR_P, *TORSION, *MIXED_ORDER, *MALFORMED, *(RNG.randbytes(32) for _ in range(40))]

ORDER_8_U = 325606250916557431795983626356110631294008115727848805560023387167927233504
X25519_ROWS = [*NEAR_0_OR_P, ORDER_8_U.to_bytes(32, "little"), *MALFORMED, *KEYS]

box_key = functools.cache(oracles.box_key)
converted = functools.cache(oracles.x25519_from_ed25519)


def pairs(checked):
    return [(value.tobytes(), bool(ok)) for value, ok in zip(*checked, strict=True)]


def accepted(value, ok):
    """A refused box key is random, so only its flag can be compared."""
    return bytes(value) if ok else None


def check_box_keys(secrets, peers):
    rows = zip(secrets if isinstance(secrets, list) else [secrets] * len(peers), peers, strict=True)
    assert lanecurve.to_bytes(x25519.box_keys(secrets, peers)) == [accepted(*box_key(*row)) for row in rows]


def cycled(rows, count):
    return [rows[i % len(rows)] for i in range(count)]


def with_a_bad_row(bad):
    """Columns of good keys of every length up to two vectors and a row, with the bad one in each place."""
    for count in range(1, 18):
        for at in range(count):
            yield [*KEYS[:at], bad, *KEYS[at + 1 : count]]


def test_box_keys(backend):
    secrets, peers = cycled(SEEDS[:3], 1100), cycled(X25519_ROWS, 1100)
    check_box_keys(secrets, peers)
    for peers in with_a_bad_row(bytes(32)):
        check_box_keys(SEEDS[2], peers)


def test_a_box_key_opens_a_box():
    (ours, our_public), (theirs, their_public) = x25519.generate(1), x25519.generate(3)
    nonce = bytes(24)
    keys = x25519.box_keys(ours[0], their_public).value
    for secret, key in zip(theirs, keys, strict=True):
        box = bindings.crypto_box(b"yes", nonce, our_public.tobytes(), secret.tobytes())
        assert bindings.crypto_box_open_afternm(box, nonce, key.tobytes()) == b"yes"


def test_public_keys(backend):
    keys = cycled([*ED25519_ROWS, *KEYS], 1100)
    assert pairs(x25519.from_ed25519_public_keys(keys)) == list(map(converted, keys))
    for keys in with_a_bad_row(TORSION[0]):  # the identity's denominator is zero
        assert pairs(x25519.from_ed25519_public_keys(keys)) == list(map(converted, keys))


def test_a_key_of_order_2l_is_refused(backend):
    """As from libsodium 1.0.21 on. The oracle may be older."""
    assert pairs(x25519.from_ed25519_public_keys([ORDER_2L])) == [REFUSED]
    assert reference.from_ed25519_public_keys(ORDER_2L) == REFUSED


def test_secret_keys(backend):
    long = [seed + key for seed, key in zip(SEEDS, KEYS, strict=True)]
    expected = list(map(bindings.crypto_sign_ed25519_sk_to_curve25519, long))
    for count in (*range(18), 530):
        for secrets in (SEEDS, long):
            found = x25519.from_ed25519_secret_keys(cycled(secrets, count))
            assert (found.shape, found.tobytes()) == ((count, 32), b"".join(cycled(expected, count)))


def test_converted_halves_still_belong_together():
    secrets, keys = ed25519.generate(2500)
    with lanecurve.options(threads=3):
        public, ok = x25519.from_ed25519_public_keys(keys)
    assert ok.all()
    assert np.array_equal(x25519.public_key(x25519.from_ed25519_secret_keys(secrets)), public)


def test_the_reference():
    for key in [*ED25519_ROWS, *KEYS[:5]]:
        assert reference.from_ed25519_public_keys(key) == converted(key)
    for peer in X25519_ROWS[::3]:
        assert accepted(*reference.box_keys(SEEDS[2], peer)) == accepted(*box_key(SEEDS[2], peer))
    for seed, key in zip(SEEDS, KEYS, strict=True):
        expected = bindings.crypto_sign_ed25519_sk_to_curve25519(seed + key)
        assert (
            reference.from_ed25519_secret_keys(seed)
            == reference.from_ed25519_secret_keys(seed + key)
            == expected
        )


def test_single_values_and_no_rows():
    for function, expected in [
        (functools.partial(x25519.box_keys, SEEDS[2]), functools.partial(box_key, SEEDS[2])),
        (x25519.from_ed25519_public_keys, converted),
    ]:
        for key in (KEYS[0], bytes(32), b"short"):
            value, ok = function(key)
            assert (value.shape, ok.shape) == ((32,), ())
            assert accepted(value, ok) == accepted(*expected(key))
        assert [part.shape for part in function([])] == [(0, 32), (0,)]
    assert x25519.from_ed25519_secret_keys(SEEDS[2]).shape == (32,)


def test_a_row_that_failed_before_stays_failed():
    passed = np.arange(len(KEYS)) % 3 > 0
    public = x25519.from_ed25519_public_keys(lanecurve.Checked(KEYS, passed))
    assert public.ok.tolist() == public.value.any(axis=1).tolist() == passed.tolist()
    for peers in (public, public.value):
        assert x25519.box_keys(SEEDS[2], peers).ok.tolist() == passed.tolist()


def test_wrong_calls_raise_and_show_no_secret():
    secret = SEEDS[2]
    for function, arguments, error, words in [
        (x25519.box_keys, [[secret, None], KEYS[0]], ValueError, "secret_keys: row 1 is missing"),
        (x25519.box_keys, [secret * 2, KEYS[0]], ValueError, "secret_keys has 64"),
        (x25519.box_keys, [[secret], KEYS], ValueError, "same number of rows"),
        (x25519.from_ed25519_public_keys, [np.zeros((2, 33), np.uint8)], ValueError, "keys.*32"),
        (x25519.from_ed25519_secret_keys, [[secret, secret[:31]]], ValueError, "secrets: row 1 has 31"),
        (x25519.from_ed25519_secret_keys, [secret.hex()], TypeError, "secrets"),
        (x25519.from_ed25519_secret_keys, [np.array([secret])], TypeError, "S array"),
    ]:
        with pytest.raises(error, match=words) as caught:
            function(*arguments)
        shown = "".join(traceback.format_exception(caught.value))
        assert secret.hex()[:8] not in shown
        assert repr(secret[:6])[2:-1] not in shown
