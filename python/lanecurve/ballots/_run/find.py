"""From what was typed after --find to the keys that it means."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from lanecurve._columns import run_of
from lanecurve._tables import Block

from .._reasons import Role
from .._roll import KeyIndex, Roll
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
    return {text: sorted({*owned[i], *[keys[i].tobytes()] * bool(is_key[i])}) for i, text in enumerate(typed)}


def index_of(sought: Mapping[str, Sequence[bytes]]) -> KeyIndex | None:
    keys = sorted({key for keys in sought.values() for key in keys})
    return KeyIndex(np.frombuffer(b"".join(keys), "S32"), np.arange(len(keys))) if keys else None
