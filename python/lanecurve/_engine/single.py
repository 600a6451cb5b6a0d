"""The fast path for one value or a few rows in the commonest forms: one call of C, with no columns or chunks.

Each function gives None if its inputs are anything else, or are wrong. The caller then takes the general
path, which raises any errors.
"""

import threading
from typing import Any, Literal

import numpy as np

from .._columns import plain
from .._native import Backend
from .._native.direct import Direct, FewRows
from .._native.exchange import Exchange, exchange_width
from .._types import Bytes, Checked
from .backends import for_one_row
from .settings import current_backend

MOST_BYTES = 1 << 20  # of messages, which are copied and hashed in one step
_UINT8 = np.dtype(np.uint8)
# Looking a NumPy scalar up takes a tenth of the time of making one.
_FLAGS: tuple[Any, ...] = (np.False_, np.True_)

_PER_THREAD = threading.local()


def direct(backend: Backend) -> Direct:
    """This thread's `Direct` for the back end, made on first use."""
    own: dict[str, Direct] = _PER_THREAD.__dict__
    return own.get(backend.name) or own.setdefault(backend.name, Direct(backend))


def forget() -> None:
    """Drop every thread's `Direct`, so that the next call looks up its kernels again."""
    global _PER_THREAD
    _PER_THREAD = threading.local()


def _direct() -> Direct:
    return direct(for_one_row(current_backend()))


def _packed(value: object, most_rows: int) -> tuple[bytes, list[int]] | None:
    """The bytes of a short uint8 matrix or list of bytes, and the length of each row."""
    if type(value) is np.ndarray:
        if value.ndim == 2 and value.dtype == _UINT8 and len(value) <= most_rows and value.size <= MOST_BYTES:
            return value.tobytes(), [value.shape[1]] * len(value)
    elif type(value) is list:
        rows = value[: most_rows + 1]  # a copy, which no other thread can change between the passes
        if len(rows) <= most_rows and set(map(type, rows)) == {bytes}:
            lengths = list(map(len, rows))
            if sum(lengths) <= MOST_BYTES:
                return b"".join(rows), lengths
    return None


def few_rows(public_keys: object, messages: object, signatures: object, most_rows: int) -> FewRows | None:
    """Private copies of up to `most_rows` rows, none of them malformed. A single value stretches."""
    texts = _packed(messages, most_rows)
    keys, tags = _packed(public_keys, most_rows), _packed(signatures, most_rows)
    column = texts or keys or tags
    if not column or not (count := len(column[1])):
        return None
    if not keys and (key := plain(public_keys, 32)):
        keys = key * count, [32] * count
    if not tags and (tag := plain(signatures, 64)):
        tags = tag * count, [64] * count
    if type(messages) is bytes and len(messages) * count <= MOST_BYTES:
        texts = messages * count, [len(messages)] * count
    if not (texts and keys and tags) or keys[1] != [32] * count or tags[1] != [64] * count:
        return None
    return keys[0], tags[0], *texts


def sign(secret_key: object, message: object, domain: bytes) -> Bytes | None:
    if type(message) is not bytes or len(message) > MOST_BYTES:
        return None
    secret = plain(secret_key, 32) or plain(secret_key, 64)
    return None if secret is None else _direct().sign(secret, domain, message)


def public_key(scheme: Literal["ed25519", "x25519"], secret_key: object) -> Bytes | None:
    secret = plain(secret_key, 32)
    return None if secret is None else _direct().public_key(scheme, secret)


def exchange(scheme: Exchange, secret_key: object, public_key: object) -> Checked | None:
    secret = secret_key if type(secret_key) is bytes else plain(secret_key, 32)
    peer = public_key if type(public_key) is bytes else plain(public_key, exchange_width(scheme))
    if secret is None or peer is None or (found := _direct().exchange(scheme, secret, peer)) is None:
        return None
    shared, ok = found
    return tuple.__new__(Checked, (shared, _FLAGS[ok]))  # Checked(...) would add a call in Python
