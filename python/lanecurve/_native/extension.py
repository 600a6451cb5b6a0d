"""The compiled extension, its back ends, and what a thread needs to call their kernels."""

import concurrent.futures
import functools
import importlib
import itertools
import threading
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from .._types import Bytes, Flags, Integers
from .buffers import Buffers, aligned

_T = TypeVar("_T")

_POLL_SECONDS = 0.05
_LONG_MESSAGE = 16 << 20  # hashing more than this in one call would keep Ctrl-C waiting


@functools.cache
def core() -> Any:
    """Load the extension on first use, so that `lanecurve.reference` works without it."""
    return importlib.import_module("lanecurve._core")


@functools.cache
def constant(name: str) -> int:
    """The value of an enumerator of the header."""
    return int(getattr(core().lib, name))


@functools.cache
def size_of(ctype: str) -> int:
    return int(core().ffi.sizeof(ctype))


@functools.cache
def offset_of(ctype: str, field: str) -> int:
    return int(core().ffi.offsetof(ctype, field))


@functools.cache
def from_buffer() -> Callable[[Any], Any]:
    ffi = core().ffi
    return functools.partial(ffi.from_buffer, ffi.typeof("void *"))


def pointer_to(buffer: Any) -> Any:
    """cffi refuses an array that is not contiguous. The pointer keeps the buffer alive."""
    return from_buffer()(buffer)


def invoke(kernel: Any, *arguments: Any) -> Any:
    """Arrays go as pointers. A list that holds a tuple or dict goes as a pointer to that struct."""
    return kernel(*[pointer_to(value) if isinstance(value, np.ndarray) else value for value in arguments])


class Spans(NamedTuple):
    """A run of messages, ready for C: message i is `data[starts[i] : starts[i] + lengths[i]]`."""

    data: Bytes  # 1-D and contiguous
    starts: Integers  # (k,), contiguous and private; every span lies inside data
    lengths: Integers  # (k,), contiguous and private; 0 for a missing row
    present: Flags | None


class Backend:
    """One table of kernels, and the tables of the base point in its own form, built on first use."""

    def __init__(self, table: Any) -> None:
        self._c = self._address = table  # a profile puts a stand-in for the first
        self.name: str = core().ffi.string(table.name).decode()
        self.lanes: int = table.lanes
        self._bases: dict[str, Bytes] = {}

    def _base(self, kind: Literal["public", "secret"]) -> Bytes:
        # No lock, which a fork could leave held: threads that race build the same bytes.
        if kind not in self._bases:
            table = aligned(getattr(self._c, f"{kind}_base_size"))
            invoke(getattr(self._c, f"build_{kind}_base"), table, aligned(self._c.scratch_size))
            self._bases.setdefault(kind, table)
        return self._bases[kind]


@functools.cache
def cpu_features() -> int:
    return int(core().lib.lc_cpu_features())


def supported_backends(features: int | None = None) -> list[Backend]:
    """The back ends that these features can run, fastest first. The default is this CPU's features."""
    lib = core().lib
    features = cpu_features() if features is None else features
    tables = (lib.lc_backend_at(features, index) for index in itertools.count())
    return [Backend(table) for table in itertools.takewhile(bool, tables)]


class Stopped(Exception):
    """Unwinds a worker whose call has already failed on another thread."""


def wait_for(future: "concurrent.futures.Future[_T]", meanwhile: Callable[[], None]) -> _T:
    """Wait in short turns: a signal that went to another thread does not end a wait."""
    while concurrent.futures.wait([future], _POLL_SECONDS).not_done:
        meanwhile()
    return future.result()


class Worker:
    """What one thread needs to call kernels: a back end, its own buffers, and a signal to stop."""

    def __init__(self, backend: Backend, buffers: Buffers, stop: threading.Event | None = None) -> None:
        self.backend = backend
        self.buffers = buffers
        self._c = backend._c
        self._stop = stop

    def check(self) -> None:
        if self._stop is not None and self._stop.is_set():
            raise Stopped

    def _scratch(self) -> Bytes:
        return self.buffers.get("scratch", self._c.scratch_size)

    def _work(self) -> Bytes:
        return self.buffers.get("work", self._c.work_size)

    def _rows(self, count: int, width: int, purpose: str | None) -> Bytes:
        """Rows with any content: in the buffer for this purpose, or in memory of their own."""
        size = count * width
        return (aligned(size) if purpose is None else self.buffers.get(purpose, size)).reshape(count, width)

    def _call(self, kernel: Any, count: int, *arguments: Any) -> Any:
        """Call a kernel on `count` rows, unless there are none."""
        self.check()
        return invoke(kernel, *arguments) if count else None

    def _hash(self, kernel: Any, messages: Spans, *arguments: Any) -> None:
        """Call a kernel that hashes. A huge message runs on its own thread, so that Ctrl-C is heard."""
        if not len(messages.lengths) or messages.lengths[0] <= _LONG_MESSAGE:
            self._call(kernel, len(messages.lengths), *arguments)
            return
        try:
            pool = concurrent.futures.ThreadPoolExecutor(1, "lanecurve")
            future = pool.submit(invoke, kernel, *arguments)
        except RuntimeError:  # no thread can be had once the interpreter is shutting down
            invoke(kernel, *arguments)
        else:
            pool.shutdown(wait=False)
            wait_for(future, self.check)
