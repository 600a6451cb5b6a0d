"""The short way for one value or a few rows in the commonest forms: no columns, no chunks, one step of C.

Each function gives None if its inputs are anything else, or are wrong. The general way then takes the call,
so it alone makes the errors.
"""

import threading
from typing import Any, Literal, NamedTuple

import numpy as np

from .._columns import plain
from .._types import Bytes, Checked
from .backends import for_one_row
from .kernels import Backend, Direct, Exchange, exchange_width
from .settings import current_backend

_MOST_BYTES = 1 << 20  # of messages, which are copied and hashed in one step
_UINT8 = np.dtype(np.uint8)
# Looking a NumPy scalar up takes a tenth of the time of making one.
_FLAGS: tuple[Any, ...] = (np.False_, np.True_)

_PER_THREAD = threading.local()


def direct(backend: Backend) -> Direct:
    """This thread's way to the back end's kernels for small calls."""
    own = _PER_THREAD.__dict__
    if backend.name not in own:
        own[backend.name] = Direct(backend)
    found: Direct = own[backend.name]
    return found


def _direct() -> Direct:
    return direct(for_one_row(current_backend()))


class FewRows(NamedTuple):
    """Private copies of signed rows, each column end to end."""

    keys: bytes
    signatures: bytes
    messages: bytes
    lengths: list[int]  # of the messages
    is_single: bool  # all three were single values


def _packed(value: object, most_rows: int) -> tuple[bytes, list[int]] | None:
    """The bytes of a short uint8 matrix or list of bytes, and the length of each row."""
    if type(value) is np.ndarray:
        if (
            value.ndim == 2
            and value.dtype == _UINT8
            and len(value) <= most_rows
            and value.size <= _MOST_BYTES
        ):
            return value.tobytes(), [value.shape[1]] * len(value)
    elif type(value) is list and len(value) <= most_rows and set(map(type, value)) == {bytes}:
        lengths = list(map(len, value))
        if sum(lengths) <= _MOST_BYTES:
            return b"".join(value), lengths
    return None


def few_rows(public_keys: object, messages: object, signatures: object, most_rows: int) -> FewRows | None:
    """Up to `most_rows` rows, none of them malformed."""
    texts = _packed(messages, most_rows)
    keys, tags = _packed(public_keys, most_rows), _packed(signatures, most_rows)
    column = texts or keys or tags
    count = len(column[1]) if column else 1
    if not keys and (key := plain(public_keys, 32)):
        keys = key * count, [32] * count
    if not tags and (tag := plain(signatures, 64)):
        tags = tag * count, [64] * count
    if type(messages) is bytes and len(messages) * count <= _MOST_BYTES:
        texts = messages * count, [len(messages)] * count
    if not (count and texts and keys and tags) or keys[1] != [32] * count or tags[1] != [64] * count:
        return None
    return FewRows(keys[0], tags[0], *texts, column is None)


def sign(secret_key: object, message: object, domain: bytes) -> Bytes | None:
    if type(message) is not bytes or len(message) > _MOST_BYTES:
        return None
    secret = plain(secret_key, 32) or plain(secret_key, 64)
    return None if secret is None else _direct().sign(secret, domain, message)


def public_key(scheme: Literal["ed25519", "x25519"], secret_key: object) -> Bytes | None:
    secret = plain(secret_key, 32)
    return None if secret is None else _direct().public_key(scheme, secret)


def exchange(scheme: Exchange, secret_key: object, public_key: object) -> Checked | None:
    secret, peer = plain(secret_key, 32), plain(public_key, exchange_width(scheme))
    if secret is None or peer is None:
        return None
    shared, ok = _direct().exchange(scheme, secret, peer)
    return Checked(shared, _FLAGS[ok])
