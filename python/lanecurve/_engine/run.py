"""Running a function over the chunks of a call, on threads, with progress and Ctrl-C.

Threads end with their call, so a later fork finds none running. The calling thread works too.
"""

from __future__ import annotations  # or each use of `chunked` would spend microseconds on its types

import collections
import concurrent.futures
import contextlib
import functools
import itertools
import threading
from collections.abc import Callable, Iterator
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from .._checks import require
from .._native import Backend, Stopped, Worker, buffers, wait_for
from . import settings

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Array = TypeVar("_Array", bound="np.ndarray[Any, Any]")


class Chunk(Worker):
    """A worker, and the rows from `start` to `stop` that it is to do now."""

    start = stop = 0

    @property
    def size(self) -> int:
        return self.stop - self.start


def chunked(
    rows: int, *, rows_per_thread: int = 256
) -> Callable[
    [Callable[Concatenate[Chunk, _Arguments], _Result]],
    Callable[Concatenate[int | None, _Arguments], _Result],
]:
    """Turn `step(chunk, ...)` into `function(count, ...)`, which covers `count` rows with even chunks.

    The step returns an array with a row for each row of the chunk, or a tuple of such arrays, or None. The
    function returns the same for all rows. A count of None, for single values, is one row; a count of 0 is
    one empty chunk. Chunks have at most `rows` rows and run in any order. A thread is added for every
    `rows_per_thread`, which should be about a millisecond of work.
    """

    def decorate(
        step: Callable[Concatenate[Chunk, _Arguments], _Result],
    ) -> Callable[Concatenate[int | None, _Arguments], _Result]:
        @functools.wraps(step)
        def function(count: int | None, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
            total = 1 if count is None else count
            most_threads = total // rows_per_thread
            threads = min(settings.current_threads(), most_threads) if most_threads > 1 else 1
            progress = settings.current_progress() if count else False
            if threads == 1 and total <= rows and progress is False:  # nothing to share, join or report
                with buffers.borrowed() as own:
                    chunk = Chunk(settings.current_backend(), own)
                    chunk.stop = total
                    outputs = step(chunk, *args, **kwargs)
                _parts(outputs, total)
                return outputs
            call = _Call(lambda chunk: step(chunk, *args, **kwargs), total, rows, threads)
            with _reporter(progress, total) as report:
                outputs = call.run(report)
            return outputs

        return function

    return decorate


def result(count: int | None, rows: _Array) -> _Array:
    """Drop the row axis if every input was a single value."""
    single: _Array = rows[0] if count is None else rows
    return single


@contextlib.contextmanager
def pinned_worker(backend: Backend | None = None) -> Iterator[Worker]:
    """A worker to build tables with. Calls inside the block use its back end, as no other can read them."""
    backend = backend or settings.current_backend()
    with settings.scope(backend), buffers.borrowed() as own:
        yield Worker(backend, own)


def _parts(outputs: Any, size: int) -> tuple[Any, ...]:
    """The arrays that a step returned. Raises unless each has `size` rows."""
    parts = () if outputs is None else outputs if isinstance(outputs, tuple) else (outputs,)
    for part in parts:
        if len(part) != size:
            raise RuntimeError(f"a step gave {len(part)} rows for a chunk of {size}")
    return parts


def _edges(backend: Backend, total: int, most_rows: int, threads: int) -> list[int]:
    """Where chunks begin and end: as many for each thread, and whole vectors in all but the last."""
    chunks = max(threads * -(-total // (threads * most_rows)), 1)
    vectors = -(-total // backend.lanes)
    return [min(vectors * i // chunks * backend.lanes, total) for i in range(chunks + 1)]


@contextlib.contextmanager
def _reporter(progress: settings.Progress | bool, total: int) -> Iterator[settings.Progress | None]:
    if progress is True:
        with require("tqdm.auto", "progress").tqdm(total=total, unit="row", unit_scale=True) as bar:
            yield lambda done, _: bar.update(done - bar.n)
    else:
        yield None if progress is False else progress


class _Call:
    """The chunks of one call that wait for a thread, and the outputs of those that are done."""

    def __init__(self, step: Callable[[Chunk], Any], total: int, most_rows: int, threads: int) -> None:
        self._step, self._total, self._threads = step, total, threads
        self._backend = settings.current_backend()
        self._waiting = collections.deque(
            itertools.pairwise(_edges(self._backend, total, most_rows, threads))
        )
        self._unreported: collections.deque[int] = collections.deque()  # the sizes of finished chunks
        self._done = 0
        self._stop = threading.Event() if threads > 1 else None
        self._outputs: Any = None
        self._lock = threading.Lock()

    def run(self, report: settings.Progress | None) -> Any:
        def tell() -> None:
            while self._unreported:
                self._done += self._unreported.popleft()
                if report is not None:
                    report(self._done, self._total)

        with self._helpers(tell):
            self._serve(tell)
        tell()
        if self._done != self._total:  # a row that no step wrote must never pass for a result
            raise RuntimeError(f"only {self._done} of {self._total} rows were done")
        return self._outputs

    @contextlib.contextmanager
    def _helpers(self, while_waiting: Callable[[], None]) -> Iterator[None]:
        """Let the other threads serve during the block. Then wait for them, and raise the error of any."""
        if self._stop is None:
            yield
            return
        with contextlib.ExitStack() as stack:
            futures = []
            # No thread can start once the interpreter is shutting down. The caller then does every chunk.
            with contextlib.suppress(RuntimeError):
                pool = concurrent.futures.ThreadPoolExecutor(self._threads - 1, "lanecurve")
                stack.enter_context(pool)
                stack.callback(self._stop.set)
                for _ in range(self._threads - 1):
                    futures.append(pool.submit(self._serve, lambda: None))
            yield
            for future in futures:
                wait_for(future, while_waiting)

    def _serve(self, after_chunk: Callable[[], None]) -> None:
        """Do chunks until none is left, or until another thread fails."""
        try:
            with buffers.borrowed() as own:
                chunk = Chunk(self._backend, own, self._stop)
                while self._take_next(chunk):
                    self._keep(chunk, self._step(chunk))
                    self._unreported.append(chunk.size)
                    after_chunk()
        except Stopped:
            pass
        except BaseException:
            if self._stop is not None:
                self._stop.set()
            raise

    def _take_next(self, chunk: Chunk) -> bool:
        chunk.check()
        try:
            chunk.start, chunk.stop = self._waiting.popleft()
        except IndexError:
            return False
        return True

    def _keep(self, chunk: Chunk, outputs: Any) -> None:
        if outputs is None:
            return
        parts, several = _parts(outputs, chunk.size), isinstance(outputs, tuple)
        if chunk.size == self._total:
            self._outputs = outputs
            return
        with self._lock:
            if self._outputs is None:
                made = tuple(np.empty((self._total, *part.shape[1:]), part.dtype) for part in parts)
                self._outputs = made if several else made[0]
        for whole, part in zip(self._outputs if several else (self._outputs,), parts, strict=True):
            whole[chunk.start : chunk.stop] = part
