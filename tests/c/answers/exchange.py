"""The entry points of lc_exchange."""

import functools
import random

import nacl.bindings
from support import oracles
from support.ed25519_cases import P

from lanecurve.reference import _salsa20, kummer, x25519

from .groups import POINTS, PRIME, encode
from .program import Output, mingled

SEED = bytes(range(48))
P127 = 2**127 - 1
# The u of a point of order 8.
ORDER_8 = 325606250916557431795983626356110631294008115727848805560023387167927233504


def scalars():
    rng = random.Random("exchange")
    return [rng.randbytes(32) for _ in range(5)] + [bytes(32), b"\xff" * 32]


def exchanges(points):
    return [(scalars()[i % 7], point) for i, point in enumerate(points)]


def x25519_rows():
    odd = [u.to_bytes(32, "little") for u in (0, 1, ORDER_8, P - 1, P, P + 1, P + 2, 2**255, 2**256 - 1)]
    return exchanges(mingled([random.Random(i).randbytes(32) for i in range(7)], odd))


def kummer_rows():
    good = [kummer.public_key(scalar) for scalar in scalars()[:5]]
    u, rest = int.from_bytes(good[0][:16], "little"), good[0][16:]
    odd = [field.to_bytes(16, "little") + rest for field in (0, u + 1, P127, u + P127, u + 2**127)]
    return exchanges(mingled(good, [*odd, bytes(48), b"\xff" * 48, *sorted(kummer._SMALL_ORDER)[:3]]))


def x25519_checked(scalar, point):
    shared = oracles.x25519(scalar, point)
    return shared, any(shared)


@functools.cache
def random_block(row):
    """Block `row` of the Salsa20 stream of SEED."""
    return _salsa20.block(SEED[:32], bytes(8), row)


def written(checked, row=0, count=1):
    value, ok = checked
    return value if ok else (SEED if count == 1 else random_block(row))[: len(value)]


def write_exchanges(p, entry, rows, product, exchange):
    """`product` gives the bare results, if the entry has any."""
    exchange = functools.cache(exchange)

    def call(batch, *, bare=False, single=None):
        fields = {"seed": None if bare else SEED}
        for name, values in zip(("scalar", "point"), zip(*batch, strict=True), strict=True):
            fields[f"{name}s"] = values[0] if name == single else b"".join(values)
            fields[f"{name}_stride"] = 0 if name == single else len(values[0])
        values = b"".join(
            product(*row) if bare else written(exchange(*row), i, len(batch)) for i, row in enumerate(batch)
        )
        flags = bytes(exchange(*row)[1] for row in batch)
        p.call(
            entry, Output(values), Output(flags), p.struct("lc_exchanges", **fields), len(batch), "scratch"
        )

    for batch in p.batches(rows):
        call(batch)
    call(rows[1:2])  # a refused row alone
    if product:
        call(rows, bare=True)
    call([(rows[0][0], point) for _, point in rows[:11]], single="scalar")
    call([(scalar, rows[0][1]) for scalar, _ in rows[:11]], single="point")


def write_conversions(p):
    convert = functools.cache(x25519.from_ed25519_public_keys)
    bad = [(2).to_bytes(32, "little"), *(encode(point) for point in POINTS if point not in PRIME)]
    for batch in p.batches(mingled([encode(point) for point in PRIME], bad)):
        values, flags = zip(*map(convert, batch), strict=True)
        outputs = Output(b"".join(values)), Output(bytes(flags))
        p.call("exchange.from_ed25519_public_keys", *outputs, b"".join(batch), 32, len(batch), "scratch")
    for batch in p.batches([seed + bytes(32) for seed in scalars()]):
        secrets = Output(b"".join(map(nacl.bindings.crypto_sign_ed25519_sk_to_curve25519, batch)))
        p.call("exchange.from_ed25519_secret_keys", secrets, b"".join(batch), 64, len(batch), "scratch")


def write(p):
    for batch in p.batches(scalars()):
        keys = Output(b"".join(oracles.x25519(scalar, bytes([9]) + bytes(31)) for scalar in batch))
        p.call("exchange.x25519_public_keys", keys, b"".join(batch), 32, len(batch), "secret_base", "scratch")
    write_exchanges(p, "exchange.x25519", x25519_rows(), oracles.x25519, x25519_checked)
    write_exchanges(p, "exchange.kummer", kummer_rows(), kummer.scalar_mult, kummer.exchange)
    write_exchanges(p, "exchange.box_keys", x25519_rows(), None, oracles.box_key)
    write_conversions(p)
