"""What `Points` and field `Elements` share: columns that never change, and carry their own failed rows."""

import operator
from collections.abc import Iterator
from typing import Any, ClassVar, TypeVar

import numpy as np

from .._checks import describe, is_masked_array
from .._engine import result
from .._types import Bytes, Checked, Flags
from .operands import ok_of

C = TypeVar("C", bound="ImmutableColumn")

_PICKLE_VERSION = 1


class ImmutableColumn:
    """A subclass holds the values, and gives `==`, indexing, and each row's encoding of 32 bytes."""

    __slots__ = ("_count", "_failed")
    __array_ufunc__ = None  # makes NumPy leave `array * column` to our own operators

    _noun: ClassVar[str]  # for one row, in errors

    _count: int | None  # None for a single value
    _failed: Flags | None  # None if no row has failed

    @classmethod
    def _decode(cls, encodings: object) -> Checked:
        raise NotImplementedError

    def _encodings(self) -> Bytes:
        """Encode every row, failed or not, as a new array (n, 32) even for a single value."""
        raise NotImplementedError

    def __getitem__(self: C, index: Any) -> C:
        raise NotImplementedError

    @property
    def ok(self) -> Flags:
        """A flag for each row, bool (n,), which is False where the row has failed."""
        return result(self._count, ok_of(self._count, self._failed))

    def __ne__(self, other: object) -> Flags:  # type: ignore[override]
        same: Any = self.__eq__(other)
        different: Flags = same if same is NotImplemented else ~same
        return different

    def __len__(self) -> int:
        if self._count is None:
            raise TypeError(f"a single {self._noun} has no rows")
        return self._count

    def __iter__(self: C) -> Iterator[C]:
        return map(self.__getitem__, range(len(self)))

    def _selection(self, index: Any) -> Any:
        """Turn a caller's index into one for the arrays. An integer becomes a list of one row."""
        if isinstance(index, bool | np.bool_) and self._count is None:  # as in point[ok]
            return slice(int(index))
        count = len(self)
        if isinstance(index, slice):
            return index
        if not isinstance(index, bool | np.bool_ | tuple) and not is_masked_array(index):
            array = np.asarray(index)
            if array.ndim == 0 and hasattr(index, "__index__"):
                if not -count <= (row := operator.index(index)) < count:
                    raise IndexError(f"row {row} is out of range for {count} {self._noun}s")
                return [row]
            if array.ndim == 1 and array.dtype == np.bool_ and len(array) != count:
                raise IndexError(f"the mask has {len(array)} rows, but there are {count} {self._noun}s")
            if array.ndim == 1 and (array.dtype.kind in "biu" or not array.size):
                return array if array.size else slice(0)
        raise TypeError(
            f"an index must be an integer, a slice, or a column of bools or integers, got {describe(index)}"
        )

    def _summary(self, failed_word: str) -> str:
        """For a `repr`, which shows no values, since they may be secret."""
        size = "single" if self._count is None else f"{self._count:,} row{'s' * (self._count != 1)}"
        return size if self._failed is None else f"{size}, {np.count_nonzero(self._failed):,} {failed_word}"

    def __getstate__(self) -> tuple[int, int | None, bytes, bytes]:
        """Store encodings. They can be checked, suit any back end, and hide how a value was computed."""
        encodings, failed = self._encodings(), ~ok_of(self._count, self._failed)
        encodings[failed] = 0xFF
        return _PICKLE_VERSION, self._count, encodings.tobytes(), np.packbits(failed).tobytes()

    def _unpickled(self: C, state: object, name: str) -> C:
        """Set the count and the failed rows, and return a column that holds the values."""
        match state:
            case (int(version), *_) if version != _PICKLE_VERSION:
                raise ValueError(
                    f"pickled {name} have format {version}, but this lanecurve reads {_PICKLE_VERSION}"
                )
            case (int(), int() | None as count, bytes(data), bytes(flags)) if len(data) == 32 * (
                1 if count is None else count
            ):
                decoded: C
                decoded, ok = self._decode(np.frombuffer(data, np.uint8).reshape(-1, 32))
                if np.packbits(~ok).tobytes() == flags:
                    self._count, self._failed = count, decoded._failed
                    return decoded
        raise ValueError(f"the pickle of these {name} is damaged")

    def __copy__(self: C) -> C:
        return self

    def __deepcopy__(self: C, memo: object) -> C:
        return self
