"""The arguments of the group functions, checked and ready for the kernels.

A row of points or scalars has failed if it could not be decoded, or was computed from one that could not. (A
failed row of points is also called poisoned.) The kernels get a harmless value in its place, and its flag
passes on to the result.
"""

from collections.abc import Iterator

import numpy as np

from .. import _columns, _native
from .._columns import describe, is_masked_array
from .._engine import Chunk
from .._types import Bytes, Checked, Flags, ScalarRows, holds_scalars

# Rows in a chunk, for light work (up to a few dozen field products a row) and for up to three square roots.
LIGHT_CHUNK = 16384
LIGHT_ROWS_PER_THREAD = 2048
ROOT_CHUNK = 1024

_ROWS_NAMED = 5  # in an error
_LABEL_BITS = 32  # a total for each label below 2^32 would already take 512 GiB


class Operand:
    """A column of rows of one width, under the name of its argument."""

    kind = "value"
    cause = "a failed decoding"

    def __init__(self, name: str, count: int | None, failed: Flags | None) -> None:
        self.name = name
        self.count = count  # None for a single value, which has one row
        self.failed = failed  # a flag for each row, or None if none is set

    def rows(self, chunk: Chunk) -> Bytes:
        """Return the chunk's rows, or the single one."""
        raise NotImplementedError

    def refuse_failed(self, action: str) -> None:
        """Raise ValueError, naming the rows, if any has failed. `action` is a verb for the message."""
        if self.failed is None:
            return
        if self.count is None:
            raise ValueError(f"cannot {action} {self.name}, a {self.kind} that comes from {self.cause}")
        rows = np.flatnonzero(self.failed)
        named = ", ".join(map(str, rows[:_ROWS_NAMED].tolist()))
        rest = f" and {len(rows) - _ROWS_NAMED:,} more" if len(rows) > _ROWS_NAMED else ""
        which = f"row {named} comes" if len(rows) == 1 else f"rows {named}{rest} come"
        raise ValueError(
            f"cannot {action} {self.name}: {which} from {self.cause}; "
            f"filter with {self.name}[ok] first, where ok is {self.name}.ok or your own verdicts"
        )


class PointOperand(Operand):
    """The rows of a `Points`. The arrays never change."""

    kind = "point"

    def __init__(self, name: str, count: int | None, rows: Bytes, failed: Flags | None) -> None:
        super().__init__(name, count, failed)
        self.all_rows = rows  # contiguous rows of lc_point; all are on the curve, the failed ones too

    def rows(self, chunk: Chunk) -> Bytes:
        return self.all_rows if self.count is None else self.all_rows[chunk.start : chunk.stop]


class BytesOperand(Operand):
    """Rows of one of the `widths`. Failed rows read as zeros, and any other bad row raises ValueError."""

    def __init__(self, name: str, value: object, widths: tuple[int, ...], *, secret: bool) -> None:
        value, failed = split_failed(name, value)
        if failed is not None and not (isinstance(value, np.ndarray) and value.dtype == np.uint8):
            value = _with_zeros(name, value, failed, widths[0])
        self._column = _columns.trusted(name, value, widths, secret=secret)
        super().__init__(name, self._column.count, failed)

    def rows(self, chunk: Chunk) -> Bytes:
        rows = self._column.rows(chunk.start, chunk.stop).data
        if self.failed is not None:
            rows = rows.copy()
            rows[self.failed if self.count is None else self.failed[chunk.start : chunk.stop]] = 0
        return rows


class ScalarOperand(BytesOperand):
    """Scalars. One that has not failed must be below L."""

    def __init__(self, name: str, value: object, *, secret: bool) -> None:
        if _holds_integers(value):
            raise TypeError(
                f"{name} must be 32 bytes a row, got an integer: scalars.from_ints converts those"
            )
        super().__init__(name, value, (32,), secret=secret)

    def rows(self, chunk: Chunk) -> Bytes:
        """Return a copy, so that the bytes that were checked are the bytes that are used."""
        rows = super().rows(chunk).copy()
        reduced = _native.scalars.are_reduced(chunk, rows)
        # Reducing it silently would give every proof a second valid encoding.
        if chunk.size and np.count_nonzero(reduced) < len(reduced):
            row = chunk.start + int(reduced.argmin())
            where = self.name if self.count is None else f"{self.name}: row {row}"
            raise ValueError(
                f"{where} is not below the group order L: "
                "check untrusted scalars with scalars.decode, and reduce hashes with scalars.reduce"
            )
        return rows


