import dataclasses
import operator
import random

import numpy as np
import pytest
from support import oracles

from lanecurve.reference import limbs
from lanecurve.reference.limbs import Limbs
from lanecurve.reference.x25519 import _step

P = 2**255 - 19
RNG = random.Random(1)
NUMBERS = [0, 1, 19, P - 1, 2**254, 2**254 - 1, *(RNG.randrange(P) for _ in range(10))]


@pytest.fixture(params=[51, 25.5, 29])
def radix(request):
    return request.param


def with_extreme_lane(a):
    """The same, with every limb of lane 0 at its bound."""
    values = a.values.copy()
    values[:, 0] = np.array(a.bounds, values.dtype)
    return dataclasses.replace(a, values=values)


def check(a, numbers):
    assert a.to_ints() == [n % P for n in numbers]
    assert all(
        0 <= min(row) <= max(row) <= bound for row, bound in zip(a.values.tolist(), a.bounds, strict=True)
    )


def test_layouts():
    layouts = {radix: Limbs.from_ints([1, 2, 3], radix=radix) for radix in (51, 25.5, 29)}
    assert [a.values.shape for a in layouts.values()] == [(5, 3), (10, 3), (9, 3)]
    assert layouts[25.5].positions == (0, 26, 51, 77, 102, 128, 153, 179, 204, 230)
    assert [a.headroom[:2] for a in layouts.values()] == [(77, 77), (38, 39), (35, 35)]
    assert repr(layouts[29]) == "<9 limbs x 3 lanes, radix 2^29, 35.0 bits of headroom>"


def test_integers_are_reduced_on_the_way_in(radix):
    numbers = [*NUMBERS, P, -1, 2**300]
    check(Limbs.from_ints(numbers, radix=radix), numbers)
    check(Limbs.from_ints(np.arange(3), radix=radix), range(3))


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul])
def test_arithmetic_equals_pythons_and_leaves_its_arguments(radix, operation):
    xs, ys = [x for x in NUMBERS for _ in NUMBERS], NUMBERS * len(NUMBERS)
    a, b = Limbs.from_ints(xs, radix=radix), Limbs.from_ints(ys, radix=radix)
    check(operation(a, b), map(operation, xs, ys))
    check(a * 121665, [x * 121665 for x in xs])
    check(b, ys)
    check(a, xs)


def test_every_stage_of_a_product_holds_the_same_numbers(radix):
    a = with_extreme_lane(Limbs.from_ints(NUMBERS, radix=radix))
    columns = (a + a).columns(a + a)
    assert tuple(columns.values[:, 0].tolist()) == columns.bounds  # the worst case is really reached
    steps = list(columns.fold().carry_steps())
    assert len(steps) == len(a.bounds) + 1
    for stage in (columns, columns.fold(), *steps):
        check(stage, [4 * n * n for n in a.to_ints()])
    assert np.allclose(steps[-1].headroom, a.headroom, atol=0.01)


def test_random_formulas_are_right_unless_refused(radix):
    rng = random.Random(2)
    pool, refused = [Limbs.from_ints(rng.sample(NUMBERS, 4), radix=radix) for _ in range(3)], 0
    for _ in range(200):
        a, b = (with_extreme_lane(rng.choice(pool[-6:])) for _ in range(2))
        operation = rng.choice([operator.add, operator.sub, operator.mul, lambda x, y: x * 9999])
        try:
            result = operation(a, b)
        except OverflowError:
            refused += 1
            result, expected = a.carry(), a.to_ints()
        else:
            expected = map(operation, a.to_ints(), b.to_ints())
        check(result, expected)
        pool.append(result)
    assert 0 < refused < 150


