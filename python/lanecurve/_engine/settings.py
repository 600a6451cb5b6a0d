"""Choosing the back end, the threads and the progress report."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from .._checks import whole_number
from . import core as _engine
from .workers import Progress


def backends() -> list[str]:
    """Return the names of the back ends that this CPU can run, fastest first.

    >>> "portable" in backends()
    True
    """
    return list(_engine.available())


def options(
    *, backend: str | None = None, threads: int | None = None, progress: Progress | bool | None = None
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
    chosen = None if backend is None else _engine.backend_named(backend, "backend")
    limit = None if threads is None else whole_number("threads", threads, least=1)
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise TypeError(f"progress must be True, False or a callable, got {type(progress).__name__}")
    return _scope(chosen, limit, progress)


@contextlib.contextmanager
def _scope(
    backend: _engine.Backend | None, threads: int | None, progress: Progress | bool | None
) -> Iterator[None]:
    outer = _engine.SETTINGS.get()
    report = outer.progress if progress is None else progress
    with _engine.scope(_engine.Settings(backend or outer.backend, threads or outer.threads, report)):
        yield


class Current(NamedTuple):
    backend: str
    threads: int


def current() -> Current:
    """What a large call would use here and now."""
    return Current(_engine.current_backend().name, _engine.current_threads())
