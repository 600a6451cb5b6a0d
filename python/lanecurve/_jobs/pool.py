"""Run tasks on this machine's threads. The calling thread makes the next task, and handles Ctrl-C."""

import itertools
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from lanecurve import _engine, _native, options

_Shared = TypeVar("_Shared")
_Result = TypeVar("_Result")


def thread_map(
    shared: _Shared, tasks: Iterable[Callable[[_Shared], _Result]], most_at_once: int | None = None
) -> Generator[_Result, None, None]:
    """The result of each `task(shared)`, in order. The tasks that run at once share the threads.

    An error in making a task is raised only after the results of all earlier tasks. So a run stops with the
    same error on any number of threads.
    """
    threads = _engine.current().threads
    tasks = _failing_in_turn(tasks)
    first = deque(itertools.islice(tasks, min(threads, most_at_once or threads)))
    at_once = len(first)
    tasks = itertools.chain(_emptying(first), tasks)
    if at_once <= 1:
        yield from (task(shared) for task in tasks)
        return
    abandoned = threading.Event()

    def run(task: Callable[[_Shared], _Result]) -> _Result:
        with options(threads=threads // at_once, progress=lambda *_: _engine.stop_if_abandoned()):
            return task(shared)

    pending: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(at_once, "lanecurve-job")
    try:
        for task in tasks:
            pending.append(pool.submit(_engine.context_until(abandoned).run, run, task))
            if len(pending) > at_once:
                yield _native.wait_for(pending.popleft(), lambda: None)
        while pending:
            yield _native.wait_for(pending.popleft(), lambda: None)
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def head_start(
    tasks: Iterable[Callable[[_Shared], _Result]], most_at_once: int
) -> Iterator[Iterator[Callable[[_Shared], _Result]]]:
    """The same tasks, made on another thread: one for each thread at once, and later one ahead of their use.

    Leaving the block waits for that thread, so making a task must not block for ever, as a pipe's read could.
    """
    threads, tasks = _engine.current().threads, _failing_in_turn(tasks)
    if threads == 1:
        yield tasks
        return
    abandoned = threading.Event()
    pool, context = ThreadPoolExecutor(1, "lanecurve-decode"), _engine.context_until(abandoned)

    def make_next() -> Future[Callable[[_Shared], _Result] | None]:
        return pool.submit(context.run, lambda: next(tasks, None))

    def made() -> Iterator[Callable[[_Shared], _Result]]:
        while (task := _native.wait_for(pending.popleft(), lambda: None)) is not None:
            if not pending:
                pending.append(make_next())
            yield task

    try:
        pending = deque(make_next() for _ in range(min(threads, most_at_once)))
        yield made()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def _failing_in_turn(
    tasks: Iterable[Callable[[_Shared], _Result]],
) -> Iterator[Callable[[_Shared], _Result]]:
    """The same tasks. An error in making one becomes a last task, which raises that error."""

    def fail(error: Exception, _: _Shared) -> _Result:
        raise error

    try:
        yield from tasks
        return
    except Exception as error:
        last = partial(fail, error)
    # Not inside `except`: Python 3.10 can crash when it collects a generator that was left waiting there.
    yield last


def _emptying(items: deque[_Result]) -> Iterator[_Result]:
    """Remove each item as it is yielded, so that a finished task's rows can be freed."""
    while items:
        yield items.popleft()
