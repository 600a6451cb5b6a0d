"""Rows of any lengths in one buffer, as C takes and gives them."""

import secrets
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._messages import Run
from .._types import Bytes, Integers
from .extension import core, invoke, pointer_to
from .structs import c_integers, c_texts, require


def end_to_end(lengths: Integers) -> tuple[Integers, int]:
    """Return the starts of rows laid end to end, and their total size."""
    sizes = np.maximum(lengths, 0)
    ends = sizes.cumsum()
    return ends - sizes, int(ends[-1]) if len(ends) else 0


def run_from(data: Bytes, lengths: Integers) -> Run:
    starts, total = end_to_end(lengths)
    return Run(data[:total], starts, lengths, True)


def copy_rows(target: Bytes, places: Integers, rows: Run) -> None:
    """Copy each row to its place in `target`. An empty or missing row writes nothing."""
    require(target.dtype == np.uint8 and target.flags.writeable, "a writable uint8 target")
    inputs = c_integers(np.ascontiguousarray(places), len(rows.starts)), c_texts(rows), len(rows.starts)
    require(invoke(core().lib.lc_copy_rows, target, target.nbytes, *inputs), "places inside the target")


def find_byte(text: Bytes, byte: int) -> Integers:
    """The offsets at which `text` has this byte."""
    places = np.empty(text.nbytes, np.int64)  # pages that are not written cost no memory
    return places[: invoke(core().lib.lc_find_byte, places, text, text.nbytes, byte)].copy()


class RowTable(NamedTuple):
    """A hash table of some rows, which must not change. `index_rows` makes one."""

    known: Run | Bytes
    seed: int
    slots: NDArray[np.uint32]


def index_rows(known: Run | Bytes) -> tuple[RowTable, Integers]:
    """A table of texts or of an array's rows, and what `find_rows` would give for those same rows."""
    count = _count_of(known)
    require(count < 1 << 31, "slots that 32 bits can number")
    slots = np.zeros(2 << count.bit_length(), np.uint32)  # so that over half stay free
    table, indices = RowTable(known, secrets.randbits(64), slots), np.full(count, count, np.int64)
    invoke(core().lib.lc_index_rows, indices, _c_table(table))
    return table, indices


def find_rows(rows: Run | Bytes, table: RowTable) -> Integers:
    """For each row, the index of its first known equal, or else their number. Missing rows have none."""
    indices = np.full(_count_of(rows), _count_of(table.known), np.int64)
    invoke(core().lib.lc_find_rows, indices, _c_table(table), [_c_rows(rows)])
    return indices


def _count_of(rows: Run | Bytes) -> int:
    return len(rows.starts if isinstance(rows, Run) else rows)


def _c_rows(rows: Run | Bytes) -> tuple[Any, int, int]:
    """An lc_rows."""
    if isinstance(rows, Run):
        return c_texts(rows)[0], 0, len(rows.starts)
    require(rows.dtype == np.uint8 and rows.ndim == 2, "rows of bytes")
    null = core().ffi.NULL
    return (pointer_to(np.ascontiguousarray(rows)), null, null), rows.shape[1], len(rows)


def _c_table(table: RowTable) -> list[tuple[Any, ...]]:
    """An lc_row_table."""
    return [(_c_rows(table.known), table.seed, pointer_to(table.slots), len(table.slots))]
