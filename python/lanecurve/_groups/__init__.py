"""The work behind `scalars`, the two groups, `field`, `hashes`, `x25519` and `kummer`.

    scalars.py, integers.py   arithmetic modulo L, and scalars from text and from Python's integers
    scalar_arrays.py          how `Scalars` behaves in NumPy: its operators, comparisons and indexing
    points.py, group.py       `Points` and the functions that edwards25519 and ristretto255 share
    products.py, totals.py    how those functions multiply and add, a chunk of rows at a time
    relations.py              `equals_vartime`, on the equation that also verifies signatures
    hashing.py                messages to points and scalars
    logarithms.py             small logarithms
    shared.py                 several products of each point, for the audit of proofs
    field.py, field_lanes.py  `Elements` modulo p; how they are held in lanes, and move between back ends
    coordinates.py            points to and from field elements
    immutable.py              what `Points` and `Elements` share: failed rows, indices and pickles
    operands.py               arguments, checked and ready for the kernels, and their failed rows
    constants.py              L, p, and the rows of the identity and the base point
    key_exchange.py           X25519 and Kummer
    digests.py, boxes.py      hashes and derived keys; opening NaCl's boxes

What is exported here takes a caller's arguments as they came, and returns the caller's result.
"""

from . import boxes, digests, field
from .coordinates import coordinates, from_coordinates
from .group import Group
from .integers import scalars_from_ints, scalars_to_ints
from .key_exchange import (
    box_keys,
    exchange,
    scalar_mult,
    x25519_from_ed25519_public_keys,
    x25519_from_ed25519_secret_keys,
    x25519_public_keys,
)
from .points import Points, clear_cofactor, encode_to_group, is_torsion_free, points_from_uniform
from .scalar_arrays import ScalarArray
from .scalars import (
    combine_scalars,
    decode_scalars,
    hash_to_scalars,
    invert_scalars,
    negate_scalars,
    random_scalars,
    reduce_scalars,
    scalars_from_decimal,
    sum_scalars,
)
from .shared import FixedPoint, encode_shared_products_vartime

__all__ = [
    "FixedPoint",
    "Group",
    "Points",
    "ScalarArray",
    "box_keys",
    "boxes",
    "clear_cofactor",
    "combine_scalars",
    "coordinates",
    "decode_scalars",
    "digests",
    "encode_shared_products_vartime",
    "encode_to_group",
    "exchange",
    "field",
    "from_coordinates",
    "hash_to_scalars",
    "invert_scalars",
    "is_torsion_free",
    "negate_scalars",
    "points_from_uniform",
    "random_scalars",
    "reduce_scalars",
    "scalar_mult",
    "scalars_from_decimal",
    "scalars_from_ints",
    "scalars_to_ints",
    "sum_scalars",
    "x25519_from_ed25519_public_keys",
    "x25519_from_ed25519_secret_keys",
    "x25519_public_keys",
]
