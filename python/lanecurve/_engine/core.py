"""The only module that touches cffi: back ends, their memory, and running a call in chunks on threads."""

import contextlib
import functools
import importlib
import os
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .._columns import Spans
from .._types import Bytes
from .workers import Progress, Watch, detach, share

_Array = TypeVar("_Array", bound="np.ndarray[Any, Any]")

_FOR_ONE_ROW = {"avx512ifma": "avx2", "avx512": "avx2", "sse2": "portable", "neon": "portable"}
_LONG_MESSAGE = 16 << 20  # hashing more than this in one call would keep Ctrl-C waiting
# A thread pays from about a millisecond of work: so many ladders, or so many products from a table.
_ROWS_PER_THREAD = 256
TABLED_ROWS_PER_THREAD = 1536


@functools.cache
def _core() -> Any:
    """Load the extension on first use, so that `lanecurve.reference` works without it."""
    return importlib.import_module("lanecurve._core")


class Struct(NamedTuple):
    """An argument that C takes as a pointer to the struct `ctype`."""

    ctype: str
    fields: dict[str, Any]


def messages_struct(spans: Spans) -> Struct:
    return Struct("lc_messages *", {"data": spans.data, "starts": spans.starts, "lengths": spans.lengths})


def constant(name: str) -> int:
    return int(getattr(_core().lib, name))


def _lower(value: Any, alive: list[Any]) -> Any:
    """A struct does not keep what it points to, so `alive` does."""
    if isinstance(value, np.ndarray):
        value = _core().ffi.from_buffer("void *", value)
    elif isinstance(value, Struct):
        value = _core().ffi.new(
            value.ctype, {name: _lower(field, alive) for name, field in value.fields.items()}
        )
    alive.append(value)
    return value


def call(kernel: Any, *arguments: Any) -> Any:
    """Call a kernel without the GIL. Arrays go as pointers; cffi refuses any that is not contiguous."""
    alive: list[Any] = []
    return kernel(*[_lower(argument, alive) for argument in arguments])


def memory(size: int) -> Bytes:
    """Uninitialised bytes, aligned as the kernels need."""
    ffi = _core().ffi
    raw = np.empty(size + 63, np.uint8)
    skip = -int(ffi.cast("uintptr_t", ffi.from_buffer(raw))) % 64
    return raw[skip : skip + size]


def random_rows(count: int, width: int) -> Bytes:
    """Fresh randomness from the operating system, drawn in pieces so that Ctrl-C is heard."""
    rows = np.empty((count, width), np.uint8)
    for start in range(0, count, 1 << 16):
        piece = rows[start : start + (1 << 16)]
        piece[:] = np.frombuffer(os.urandom(piece.size), np.uint8).reshape(piece.shape)
    return rows


class Backend:
    """One table of kernels, and the tables of the base point in its own form, built on first use."""

    def __init__(self, table: Any) -> None:
        self.c = table
        self.name: str = _core().ffi.string(table.name).decode()
        self._bases: dict[str, Bytes] = {}

    def scratch(self) -> Bytes:
        return memory(self.c.scratch_size)

    def for_one_row(self) -> "Backend":
        """Only avx2 spreads one row over its lanes. Without it, a row alone is quickest in one lane."""
        return available()[_FOR_ONE_ROW[self.name]] if self.name in _FOR_ONE_ROW else self

    def _base(self, kind: str) -> Bytes:
        # No lock, which a fork could leave held: threads that race build the same bytes.
        if kind not in self._bases:
            table = memory(getattr(self.c, f"{kind}_base_size"))
            call(getattr(self.c, f"build_{kind}_base"), table, self.scratch())
            self._bases.setdefault(kind, table)
        return self._bases[kind]

    @property
    def public_base(self) -> Bytes:
        return self._base("public")

    @property
    def secret_base(self) -> Bytes:
        return self._base("secret")


@functools.cache
def available() -> dict[str, Backend]:
    """The back ends that this CPU can run, fastest first."""
    lib = _core().lib
    features = lib.lc_cpu_features()
    found: list[Backend] = []
    while table := lib.lc_backend_at(features, len(found)):
        found.append(Backend(table))
    return {backend.name: backend for backend in found}


def backend_named(name: str, source: str) -> Backend:
    if name not in available():
        raise ValueError(
            f"{source} must be a back end that this CPU can run ({', '.join(available())}), got {name!r}"
        )
    return available()[name]


class Settings(NamedTuple):
    """What `options` has set. None leaves the choice to the environment."""

    backend: Backend | None = None
    threads: int | None = None
    progress: Progress | bool = False


