"""Field elements in the lanes of whichever back end is current, and how a kernel runs over them."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

from .. import _native
from .._engine import Chunk, Worker, chunked, current_backend, pinned_worker
from .._types import Bytes, Flags
from .operands import Operand

Sliced: TypeAlias = _native.field.Sliced
_Result = TypeVar("_Result")

_PRODUCTS_PER_CHUNK = 1 << 17  # about a millisecond


def _on_chunk(chunk: Chunk, kernel: Callable[..., _Result], *arguments: Any) -> _Result:
    """Call the kernel on the chunk's rows of each column. One of a single row stretches."""
    rows = slice(chunk.start, chunk.stop)
    parts = (a[rows] if isinstance(a, Sliced | np.ndarray) and len(a) > 1 else a for a in arguments)
    return kernel(chunk, *parts)


def run(count: int | None, kernel: Callable[..., _Result], *arguments: Any, cost: int = 1) -> _Result:
    """Call a function of `_native.field` on whole columns. A row takes about as long as `cost` products."""
    rows = _PRODUCTS_PER_CHUNK // cost
    if count is not None and count > rows:
        return chunked(rows, rows_per_thread=rows)(_on_chunk)(count, kernel, *arguments)
    # Setting up chunks would take as long as a few thousand products.
    with _native.buffers.borrowed() as buffers:
        return kernel(Worker(current_backend(), buffers), *arguments)


def room_for(count: int | None) -> Sliced:
    return Sliced.empty(current_backend(), 1 if count is None else count)


def sliced(rows: Bytes) -> tuple[Sliced, Flags]:
    """Return rows of 32 bytes in the lanes, and whether each is below p."""
    out = room_for(len(rows))
    return out, run(len(rows), _native.field.read, out, rows, cost=2)


def unsliced(column: Sliced) -> Bytes:
    """Return each row's 32 bytes. Only the back end that holds the limbs can read them."""
    with pinned_worker(column.backend):
        return run(column.count, _native.field.write, column, cost=2)


class Lanes:
    """The values of a column, which never change, sliced for each back end that has used them."""

    __slots__ = ("_forms", "first")

    def __init__(self, first: Sliced) -> None:
        self.first = first
        self._forms = {first.backend: first}

    def current(self) -> Sliced:
        backend = current_backend()
        if backend not in self._forms:
            self._forms[backend], _ = sliced(unsliced(self.first))
        return self._forms[backend]


class ElementOperand(Operand):
    """The rows of an `Elements`. A failed row holds some element too."""

    kind = "field element"
    cause = "a failed decoding or a division by 0"

    def __init__(self, name: str, count: int | None, lanes: Lanes, failed: Flags | None) -> None:
        super().__init__(name, count, failed)
        self.lanes = lanes
