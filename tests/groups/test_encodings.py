import functools
import random

import numpy as np
import pytest
from nacl import bindings
from support import sodium
from support.ed25519_cases import NONCANONICAL_LARGE, NONCANONICAL_SMALL, TORSION, P

from lanecurve import edwards25519, ristretto255
from lanecurve.reference import edwards25519 as edwards_model
from lanecurve.reference import ristretto255 as ristretto_model


def noise(count, width, seed):
    rng = random.Random(seed)
    return [rng.randbytes(width) for _ in range(count)]


def listed(rows):
    return [row.tobytes() for row in rows]


ROOT_OF_MINUS_ONE = pow(2, (P - 1) // 4, P)
NUMBERS = [*range(20), *range(P - 5, P + 19), ROOT_OF_MINUS_ONE, P - ROOT_OF_MINUS_ONE]
EDGES = [(n | top).to_bytes(32, "little") for n in NUMBERS for top in (0, 2**255)]
EDWARDS_ROWS = [
    *TORSION,
    *(point.encoding for point in NONCANONICAL_SMALL),
    *NONCANONICAL_LARGE,
    *EDGES,
    *noise(300, 32, 1),
]
RISTRETTO_ROWS = EDGES + [bytes([row[0] & 254, *row[1:31], row[31] & 127]) for row in noise(200, 32, 2)]
RISTRETTO_ROWS += noise(100, 32, 3)


@functools.cache
def edwards_verdicts():
    """Which rows are points, by the reference; which are in the subgroup, by libsodium."""
    on_curve = [edwards_model.decode(row, subgroup=False).ok for row in EDWARDS_ROWS]
    inside = [row == TORSION[0] or bindings.crypto_core_ed25519_is_valid_point(row) for row in EDWARDS_ROWS]
    # Some releases of libsodium take a point of order 2L for one of the subgroup.
    inside = [ok and edwards_model.decode(row).ok for row, ok in zip(EDWARDS_ROWS, inside, strict=True)]
    assert 10 < sum(inside) < sum(on_curve) < len(EDWARDS_ROWS)
    return on_curve, inside


@functools.cache
def ristretto_verdicts():
    valid = [sodium.is_valid(row) for row in RISTRETTO_ROWS]
    assert valid == [ristretto_model.decode(row).ok for row in RISTRETTO_ROWS]
    assert 20 < sum(valid) < len(valid)
    return valid


def test_edwards_decoding(backend):
    on_curve, inside = edwards_verdicts()
    points, ok = edwards25519.decode(EDWARDS_ROWS, subgroup=False)
    assert ok.tolist() == on_curve
    assert listed(points[ok].encode()) == [row for row, good in zip(EDWARDS_ROWS, ok, strict=True) if good]
    assert edwards25519.decode(EDWARDS_ROWS).ok.tolist() == points.is_torsion_free().tolist() == inside


def test_ristretto_decoding(backend):
    points, ok = ristretto255.decode(RISTRETTO_ROWS)
    assert ok.tolist() == ristretto_verdicts()
    assert listed(points[ok].encode()) == [row for row, good in zip(RISTRETTO_ROWS, ok, strict=True) if good]


def test_the_subgroup_test_in_every_coset(backend, curve):
    logs = [(k, j) for k in [0, 1, -1, *curve.scalars(14, 4)] for j in range(8)]
    points, shift = curve.points(logs), curve.points([(5, 3)])[0]
    for form in (points, points + shift - shift):  # affine, and not
        assert form.is_torsion_free().tolist() == [j == 0 for _, j in logs]


def test_a_bad_row_in_every_place_and_every_tail(backend, known):
    good = known.encodings([(k, 0) for k in known.scalars(17, 5)])
    bad = [(2).to_bytes(32, "little"), None, b"\xff" * 32, good[0][:31], good[0] + b"\0"]
    for n in range(1, 18):
        for place in {n - 1, 17 - n} & set(range(n)):
            rows = good[:n]
            rows[place] = bad[n % 5]
            points, ok = known.group.decode(rows)
            assert np.flatnonzero(~ok).tolist() == [place]
            assert listed(points[ok].encode()) == good[:place] + good[place + 1 : n]


def test_equality_sees_every_difference(backend, curve):
    logs = [(k, j) for k in (0, 9, -9) for j in range(8)]
    points = curve.points(logs)
    for row, point in enumerate(points + edwards25519.IDENTITY):
        assert np.flatnonzero(points == point).tolist() == [row]


def test_all_four_points_of_a_ristretto_element_are_one(backend, curve):
    for k in (0, 1, *curve.scalars(3, 6)):
        four = curve.points([(k, j) for j in (0, 2, 4, 6)]) + edwards25519.IDENTITY
        elements = ristretto255.Points._of(4, four._rows)
        assert listed(elements.encode()) == [sodium.mul_base(k.to_bytes(32, "little"))] * 4
        assert (elements == elements[0]).all()
        assert not (elements == elements[0] + ristretto255.BASE).any()


def test_from_uniform_bytes(backend):
    rows = [a + b for a, b in zip(EDGES, EDGES[::-1], strict=True)] + [bytes(64), *noise(40, 64, 7)]
    expected = [sodium.from_uniform_bytes(row) for row in rows]
    assert listed(ristretto255.from_uniform_bytes(rows).encode()) == expected
    assert ristretto255.from_uniform_bytes(rows[-1]).encode().tobytes() == expected[-1]
    assert ristretto_model.from_uniform_bytes(rows[-1]).encode() == expected[-1]


def test_the_constants(known):
    known.check(known.group.BASE, [(1, 0)])
    known.check(known.group.IDENTITY, [(0, 0)])


def test_mistakes(group):
    with pytest.raises(ValueError, match="32 bytes a row"):
        group.decode(np.zeros((2, 33), np.uint8))
    with pytest.raises(TypeError, match="decode text first"):
        group.decode(["00" * 32])
    with pytest.raises(TypeError, match="subgroup"):
        group.decode(bytes(32), subgroup=None)
    with pytest.raises(ValueError, match="row 1 has 32 bytes"):
        ristretto255.from_uniform_bytes([bytes(64), bytes(32)])
