import pickle
import random
from types import SimpleNamespace

import pytest
from nacl import bindings
from support import ed25519_cases as cases
from support import sodium
from support.ed25519_cases import L, P

from lanecurve.reference import edwards25519, ristretto255

PYNACL = SimpleNamespace(
    add=bindings.crypto_core_ed25519_add,
    sub=bindings.crypto_core_ed25519_sub,
    mul=bindings.crypto_scalarmult_ed25519_noclamp,
    mul_base=bindings.crypto_scalarmult_ed25519_base_noclamp,
)
ORACLES = {edwards25519: PYNACL, ristretto255: sodium}


@pytest.fixture(params=ORACLES, ids=["edwards25519", "ristretto255"])
def group(request):
    return request.param


def scalar(n):
    return n.to_bytes(32, "little")


def test_arithmetic_equals_libsodiums(group):
    oracle, rng = ORACLES[group], random.Random(1)
    for n in (1, 15, 16, L - 1, rng.randrange(L), rng.randrange(L)):
        a, b = scalar(n), scalar(rng.randrange(L))
        p, q = oracle.mul_base(a), oracle.mul_base(b)
        first, second = group.decode(p).value, group.decode(q).value
        assert group.mul_base(a).encode() == p
        assert (first + second).encode() == oracle.add(p, q)
        assert (first - second).encode() == oracle.sub(p, q)
        assert group.mul(a, second).encode() == oracle.mul(a, q)
        assert group.double_mul_base_vartime(a, b, second).encode() == oracle.add(p, oracle.mul(b, q))
        both = oracle.add(oracle.mul(a, p), oracle.mul(b, q))
        assert group.double_mul_vartime(a, first, b, second).encode() == both
        assert group.msm_vartime([a, b], [first, second]).encode() == both


def test_the_identity(group):
    assert group.mul_base(scalar(0)) == group.BASE - group.BASE == group.IDENTITY != group.BASE
    assert group.sum([]) == group.msm_vartime([], []) == group.IDENTITY
    assert group.decode(group.IDENTITY.encode()).value == group.IDENTITY


def test_sums_by_label(group):
    points = [group.mul_base(scalar(n)) for n in (1, 2, 4)]
    assert group.sum(points) == group.mul_base(scalar(7))
    assert group.sum(points, groups=[2, 0, 2]) == [group.mul_base(scalar(n)) for n in (2, 0, 5)]
    assert group.sum([], groups=[]) == []


@pytest.mark.parametrize("encoding", [None, b"", bytes(31), bytes(33), b"\xff" * 32], ids=range(5))
def test_poison_spreads_and_never_passes_for_a_point(group, encoding):
    bad, ok = group.decode(encoding)
    assert ok is False
    zero = scalar(0)
    for spoiled in (bad, -bad, group.BASE + bad, bad - group.BASE, group.mul(zero, bad)):
        assert spoiled != spoiled
        assert spoiled != group.IDENTITY
        with pytest.raises(ValueError, match="failed decoding"):
            spoiled.encode()
    with pytest.raises(ValueError, match=r"rows \[1\]"):
        group.sum([group.BASE, bad])
    with pytest.raises(ValueError, match=r"rows \[1\]"):
        group.msm_vartime([zero, zero], [group.BASE, bad])


def test_wrong_calls(group):
    one, base = scalar(1), group.BASE
    with pytest.raises(ValueError, match="a must be below"):
        group.mul_base(scalar(L))
    with pytest.raises(ValueError, match="row 1 of a must be below"):
        group.msm_vartime([one, scalar(L)], [base, base])
    with pytest.raises(ValueError, match="a has 1 rows but P has 2"):
        group.msm_vartime([one], [base, base])
    with pytest.raises(ValueError, match="groups has 2 rows"):
        group.sum([base], groups=[0, 0])
    with pytest.raises(ValueError, match="negative"):
        group.sum([base], groups=[-1])
    with pytest.raises(ValueError, match=r"below 2\^32"):
        group.sum([base], groups=[2**63 - 1])
    with pytest.raises(ValueError, match="strategy"):
        group.double_mul_base_vartime(one, one, base, strategy="comb")
    with pytest.raises(TypeError, match="expected a point"):
        group.mul(one, base.encode())


def test_the_groups_do_not_mix():
    assert edwards25519.BASE != ristretto255.BASE
    with pytest.raises(TypeError):
        edwards25519.BASE + ristretto255.BASE
    with pytest.raises(TypeError, match="expected a point"):
        edwards25519.mul(scalar(1), ristretto255.BASE)


def test_points_pickle(group):
    assert pickle.loads(pickle.dumps(group.BASE)) == group.BASE


@pytest.mark.parametrize("torsion", range(8))
def test_edwards_torsion_is_refused_unless_asked_for(torsion):
    for encoding in (cases.TORSION[torsion], cases.signer(1, torsion).encoding):
        point, ok = edwards25519.decode(encoding, subgroup=False)
        assert ok
        assert point.encode() == encoding
        assert edwards25519.decode(encoding).ok is point.is_torsion_free() is (torsion == 0)


def test_edwards_second_spellings_are_refused():
    for encoding in (*cases.NONCANONICAL_LARGE, *(point.encoding for point in cases.NONCANONICAL_SMALL)):
        assert not edwards25519.decode(encoding, subgroup=False).ok


def test_ristretto_decodes_what_libsodium_does():
    rng = random.Random(1)
    base = int.from_bytes(ristretto255.BASE.encode(), "little")
    edges = [*range(20), *range(P - 3, P + 19), P - base, base + 2**255]
    accepted = 0
    for encoding in map(scalar, edges + [rng.getrandbits(254) * 2 for _ in range(100)]):
        point, ok = ristretto255.decode(encoding)
        assert ok is sodium.is_valid(encoding)
        assert not ok or point.encode() == encoding
        accepted += ok
    assert accepted > 15


def test_ristretto_maps_bytes_as_libsodium_does():
    rng = random.Random(1)
    for data in (bytes(64), b"\xff" * 64, scalar(1) + scalar(P - 1), *(rng.randbytes(64) for _ in range(20))):
        assert ristretto255.from_uniform_bytes(data).encode() == sodium.from_uniform_bytes(data)


def test_a_point_shows_its_group_and_poison_but_no_value():
    assert repr(edwards25519.BASE) == "<edwards25519 point: BASE>"
    assert repr(ristretto255.IDENTITY) == "<ristretto255 point: IDENTITY>"
    assert repr(edwards25519.mul_base(scalar(0))) == "<edwards25519 point>"
    assert repr(ristretto255.decode(None).value) == "<ristretto255 point, poisoned>"
