"""X25519 against `cryptography` and the known answers."""

import functools
import random

import numpy as np
import pytest
from support import oracles, vectors

from lanecurve import Checked, to_bytes, x25519

P = 2**255 - 19
ORDER_8 = (
    325606250916557431795983626356110631294008115727848805560023387167927233504,
    39382357235489614581723060781553021112529911719440698176882885853963445705823,
)


def encode(number):
    return number.to_bytes(32, "little")


NINE = encode(9)
LOW_ORDER = [encode(u + top) for u in (0, 1, P - 1, P, P + 1, *ORDER_8) for top in (0, 2**255)]
oracle = functools.cache(oracles.x25519)


def listed(rows):
    return [row.tobytes() for row in rows]


@functools.cache
def random_rows(count):
    """Unclamped secrets, and points of which half are on the twist and half have the top bit set."""
    rng = random.Random(count)
    return tuple([rng.randbytes(32) for _ in range(count)] for _ in range(2))


def check(secrets, peers):
    expected = list(map(oracle, secrets, peers))
    shared, ok = x25519.exchange(secrets, peers)
    assert to_bytes(Checked(shared, ok)) == [value if any(value) else None for value in expected]
    return ok


def test_every_tail_length_and_more_than_a_block(backend):
    secrets, peers = random_rows(530)
    for count in [*range(1, 18), 530]:
        assert check(secrets[:count], peers[:count]).all()
        assert listed(x25519.public_key(secrets[:count])) == [oracle(s, NINE) for s in secrets[:count]]


def test_extreme_points_and_secrets(backend):
    points = [*range(2, 10), *range(P - 4, P - 1), *range(P + 2, 2**255), 2**256 - 1, 2**255 + 9]
    points += [2**bits - 1 for bits in (25, 26, 29, 51, 58, 232, 254)]
    secrets = [bytes([byte]) * 32 for byte in (0x00, 0xFF, 0x55, 0xAA)]
    rows = [(secret, encode(u)) for secret in secrets for u in points]
    assert check(*zip(*rows, strict=True)).all()
    assert listed(x25519.scalar_mult(*zip(*rows, strict=True))) == [oracle(*row) for row in rows]


def test_public_keys_with_every_digit_in_every_window(backend):
    """A secret is reduced first, so these are clamped values that reduce to one repeated digit."""
    order = 2**252 + 27742317777372353535851937790883648493
    secrets = []
    for width in (5, 6):
        for digit in range(1 << width):
            pattern = sum(digit << at for at in range(0, 256, width))
            candidates = (
                pattern % 2**250 + top * 2**250 + k * order for top in range(4) for k in range(4, 8)
            )
            secrets += [encode(n) for n in candidates if n % 8 == 0 and n < 2**255]
    assert len(secrets) > 100
    assert listed(x25519.public_key(secrets)) == [oracle(secret, NINE) for secret in secrets]


def test_a_low_order_peer_spoils_no_other_row(backend):
    secrets, peers = random_rows(17)
    for row in range(17):
        spoiled = [*peers[:row], LOW_ORDER[row % len(LOW_ORDER)], *peers[row + 1 :]]
        assert np.flatnonzero(~check(secrets, spoiled)).tolist() == [row]


def test_low_order_peers_alone(backend):
    secret = random_rows(1)[0][0]
    assert not check([secret] * len(LOW_ORDER), LOW_ORDER).any()
    assert not x25519.scalar_mult(secret, LOW_ORDER).any()


@pytest.mark.parametrize(("rounds", "expected"), vectors.X25519_ITERATED.items(), ids=["1", "1000"])
def test_the_iteration_of_rfc_7748(backend, rounds, expected):
    k = u = NINE
    for _ in range(rounds):
        k, u = x25519.scalar_mult(k, u).tobytes(), k
    assert k == expected


def test_the_vectors_of_rfc_7748(backend):
    scalars, points, products = zip(*vectors.rfc7748(), strict=True)
    assert listed(x25519.scalar_mult(scalars, points)) == list(products)


def test_acvp(backend):
    keys = vectors.acvp_x25519_keys()
    assert listed(x25519.public_key([key.secret_key for key in keys])) == [key.public_key for key in keys]
    checks = vectors.acvp_x25519_key_checks()
    ok = x25519.exchange(keys[0].secret_key, [key.public_key for key in checks]).ok
    assert ok.tolist() == [key.valid for key in checks]
    cases = vectors.acvp_x25519_exchanges()
    shared, ok = x25519.exchange([c.ours.secret_key for c in cases], [c.theirs.public_key for c in cases])
    assert ok.all()
    assert listed(shared) == [case.shared for case in cases]
