import itertools

import pytest
from nacl import bindings
from support import sodium
from support.ed25519_cases import L

import lanecurve
from lanecurve import _native, edwards25519, ristretto255, scalars
from lanecurve.reference import edwards25519 as edwards_model
from lanecurve.reference import ristretto255 as ristretto_model
from lanecurve.scalars import from_ints

STRATEGIES = ["auto", "naf", "jsf", "separate", "window"]
# Ends of the range, every residue modulo 8, and digits that carry all the way or fill a window.
EDGES = [*range(9), L - 2, L - 1, 2**252, 2**252 - 1, (L - 1) // 2, 2**252 // 3, 2**252 // 31 * 16]
SPECIAL = [(k, j) for k in (0, 2**200 + 9) for j in range(8)] + [(1, 0), (-1, 0), (1, 4)]


def times(b, logs):
    return [(n * k, n * j) for n, (k, j) in zip(b, logs, strict=True)]


def plus_base(a, logs):
    return [(n + k, j) for n, (k, j) in zip(a, logs, strict=True)]


def edge_cases():
    b, logs = zip(*itertools.product(EDGES, SPECIAL), strict=True)
    return list(itertools.islice(itertools.cycle([*EDGES, L // 5]), len(b))), b, logs


@pytest.mark.parametrize("strategy", STRATEGIES[1:])
def test_a_strategy_on_edge_scalars_and_points_of_every_order(backend, curve, strategy):
    a, b, logs = edge_cases()
    found = edwards25519.double_mul_base_vartime(
        from_ints(a), from_ints(b), curve.points(logs), strategy=strategy
    )
    curve.check(found, plus_base(a, times(b, logs)))


def test_mul_on_edge_scalars_and_points_of_every_order(backend, curve):
    _, b, logs = edge_cases()
    curve.check(edwards25519.mul(from_ints(b), curve.points(logs)), times(b, logs))
    curve.check(edwards25519.mul_base(from_ints(EDGES)), [(n, 0) for n in EDGES])


def test_every_tail_length(backend, curve):
    a, b, logs = curve.scalars(9, 1), curve.scalars(9, 2), curve.logs(9, 3)
    x, y = from_ints(a), from_ints(b)
    points = curve.points(logs) + edwards25519.IDENTITY  # so that Z is not 1
    expected = curve.points(plus_base(a, times(b, logs)))
    for n in range(10):
        found = [
            edwards25519.double_mul_base_vartime(x[:n], y[:n], points[:n], strategy=s) for s in STRATEGIES
        ]
        found.append(edwards25519.mul_base(x[:n]) + edwards25519.mul(y[:n], points[:n]))
        found.append(edwards25519.double_mul_vartime(y[:n], points[:n], x[:n], edwards25519.BASE))
        assert [(result == expected[:n]).tolist() for result in found] == [[True] * n] * len(found)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_strategy_on_random_rows(known, strategy):
    a, b, logs = known.scalars(300, 4), known.scalars(300, 5), known.logs(300, 6)
    found = known.group.double_mul_base_vartime(
        from_ints(a), from_ints(b), known.points(logs), strategy=strategy
    )
    known.check(found, plus_base(a, times(b, logs)))


def test_two_points_a_row(backend, curve):
    a, b = EDGES + curve.scalars(3, 7), curve.scalars(3, 8) + EDGES
    p, q = SPECIAL, curve.logs(19, 9)
    found = edwards25519.double_mul_vartime(from_ints(a), curve.points(p), from_ints(b), curve.points(q))
    curve.check(found, [(k + m, j + n) for (k, j), (m, n) in zip(times(a, p), times(b, q), strict=True)])


@pytest.fixture
def tables(monkeypatch):
    """The kernel that built each table."""
    built = []
    for name in ("secret_table", "public_table"):
        build = getattr(_native.points, name)
        monkeypatch.setattr(
            _native.points, name, lambda *call, build=build: built.append(build.__name__) or build(*call)
        )
    return built


@pytest.mark.parametrize("log", [(2**251 + 5, 3), (0, 4)], ids=["mixed order", "order 2"])
def test_a_single_point_gets_a_table(backend, curve, tables, log):
    a = EDGES + curve.scalars(21, 10)
    x, point, expected = from_ints(a), curve.points([log])[0], times(a, [log] * len(a))
    curve.check(edwards25519.mul(x, point), expected)
    assert tables == ["secret_table"]
    curve.check(edwards25519.double_mul_base_vartime(x, x, point), plus_base(a, expected))
    curve.check(edwards25519.double_mul_vartime(x, point, x, edwards25519.BASE), plus_base(a, expected))
    bases = curve.points([(1, 0)] * len(a))
    curve.check(edwards25519.double_mul_vartime(x, bases, x, point), plus_base(a, expected))
    assert tables[1:] == ["public_table"] * 3  # BASE has its table already


def test_few_rows_or_a_named_strategy_get_no_table(curve, tables):
    a = curve.scalars(40, 11)
    point, expected = curve.points([(7, 1)])[0], times(a, [(7, 1)] * 40)
    curve.check(edwards25519.mul(from_ints(a[:3]), point), expected[:3])
    for strategy in STRATEGIES[1:]:
        found = edwards25519.double_mul_base_vartime(bytes(32), from_ints(a), point, strategy=strategy)
        curve.check(found, expected)
    assert tables == []


@pytest.mark.parametrize("count", [100, 400, 1500, 5000])
def test_wider_tables_on_threads(curve, count):
    a, k = from_ints(curve.scalars(count, 12)), from_ints(2**250 + 77)
    with lanecurve.options(threads=3):
        found = edwards25519.double_mul_base_vartime(a, a, edwards25519.mul_base(k))
        assert (found == edwards25519.mul_base(scalars.add(a, scalars.mul(a, k)))).all()


def test_a_single_scalar_stretches(backend, curve):
    logs = curve.logs(9, 13)
    points, k = curve.points(logs), from_ints(L - 3)
    curve.check(edwards25519.mul(k, points), times([L - 3] * 9, logs))
    for strategy in STRATEGIES:
        found = edwards25519.double_mul_base_vartime(k, k, points, strategy=strategy)
        curve.check(found, plus_base([L - 3] * 9, times([L - 3] * 9, logs)))


@pytest.mark.parametrize(
    ("group", "oracle", "model"),
    [
        (edwards25519, bindings.crypto_scalarmult_ed25519_noclamp, edwards_model),
        (ristretto255, sodium.mul, ristretto_model),
    ],
    ids=["edwards25519", "ristretto255"],
)
def test_mul_against_libsodium_and_the_reference(known, oracle, model):
    a = [bytes(row) for row in from_ints(known.scalars(5, 14))]
    encodings = known.encodings([(k, 0) for k in known.scalars(5, 15)])
    found = [bytes(row) for row in known.group.mul(a, known.group.decode(encodings)).encode()]
    assert found == list(map(oracle, a, encodings))
    assert found == [model.mul(k, model.decode(p).value).encode() for k, p in zip(a, encodings, strict=True)]


def test_the_group_laws(known):
    group, zero = known.group, known.group.IDENTITY
    p, q, r = (known.points([(k, 0) for k in known.scalars(17, seed)]) for seed in (16, 17, 18))
    a, b = (from_ints(known.scalars(17, seed)) for seed in (19, 20))
    laws = [
        (p + q, q + p),
        ((p + q) + r, p + (q + r)),
        (p + zero, p),
        (p + -p, zero),
        (group.mul(a, p + q), group.mul(a, p) + group.mul(a, q)),
        (group.mul(scalars.add(a, b), p), group.double_mul_vartime(a, p, b, p)),
        (group.mul(a, group.mul(b, p)), group.mul(scalars.mul(a, b), p)),
        (group.mul(scalars.invert(a), group.mul(a, p)), p),
        (group.mul(scalars.neg(a), p), -group.mul(a, p)),
    ]
    assert [(left == right).all() for left, right in laws] == [True] * len(laws)
    assert not (p + q == p + r).any()


def test_mistakes(group):
    two, points = from_ints([1, 2]), group.mul_base(from_ints([1, 2, 3]))
    with pytest.raises(ValueError, match="a has 2, P has 3"):
        group.mul(two, points)
    with pytest.raises(ValueError, match="only a single value stretches"):
        group.double_mul_base_vartime(two, two, points[:1])
    with pytest.raises(ValueError, match="strategy must be one of"):
        group.double_mul_base_vartime(two, two, group.BASE, strategy="ladder")
    with pytest.raises(TypeError, match="decode reads bytes"):
        group.mul(two, group.BASE.encode())
    with pytest.raises(TypeError, match="from_ints"):
        group.mul_base([1, 2])


def test_a_scalar_of_l_raises_naming_its_argument_and_row(group):
    good, base = from_ints(range(2000)), group.BASE
    bad = good.copy()
    bad[1500] = list(L.to_bytes(32, "little"))
    calls = [
        ("a", group.mul_base, bad),
        ("a", group.mul, bad, base),
        ("a", group.msm_vartime, bad, base),
        ("a", group.double_mul_base_vartime, bad, good, base),
        ("b", group.double_mul_vartime, good, base, bad, base),
    ]
    for name, function, *arguments in calls:
        with pytest.raises(ValueError, match=f"^{name}: row 1500 is not below the group order"):
            function(*arguments)