SETTINGS: ContextVar[Settings] = ContextVar("lanecurve.settings", default=Settings())  # noqa: B039 (immutable)


def current_backend() -> Backend:
    if chosen := SETTINGS.get().backend:
        return chosen
    if name := os.environ.get("LANECURVE_BACKEND"):
        return backend_named(name, "LANECURVE_BACKEND")
    return next(iter(available().values()))


@contextlib.contextmanager
def scope(settings: Settings) -> Iterator[None]:
    token = SETTINGS.set(settings)
    try:
        yield
    finally:
        SETTINGS.reset(token)


@contextlib.contextmanager
def one_backend() -> Iterator[None]:
    """For a call that makes tables before it runs: they fit one back end, and the environment may change."""
    with scope(SETTINGS.get()._replace(backend=current_backend())):
        yield


def current_threads() -> int:
    if chosen := SETTINGS.get().threads:
        return chosen
    if text := os.environ.get("LANECURVE_THREADS", "").strip():
        if not text.isdecimal() or int(text) < 1:
            raise ValueError(f"LANECURVE_THREADS must be a whole number from 1 up, got {text!r}")
        return int(text)
    # This one is OpenMP's: it may be a list, and a value that we cannot read is not ours to refuse.
    text = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if text.isdecimal() and int(text):
        return int(text)
    from .machine import usable_cores

    return usable_cores()


class Direct:
    """One thread's means for one row at a time, with every pointer made in advance."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        kernels = backend.c.single
        self.verify, self.sign = kernels.verify_vartime, kernels.sign
        self.exchange = {"x25519": kernels.x25519, "kummer": kernels.kummer}
        self.pointer = functools.partial(_core().ffi.from_buffer, _core().ffi.typeof("void *"))
        self.public_keys = {
            "ed25519": backend.c.ed25519.public_keys,
            "x25519": backend.c.exchange.x25519_public_keys,
        }
        self.scratch = self.pointer(backend.scratch())

    def __getattr__(self, table: str) -> Any:
        """Point to `public_base` or `secret_base` on first use, without the lock of a cached_property."""
        pointer = self.__dict__[table] = self.pointer(getattr(self._backend, table))
        return pointer


_DIRECTS = threading.local()


def direct() -> Direct:
    backend, own = current_backend(), _DIRECTS.__dict__
    if backend.name not in own:
        own[backend.name] = Direct(backend.for_one_row())
    found: Direct = own[backend.name]
    return found


class Worker:
    """One thread's means for a chunk: the back end, scratch memory, and calls that heed an interruption."""

    def __init__(self, backend: Backend, watch: Watch) -> None:
        self.backend = backend
        self.c = backend.c
        self.scratch = backend.scratch()
        self._watch = watch

    def call(self, kernel: Any, *arguments: Any) -> Any:
        """Run one step, which should take no more than about 50 ms."""
        self._watch.check()
        return call(kernel, *arguments)

    def call_on(self, spans: Spans, kernel: Any, *arguments: Any) -> None:
        """Run a step that hashes these messages. One huge message cannot be cut, so it is only waited for."""
        if spans.lengths[0] > _LONG_MESSAGE:
            detach(lambda: call(kernel, *arguments), self._watch)
        else:
            self.call(kernel, *arguments)


def run(
    count: int | None,
    task: Callable[[Worker, int, int], None],
    *,
    chunk: int,
    rows_per_thread: int = _ROWS_PER_THREAD,
) -> None:
    """Call task(worker, start, stop) on even chunks of at most `chunk` rows that cover all `count`.

    A count of None, for single values, is one row. No two chunks overlap, and they run in any order.
    """
    backend = current_backend()
    total = 1 if count is None else count
    threads = min(current_threads(), total // rows_per_thread) if total >= 2 * rows_per_thread else 1
    chunks = threads * -(-total // (threads * chunk))
    lanes = backend.c.lanes
    vectors = -(-total // lanes)
    edges = [min(vectors * i // chunks * lanes, total) for i in range(chunks + 1)] if total else []

    def work(watch: Watch, start: int, stop: int) -> None:
        task(Worker(backend, watch), start, stop)

    share(work, edges, threads, False if count is None else SETTINGS.get().progress)


def output(count: int | None, *shape: int, dtype: type = np.uint8) -> Any:
    """An array for the results of `run`."""
    return np.empty((1 if count is None else count, *shape), dtype)


def result(count: int | None, rows: _Array) -> _Array:
    """Drop the row axis if every input was a single value."""
    single: _Array = rows[0] if count is None else rows
    return single
