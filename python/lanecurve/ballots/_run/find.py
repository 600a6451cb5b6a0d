"""From what was typed after --find to the keys that it means."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from .._count import KeyIndex, Roll
from .._read import Block, run_of
from .._reasons import Role
from .._verify import trusted_keys


def as_typed(find: object) -> list[str]:
    """One value or several, each once. The bytes of a key become hex."""
    is_several = isinstance(find, Iterable) and not isinstance(find, str | bytes)
    typed = []
    for value in [] if find is None else find if is_several else [find]:  # type: ignore[attr-defined]
        if not isinstance(value, str | bytes):
            raise TypeError(f"find must be keys or voters, as text or bytes, got {type(value).__name__}")
        typed.append(value if isinstance(value, str) else value.hex())
    return list(dict.fromkeys(typed))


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
