"""Public keys and signatures for a chunk of rows."""

import numpy as np

from .._columns import Column, MessageColumn, Rows
from .._engine import Worker, messages_struct
from .._types import Bytes
from .variants import Variant

CHUNK = 2048


def _check_halves(secrets: Column, rows: Rows, derived: Bytes, start: int) -> None:
    """Signing under two different public halves would reveal the secret, so a wrong one is never used."""
    if secrets.width == 64:
        wrong = (rows.data[:, 32:] != derived).any(axis=1)
        if wrong.any():
            where = "" if secrets.count is None else f", row {start + int(wrong.argmax())}"
            raise ValueError(
                f"{secrets.name}{where}: the last 32 bytes are not the public key of the first 32"
            )


def public_keys(worker: Worker, out: Bytes, secrets: Column, start: int, stop: int) -> None:
    rows = secrets.rows(start, stop)
    base = worker.backend.secret_base
    worker.call(worker.c.ed25519.public_keys, out, rows.data, rows.stride, len(out), base, worker.scratch)
    _check_halves(secrets, rows, out, start)


def signatures(
    worker: Worker,
    out: Bytes,
    secrets: Column,
    messages: MessageColumn,
    variant: Variant,
    start: int,
    stop: int,
) -> None:
    # The message is hashed twice, and one that changed in between would reveal the secret.
    for place, spans in variant.pieces(worker, messages, start, stop, private=True):
        rows = secrets.rows(start + place.start, start + place.stop)
        derived = np.empty((len(rows.data), 32), np.uint8)
        worker.call_on(
            spans,
            worker.c.ed25519.sign,
            out[place],
            derived,
            rows.data,
            rows.stride,
            variant.struct,
            messages_struct(spans),
            len(spans.starts),
            worker.backend.secret_base,
            worker.scratch,
        )
        _check_halves(secrets, rows, derived, start + place.start)
