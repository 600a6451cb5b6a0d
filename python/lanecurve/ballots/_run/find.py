"""The keys that options name: what --find means, and which of them must not be shown."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from lanecurve._columns import run_of
from lanecurve._native import index_rows
from lanecurve._tables import Block
from lanecurve._text import could_be_secret

from .._reasons import Role
from .._report import HIDDEN_PREFIX
from .._roll import NOT_ON_ROLL, KeyIndex, Roll
from .._verify import trusted_keys


def as_typed(find: object) -> list[str]:
    """One value or several, each once. The bytes of a key become hex."""
    is_several = isinstance(find, Iterable) and not isinstance(find, str) and not _is_bytes(find)
    values = [] if find is None else find if is_several else [find]
    return list(dict.fromkeys(map(_text, values)))  # type: ignore[call-overload]


def _is_bytes(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 1 and value.dtype == np.uint8
    return isinstance(value, bytes | bytearray | memoryview)


def _text(value: Any) -> str:
    if not isinstance(value, str) and not _is_bytes(value):
        raise TypeError(f"find must be keys or voters, as text or bytes, got {type(value).__name__}")
    return str(value) if isinstance(value, str) else bytes(value).hex()


def sought_keys(typed: Sequence[str], roll: Roll | None, key_encoding: str | None) -> dict[str, list[bytes]]:
    """A text may spell a key, name a voter on the roll, or both."""
    if not typed:
        return {}
    cells = run_of([text.encode(errors="replace") for text in typed])
    keys, is_key = trusted_keys(Block.of({Role.PUBLIC_KEY: cells}), key_encoding)
    owned = roll.keys_of(typed) if roll else [[] for _ in typed]
    spelt = [[key.tobytes()] if ok else [] for key, ok in zip(keys, is_key, strict=True)]
    return {text: sorted({*owned[i], *spelt[i]}) for i, text in enumerate(typed)}


def index_of(sought: Mapping[str, Sequence[bytes]]) -> KeyIndex | None:
    keys = sorted({key for keys in sought.values() for key in keys})
    rows = np.frombuffer(b"".join(keys), np.uint8).reshape(-1, 32)
    return KeyIndex(*index_rows(rows)) if keys else None


def stand_ins(
    named: Mapping[str, Sequence[bytes]], verified: set[bytes], roll: Roll | None
) -> dict[str, str]:
    """What to show in place of each text of an option that may be a secret key, and of that key's hex.

    `named` has the keys that each text means. A secret key looks like a public one, so a key is known to be
    public only if it is on the roll or among those under which a row `verified`.
    """
    hidden = {}
    for text, keys in named.items():
        if not keys and could_be_secret(text):
            hidden[text] = _stand_in(text.encode(errors="backslashreplace"))
        for key in keys:
            if key not in verified and not _is_on_roll(key, roll):
                hidden[text] = hidden[key.hex()] = _stand_in(key)
    return hidden


def _stand_in(secret: bytes) -> str:
    return HIDDEN_PREFIX + hashlib.sha256(secret).hexdigest()


def _is_on_roll(key: bytes, roll: Roll | None) -> bool:
    return roll is not None and roll.index.voters_of(np.frombuffer(key, np.uint8)[None])[0] != NOT_ON_ROLL
