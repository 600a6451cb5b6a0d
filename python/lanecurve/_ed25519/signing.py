"""Public keys and signatures for a chunk of rows."""

import numpy as np

from .. import _native
from .._columns import Column, MessageColumn, looks_like, trusted
from .._engine import Chunk, chunked
from .._types import Bytes
from .variants import Variant

_in_chunks = chunked(2048, rows_per_thread=1536)


def secret_column(value: object, name: str = "secret_keys") -> Column:
    return trusted(name, value, (32, 64), secret=True)


def _check_halves(secrets: Column, rows: Bytes, derived: Bytes, start: int) -> None:
    """Refuse a 64-byte secret with the wrong public key: signing under two keys would reveal the secret."""
    if secrets.width == 64:
        wrong = (rows[:, 32:] != derived).any(axis=1)
        if wrong.any():
            row = int(wrong.argmax())
            where = "" if secrets.count is None else f", row {start + row}"
            kind = looks_like(rows[row].tobytes())
            hint = f"; this looks like {kind}" if kind else ""
            raise ValueError(
                f"{secrets.name}{where}: the last 32 bytes are not the public key of the first 32{hint}"
            )


@_in_chunks
def public_keys(chunk: Chunk, secrets: Column) -> Bytes:
    rows = secrets.rows(chunk.start, chunk.stop).data
    keys = _native.ed25519.ed25519_public_keys(chunk, rows)
    _check_halves(secrets, rows, keys, chunk.start)
    return keys


@_in_chunks
def sign(chunk: Chunk, secrets: Column, messages: MessageColumn, variant: Variant) -> Bytes:
    signatures = np.zeros((chunk.size, 64), np.uint8)
    # The message is hashed twice, and one that changed in between would reveal the secret.
    for place, spans in variant.pieces(chunk, messages, private=True):
        rows = secrets.rows(chunk.start + place.start, chunk.start + place.stop).data
        signatures[place], derived = _native.ed25519.ed25519_sign(chunk, rows, variant.domain, spans)
        _check_halves(secrets, rows, derived, chunk.start + place.start)
    return signatures


@_in_chunks
def sign_with_signer(chunk: Chunk, signer: bytes, messages: MessageColumn, variant: Variant) -> Bytes:
    signatures = np.zeros((chunk.size, 64), np.uint8)
    for place, spans in variant.pieces(chunk, messages, private=True):  # private for the same reason
        signatures[place] = _native.ed25519.sign_with_signer(chunk, signer, variant.domain, spans)
    return signatures
