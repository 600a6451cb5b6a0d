"""The short way for a call whose inputs are all plain values: no columns, no chunks, one step of C.

Each function gives None if its inputs are anything else, or are wrong. The general way then takes the call,
so it alone makes the errors.
"""

import threading
from typing import Any, Literal

import numpy as np

from .._columns import plain
from .._types import Bytes, Checked, Verdict
from .backends import for_one_row
from .kernels import Direct, Exchange, exchange_width
from .settings import current_backend

_LONGEST_MESSAGE = 1 << 20
# Looking a NumPy scalar up takes a tenth of the time of making one.
_CODES: tuple[Any, ...] = tuple(np.arange(len(Verdict), dtype=np.uint8))
_FLAGS: tuple[Any, ...] = (np.False_, np.True_)

_PER_THREAD = threading.local()


def _direct() -> Direct:
    backend, own = current_backend(), _PER_THREAD.__dict__
    if backend.name not in own:
        own[backend.name] = Direct(for_one_row(backend))
    found: Direct = own[backend.name]
    return found


def diagnose(public_key: object, message: object, signature: object, domain: bytes, rules: int) -> Any:
    if type(message) is not bytes or len(message) > _LONGEST_MESSAGE:
        return None
    key, tag = plain(public_key, 32), plain(signature, 64)
    if key is None or tag is None:
        return None
    return _CODES[_direct().verify(key, tag, domain, message, rules)]


def sign(secret_key: object, message: object, domain: bytes) -> Bytes | None:
    if type(message) is not bytes or len(message) > _LONGEST_MESSAGE:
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
