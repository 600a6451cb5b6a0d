"""The short way for a call whose inputs are all plain values: no columns, no chunks, one step of C.

Each function gives None if its inputs are anything else, or are wrong. The general way then takes the call,
so it alone makes the errors.
"""

from typing import Any

import numpy as np

from .._columns import plain
from .._types import Bytes, Checked, Verdict
from . import core as _engine

_LONGEST_MESSAGE = 1 << 20
# Looking a NumPy scalar up takes a tenth of the time of making one.
_CODES: tuple[Any, ...] = tuple(np.arange(len(Verdict), dtype=np.uint8))
_FLAGS: tuple[Any, ...] = (np.False_, np.True_)


def diagnose(public_key: object, message: object, signature: object, domain: bytes, rules: int) -> Any:
    if type(message) is not bytes or len(message) > _LONGEST_MESSAGE:
        return None
    key, tag = plain(public_key, 32), plain(signature, 64)
    if key is None or tag is None:
        return None
    direct = _engine.direct()
    base = direct.public_base
    return _CODES[
        direct.verify(key, tag, domain, len(domain), message, len(message), rules, base, direct.scratch)
    ]


def sign(secret_key: object, message: object, domain: bytes) -> Bytes | None:
    if type(message) is not bytes or len(message) > _LONGEST_MESSAGE:
        return None
    secret = plain(secret_key, 32) or plain(secret_key, 64)
    if secret is None:
        return None
    direct, signature = _engine.direct(), np.empty(64, np.uint8)
    out, base = direct.pointer(signature), direct.secret_base
    wrong = direct.sign(
        out, secret, len(secret), domain, len(domain), message, len(message), base, direct.scratch
    )
    return None if wrong else signature


def public_key(scheme: str, secret_key: object) -> Bytes | None:
    if (secret := plain(secret_key, 32)) is None:
        return None
    direct, key = _engine.direct(), np.empty(32, np.uint8)
    direct.public_keys[scheme](direct.pointer(key), secret, 0, 1, direct.secret_base, direct.scratch)
    return key


def exchange(kernel: str, width: int, secret_key: object, public_key: object) -> Checked | None:
    secret, peer = plain(secret_key, 32), plain(public_key, width)
    if secret is None or peer is None:
        return None
    direct, shared = _engine.direct(), np.empty(width, np.uint8)
    return Checked(
        shared, _FLAGS[direct.exchange[kernel](direct.pointer(shared), secret, peer, direct.scratch)]
    )
