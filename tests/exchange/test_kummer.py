"""Kummer against the reference and the known answers."""

import functools
import itertools
import random

import numpy as np
from support import vectors

from lanecurve import Checked, _engine, kummer, to_bytes
from lanecurve.reference import kummer as reference

P = 2**127 - 1
L = 1809251394333065553571917326471206521441306174399683558571672623546356726339
TWIST_L = 1809251394333065553414675955050290598923508843635941313077767297801179626051
BASE = vectors.KUMMER_BASE

expected_exchange = functools.cache(reference.exchange)
expected_product = functools.cache(reference.scalar_mult)


def scalar(number):
    return number.to_bytes(32, "little")


def point(*fields):
    return b"".join(field.to_bytes(16, "little") for field in fields)


def fields_of(encoding):
    return [int.from_bytes(encoding[at : at + 16], "little") for at in (0, 16, 32)]


def encode(x, y, z, t):
    return point(*(x * pow(entry, -1, P) % P for entry in (y, z, t)))


def translates(*entries):
    """The point plus the identity, and plus each point of order 2 that has an encoding."""
    return [encode(*(entries[c ^ step] for c in range(4))) for step in range(4)]


def listed(rows):
    return [row.tobytes() for row in rows]


SMALL_ORDER = translates(11, -22, -19, -3)
U, V, W = fields_of(BASE)
REFUSED = [
    *SMALL_ORDER,
    *(point(U + 2**127, V, W), point(U, V + 2**127, W), point(U, V, W + 2**127)),  # the base, if read bare
    *(point(U, V, W + P), point(P, V, W), point(P, P, P)),
    *(point(0, V, W), point(U, 0, 0), point(0, V, 0), point(0, 0, W), point(0, 0, 0)),
    *(point(1, 1, 1), point(U + 1, V, W)),
]


@functools.cache
def honest():
    """Unclamped secrets, and peers."""
    rng = random.Random(127)
    secrets = [rng.randbytes(32) for _ in range(17)]
    return secrets, [reference.public_key(secret) for secret in reversed(secrets)]


def check(secrets, peers):
    shared, ok = kummer.exchange(secrets, peers)
    expected = [value if accepted else None for value, accepted in map(expected_exchange, secrets, peers)]
    assert to_bytes(Checked(shared, ok)) == expected
    return ok


def test_every_tail_length_and_more_than_a_block(backend):
    secrets, peers = honest()
    for count in [*range(1, 18), 530]:
        assert check((secrets * 32)[:count], (peers * 32)[:count]).all()
    assert listed(kummer.public_key(secrets)) == peers[::-1]


def test_a_refused_peer_spoils_no_other_row(backend):
    secrets, peers = honest()
    for row, bad in zip(range(17), REFUSED, strict=True):
        spoiled = [*peers[:row], bad, *peers[row + 1 :]]
        assert np.flatnonzero(~check(secrets, spoiled)).tolist() == [row]


def test_a_degenerate_product_spoils_no_other_row(backend):
    secrets, peers = honest()
    products = list(map(expected_product, secrets, peers))
    for row in range(17):
        found = kummer.scalar_mult(secrets, [*peers[:row], point(U, 0, W), *peers[row + 1 :]])
        assert listed(found) == [*products[:row], bytes(48), *products[row + 1 :]]


def test_results_of_small_order_are_refused(backend):
    peers = translates(U * V * W, V * W, U * W, U * V)
    assert check([scalar(3)] * 4, peers).all()
    assert listed(kummer.scalar_mult(scalar(L), peers)) == SMALL_ORDER
    for number in (0, L, 2**251):
        assert not check([scalar(number)] * 4, peers).any()
    assert listed(kummer.public_key([scalar(0), scalar(L)])) == SMALL_ORDER[:1] * 2


def test_the_bare_function_on_extreme_fields(backend):
    fields = itertools.cycle([1, P - 1, P, 2**128 - 1, 2**127, 2**64 - 1, 2**104 - 1, P - 2**26, 2**126, 2])
    rng = random.Random(1)
    points = [point(*itertools.islice(fields, 3)) for _ in range(10)] + [point(P - 1, P - 1, P - 2), BASE]
    points += [rng.randbytes(48) for _ in range(4)]
    rows = list(itertools.product([bytes(32), scalar(1), b"\xff" * 32, b"\xaa" * 32], points))
    assert listed(kummer.scalar_mult(*zip(*rows, strict=True))) == [expected_product(*row) for row in rows]


def test_the_iteration(backend):
    product = BASE
    for _ in range(100):
        product = kummer.scalar_mult(product[:32], product).tobytes()
    assert product == vectors.KUMMER_ITERATED[100]


def test_known_answers(backend):
    scalars, points, results, reasons, _ = zip(*vectors.kummer(), strict=True)
    assert listed(kummer.scalar_mult(scalars, points)) == list(results)
    weak = [bytes(48), *SMALL_ORDER]
    accepted = [
        reason == "ok" and result not in weak for reason, result in zip(reasons, results, strict=True)
    ]
    assert check(scalars, points).tolist() == accepted


def test_points_of_the_twist_are_accepted(backend):
    points = [case.point for case in vectors.kummer() if case.point_check == "ok"]
    twisted = [p for p in points if expected_product(scalar(TWIST_L), p) in SMALL_ORDER]
    assert twisted
    assert check(honest()[0][:1] * len(twisted), twisted).all()


def test_generated_secrets_are_even():
    assert not (kummer.generate(200).secret_keys[:, 0] & 1).any()


def test_a_degenerate_key_is_drawn_again(monkeypatch):
    draws = [[5, 0, 7, 1], [2**251, 9], [11]]  # 1 and 2^251 both count as 0

    def rigged(count, width):
        return np.array([list(scalar(number)) for number in draws.pop(0)], np.uint8).reshape(count, width)

    monkeypatch.setattr(_engine, "random_rows", rigged)
    secret_keys, public_keys = kummer.generate(4)
    assert listed(secret_keys) == [scalar(number) for number in (4, 10, 6, 8)]
    assert listed(public_keys) == [reference.public_key(secret) for secret in listed(secret_keys)]
