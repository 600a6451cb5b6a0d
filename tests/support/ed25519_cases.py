"""Ed25519 rows of every kind, honest and hostile: seeded, cached, and built without the code under test.

    rows("torsion_8", 5)                        five rows, each from a signer of its own
    rows("honest", 4096, signer=signer(1, 3))   all from one signer, here of mixed order
    cancelling_torsion(3, order=4)              bad rows whose errors add up to nothing
    verify(*columns(batch)), verify(*arrays(batch))

`support.oracles` gives the expected verdicts. Below, T is a point of order 8, a signer's key is A = aB + tT
and a commitment is R = rB + jT. With S = r + ha, the equation R + hA - SB leaves (j + ht)T: that multiple of
T is the row's *error*. The cofactorless rule sets need it to be 0, and the cofactored ones forgive it.
"""

import functools
import hashlib
import itertools
import random
from typing import NamedTuple

import numpy as np
from nacl import bindings

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
_D = -121665 * pow(121666, -1, P) % P


class Row(NamedTuple):
    public_key: bytes
    message: bytes
    signature: bytes


class Point(NamedTuple):
    """scalar * B + torsion * T, as a key or as a commitment."""

    scalar: int
    torsion: int
    encoding: bytes


def _bytes(n):
    return n.to_bytes(32, "little")


def _int(data):
    return int.from_bytes(data, "little")


_T = bytes.fromhex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a")

# TORSION[j] encodes jT.
TORSION = tuple(itertools.accumulate([_T] * 7, bindings.crypto_core_ed25519_add, initial=_bytes(1)))


