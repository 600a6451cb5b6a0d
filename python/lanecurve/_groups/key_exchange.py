"""X25519 and Kummer: columns of secret scalars times columns of points, and X25519 keys from Ed25519's."""

import numpy as np

from .. import _columns, _native
from .._columns import Column
from .._engine import Chunk, chunked, result, short
from .._native.exchange import Exchange, exchange_width
from .._native.short import null
from .._native.short_kernels import (
    BOX_KEYS,
    CONVERT_PUBLIC_KEYS,
    CONVERT_SECRET_KEYS,
    EXCHANGES,
    X25519_PUBLIC_KEYS,
)
from .._types import Bytes, Checked, Flags

_CHUNK = 512


def secret_column(name: str, value: object) -> Column:
    return _columns.trusted(name, value, (32,), secret=True)


def _rows(chunk: Chunk, column: Column) -> Bytes:
    """The chunk's rows. A missing or malformed one becomes zeros, which every kernel refuses as a key."""
    rows = column.rows(chunk.start, chunk.stop)
    return rows.data if rows.present is None else np.where(rows.present[:, None], rows.data, np.uint8(0))


def _checked(count: int | None, values: Bytes, ok: Flags) -> Checked:
    return Checked(result(count, values), result(count, ok))


def exchange(scheme: Exchange, secret_keys: object, public_keys: object) -> Checked:
    shared: Checked | None = short.exchange(EXCHANGES[scheme], secret_keys, public_keys)
    if shared is not None:
        return shared
    own = secret_column("secret_keys", secret_keys)
    peers = _columns.untrusted("public_keys", public_keys, exchange_width(scheme))
    count = _columns.common_count(own, peers)
    return _checked(count, *_multiply(count, scheme, own, peers, bare=False))


def scalar_mult(scheme: Exchange, scalars: object, points: object, name: str = "scalars") -> Bytes:
    """`name` is what an error calls the scalars."""
    if (found := short.call(EXCHANGES[scheme], (scalars, points), null())) is not None:
        products: Bytes = found.value
        return products
    own = secret_column(name, scalars)
    others = _columns.trusted("points", points, (exchange_width(scheme),))
    count = _columns.common_count(own, others)
    return result(count, _multiply(count, scheme, own, others, bare=True)[0])


@chunked(_CHUNK)
def _multiply(
    chunk: Chunk, scheme: Exchange, own: Column, points: Column, *, bare: bool
) -> tuple[Bytes, Flags]:
    return _native.exchange.exchange(chunk, scheme, _rows(chunk, own), _rows(chunk, points), bare=bare)


def box_keys(secret_keys: object, public_keys: object) -> Checked:
    keys: Checked | None = short.exchange(BOX_KEYS, secret_keys, public_keys)
    if keys is not None:
        return keys
    own = secret_column("secret_keys", secret_keys)
    peers = _columns.untrusted("public_keys", public_keys, 32)
    count = _columns.common_count(own, peers)
    return _checked(count, *_box_keys(count, own, peers))


@chunked(_CHUNK)
def _box_keys(chunk: Chunk, own: Column, peers: Column) -> tuple[Bytes, Flags]:
    return _native.exchange.box_keys(chunk, _rows(chunk, own), _rows(chunk, peers))


def x25519_public_keys(secret_keys: object) -> Bytes:
    keys: Bytes | None = short.public_keys(X25519_PUBLIC_KEYS, secret_keys)
    if keys is not None:
        return keys
    own = secret_column("secret_keys", secret_keys)
    return result(own.count, _public_keys(own.count, own))


@chunked(_CHUNK, rows_per_thread=1536)
def _public_keys(chunk: Chunk, secret_keys: Column) -> Bytes:
    return _native.exchange.x25519_public_keys(chunk, _rows(chunk, secret_keys))


def x25519_from_ed25519_public_keys(keys: object) -> Checked:
    if (found := short.call(CONVERT_PUBLIC_KEYS, (keys,))) is not None:
        return Checked(found, short.all_ok(found))
    column = _columns.untrusted("keys", keys, 32)
    return _checked(column.count, *_convert_keys(column.count, column))


@chunked(_CHUNK)
def _convert_keys(chunk: Chunk, keys: Column) -> tuple[Bytes, Flags]:
    return _native.exchange.x25519_from_ed25519_public_keys(chunk, _rows(chunk, keys))


def x25519_from_ed25519_secret_keys(secrets: object) -> Bytes:
    for kernel in CONVERT_SECRET_KEYS:
        found: Bytes | None = short.call(kernel, (secrets,))
        if found is not None:
            return found
    column = _columns.trusted("secrets", secrets, (32, 64), secret=True)
    return result(column.count, _expand_seeds(column.count, column))


@chunked(16384, rows_per_thread=8192)
def _expand_seeds(chunk: Chunk, secrets: Column) -> Bytes:
    return _native.exchange.x25519_from_ed25519_secret_keys(chunk, _rows(chunk, secrets))
