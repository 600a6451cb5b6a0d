import copy
import operator
import pickle

import numpy as np
import pytest

import lanecurve
from lanecurve import Checked, edwards25519, ristretto255
from lanecurve.scalars import from_ints

LOGS = [(k, k) for k in range(1, 6)]


@pytest.fixture
def spoiled(known):
    """Five rows, of which rows 1 and 3 failed."""
    rows = known.encodings(LOGS)
    rows[1], rows[3] = b"\xff" * 32, None
    return known.decode(rows)


@pytest.mark.parametrize(
    "index",
    [0, -1, np.uint8(2), slice(1, 4), slice(None, None, -2), slice(0), [], [4, 0, 0], np.arange(5) % 2 == 0],
    ids=str,
)
def test_indexing_is_numpys(known, index):
    points = known.points(LOGS)
    assert np.array_equal(points[index].encode(), points.encode()[index])


@pytest.mark.parametrize(
    ("index", "error"),
    [
        *[(index, IndexError) for index in (5, -6, 2**70, [5], [True, False])],
        *[(index, TypeError) for index in (1.0, [1.0], (0, 1), None, True, "0", [[0]])],
    ],
    ids=str,
)
def test_a_bad_index(curve, index, error):
    with pytest.raises(error):
        curve.points(LOGS)[index]


def test_a_single_point_has_no_row_axis(group):
    point, ok = group.decode(group.BASE.encode())
    assert ok.shape == (point == group.BASE).shape == ()
    assert point.encode().shape == group.mul(from_ints(2), point).encode().shape == (32,)
    assert (len(point[ok]), len(point[~ok])) == (1, 0)
    for attempt in (len, iter, lambda p: p[0]):
        with pytest.raises(TypeError, match="single point"):
            attempt(point)


def test_poison_spreads_and_equals_nothing(group, spoiled):
    points, ok = spoiled
    zero, base = from_ints([0] * 5), group.BASE
    results = [
        points - points,
        base + points,
        -points,
        group.mul(zero, points),
        group.mul(zero, spoiled),
        group.double_mul_base_vartime(zero, zero, points),
        group.double_mul_vartime(zero, points, zero, base),
        group.double_mul_vartime(zero, base, zero, points),
        points[::-1],
        copy.copy(points),
        copy.deepcopy(points),
        pickle.loads(pickle.dumps(points)),
    ]
    for result in results:
        assert (
            (result == result).tolist() == (~(result != result)).tolist() == [True, False, True, False, True]
        )
        assert not (result == group.IDENTITY)[~ok].any()
        assert len(result[ok].encode()) == 3
        with pytest.raises(ValueError, match="rows 1, 3 come from a failed decoding"):
            result.encode()


def test_totals_refuse_poison(known, spoiled):
    group, (points, ok) = known.group, spoiled
    for total in (
        group.sum,
        lambda p: group.sum(p, groups=[0] * len(p)),
        lambda p: group.msm_vartime(from_ints(1), p),
    ):
        with pytest.raises(ValueError, match=r"rows 1, 3 .* P\[ok\]"):
            total(points)
        known.check(total(points[ok]), [(9, 9)])
    with pytest.raises(ValueError, match="rows 0, 1, 2, 3, 4 and 995 more"):
        group.sum(group.decode([None] * 1000))


def test_a_poisoned_single_point_poisons_every_row(group, spoiled):
    for point in (spoiled.value[1], group.decode(b"short").value):
        result = group.mul(from_ints(range(40)), point)
        assert not (result == result).any()
        with pytest.raises(ValueError, match="a point that comes from a failed decoding"):
            point.encode()


def test_the_flags_of_a_checked_count_but_cannot_lift_poison(group, spoiled):
    points, ok = spoiled
    ok[:] = [False, True, True, True, True]
    assert (points == spoiled).tolist() == [False, False, True, False, True]
    assert (points == points).tolist() == [True, False, True, False, True]
    with pytest.raises(ValueError, match="ok must be a bool array"):
        group.sum(Checked(points, ok[:2]))


def test_the_groups_do_not_mix(group):
    one, other = from_ints(1), (ristretto255 if group is edwards25519 else edwards25519).BASE
    calls = [(operation, group.BASE) for operation in (operator.add, operator.sub, operator.eq, operator.ne)]
    calls += [
        (group.sum,),
        (group.mul, one),
        (group.msm_vartime, one),
        (group.double_mul_base_vartime, one, one),
    ]
    for function, *arguments in calls:
        with pytest.raises(TypeError, match="do not mix"):
            function(*arguments, other)


