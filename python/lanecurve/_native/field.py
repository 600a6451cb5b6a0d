"""The kernels of field elements, in csrc/api/field.h, and the columns that they work on.

The caller makes each sliced output, so that the chunks of a call can fill their parts of it in place.
"""

import collections
import functools
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._types import Bytes, Flags, Integers
from .buffers import aligned
from .extension import Backend, Worker, constant, pointer_to
from .structs import c_column, new_flags, new_rows, require

Operation: TypeAlias = Literal["add", "subtract", "multiply"]

# A fresh page costs more than the products that fill it, so the memory of a dead column serves the next one.
_SIZES_KEPT = 4
_BYTES_KEPT = 16 << 20  # of each size
_SMALLEST_KEPT = 4096


@functools.lru_cache(_SIZES_KEPT)
def _idle_memory(size: int) -> collections.deque[Bytes]:
    return collections.deque(maxlen=_BYTES_KEPT // size)


class Sliced:
    """`count` elements in the lanes of one back end. The lanes past the last row repeat it."""

    __slots__ = ("_idle", "_memory", "_whole", "backend", "count")

    def __init__(self, backend: Backend, count: int, memory: Bytes, whole: "Sliced | None" = None) -> None:
        self._idle: collections.deque[Bytes] | None = None  # where the memory goes afterwards
        self._whole = whole  # the column that this is a part of, which must live as long
        self.backend, self.count, self._memory = backend, count, memory

    @classmethod
    def empty(cls, backend: Backend, count: int) -> "Sliced":
        """Room with any content, which a kernel must fill."""
        size = -(-count // backend.lanes) * backend._c.field_vector_size
        if size < _SMALLEST_KEPT:
            return cls(backend, count, aligned(size))
        idle = _idle_memory(size)
        try:
            column = cls(backend, count, idle.pop())
        except IndexError:
            column = cls(backend, count, aligned(size))
        column._idle = idle
        return column

    def __del__(self) -> None:
        if self._idle is not None:
            self._idle.append(self._memory)
            del self._memory  # another finalizer could still reach this column, and must not read a new one's

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, rows: slice) -> "Sliced":
        """A chunk's rows, in the same memory."""
        lanes, size = self.backend.lanes, self.backend._c.field_vector_size
        require(0 <= rows.start <= rows.stop <= self.count and rows.start % lanes == 0, "whole vectors")
        memory = self._memory[rows.start // lanes * size : -(-rows.stop // lanes) * size]
        return Sliced(self.backend, rows.stop - rows.start, memory, self)

    def _words(self) -> NDArray[np.uint64]:
        """A view with the axes vector, limb and lane. It must not outlive the column."""
        return self._memory.view(np.uint64).reshape(-1, self.backend._c.field_limbs, self.backend.lanes)

    def limbs(self) -> NDArray[np.uint64]:
        return self._words().copy()

    def take(self, rows: Integers) -> "Sliced":
        """A new column of these rows, which the caller has checked."""
        lanes, out = self.backend.lanes, Sliced.empty(self.backend, len(rows))
        padded = np.append(rows, rows[-1:].repeat(-len(rows) % lanes)).reshape(-1, lanes)
        out._words()[:] = self._words()[padded // lanes, :, padded % lanes].transpose(0, 2, 1)
        return out


def _c_input(worker: Worker, column: Sliced, count: int) -> list[tuple[Any, int]]:
    """An lc_column. One of a single row stretches."""
    require(column.backend is worker.backend, "elements of its own back end")
    require(column.count in (1, count), "columns of equal lengths")
    return [(pointer_to(column._memory), 0 if column.count == 1 else worker._c.field_vector_size)]


def _c_output(worker: Worker, column: Sliced) -> Bytes:
    require(column.backend is worker.backend, "elements of its own back end")
    return column._memory


def read(worker: Worker, out: Sliced, rows: Bytes) -> Flags:
    """Return whether each row of 32 bytes is below p."""
    require(len(rows) == out.count, "columns of equal lengths")
    canonical = new_flags(count := out.count)
    worker._call(worker._c.field.read, count, _c_output(worker, out), canonical, c_column(rows, 32), count)
    return canonical


def write(worker: Worker, a: Sliced) -> Bytes:
    out = new_rows(count := a.count, 32)
    worker._call(worker._c.field.write, count, out, _c_input(worker, a, count), count)
    return out


def combine(worker: Worker, out: Sliced, a: Sliced, b: Sliced, operation: Operation) -> None:
    count, code = out.count, constant(f"LC_{operation.upper()}")
    inputs = _c_input(worker, a, count), _c_input(worker, b, count), code, count
    worker._call(worker._c.field.combine, count, _c_output(worker, out), *inputs)


def power(worker: Worker, out: Sliced, a: Sliced, exponent: int) -> None:
    require(2 <= exponent < 2**256, "an exponent from 2 to 2^256 - 1")
    count = out.count
    inputs = _c_input(worker, a, count), exponent.to_bytes(32, "little"), exponent.bit_length(), count
    worker._call(worker._c.field.power, count, _c_output(worker, out), *inputs)


def invert(worker: Worker, out: Sliced, a: Sliced) -> Flags:
    """Return whether each row has an inverse."""
    invertible = new_flags(count := out.count)
    inputs = _c_input(worker, a, count), count, worker._scratch()
    worker._call(worker._c.field.invert, count, _c_output(worker, out), invertible, *inputs)
    return invertible


def sqrt_ratio(worker: Worker, out: Sliced, u: Sliced, v: Sliced) -> Flags:
    """Return whether each u / v is a square."""
    was_square = new_flags(count := out.count)
    inputs = _c_input(worker, u, count), _c_input(worker, v, count), count
    worker._call(worker._c.field.sqrt_ratio, count, _c_output(worker, out), was_square, *inputs)
    return was_square


def select(worker: Worker, out: Sliced, a: Sliced, b: Sliced, flags: Flags) -> None:
    require(len(flags) in (1, out.count), "columns of equal lengths")
    count, chosen = out.count, c_column(flags.view(np.uint8).reshape(-1, 1), 1)
    inputs = chosen, _c_input(worker, a, count), _c_input(worker, b, count), count
    worker._call(worker._c.field.select, count, _c_output(worker, out), *inputs)


def are_equal(worker: Worker, a: Sliced, b: Sliced) -> Flags:
    flags = new_flags(count := b.count if a.count == 1 else a.count)
    inputs = _c_input(worker, a, count), _c_input(worker, b, count), count
    worker._call(worker._c.field.equal, count, flags, *inputs)
    return flags


def are_negative(worker: Worker, a: Sliced) -> Flags:
    flags = new_flags(count := a.count)
    worker._call(worker._c.field.is_negative, count, flags, _c_input(worker, a, count), count)
    return flags
