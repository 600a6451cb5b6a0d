"""Choosing the back end, the threads and the progress report."""

import contextlib
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import NamedTuple, TypeAlias

from .._checks import whole_number
from .._native import Backend
from .._types import BackendName
from .backends import fastest, named
from .machine import usable_cores

Progress: TypeAlias = Callable[[int, int], object]


class _Settings(NamedTuple):
    """What `options` has set. None leaves the choice to the environment."""

    backend: Backend | None = None
    threads: int | None = None
    progress: Progress | bool = False


_SETTINGS: ContextVar[_Settings] = ContextVar("lanecurve.settings", default=_Settings())  # noqa: B039 (immutable)

# For a variable that is not set, os.environ raises and catches two errors, which takes a tenth as long as a
# signature. So the dict behind it is asked first.
_VARIABLES = getattr(os.environ, "_data", os.environ)
_BACKEND_KEY = getattr(os.environ, "encodekey", str)("LANECURVE_BACKEND")


def options(
    *, backend: BackendName | None = None, threads: int | None = None, progress: Progress | bool | None = None
) -> contextlib.AbstractContextManager[None]:
    """Set options for the calls inside a `with` block, in this thread or task alone. None inherits.

    `backend` is one of `backends()`; any other is a ValueError. `threads` is the most that a call may use.
    `progress` is True for a tqdm bar, False for none, or a callable (rows_done, rows_total), which is called
    on the calling thread and may raise to stop the work.

    >>> from lanecurve import ed25519
    >>> with options(backend="portable", threads=1, progress=print):
    ...     pairs = ed25519.generate(3)
    3 3
    """
    chosen = None if backend is None else named(backend, "backend")
    limit = None if threads is None else whole_number("threads", threads, least=1)
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise TypeError(f"progress must be True, False or a callable, got {type(progress).__name__}")
    return scope(chosen, limit, progress)


@contextlib.contextmanager
def scope(
    backend: Backend | None, threads: int | None = None, progress: Progress | bool | None = None
) -> Iterator[None]:
    outer = _SETTINGS.get()
    report = outer.progress if progress is None else progress
    token = _SETTINGS.set(_Settings(backend or outer.backend, threads or outer.threads, report))
    try:
        yield
    finally:
        _SETTINGS.reset(token)


def current_backend() -> Backend:
    if chosen := _SETTINGS.get().backend:
        return chosen
    if _BACKEND_KEY in _VARIABLES and (name := os.environ.get("LANECURVE_BACKEND")):
        return named(name, "LANECURVE_BACKEND")
    return fastest()


def current_threads() -> int:
    if chosen := _SETTINGS.get().threads:
        return chosen
    if text := os.environ.get("LANECURVE_THREADS", "").strip():
        if not text.isdecimal() or int(text) < 1:
            raise ValueError(f"LANECURVE_THREADS must be a whole number from 1 up, got {text!r}")
        return int(text)
    # OpenMP's variable may be a list. It is set for other programs too, so an unreadable value is ignored.
    text = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return int(text) if text.isdecimal() and int(text) else usable_cores()


def current_progress() -> Progress | bool:
    return _SETTINGS.get().progress


class Current(NamedTuple):
    backend: str
    threads: int


def current() -> Current:
    """What a large call would use here and now."""
    return Current(current_backend().name, current_threads())