def _holds_integers(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim < 2 and value.dtype.kind in "biu" and value.dtype != np.uint8
    first = value[0] if isinstance(value, list | tuple) and len(value) else value
    return isinstance(first, int | np.integer)


def as_plain_rows(value: object) -> object:
    """`Scalars` as an array, for the short path. A failed row is not below L, so that path declines it."""
    return np.asarray(value) if isinstance(value, ScalarRows) else value


def split_failed(name: str, value: object) -> tuple[object, Flags | None]:
    """Take a `Checked` or `Scalars` apart into a plain column and the flags of its failed rows, if any."""
    if holds_scalars(value):
        return np.asarray(value), flags_if_any(~value.ok)
    if not isinstance(value, Checked):
        return value, None
    _columns.binary(name, value)  # checks that there is a flag for each row
    plain, failed = split_failed(name, value.value)
    own = ~np.asarray(value.ok).reshape(-1)
    return plain, flags_if_any(own if failed is None else own | failed)


def with_failed_rows_of(name: str, value: object, count: int | None, failed: Flags | None) -> Flags | None:
    """Return `failed`, and if `value` is a `Checked` of `count` rows, its own failed rows too."""
    if not isinstance(value, Checked):
        return failed
    ok, shape = np.asarray(value.ok), () if count is None else (count,)
    if ok.dtype != np.bool_ or ok.shape != shape:
        raise ValueError(f"{name}.ok must be a bool array of shape {shape}, got {describe(ok)}")
    return flags_if_any(~ok if failed is None else ~ok | failed)


def flags_if_any(failed: Flags) -> Flags | None:
    return failed.reshape(-1) if np.count_nonzero(failed) else None  # quicker than .any() on a few rows


def _with_zeros(name: str, value: object, failed: Flags, usual_width: int) -> object:
    """Replace the failed rows, which may have any length, by zeros as long as the first good row."""
    if value is None or _columns.binary(name, value).count is None:
        return bytes(usual_width)
    rows = _columns.to_bytes(value)
    zeros = bytes(usual_width if failed.all() else len(rows[failed.argmin()] or bytes(usual_width)))
    return [zeros if bad else row for row, bad in zip(rows, failed.tolist(), strict=True)]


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


class Mask:
    """The `mask` of `where`: a bool for each row, or one for all."""

    name = "mask"

    def __init__(self, value: object) -> None:
        if is_masked_array(value) and np.ma.is_masked(value):
            raise ValueError("mask must have a flag for every row, but some are masked")
        if isinstance(value, Checked):
            raise TypeError("mask must be a bool or a column of bools, got a Checked: pass its .ok")
        flags = np.asarray(list(value) if isinstance(value, Iterator) else value)
        if flags.ndim > 1 or (flags.size and flags.dtype != np.bool_):
            raise TypeError(f"mask must be a bool or a column of bools, got {describe(flags)}")
        self.count: int | None = len(flags) if flags.ndim else None
        self.flags: Flags = flags.reshape(-1) != 0  # a private copy, whose bytes are 0 or 1

    def rows(self, chunk: Chunk) -> Flags:
        return self.flags if self.count is None else self.flags[chunk.start : chunk.stop]

    def failed_among(self, count: int | None, if_true: Operand, if_false: Operand) -> Flags:
        """Return the flags of the result, whose row has failed only if the one chosen has."""
        true_ok, false_ok = (ok_of(count, failed_in_any(count, side)) for side in (if_true, if_false))
        return (self.flags & ~true_ok) | (~self.flags & ~false_ok)


def failed_in_any(count: int | None, *operands: Operand) -> Flags | None:
    """Return the flags of a result, whose row has failed if it has in any operand, or None if none has."""
    marked = [operand.failed for operand in operands if operand.failed is not None]
    if not marked:
        return None
    failed = np.zeros(1 if count is None else count, np.bool_)
    for flags in marked:
        failed |= flags
    return failed


def ok_of(count: int | None, failed: Flags | None) -> Flags:
    """Return a flag for each row, or one for a single value, that is set unless the row has failed."""
    return np.ones(1 if count is None else count, np.bool_) if failed is None else ~failed