def _is_on_curve(y):
    return pow((y * y - 1) * (_D * y * y + 1), (P - 1) // 2, P) != P - 1


# All the second spellings: a minus sign on x = 0, or y + P for y. Six have small order.
_SIGN = 2**255
NONCANONICAL_SMALL = tuple(
    Point(0, torsion, _bytes(spelling))
    for torsion, spelling in [
        (0, 1 + _SIGN),
        (4, P - 1 + _SIGN),
        (0, P + 1),
        (0, P + 1 + _SIGN),
        (TORSION.index(_bytes(0)), P),
        (TORSION.index(_bytes(_SIGN)), P + _SIGN),
    ]
)
# Nobody knows the logarithms of the rest, so no signature with one of them holds.
NONCANONICAL_LARGE = tuple(
    _bytes(P + y + sign) for y in range(2, 19) if _is_on_curve(y) for sign in (0, _SIGN)
)


def _point(scalar, torsion=0):
    torsion %= 8
    if scalar == 0:
        return Point(0, torsion, TORSION[torsion])
    encoding = bindings.crypto_scalarmult_ed25519_base_noclamp(_bytes(scalar))
    if torsion:
        encoding = bindings.crypto_core_ed25519_add(encoding, TORSION[torsion])
    return Point(scalar, torsion, encoding)


def _random_point(rng, torsion=0):
    return _point(rng.randrange(1, L), torsion)


@functools.cache
def signer(seed=0, torsion=0):
    """A signer to pass to the constructors; `.encoding` is its key. Torsion 1 to 7 gives it mixed order."""
    return _random_point(random.Random(f"signer {seed}"), torsion)


def _sign(rng, key, commitment, error=None):
    """S = r + ha for a random message, redrawn until the row has the given error, if one is given."""
    for _ in range(1000):
        message = rng.randbytes(rng.randrange(16, 100))
        h = _int(hashlib.sha512(commitment.encoding + key.encoding + message).digest()) % L
        if error is None or (commitment.torsion + h * key.torsion - error) % 8 == 0:
            s = (commitment.scalar + h * key.scalar) % L
            return Row(key.encoding, message, commitment.encoding + _bytes(s))
    raise ValueError("no message gives that error with this key and commitment")


def _with_error(rng, key, error=0):
    """A row that is right but for `error` times T. R has torsion wherever the key's calls for it."""
    return _sign(rng, key, _random_point(rng, error - rng.randrange(8) * key.torsion), error)


def _error_of_order(rng, order):
    return rng.randrange(1, order, 2) * (8 // order)


def _flip(rng, data, bits):
    return (_int(data) ^ 1 << rng.randrange(bits)).to_bytes(len(data), "little")


def _negated(encoding):
    return _bytes(_int(encoding) ^ _SIGN)


def _off_curve(rng):
    while _is_on_curve(y := rng.randrange(P)):
        pass
    return _bytes(y + rng.choice((0, _SIGN)))


def _cycle(options, index):
    return options[index % len(options)]


def _with_commitment(row, encoding):
    return row._replace(signature=encoding + row.signature[32:])


def _with_scalar(row, s):
    return row._replace(signature=row.signature[:32] + _bytes(s))


def _scalar(row):
    return _int(row.signature[32:])


def _mixed(key, index):
    return key if key.torsion else _point(key.scalar, 1 + index % 7)


def _mixed_key_and_commitment(rng, key, index):
    key = _mixed(key, index)
    torsion = rng.choice([c * key.torsion for c in range(8) if c * key.torsion % 8])
    return _sign(rng, key, _random_point(rng, torsion), 0)


def _small_commitment(rng, key, index):
    return _sign(rng, key, _point(0, index * key.torsion), 0)


def _small_commitment_and_error(rng, key, index):
    error = 1 + index % 7
    return _sign(rng, key, _point(0, error), error)


def _noncanonical_commitment(rng, key, index):
    commitment = _cycle(NONCANONICAL_SMALL, index)
    return _sign(rng, key, commitment, commitment.torsion)


def _negated_commitment(rng, key, index):
    """SB - hA is -R, so a verifier that compares only y accepts it."""
    commitment = _random_point(rng)
    return _sign(rng, key, commitment._replace(encoding=_negated(commitment.encoding)), 0)


# Each kind makes row number i from a random generator and a signer.
_SIGNED = {
    "honest": lambda rng, key, i: _with_error(rng, key),
    "mixed_order_key": lambda rng, key, i: _sign(rng, _mixed(key, i), _random_point(rng), 0),
    "mixed_order_both": _mixed_key_and_commitment,
    "torsion_2": lambda rng, key, i: _with_error(rng, key, 4),
    "torsion_4": lambda rng, key, i: _with_error(rng, key, _error_of_order(rng, 4)),
    "torsion_8": lambda rng, key, i: _with_error(rng, key, _error_of_order(rng, 8)),
    "small_order_key": lambda rng, key, i: _with_error(rng, _point(0, i)),
    "small_order_key_torsion": lambda rng, key, i: _with_error(rng, _point(0, i), rng.randrange(1, 8)),
    "small_order_commitment": _small_commitment,
    "small_order_commitment_torsion": _small_commitment_and_error,
    "small_order_both": lambda rng, key, i: _small_commitment(rng, _point(0, i), rng.randrange(8)),
    "noncanonical_key": lambda rng, key, i: _with_error(rng, _cycle(NONCANONICAL_SMALL, i)),
    "noncanonical_commitment": _noncanonical_commitment,
    "negated_commitment": _negated_commitment,
    "all_zero": lambda rng, key, i: Row(bytes(32), rng.randbytes(i % 100), bytes(64)),
}

# Each of these spoils honest row number i.
_SPOILED = {
    "wrong_message": lambda rng, row, i: row._replace(message=_flip(rng, row.message, 8 * len(row.message))),
    "longer_message": lambda rng, row, i: row._replace(message=row.message + b"\0"),
    "wrong_key": lambda rng, row, i: row._replace(public_key=_random_point(rng).encoding),
    "negated_key": lambda rng, row, i: row._replace(public_key=_negated(row.public_key)),
    "flipped_key": lambda rng, row, i: row._replace(public_key=_flip(rng, row.public_key, 255)),
    "key_off_curve": lambda rng, row, i: row._replace(public_key=_off_curve(rng)),
    "noncanonical_large_key": lambda rng, row, i: row._replace(public_key=_cycle(NONCANONICAL_LARGE, i)),
    "wrong_commitment": lambda rng, row, i: _with_commitment(row, _random_point(rng).encoding),
    "flipped_commitment": lambda rng, row, i: _with_commitment(row, _flip(rng, row.signature[:32], 255)),
    "commitment_off_curve": lambda rng, row, i: _with_commitment(row, _off_curve(rng)),
    "noncanonical_large_commitment": lambda rng, row, i: _with_commitment(row, _cycle(NONCANONICAL_LARGE, i)),
    "wrong_scalar": lambda rng, row, i: _with_scalar(row, (_scalar(row) + 2 ** rng.randrange(252)) % L),
    "extreme_scalar": lambda rng, row, i: _with_scalar(row, _cycle((0, L - 1, 1, 2**252), i)),
    "scalar_plus_order": lambda rng, row, i: _with_scalar(row, _scalar(row) + (1 + i % 14) * L),
    "scalar_too_large": lambda rng, row, i: _with_scalar(row, _cycle((L, 2**256 - 1, L + 1, 2**253), i)),
}

_MALFORMED = {
    "short_key": lambda rng, row, i: row._replace(public_key=row.public_key[:31]),
    "long_key": lambda rng, row, i: row._replace(public_key=row.public_key + b"\0"),
    "short_signature": lambda rng, row, i: row._replace(signature=row.signature[:63]),
    "long_signature": lambda rng, row, i: row._replace(signature=row.signature + b"\0"),
    "missing_key": lambda rng, row, i: row._replace(public_key=None),
    "missing_message": lambda rng, row, i: row._replace(message=None),
    "missing_signature": lambda rng, row, i: row._replace(signature=None),
}

KINDS = (*_SIGNED, *_SPOILED)  # all of the right lengths, so they fit in arrays
MALFORMED_KINDS = tuple(_MALFORMED)  # these fit only in lists


@functools.cache
def rows(kind, count, *, seed=0, signer=None):
    """`count` different rows of one kind. Asking for more extends the same sequence.

    Each row has a new signer of prime order unless one is given. A kind that is about a bad key replaces the
    signer's, and the mixed-order kinds add torsion to a signer who has none. Where a kind has a few special
    points or scalars, it takes them in turn: 20 rows meet them all.
    """
    rng = random.Random(f"{kind} {seed}")

    def make(index):
        key = signer or _random_point(rng)
        if kind in _SIGNED:
            return _SIGNED[kind](rng, key, index)
        return (_SPOILED | _MALFORMED)[kind](rng, _with_error(rng, key), index)

    return tuple(map(make, range(count)))


def honest(count, *, seed=0, signer=None):
    """Rows that every rule set accepts, even from a signer of mixed order."""
    return rows("honest", count, seed=seed, signer=signer)


@functools.cache
def cancelling_torsion(size=2, *, order=8, seed=0, signer=None):
    """Rows each wrong only by torsion, of at most that order and the first exactly, whose errors sum to 0."""
    if size < 2 or (order == 2 and size % 2):
        raise ValueError(f"{size} errors of order {order} cannot cancel")
    rng = random.Random(f"cancelling torsion {size} {order} {seed}")
    errors = [0]
    while sum(errors) % 8 == 0:
        errors = [_error_of_order(rng, order) for _ in range(size - 1)]
    errors.append(-sum(errors) % 8)
    return tuple(_with_error(rng, signer or _random_point(rng), error) for error in errors)


@functools.cache
def cancelling_scalars(size=2, *, seed=0, signer=None):
    """Rows each with a wrong S, whose errors sum to 0: the plain sum of their equations holds."""
    if size < 2:
        raise ValueError("one error cannot cancel")
    rng = random.Random(f"cancelling scalars {size} {seed}")
    errors = [rng.randrange(1, L) for _ in range(size - 1)]
    errors.append(-sum(errors))
    group = [_with_error(rng, signer or _random_point(rng)) for _ in errors]
    return tuple(_with_scalar(row, (_scalar(row) + e) % L) for row, e in zip(group, errors, strict=True))


@functools.cache
def several_faults():
    """Every combination of a good or bad key, commitment and scalar, to show which reason comes first."""
    rng = random.Random("several faults")
    row = _with_error(rng, signer())
    odd_points = (_off_curve(rng), TORSION[1], NONCANONICAL_SMALL[2].encoding, NONCANONICAL_LARGE[0])
    return tuple(
        Row(key, row.message, commitment + _bytes(s))
        for key in (row.public_key, *odd_points)
        for commitment in (row.signature[:32], *odd_points)
        for s in (_scalar(row), _scalar(row) + L)
    )


def planted(batch, replacements):
    """A copy of `batch` with the rows of {position: row} put in."""
    batch = list(batch)
    for position, row in replacements.items():
        batch[position] = row
    return batch


def columns(batch):
    """Keys, messages and signatures as three lists."""
    return tuple([row[field] for row in batch] for field in range(3))


def as_array(values, width):
    """Values of one length as a new (n, width) array."""
    assert all(len(value) == width for value in values)
    return np.frombuffer(b"".join(values), np.uint8).reshape(-1, width).copy()


def arrays(batch):
    """Keys (n, 32), a list of messages, and signatures (n, 64)."""
    keys, messages, signatures = columns(batch)
    return as_array(keys, 32), messages, as_array(signatures, 64)
