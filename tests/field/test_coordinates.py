"""Points to and from coordinates, and formulas written with them, in the lanes and in the reference."""

import gzip
import json
import random

import pytest
from nacl import bindings
from support import vectors
from support.ed25519_cases import TORSION, L, P

from lanecurve import Checked, edwards25519, field, reference, ristretto255, scalars, to_bytes

RNG = random.Random("coordinates")


def points(count):
    return edwards25519.mul_base(scalars.from_ints([RNG.randrange(1, L) for _ in range(count)]))


def test_the_coordinates_of_rfc_9380s_points(backend):
    path = vectors.path("standards/rfc9380-edwards25519-ro.json.gz")
    suite = json.loads(gzip.decompress(path.read_bytes()))
    hashed = edwards25519.hash_to_group(
        [v["msg"].encode() for v in suite["vectors"]], dst=suite["dst"].encode()
    )
    expected = [[int(v["P"][name], 16) for v in suite["vectors"]] for name in "xy"]
    assert list(map(field.to_ints, edwards25519.coordinates(hashed))) == expected
    assert (hashed == edwards25519.from_coordinates(*map(field.from_ints, expected))).all()


def test_a_doubling_equals_libsodiums(backend):
    for count in (0, 1, 19):
        given = points(count)
        x, y = edwards25519.coordinates(given)
        doubled, ok = edwards25519.from_coordinates(
            2 * x * y / (y**2 - x**2), (y**2 + x**2) / (2 - y**2 + x**2)
        )
        assert ok.tolist() == [True] * count
        expected = [bindings.crypto_core_ed25519_add(point, point) for point in to_bytes(given.encode())]
        assert to_bytes(doubled.encode()) == expected
        assert (doubled + given == 3 * given).all()  # a sum reads the coordinate T too


def test_a_bad_pair_fails_alone_in_every_lane(backend):
    given = points(9)
    x, y = edwards25519.coordinates(given)
    for row in range(9):
        good = [i != row for i in range(9)]
        for bad_x, bad_y in ((x + 1, y), (0, 0), (x / 0, y), (x, y / 0), (-x, -y)):  # the last has torsion
            result, ok = edwards25519.from_coordinates(
                field.where(good, x, bad_x), field.where(good, y, bad_y)
            )
            assert ok.tolist() == result.ok.tolist() == (result == given).tolist() == good
            assert [c.ok.tolist() for c in edwards25519.coordinates(result)] == [good, good]


def test_torsion_passes_only_when_asked_for(backend):
    small = edwards25519.decode(TORSION, subgroup=False).value
    for given in (small, small + edwards25519.BASE):
        x, y = edwards25519.coordinates(given)
        assert edwards25519.from_coordinates(x, y).ok.tolist() == (small == edwards25519.IDENTITY).tolist()
        assert (given == edwards25519.from_coordinates(x, y, subgroup=False)).all()
        assert not edwards25519.from_coordinates(x + 2, y, subgroup=False).ok.any()


def test_single_values_and_checked_arguments():
    x, y = edwards25519.coordinates(edwards25519.BASE)
    point, ok = edwards25519.from_coordinates(x, y)
    assert (y * 5 == 4, ok, point == edwards25519.BASE, repr(point)) == (
        True,
        True,
        True,
        "<edwards25519.Points: single>",
    )
    both = field.where([True, False], x, -x)
    assert (edwards25519.from_coordinates(both, y).value == edwards25519.BASE).tolist() == [True, False]
    assert edwards25519.from_coordinates(Checked(both, both == x), y).ok.tolist() == [True, False]
    assert not edwards25519.coordinates(edwards25519.decode(b""))[0].ok


def test_wrong_calls():
    with pytest.raises(TypeError, match="do not mix"):
        edwards25519.coordinates(ristretto255.BASE)
    with pytest.raises(TypeError, match="y must be field Elements"):
        edwards25519.from_coordinates(0, [1])
    with pytest.raises(TypeError, match="subgroup must be"):
        edwards25519.from_coordinates(0, 1, subgroup="no")
    with pytest.raises(ValueError, match="x has 2, y has 3"):
        edwards25519.from_coordinates(field.random(2), field.random(3))


def formula(field, x, y):
    """Every operation, as lists of elements and of flags."""
    was_square, root = field.sqrt_ratio(x, y)
    elements = [x + y, 3 + x, x - y, 3 - x, x * y, 3 * x, x / y, 3 / x, x / 3, -x, x**0, x**5, x**-3, root]
    return [*elements, field.where(was_square, x, 9)], [was_square, x == y, x != 1, x.is_negative(), x.ok]


def test_the_reference_agrees_on_every_operation():
    model = reference.field
    rows = [n.to_bytes(32, "little") for n in (0, 1, 2, P - 1, P, 2**255, RNG.randrange(P))] + [None, b"x"]
    pairs = [(a, b) for a in rows for b in rows]
    elements, flags = formula(field, *(field.decode(column).value for column in zip(*pairs, strict=True)))
    values = list(map(field.to_ints, elements))
    for i, pair in enumerate(pairs):
        its_elements, its_flags = formula(model, *(model.decode(row).value for row in pair))
        assert list(map(model.to_ints, its_elements)) == [column[i] for column in values]
        assert its_flags == [column[i] for column in flags]
    assert model.from_ints(-1).encode() == rows[3]
    with pytest.raises(ValueError, match="division by 0"):
        (model.random() / 0).encode()
    with pytest.raises(TypeError, match="True or False"):
        model.where(-2, 1, 0)  # which is ~True


@pytest.mark.parametrize("subgroup", [True, False])
def test_the_reference_agrees_on_coordinates(subgroup):
    for encoding in (*TORSION, *to_bytes(points(2).encode()), b""):
        seen = []
        for group, elements in ((edwards25519, field), (reference.edwards25519, reference.field)):
            x, y = group.coordinates(group.decode(encoding, subgroup=False).value)
            results = [group.from_coordinates(a, y, subgroup=subgroup) for a in (x, -x, x + 1)]
            seen.append(
                [elements.to_ints(x), elements.to_ints(y), *(ok and bytes(p.encode()) for p, ok in results)]
            )
        assert seen[0] == seen[1]
