"""What X25519 and Kummer share: a column of secret scalars times a column of points."""

import numpy as np

from .. import _columns, _engine
from .._engine import single as _single
from .._types import Bytes, Checked, Flags

CHUNK = 512


def secrets(name: str, value: object) -> _columns.Column:
    return _columns.trusted(name, value, (32,), secret=True)


def _multiply(
    kernel: str, scalars: _columns.Column, points: _columns.Column, *, bare: bool
) -> tuple[Bytes, Flags]:
    """Return the products, and which of them an exchange accepts. Unless `bare`, the others are zeros."""
    count = _columns.common_count(scalars, points)
    products: Bytes = _engine.output(count, points.width)
    flags: Flags = _engine.output(count, dtype=np.bool_)

    def task(worker: _engine.Worker, start: int, stop: int) -> None:
        own, peers = scalars.rows(start, stop), points.rows(start, stop)
        fields = {
            "scalars": own.data,
            "scalar_stride": own.stride,
            "points": peers.data,
            "point_stride": peers.stride,
            "bare": bare,
        }
        out, ok = products[start:stop], flags[start:stop]
        worker.call(
            getattr(worker.c.exchange, kernel),
            out,
            ok,
            _engine.Struct("lc_exchanges *", fields),
            len(out),
            worker.scratch,
        )
        if peers.present is not None:
            ok &= peers.present
            out[~ok] = 0

    _engine.run(count, task, chunk=CHUNK)
    return _engine.result(count, products), _engine.result(count, flags)


def exchange(kernel: str, width: int, secret_keys: object, public_keys: object) -> Checked:
    if (result := _single.exchange(kernel, width, secret_keys, public_keys)) is not None:
        return result
    own, peers = secrets("secret_keys", secret_keys), _columns.untrusted("public_keys", public_keys, width)
    return Checked(*_multiply(kernel, own, peers, bare=False))


def scalar_mult(kernel: str, width: int, scalars: _columns.Column, points: object) -> Bytes:
    return _multiply(kernel, scalars, _columns.trusted("points", points, (width,)), bare=True)[0]