def test_overflow_is_judged_by_the_worst_case_not_the_values():
    zero = Limbs.from_ints([0], radix=29)
    with pytest.raises(OverflowError, match="could need 65 bits, but the word has 64"):
        (zero * 3).columns(zero * 3)
    with pytest.raises(OverflowError, match="could need 33 bits, but the multiplier has 32"):
        (zero * 9).columns(zero)
    full = zero * (2**32 - 1)
    for _ in range(3):
        full += full
    for operation in (operator.add, operator.sub):
        with pytest.raises(OverflowError, match="word"):
            operation(full, full)


def test_swap(radix):
    xs, ys = NUMBERS[:4], NUMBERS[-4:]
    a, b = limbs.swap([1, 0, 0, 1], Limbs.from_ints(xs, radix=radix), Limbs.from_ints(ys, radix=radix) * 999)
    check(a, [999 * ys[0], xs[1], xs[2], 999 * ys[3]])
    check(b, [xs[0], 999 * ys[1], 999 * ys[2], xs[3]])


def test_a_ladder_step_equals_the_references(radix):
    rng = random.Random(3)
    u, *state = (Limbs.from_ints(rng.sample(NUMBERS, 6), radix=radix) for _ in range(5))
    for _ in range(3):
        state = list(map(with_extreme_lane, state))
        lanes = zip(u.to_ints(), *(a.to_ints() for a in state), strict=True)
        expected = [sum(_step((x2, z2), (x3, z3), x1), ()) for x1, x2, z2, x3, z3 in lanes]
        state = limbs.ladder_step(u, *state)
        for found, numbers in zip(state, zip(*expected, strict=True), strict=True):
            check(found, numbers)


@pytest.mark.slow
def test_x25519_equals_cryptography(radix):
    rng = random.Random(4)
    points = [n.to_bytes(32, "little") for n in (*NUMBERS, P, P + 9, 2**256 - 1)]
    scalars = [bytes(32), b"\xff" * 32, *(rng.randbytes(32) for _ in points[2:])][::-1]
    assert limbs.x25519(scalars, points, radix=radix) == list(map(oracles.x25519, scalars, points))


ONE = Limbs.from_ints([1])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Limbs.from_ints([1], radix=32), ValueError, "radix must be"),
        (lambda: Limbs.from_ints([1.0]), TypeError, "float"),
        (lambda: ONE + 1, TypeError, "expected Limbs"),
        (lambda: ONE + Limbs.from_ints([1, 2]), ValueError, "2 lanes"),
        (lambda: ONE * Limbs.from_ints([1], radix=51), ValueError, r"radix 2\^51"),
        (lambda: ONE * -1, ValueError, "constant"),
        (lambda: ONE * 2**32, ValueError, "constant"),
        (lambda: ONE.columns(ONE).carry(), ValueError, "fold"),
        (lambda: limbs.swap([2], ONE, ONE), ValueError, "0 or 1"),
        (lambda: limbs.swap([0, 1], ONE, ONE), ValueError, "1 lanes"),
        (lambda: limbs.x25519([bytes(32)], []), ValueError, "1 scalars but 0 points"),
        (lambda: limbs.x25519([bytes(31)], [bytes(32)]), ValueError, "32 bytes, got 31"),
    ],
)
def test_wrong_calls(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_folding_twice_changes_nothing():
    a = Limbs.from_ints([P - 2])
    folded = a.columns(a).fold()
    assert (folded.fold().to_ints(), folded.fold().bounds) == ([4], folded.bounds)


def test_equality_is_of_the_numbers_not_of_their_limbs(radix):
    a = Limbs.from_ints(NUMBERS, radix=radix)
    for same in (
        Limbs.from_ints(NUMBERS),
        a + a - a,
        a.columns(Limbs.from_ints([1] * len(NUMBERS), radix=radix)),
    ):
        assert (a == same, a != same, hash(a) == hash(same)) == (True, False, True)
    for other in (Limbs.from_ints([*NUMBERS[:-1], 5], radix=radix), Limbs.from_ints(NUMBERS[:-1]), NUMBERS):
        assert (a == other, a != other) == (False, True)
