"""Products that share a point's doublings, against separate products in constant time."""

import pickle
import random

import numpy as np
import pytest

from lanecurve import edwards25519 as group
from lanecurve import scalars
from lanecurve._groups import FixedPoint, encode_shared_products_vartime

L = 2**252 + 27742317777372353535851937790883648493
# No digits, one, and every digit of one size, which leaves all other sizes without any.
EDGES = [0, 1, L - 1, 2**252, *(sum(d << 5 * i for i in range(50)) for d in (1, 15, 16, 17, 31))]


def some_scalars(rng, uses, count):
    values = [rng.choice(EDGES) if rng.random() < 0.4 else rng.randrange(L) for _ in range(uses * count)]
    return scalars.from_ints(values).reshape(uses, count, 32)


def test_every_tail_with_torsion_and_both_tables(backend):
    rng, order_four = random.Random(1), group.decode(bytes(32), subgroup=False).value
    key = group.mul_base(scalars.from_ints(rng.randrange(L)))
    fixed = pickle.loads(pickle.dumps(FixedPoint(key)))
    for count, uses in [*((count, 1 + count % 3) for count in range(18)), (9, 130)]:
        points = group.mul_base(some_scalars(rng, 1, count)[0]) + order_four
        c, a, b = (some_scalars(rng, uses, count) for _ in range(3))
        b[0, :-1] = 0  # a vector is skipped only if all its lanes are zero
        ours = encode_shared_products_vartime(c, points, [(a, fixed), (b, None)])
        c, a, b = (column.reshape(-1, 32) for column in (c, a, b))
        expected = group.mul(c, group.concatenate([points] * uses)) + group.mul(a, key) + group.mul_base(b)
        assert np.array_equal(ours, expected.encode().reshape(uses, count, 32))


def test_wrong_calls_raise():
    two, ones = group.concatenate([group.BASE] * 2), np.ones((1, 2, 32), np.uint8)
    with pytest.raises(ValueError, match="a scalar for each use"):
        encode_shared_products_vartime(ones[:, :1], two, [])
    with pytest.raises(ValueError, match="below the group order"):
        encode_shared_products_vartime(ones, two, [(ones * 255, None)])
    with pytest.raises(ValueError, match="failed decoding"):
        encode_shared_products_vartime(ones, group.decode([None, None]).value, [])
