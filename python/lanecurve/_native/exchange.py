"""The kernels of key exchange, in csrc/api/exchange.h."""

import functools
import os
import struct
from typing import Any, Literal, TypeAlias

from .._types import Bytes, Flags
from .extension import Worker, constant, core, pointer_to
from .structs import count_of, new_flags, new_rows, stride_of

Exchange: TypeAlias = Literal["x25519", "kummer"]

_SEEDS_PER_DRAW = 256
_SPARE_SEEDS: list[bytes] = []
if hasattr(os, "register_at_fork"):  # a child must not use its parent's seeds
    os.register_at_fork(after_in_child=_SPARE_SEEDS.clear)


def x25519_public_keys(worker: Worker, secrets: Bytes) -> Bytes:
    count, stride = len(secrets), stride_of(secrets, 32)
    keys, base = new_rows(count, 32), worker.backend._base("secret")
    kernel = worker._c.exchange.x25519_public_keys
    worker._call(kernel, count, keys, secrets, stride, count, base, worker._scratch())
    return keys


@functools.cache
def exchange_width(scheme: Exchange) -> int:
    """The size of a point."""
    return constant(f"LC_{scheme.upper()}_BYTES")


def fresh_seed() -> bytes:
    """Random bytes for the refused rows of one call. They are drawn in bulk, since asking the operating
    system for each seed would slow a single exchange by several percent."""
    try:
        return _SPARE_SEEDS.pop()
    except IndexError:
        size = constant("LC_SEED_BYTES")
        seed, *spare = struct.unpack(f"{size}s" * _SEEDS_PER_DRAW, os.urandom(size * _SEEDS_PER_DRAW))
        _SPARE_SEEDS.extend(spare)
        return bytes(seed)


def exchange(
    worker: Worker, scheme: Exchange, scalars: Bytes, points: Bytes, *, bare: bool
) -> tuple[Bytes, Flags]:
    """The products, and which of them an exchange accepts. Unless `bare`, the others are random bytes."""
    kernel = getattr(worker._c.exchange, scheme)
    return _exchange(worker, kernel, exchange_width(scheme), scalars, points, bare)


def box_keys(worker: Worker, secrets: Bytes, peers: Bytes) -> tuple[Bytes, Flags]:
    """As an X25519 exchange, with each accepted product put through HSalsa20."""
    return _exchange(worker, worker._c.exchange.box_keys, 32, secrets, peers, False)


def _exchange(
    worker: Worker, kernel: Any, width: int, scalars: Bytes, points: Bytes, bare: bool
) -> tuple[Bytes, Flags]:
    count, seed = count_of(scalars, points), core().ffi.NULL if bare else pointer_to(fresh_seed())
    inputs = [
        (pointer_to(scalars), pointer_to(points), stride_of(scalars, 32), stride_of(points, width), seed)
    ]
    products, ok = new_rows(count, width), new_flags(count)
    worker._call(kernel, count, products, ok, inputs, count, worker._scratch())
    return products, ok


def x25519_from_ed25519_public_keys(worker: Worker, keys: Bytes) -> tuple[Bytes, Flags]:
    """A key that is refused gives zeros."""
    out, ok = new_rows(count := len(keys), 32), new_flags(count)
    kernel = worker._c.exchange.from_ed25519_public_keys
    worker._call(kernel, count, out, ok, keys, stride_of(keys, 32), count, worker._scratch())
    return out, ok


def x25519_from_ed25519_secret_keys(worker: Worker, secrets: Bytes) -> Bytes:
    """A secret is a seed of 32 bytes, and may have 32 more that are not read."""
    out, kernel = new_rows(count := len(secrets), 32), worker._c.exchange.from_ed25519_secret_keys
    worker._call(kernel, count, out, secrets, stride_of(secrets, 32, 64), count, worker._scratch())
    return out
