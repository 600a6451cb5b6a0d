import random
import tracemalloc

import numpy as np
import pytest

import lanecurve
from lanecurve import edwards25519, reference, scalars
from lanecurve._groups import logarithms


def check(group, ks, below):
    found, ok = group.small_log_vartime(
        group.decode((scalars.from_ints(ks) * group.BASE).encode()), below=below
    )
    assert found.dtype == np.int64
    assert found.tolist() == [k if 0 <= k < below else -1 for k in ks]
    assert ok.tolist() == [0 <= k < below for k in ks]


def test_libsodiums_points(backend, known):
    ks = [0, 1, 2, 999, 65535, 65536, -1, -999, 2**200, *range(30000, 30010)]
    found = known.group.small_log_vartime(known.points([(k, 0) for k in ks]), below=65536)
    assert found.value.tolist() == [k if 0 <= k < 65536 else -1 for k in ks]


@pytest.mark.parametrize("below", [1, 2, 3, 4, 7, 18, 50])
def test_every_value_in_and_around_a_small_range(group, below):
    ks = list(range(-8, below + 12))
    check(group, ks, below)
    for k in ks:  # one row gets a smaller table, and so more steps
        check(group, [k], below)


def test_the_edges_of_32_bits(group):
    check(group, [2**32 - 1, 2**32], 2**32)


def test_torsion_is_no_logarithm(backend, curve):
    found = edwards25519.small_log_vartime(curve.points([(k, j) for k in (0, 5) for j in range(8)]), below=9)
    assert found.value.tolist() == [0, *[-1] * 7, 5, *[-1] * 7]


def test_keys_that_collide_change_no_result(group, monkeypatch):
    monkeypatch.setattr(logarithms, "_INDEX_MASK", np.uint64(2**60 - 1))  # leaves 16 different keys
    check(group, [-1, 0, 77, 1234, 4999, 5000], 5000)


def test_many_rows_on_threads_with_a_full_table(group, monkeypatch):
    monkeypatch.setattr(logarithms, "_INDEX_BITS", 9)
    rng = random.Random(1)
    with lanecurve.options(threads=3):
        check(group, [rng.randrange(-50, 3050) for _ in range(3000)], 3000)


def test_failed_rows_single_points_and_no_rows(group):
    found, ok = group.small_log_vartime(group.decode([None, group.BASE.encode(), b"\xff" * 32]), below=5)
    assert (found.tolist(), ok.tolist()) == ([-1, 1, -1], [False, True, False])
    assert scalars.to_ints(scalars.from_ints(lanecurve.Checked(found, ok))) == [None, 1, None]
    for point, expected in ((7 * group.BASE, 7), (group.decode(b"short"), -1)):
        found, ok = group.small_log_vartime(point, below=np.int64(8))
        assert (found.shape, ok.shape, int(found), bool(ok)) == ((), (), expected, expected >= 0)
    assert group.small_log_vartime(group.concatenate([]), below=2**48).value.shape == (0,)


@pytest.mark.parametrize(
    ("below", "error"),
    [(0, ValueError), (-1, ValueError), (2**48 + 1, ValueError), (1e3, TypeError), (True, TypeError)],
)
def test_a_bad_bound(group, below, error):
    with pytest.raises(error, match="below must"):
        group.small_log_vartime(group.BASE, below=below)


@pytest.mark.parametrize(
    "model", [reference.edwards25519, reference.ristretto255], ids=["edwards", "ristretto"]
)
def test_the_reference(model):
    for below in (1, 5, 9):
        point = -model.BASE
        for k in range(-1, 12):
            assert tuple(model.small_log_vartime(point, below=below)) == (
                (k, True) if 0 <= k < below else (-1, False)
            )
            point += model.BASE
    assert not model.small_log_vartime(model.decode(None).value, below=5).ok


@pytest.mark.slow
@pytest.mark.parametrize("bits", [40, 48])
def test_memory_follows_the_square_root(bits):
    tracemalloc.start()
    try:
        check(edwards25519, [2**bits - 1], 2**bits)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 6 * 2 ** (bits // 2) + 2**23
