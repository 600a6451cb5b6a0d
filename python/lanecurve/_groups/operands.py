"""The arguments of the group functions, checked and ready for the kernels.

A row of points is poisoned if it failed to decode, or was computed from one that did. The kernels work on it
like any other, and its flag keeps the result from being used.
"""

from collections.abc import Iterator

import numpy as np

from .. import _columns, _native
from .._columns import describe, is_masked_array
from .._engine import Chunk
from .._types import Bytes, Flags

# Rows in a chunk, for light work (up to a few dozen field products a row) and for up to three square roots.
LIGHT_CHUNK = 16384
LIGHT_ROWS_PER_THREAD = 2048
ROOT_CHUNK = 1024

_ROWS_NAMED = 5  # in an error
_LABEL_BITS = 32  # a total for each label below 2^32 would already take 512 GiB


class Scalars:
    """A column of scalars, each of which must be there and be below L."""

    def __init__(self, name: str, value: object, *, secret: bool) -> None:
        first = value[0] if isinstance(value, list | tuple) and len(value) else value
        if isinstance(first, int | np.integer):
            raise TypeError(
                f"{name} must be 32 bytes a row, got an integer: scalars.from_ints converts those"
            )
        self._column = _columns.trusted(name, value, (32,), secret=secret)
        self.name, self.count = name, self._column.count

    def rows(self, chunk: Chunk) -> Bytes:
        """The chunk's scalars, or the single one. Raises ValueError, naming the first that is not below L."""
        rows = self._column.rows(chunk.start, chunk.stop).data
        reduced = _native.scalars.are_reduced(chunk, rows)
        # Reducing it silently would give every proof a second valid encoding.
        if chunk.size and not reduced.all():
            row = chunk.start + int(reduced.argmin())
            where = self.name if self.count is None else f"{self.name}: row {row}"
            raise ValueError(
                f"{where} is not below the group order L: "
                "check untrusted scalars with scalars.decode, and reduce hashes with scalars.reduce"
            )
        return rows


class Operand:
    """The rows of a `Points`, under the name of the argument. The arrays never change."""

    def __init__(self, name: str, count: int | None, rows: Bytes, poisoned: Flags | None) -> None:
        self.name = name
        self.count = count  # None for a single point, which has one row
        self.all_rows = rows  # contiguous rows of lc_point; all are on the curve, the poisoned too
        self.poisoned = poisoned  # a flag for each row, or None if none is set

    def rows(self, chunk: Chunk) -> Bytes:
        return self.all_rows if self.count is None else self.all_rows[chunk.start : chunk.stop]

    def refuse_poison(self, action: str) -> None:
        """Raise ValueError, naming the rows, if any is poisoned. `action` is a verb for the message."""
        if self.poisoned is None:
            return
        if self.count is None:
            raise ValueError(f"cannot {action} {self.name}, a point that comes from a failed decoding")
        rows = np.flatnonzero(self.poisoned)
        named = ", ".join(map(str, rows[:_ROWS_NAMED].tolist()))
        rest = f" and {len(rows) - _ROWS_NAMED:,} more" if len(rows) > _ROWS_NAMED else ""
        which = f"row {named} comes" if len(rows) == 1 else f"rows {named}{rest} come"
        raise ValueError(
            f"cannot {action} {self.name}: {which} from a failed decoding; filter with {self.name}[ok] first"
        )


class Labels:
    """The `groups` of a sum: an integer from 0 up for each row."""

    name = "groups"

    def __init__(self, value: object) -> None:
        if is_masked_array(value) and np.ma.is_masked(value):
            raise ValueError("groups must have a label for every row, but some are masked")
        labels = np.asarray(list(value) if isinstance(value, Iterator) else value)
        if labels.ndim != 1 or (labels.size and labels.dtype.kind not in "biu"):
            raise TypeError(f"groups must be a column of integers, got {describe(labels)}")
        if labels.size and labels.min() < 0:
            raise ValueError(f"groups: row {int((labels < 0).argmax())} is negative")
        self.values = labels
        self.count: int | None = len(labels)
        self.group_count = int(labels.max()) + 1 if labels.size else 0
        if self.group_count > 2**_LABEL_BITS:
            raise ValueError(
                f"groups: row {int(labels.argmax())} is 2^{_LABEL_BITS} or more, and every label up to it "
                "gets a total: renumber them, as np.unique(groups, return_inverse=True) does"
            )


def poison_of(count: int | None, *operands: Operand) -> Flags | None:
    """The flags of a result: a row is poisoned if it is in any operand."""
    marked = [operand.poisoned for operand in operands if operand.poisoned is not None]
    if not marked:
        return None
    poisoned = np.zeros(1 if count is None else count, np.bool_)
    for flags in marked:
        poisoned |= flags
    return poisoned
