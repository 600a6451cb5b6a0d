"""Tables for keys that will come again."""

from typing import NoReturn

import numpy as np

from .. import _native
from .._columns import Column
from .._engine import current_backend, pinned_worker
from .batch import steps

_PICKLE_VERSION = 1
_WIDTHS = range(_native.constant("LC_COMB_MIN_WIDTH"), _native.constant("LC_COMB_MAX_WIDTH") + 1)


class PreparedKeys:
    """What `prepare` returns. It cannot be changed, serves any thread and rule set, and pickles as its keys.

    `len` is the number of keys that have a table. A back end builds tables of its own when it first needs
    them, so each one that is used takes the memory again.
    """

    __module__ = "lanecurve.ed25519"  # pickles name it
    __slots__ = ("_keys", "_tables", "_width")

    _keys: bytes  # distinct and sorted, end to end
    _width: int
    _tables: dict[str, _native.ed25519.KeyTables]  # by back end

    def __init__(self, *arguments: object) -> None:
        raise TypeError("PreparedKeys cannot be made directly: use ed25519.prepare")

    def _set(self, keys: bytes, width: int) -> None:
        for name, value in (("_keys", keys), ("_width", width), ("_tables", {})):
            object.__setattr__(self, name, value)

    def _tables_for(self, backend: _native.Backend) -> _native.ed25519.KeyTables:
        # Threads that race build the same tables, so no lock is needed. A fork could leave one held.
        if backend.name not in self._tables:
            with pinned_worker(backend) as worker:
                points = _native.ed25519.decode_signed(
                    worker, np.frombuffer(self._keys, np.uint8).reshape(-1, 32), "key"
                )
                tables = _native.ed25519.KeyTables(worker, points, self._width, encodings=self._keys)
            self._tables.setdefault(backend.name, tables)
        return self._tables[backend.name]

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("PreparedKeys cannot be changed")

    def __len__(self) -> int:
        return len(self._keys) // 32

    def __repr__(self) -> str:
        size = len(self) * _native.ed25519.key_table_size(current_backend(), self._width)
        return f"<ed25519.PreparedKeys: {len(self):,} key{'s' * (len(self) != 1)} in {size / 2**20:.1f} MiB>"

    def __getstate__(self) -> tuple[int, bytes, int]:
        return _PICKLE_VERSION, self._keys, self._width

    def __setstate__(self, state: object) -> None:
        match state:
            case (int(version), *_) if version != _PICKLE_VERSION:
                raise ValueError(
                    f"pickled PreparedKeys have format {version}, but this lanecurve reads {_PICKLE_VERSION}"
                )
            case (int(), bytes(keys), int(width)) if len(keys) % 32 == 0 and width in _WIDTHS:
                self._set(b"".join(sorted(set(_split(keys)))), width)
            case _:
                raise ValueError("the pickle of these PreparedKeys is damaged")

    def __copy__(self) -> "PreparedKeys":
        return self

    def __deepcopy__(self, memo: object) -> "PreparedKeys":
        return self


def _split(keys: bytes) -> list[bytes]:
    return [keys[at : at + 32] for at in range(0, len(keys), 32)]


def _first_distinct(column: Column, most: int) -> list[bytes]:
    found: dict[bytes, None] = {}
    for step in steps(0, 1 if column.count is None else column.count, 4096):
        if len(found) >= most:
            break
        rows = column.rows(step.start, step.stop)
        found |= dict.fromkeys(
            _split((rows.data if rows.present is None else rows.data[rows.present]).tobytes())
        )
    return list(found)[:most]


def prepare(column: Column, memory: int) -> PreparedKeys:
    backend = current_backend()
    keys = _first_distinct(column, memory // _native.ed25519.key_table_size(backend, _WIDTHS[0]))
    width = max(
        width for width in _WIDTHS if len(keys) * _native.ed25519.key_table_size(backend, width) <= memory
    )
    prepared = PreparedKeys.__new__(PreparedKeys)
    prepared._set(b"".join(sorted(keys)), width)
    prepared._tables_for(backend)
    return prepared
