"""Values, against Python's integers, on every back end."""

import math
import operator
import random

import numpy as np
import pytest
from support.ed25519_cases import P

import lanecurve
from lanecurve import _native, field
from lanecurve._engine import pinned_worker
from lanecurve._groups import field_lanes

RNG = random.Random("field")
EDGES = [
    0,
    1,
    2,
    19,
    P - 1,
    P - 2,
    (P + 1) // 2,
    2**254,
    2**254 - 1,
    2**232 - 1,
    2**204 - 1,
    2**51,
    2**29 - 1,
]
I = pow(2, (P - 1) // 4, P)  # noqa: E741
RADIXES = {5: 51, 9: 29, 10: 25.5}


def numbers(count):
    return [RNG.choice(EDGES) if RNG.random() < 0.4 else RNG.randrange(P) for _ in range(count)]


def divide(a, b):
    return a * pow(b, -1, P) if b % P else None


OPERATIONS = {operator.add: operator.add, operator.sub: operator.sub, operator.mul: operator.mul}
OPERATIONS[operator.truediv] = divide


def modelled(operation, left, right):
    pairs = zip(left, right, strict=True)
    results = (None if None in pair else OPERATIONS[operation](*pair) for pair in pairs)
    return [None if n is None else n % P for n in results]


@pytest.mark.parametrize("operation", OPERATIONS)
def test_operators_on_every_tail_and_every_pair_of_edges(backend, operation):
    columns = [(numbers(count), numbers(count)) for count in (*range(18), 521)]
    columns.append(([a for a in EDGES for _ in EDGES], EDGES * len(EDGES)))
    for a, b in columns:
        got = operation(field.from_ints(a), field.from_ints(b))
        assert field.to_ints(got) == modelled(operation, a, b)


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("single", [0, -3, 2**300 + 1, np.int64(-7), np.uint8(200)])
def test_a_single_value_stretches_on_either_side(backend, operation, single):
    for count in (0, 1, 11):
        a, same = numbers(count), [int(single)] * count
        for value in (single, field.from_ints(single), field.from_ints([5, int(single), 6])[1]):
            assert field.to_ints(operation(field.from_ints(a), value)) == modelled(operation, a, same)
            assert field.to_ints(operation(value, field.from_ints(a))) == modelled(operation, same, a)
    assert [field.to_ints(operation(field.from_ints(9), single))] == modelled(operation, [9], [int(single)])


def test_powers(backend):
    a = [0, *numbers(8)]
    x = field.from_ints(a)
    for k in (0, 1, 2, 3, 256, 257, P - 2, P - 1, P, 2 * (P - 1), (P - 5) // 8, 3**400, np.int16(5)):
        assert field.to_ints(x**k) == [pow(n, int(k), P) for n in a]
        assert not k or field.to_ints(x**-k) == [pow(n, -int(k), P) if n else None for n in a]


def test_signs_and_equality_ignore_how_the_limbs_lie(backend):
    a = EDGES + numbers(6)
    noise = field.from_ints(numbers(len(a)))
    x = field.from_ints(a) - noise + noise
    assert x.is_negative().tolist() == [n % 2 == 1 for n in a]
    assert field.to_ints(-x) == [-n % P for n in a]
    assert (x == field.from_ints(a)).all()
    assert (x != 1).tolist() == [n != 1 for n in a]
    assert not any((x == x + 2**bit).any() for bit in range(0, 255, 7))


def test_square_roots_meet_their_definition(backend):
    for count in (*range(18), 40):
        tops, bottoms = numbers(count), numbers(count)
        was_square, root = field.sqrt_ratio(field.from_ints(tops), field.from_ints(bottoms))
        for u, v, flag, r in zip(tops, bottoms, was_square, field.to_ints(root), strict=True):
            assert flag == (u == 0 or pow(u * v, (P - 1) // 2, P) == 1)
            assert r % 2 == 0
            assert (r * r * v - (u if flag else I * u)) % P == 0 if v else r == 0


def test_where(backend):
    for count in range(18):
        a, b, mask = numbers(count), numbers(count), [RNG.random() < 0.5 for _ in range(count)]
        x, y = field.from_ints(a), field.from_ints(b)
        assert field.to_ints(field.where(mask, x, y)) == [
            m * i + (not m) * j for m, i, j in zip(mask, a, b, strict=True)
        ]
        assert field.to_ints(field.where(mask, 1, 0)) == mask
        assert field.to_ints(field.where(False, x, y)) == b


def joined(limbs):
    """The number in each lane, and whether every limb is within the bound that the kernels assume."""
    positions = [math.ceil(RADIXES[limbs.shape[1]] * i) for i in range(limbs.shape[1] + 1)]
    rows = limbs.transpose(0, 2, 1).reshape(-1, limbs.shape[1]).tolist()
    carried = (limbs.max(axis=(0, 2)) <= 17 * 2 ** (np.diff(positions) - 4)).all()
    return [sum(map(operator.lshift, row, positions)) % P for row in rows], carried


@pytest.mark.parametrize("operation", [operator.add, operator.sub])
def test_no_run_of_sums_overflows_a_limb(backend, operation):
    a = b = [*EDGES, *numbers(3)]
    x = y = field.from_ints(a)
    for _ in range(100):
        x, y, a, b = operation(y, x), x, modelled(operation, b, a), a
        assert joined(x.limbs) == (a, True)
    assert field.to_ints(x * y) == modelled(operator.mul, a, b)


def test_a_random_program_that_changes_back_end_at_every_step():
    """It also drops columns all the time, so their memory is used again."""
    values = [numbers(131) for _ in range(5)]
    columns = [field.from_ints(a) for a in values]
    for _ in range(300):
        operation, (i, j, k) = RNG.choice(list(OPERATIONS)), RNG.choices(range(5), k=3)
        with lanecurve.options(backend=RNG.choice(lanecurve.backends())):
            result = operation(columns[i], columns[j])
            columns[k] = field.where(result.ok, result, columns[k]) + 1
        expected = modelled(operation, values[i], values[j])
        values[k] = [
            ((old if new is None else new) + 1) % P for old, new in zip(values[k], expected, strict=True)
        ]
    assert list(map(field.to_ints, columns)) == values


def test_limbs_are_those_of_the_current_back_end(backend):
    a = numbers(5)
    with lanecurve.options(backend="portable"):
        x = field.from_ints(a)
    shapes = {"portable": (5, 5, 1), "sse2": (3, 10, 2), "neon": (3, 10, 2), "avx2": (2, 9, 4)}
    shapes |= {"avx512": (1, 9, 8), "avx512ifma": (1, 5, 8), "avx512ifma256": (2, 5, 4), "avxifma": (2, 5, 4)}
    assert x.limbs.shape == shapes[backend.removesuffix("_emulated")]
    held, carried = joined(x.limbs)
    assert carried
    assert held == a + a[-1:] * (len(held) - 5)
    x.limbs[:] = 2**64 - 1  # a copy
    assert field.to_ints(x * 1) == a


def test_chunks_and_threads_change_nothing(backend, monkeypatch):
    a, b, mask = numbers(1061), numbers(1061), np.arange(1061) % 3 == 0

    def everything():
        x, y = field.from_ints(a), field.from_ints(b)
        was_square, root = field.sqrt_ratio(x[:75], 3)
        columns = x * y, 5 - x, x / y, x**5, root, field.where(mask, x, 7), field.decode(x.encode())
        return [*map(field.to_ints, columns), *map(list, (was_square, x == 0, x == y, x.is_negative()))]

    whole, progress = everything(), []
    monkeypatch.setattr(field_lanes, "_PRODUCTS_PER_CHUNK", 512)
    with lanecurve.options(threads=3, progress=lambda *call: progress.append(call)):
        assert everything() == whole
    assert len(progress) > 50


def test_a_chunk_keeps_its_column_alive():
    with pinned_worker() as worker:
        part = field.decode([bytes([7] * 32)] * 512).value._lanes.sliced_for(worker.backend)[256:512]
        field.random(512)
        assert (_native.field.write(worker, part) == 7).all()


def test_the_door_refuses_what_c_would_trust():
    kernels = _native.field
    with pinned_worker() as worker:
        two, three = (field.random(n)._lanes.sliced_for(worker.backend) for n in (2, 3))
        foreign = kernels.Sliced.empty(_native.supported_backends()[-1], 3)
        for call in (
            lambda: kernels.combine(worker, three, three, two, "add"),
            lambda: kernels.combine(worker, foreign, three, three, "add"),
            lambda: kernels.are_negative(worker, foreign),
            lambda: kernels.are_equal(worker, two, three),
            lambda: kernels.power(worker, three, three, 1),
            lambda: kernels.read(worker, three, np.zeros((2, 32), np.uint8)),
            lambda: kernels.select(worker, three, three, three, np.zeros(2, bool)),
            lambda: three[0:4],
        ):
            with pytest.raises(ValueError, match="a kernel needs"):
                call()


@pytest.mark.parametrize(
    ("kernel", "flags"),
    [
        ("read", lambda x: field.decode(x.encode()).ok),
        ("invert", lambda x: (x**-1).ok),
        ("sqrt_ratio", lambda x: field.sqrt_ratio(x, x)[0]),
        ("equal", lambda x: x == x),
        ("is_negative", lambda x: x.is_negative()),
    ],
)
def test_a_kernel_that_writes_nothing_sets_no_flag(kernel, flags, monkeypatch):
    x, invoke = field.from_ints([1, 3, 5]), _native.extension.invoke
    assert flags(x).all()
    idle = getattr(lanecurve._engine.current_backend()._c.field, kernel)
    monkeypatch.setattr(
        _native.extension, "invoke", lambda called, *rest: called == idle or invoke(called, *rest)
    )
    assert not flags(x).any()
