"""The loops of csrc/api/bench.h, and a stopwatch around every kernel."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from .._types import Bytes
from .buffers import aligned
from .extension import Backend, constant, core, cpu_features, pointer_to
from .structs import require

# The bits of csrc/cpu.h, lowest first.
_FEATURES = ("avx2", "avx512f", "avx512ifma", "sha", "avx512vl", "avx_ifma")

# Takes a kernel's name and the kernel, and gives what is to be called in its place.
Wrapper = Callable[[str, Callable[..., Any]], Callable[..., Any]]


def compiler(backend: Backend) -> str:
    name: str = core().ffi.string(backend._c.bench.compiler).decode()
    return name.strip()


def feature_names() -> list[str]:
    return [name for bit, name in enumerate(_FEATURES) if cpu_features() >> bit & 1]


class Loops:
    """One back end's loops, with every pointer made in advance. For one thread."""

    def __init__(self, backend: Backend) -> None:
        self.result: Bytes = np.zeros(32, np.uint8)  # of the last loop that ran
        self._repeat = backend._c.bench.repeat_vartime
        memory = backend._base("public"), backend._base("secret"), aligned(backend._c.scratch_size)
        self._memory = list(map(pointer_to, memory))

    def call(self, loop: str, count: int) -> Callable[[], None]:
        """A function that runs LC_LOOP_`loop` so many times."""
        require(0 < count < 2**32, "a count of 32 bits")
        number = constant(f"LC_LOOP_{loop}")
        return functools.partial(self._repeat, pointer_to(self.result), number, count, *self._memory)


class _Wrapped:
    """Stands in for a table of kernels, or for the library, and gives each of its functions wrapped."""

    def __init__(self, table: Any, prefix: str, wrap: Wrapper) -> None:
        self._table, self._prefix, self._wrap = table, prefix, wrap

    def __getattr__(self, name: str) -> Any:
        value, ffi = getattr(self._table, name), core().ffi
        kind = ffi.typeof(value).kind if isinstance(value, ffi.CData) else None
        if kind == "struct" or isinstance(value, _Wrapped):
            value = _Wrapped(value, f"{self._prefix}{name}.", self._wrap)
        elif kind == "function" or (kind is None and callable(value)):
            value = self._wrap(self._prefix + name, value)
        setattr(self, name, value)  # so that the next look-up does not come here
        return value


@contextlib.contextmanager
def wrapping_kernels(backends: Iterable[Backend], wrap: Wrapper) -> Iterator[None]:
    """Inside the block, every thread finds wrapped kernels. Afterwards they are the plain ones again."""
    with contextlib.ExitStack() as restore:
        for owner, name in [(core(), "lib"), *((backend, "_c") for backend in backends)]:
            table = getattr(owner, name)
            restore.callback(setattr, owner, name, table)
            setattr(owner, name, _Wrapped(table, "", wrap))
        yield
