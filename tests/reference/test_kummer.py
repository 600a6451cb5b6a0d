from fractions import Fraction

import pytest
from support import vectors

from lanecurve.reference import kummer

P = 2**127 - 1
L = 1809251394333065553571917326471206521441306174399683558571672623546356726339
BASE = vectors.KUMMER_BASE


def scalar(n):
    return n.to_bytes(32, "little")


def point(ratios):
    fractions = map(Fraction, ratios.split())
    return b"".join((f.numerator * pow(f.denominator, -1, P) % P).to_bytes(16, "little") for f in fractions)


IDENTITY = point("-1/2 -11/19 -11/3")
ORDER_TWO = [point("-2 22/3 22/19"), point("19/3 -19/11 19/22"), point("3/19 3/22 -3/11")]


def test_vectors():
    for case in vectors.kummer():
        assert kummer.scalar_mult(case.scalar, case.point) == case.result, case.note
        assert kummer._check_point(case.point) == case.point_check, case.note
        accepted = case.point_check == "ok" and case.result not in (bytes(48), IDENTITY, *ORDER_TWO)
        value, ok = kummer.exchange(case.scalar, case.point)
        assert ok == accepted == (value == case.result), case.note


@pytest.mark.slow
def test_iteration():
    current = BASE
    for _ in range(100):
        current = kummer.scalar_mult(current[:32], current)
    assert current == vectors.KUMMER_ITERATED[100]


def test_the_base_point_has_order_l():
    assert kummer.public_key(scalar(1)) == kummer.public_key(scalar(L - 1)) == BASE
    assert kummer.public_key(scalar(0)) == kummer.public_key(scalar(L)) == IDENTITY


def test_products_compose():
    a, b = 3**150, 5**100
    assert kummer.scalar_mult(scalar(a), kummer.public_key(scalar(b))) == kummer.public_key(scalar(a * b % L))


@pytest.mark.parametrize(
    "peer",
    [
        None,
        BASE[:47],
        BASE + b"\0",
        BASE[:47] + b"\x80",
        point("0 0 5"),
        point("1 1 1"),
        IDENTITY,
        *ORDER_TWO,
    ],
    ids=range(10),
)
def test_a_bad_peer_is_refused(peer):
    assert kummer.exchange(scalar(12345), peer).ok is False


def test_a_degenerate_result_is_refused():
    assert kummer.exchange(scalar(L), BASE).ok is False


def test_generate_clears_the_low_bit_and_redraws_a_degenerate_key(monkeypatch):
    draws = iter([scalar(1), scalar(7)])
    with monkeypatch.context() as patch:
        patch.setattr(kummer.os, "urandom", lambda count: next(draws))
        pair = kummer.generate()
    assert tuple(pair) == (scalar(6), kummer.public_key(scalar(6)))


def test_a_wrong_call_raises():
    with pytest.raises(ValueError, match="secret_key must have 32 bytes, got 48"):
        kummer.exchange(BASE, BASE)
    with pytest.raises(ValueError, match="point must have 48 bytes, got 32"):
        kummer.scalar_mult(bytes(32), bytes(32))
