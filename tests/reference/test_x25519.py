import random

import pytest
from support import oracles, vectors

from lanecurve.reference import x25519

P = 2**255 - 19
NINE = (9).to_bytes(32, "little")
ORDER_EIGHT = 325606250916557431795983626356110631294008115727848805560023387167927233504


def test_equals_cryptography_on_curve_twist_and_unreduced_points():
    rng = random.Random(1)
    edges = [2, 3, P - 2, P + 2, P + 9, 2**255 - 1, 2**255 + 9, 2**256 - 1]
    for u in edges + [rng.getrandbits(256) for _ in range(8)]:
        scalar, point = rng.randbytes(32), u.to_bytes(32, "little")
        assert x25519.scalar_mult(scalar, point) == oracles.x25519(scalar, point)


@pytest.mark.parametrize("u", [0, 1, P - 1, P, P + 1, 2**255, ORDER_EIGHT, pow(ORDER_EIGHT, -1, P)])
def test_a_small_order_peer_is_refused(u):
    secret_key, peer = bytes(range(32)), u.to_bytes(32, "little")
    assert oracles.x25519(secret_key, peer) == bytes(32)
    assert x25519.exchange(secret_key, peer).ok is False


@pytest.mark.parametrize("rounds", [1, pytest.param(1000, marks=pytest.mark.slow)])
def test_iteration(rounds):
    k = u = NINE
    for _ in range(rounds):
        k, u = x25519.scalar_mult(k, u), k
    assert k == vectors.X25519_ITERATED[rounds]


def test_vectors():
    for pair in vectors.acvp_x25519_keys():
        assert x25519.public_key(pair.secret_key) == pair.public_key
    for pair in vectors.acvp_x25519_key_checks():
        assert x25519.exchange(pair.secret_key, pair.public_key).ok is pair.valid
    for ours, theirs, shared in vectors.acvp_x25519_exchanges():
        assert tuple(x25519.exchange(ours.secret_key, theirs.public_key)) == (shared, True)


def test_generate_gives_new_matching_pairs():
    first, second = x25519.generate(), x25519.generate()
    assert first.public_keys == oracles.x25519(first.secret_keys, NINE)
    assert first.secret_keys != second.secret_keys


def test_a_bad_peer_fails_but_a_wrong_call_raises():
    assert x25519.exchange(NINE, None).ok is False
    with pytest.raises(ValueError, match="secret_key must have 32 bytes, got 31"):
        x25519.exchange(bytes(31), None)
    with pytest.raises(ValueError, match="point must have 32 bytes, got 33"):
        x25519.scalar_mult(NINE, bytes(33))
