"""X25519 and Kummer: columns of secret scalars times columns of points, and X25519 keys from Ed25519's."""

import functools
from collections.abc import Callable
from typing import TypeAlias

from .. import _columns, _native
from .._columns import Column
from .._engine import Chunk, chunked, result, single
from .._types import Bytes, Checked, Flags

_CHUNK = 512

# A kernel that is called as (chunk, one array of rows for each column), and gives results and their flags.
_Kernel: TypeAlias = Callable[..., tuple[Bytes, Flags]]


def _secrets(name: str, value: object) -> Column:
    return _columns.trusted(name, value, (32,), secret=True)


@chunked(_CHUNK)
def _apply(chunk: Chunk, kernel: _Kernel, *columns: Column) -> tuple[Bytes, Flags]:
    """Run the kernel on a chunk, and refuse the rows that are missing or have the wrong length."""
    given = [column.rows(chunk.start, chunk.stop) for column in columns]
    values, ok = kernel(chunk, *(rows.data for rows in given))
    for rows in given:
        if rows.present is not None:
            ok &= rows.present
            values[~ok] = 0
    return values, ok


def _checked(kernel: _Kernel, *columns: Column) -> Checked:
    count = _columns.common_count(*columns)
    values, ok = _apply(count, kernel, *columns)
    return Checked(result(count, values), result(count, ok))


def _multiply(
    scheme: _native.exchange.Exchange, chunk: Chunk, scalars: Bytes, points: Bytes, *, bare: bool = False
) -> tuple[Bytes, Flags]:
    return _native.exchange.exchange(chunk, scheme, scalars, points, bare=bare)


def exchange(scheme: _native.exchange.Exchange, secret_keys: object, public_keys: object) -> Checked:
    if (shared := single.exchange(scheme, secret_keys, public_keys)) is not None:
        return shared
    own = _secrets("secret_keys", secret_keys)
    peers = _columns.untrusted("public_keys", public_keys, _native.exchange.exchange_width(scheme))
    return _checked(functools.partial(_multiply, scheme), own, peers)


def scalar_mult(
    scheme: _native.exchange.Exchange, scalars: object, points: object, name: str = "scalars"
) -> Bytes:
    """`name` is what an error calls the scalars."""
    own = _secrets(name, scalars)
    others = _columns.trusted("points", points, (_native.exchange.exchange_width(scheme),))
    products: Bytes = _checked(functools.partial(_multiply, scheme, bare=True), own, others).value
    return products


def box_keys(secret_keys: object, public_keys: object) -> Checked:
    own = _secrets("secret_keys", secret_keys)
    return _checked(_native.exchange.box_keys, own, _columns.untrusted("public_keys", public_keys, 32))


def x25519_public_keys(secret_keys: object) -> Bytes:
    if (key := single.public_key("x25519", secret_keys)) is not None:
        return key
    own = _secrets("secret_keys", secret_keys)
    return result(own.count, _public_keys(own.count, own))


@chunked(_CHUNK, rows_per_thread=1536)
def _public_keys(chunk: Chunk, secret_keys: Column) -> Bytes:
    return _native.exchange.x25519_public_keys(chunk, secret_keys.rows(chunk.start, chunk.stop).data)


def x25519_from_ed25519_public_keys(keys: object) -> Checked:
    column = _columns.untrusted("keys", keys, 32)
    return _checked(_native.exchange.x25519_from_ed25519_public_keys, column)


def x25519_from_ed25519_secret_keys(secrets: object) -> Bytes:
    column = _columns.trusted("secrets", secrets, (32, 64), secret=True)
    return result(column.count, _expand_seeds(column.count, column))


@chunked(16384, rows_per_thread=8192)
def _expand_seeds(chunk: Chunk, secrets: Column) -> Bytes:
    return _native.exchange.x25519_from_ed25519_secret_keys(chunk, secrets.rows(chunk.start, chunk.stop).data)
