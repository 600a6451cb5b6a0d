"""What X25519 and Kummer share: a column of secret scalars times a column of points."""

from .. import _columns, _engine
from .._engine import Chunk, chunked, kernels, single
from .._types import Bytes, Checked, Flags

_CHUNK = 512


def secrets(name: str, value: object) -> _columns.Column:
    return _columns.trusted(name, value, (32,), secret=True)


@chunked(_CHUNK, rows_per_thread=1536)
def x25519_public_keys(chunk: Chunk, secret_keys: _columns.Column) -> Bytes:
    return kernels.x25519_public_keys(chunk, secret_keys.rows(chunk.start, chunk.stop).data)


@chunked(_CHUNK)
def _multiply(
    chunk: Chunk, scheme: kernels.Exchange, scalars: _columns.Column, points: _columns.Column, *, bare: bool
) -> tuple[Bytes, Flags]:
    own, peers = scalars.rows(chunk.start, chunk.stop), points.rows(chunk.start, chunk.stop)
    products, ok = kernels.exchange(chunk, scheme, own.data, peers.data, bare=bare)
    if peers.present is not None:
        ok &= peers.present
        products[~ok] = 0
    return products, ok


def exchange(scheme: kernels.Exchange, secret_keys: object, public_keys: object) -> Checked:
    if (result := single.exchange(scheme, secret_keys, public_keys)) is not None:
        return result
    own = secrets("secret_keys", secret_keys)
    peers = _columns.untrusted("public_keys", public_keys, kernels.exchange_width(scheme))
    count = _columns.common_count(own, peers)
    products, ok = _multiply(count, scheme, own, peers, bare=False)
    return Checked(_engine.result(count, products), _engine.result(count, ok))


def scalar_mult(scheme: kernels.Exchange, scalars: _columns.Column, points: object) -> Bytes:
    column = _columns.trusted("points", points, (kernels.exchange_width(scheme),))
    count = _columns.common_count(scalars, column)
    return _engine.result(count, _multiply(count, scheme, scalars, column, bare=True)[0])