def test_what_points_refuse(group):
    point, encoding = group.BASE, group.BASE.encode()
    for attempt in (
        bool,
        hash,
        group.Points,
        lambda p: p == encoding,
        lambda p: encoding == p,
        lambda p: p + 1,
    ):
        with pytest.raises(TypeError):
            attempt(point)
    assert point not in (None, "BASE")


def test_the_repr_shows_no_value(group, spoiled):
    name = group.__name__.partition(".")[2]
    assert repr(spoiled.value) == f"<{name}.Points: 5 rows, 2 poisoned>"
    assert repr(group.BASE) == f"<{name}.Points: BASE>"
    assert repr(group.IDENTITY) == f"<{name}.Points: IDENTITY>"
    for secret in (0, 1):  # a computed point never shows that it is one of the two
        assert repr(secret * group.BASE) == repr(secret * group.IDENTITY) == f"<{name}.Points: single>"


def test_points_move_between_back_ends(backend, curve):
    points = edwards25519.mul(from_ints(3), curve.points(LOGS))
    with lanecurve.options(backend="portable"):
        curve.check(points + points, [(6 * k, 6 * j) for k, j in LOGS])


@pytest.mark.parametrize("protocol", [0, 2, pickle.HIGHEST_PROTOCOL])
def test_pickling(known, protocol):
    points = known.points(LOGS) + known.group.BASE
    for original in (points, points[2], points[:0], points[:1]):
        loaded = pickle.loads(pickle.dumps(original, protocol))
        assert type(loaded) is known.group.Points
        assert np.array_equal(loaded.encode(), original.encode())


def version_1(name, base):
    """The base point and a poisoned row."""
    return (
        b"\x80\x04\x95\x77"
        + bytes(7)
        + b"\x8c\x16lanecurve."
        + name
        + b"\x94\x8c\x06Points\x94\x93\x94)\x81\x94"
        b"(K\x01K\x02C@" + bytes.fromhex(base) + b"\xff" * 32 + b"\x94C\x01@\x94t\x94b."
    )


VERSION_1 = {
    edwards25519: version_1(b"edwards25519", "58" + "66" * 31),
    ristretto255: version_1(
        b"ristretto255", "e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76"
    ),
}


def test_version_1_of_the_pickle(group):
    assert pickle.dumps(group.decode([group.BASE.encode(), None]).value, 4) == VERSION_1[group]
    loaded = pickle.loads(VERSION_1[group])
    assert (loaded == group.BASE).tolist() == (loaded == loaded).tolist() == [True, False]


def test_a_pickle_is_validated(group):
    good = VERSION_1[group]
    with pytest.raises(ValueError, match="format 2"):
        pickle.loads(good.replace(b"K\x01K", b"K\x02K"))
    damage = [
        (b"K\x02C", b"K\x03C"),
        (b"C\x01@", b"C\x01\x00"),
        (b"C\x01@", b"C\x01\xc0"),
        (group.BASE.encode().tobytes(), (2).to_bytes(32, "little")),
    ]
    for old, new in damage:
        with pytest.raises(ValueError, match="damaged"):
            pickle.loads(good.replace(old, new))


def test_concatenate(known):
    group, logs = known.group, known.logs(9, "concatenate")
    points = known.points(logs)
    known.check(
        group.concatenate([points[5:], points[:0], points[2], points[:2]]), [*logs[5:], logs[2], *logs[:2]]
    )
    known.check(group.concatenate(iter(points)), logs)
    assert len(group.concatenate([])) == 0
    assert len(group.concatenate([group.BASE])) == 1


def test_concatenate_keeps_poison(known):
    group, (good, other) = known.group, known.encodings(known.logs(2, "poison"))
    masked = lanecurve.Checked(known.decode([good, other]).value, np.array([False, True]))
    joined = group.concatenate([group.BASE, known.decode([good, None]).value, masked, known.decode(b"short")])
    assert (joined == joined).tolist() == [True, True, False, False, True, False]
    with pytest.raises(ValueError, match="rows 2, 3, 5 come from a failed decoding"):
        joined.encode()


def test_concatenate_takes_a_sequence_of_its_own_points(group):
    other = ristretto255 if group is edwards25519 else edwards25519
    for given in (group.BASE, group.decode([bytes(32)]), bytes(32), None):
        with pytest.raises(TypeError, match="must be a sequence of Points"):
            group.concatenate(given)
    for part in (other.BASE, bytes(32)):
        with pytest.raises(TypeError, match=r"sequence_of_points\[1\] must be"):
            group.concatenate([group.BASE, part])


def test_a_function_shows_its_group(group):
    assert repr(group.mul).endswith(f"of {group.__name__.removeprefix('lanecurve.')}>")
