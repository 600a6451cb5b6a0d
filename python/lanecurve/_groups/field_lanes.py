"""Field elements in the lanes of whichever back end is current, and how a kernel runs over them."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

from .. import _native
from .._engine import Chunk, Worker, chunked, current_backend, pinned_worker
from .._native import Backend
from .._types import Bytes, Flags
from .operands import Operand

Sliced: TypeAlias = _native.field.Sliced
_Result = TypeVar("_Result")

_PRODUCTS_PER_CHUNK = 1 << 17  # about a millisecond
_BYTES_COST = 2  # in products a row, to read or write 32 bytes


class Lanes:
    """The values of a column, which never change, sliced for each back end that has used them."""

    __slots__ = ("_first", "_forms")

    def __init__(self, first: Sliced) -> None:
        self._first = first
        self._forms = {first.backend: first}

    def encodings(self) -> Bytes:
        """Return each row's 32 bytes. Only the back end that wrote the limbs can read them."""
        return run(self._first.backend, self._first.count, _native.field.write, self._first, cost=_BYTES_COST)

    def sliced_for(self, backend: Backend) -> Sliced:
        if backend not in self._forms:
            out = Sliced.empty(backend, self._first.count)
            run(backend, out.count, _native.field.read, out, self.encodings(), cost=_BYTES_COST)
            self._forms[backend] = out
        return self._forms[backend]


def _on_chunk(chunk: Chunk, kernel: Callable[..., _Result], *arguments: Any) -> _Result:
    """Call the kernel on the chunk's rows of each column. One of a single row stretches."""
    rows = slice(chunk.start, chunk.stop)
    parts = (a[rows] if isinstance(a, Sliced | np.ndarray) and len(a) > 1 else a for a in arguments)
    return kernel(chunk, *parts)


def run(
    backend: Backend, count: int | None, kernel: Callable[..., _Result], *arguments: Any, cost: int = 1
) -> _Result:
    """Call a function of `_native.field` on whole columns. A row takes about as long as `cost` products."""
    ready = [a.sliced_for(backend) if isinstance(a, Lanes) else a for a in arguments]
    rows = _PRODUCTS_PER_CHUNK // cost
    if count is not None and count > rows:
        with pinned_worker(backend):
            return chunked(rows, rows_per_thread=rows)(_on_chunk)(count, kernel, *ready)
    # Setting up chunks would take as long as a few thousand products.
    with _native.buffers.borrowed() as buffers:
        return kernel(Worker(backend, buffers), *ready)


def computed(
    count: int | None, kernel: Callable[..., _Result], *arguments: Any, cost: int = 1
) -> tuple[Lanes, _Result]:
    """Return the new column that a kernel of the current back end fills, and any flags that it gives."""
    out = Sliced.empty(current_backend(), 1 if count is None else count)
    return Lanes(out), run(out.backend, count, kernel, out, *arguments, cost=cost)


def from_bytes(rows: Bytes) -> tuple[Lanes, Flags]:
    """Return rows of 32 bytes in the lanes, without their top bits, and whether each is below p."""
    return computed(len(rows), _native.field.read, np.ascontiguousarray(rows), cost=_BYTES_COST)


class ElementOperand(Operand):
    """The rows of an `Elements`. A failed row holds some element too."""

    kind = "field element"
    cause = "a failed decoding or a division by 0"

    def __init__(self, name: str, count: int | None, lanes: Lanes, failed: Flags | None) -> None:
        super().__init__(name, count, failed)
        self.lanes = lanes
