"""Run tasks on this machine's threads while the calling thread, which alone hears Ctrl-C, makes the next."""

import contextvars
import itertools
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from lanecurve import _engine, _native, options

_Shared = TypeVar("_Shared")
_Result = TypeVar("_Result")


def thread_map(
    shared: _Shared, tasks: Iterable[Callable[[_Shared], _Result]], most_at_once: int | None = None
) -> Generator[_Result, None, None]:
    """The result of each `task(shared)`, in order. The tasks that run at once divide the threads.

    An error in making a task takes that task's turn, so the number of threads never decides which is raised.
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

    def watch(done: int, total: int) -> None:
        if abandoned.is_set():
            raise CancelledError

    def run(task: Callable[[_Shared], _Result]) -> _Result:
        with options(threads=threads // at_once, progress=watch):
            return task(shared)

    pending: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(at_once, "lanecurve-ballots")
    try:
        for task in tasks:
            pending.append(pool.submit(contextvars.copy_context().run, run, task))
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
    """During the block, another thread makes the tasks that `thread_map` would first wait for.

    What is yielded gives all the tasks, and is for after the block. Making one must not wait without end.
    """
    threads, tasks = _engine.current().threads, _failing_in_turn(tasks)
    first: deque[Callable[[_Shared], _Result]] = deque()
    with ThreadPoolExecutor(1, "lanecurve-ballots") as pool:
        if threads > 1:
            wanted = itertools.islice(tasks, min(threads, most_at_once))
            pool.submit(contextvars.copy_context().run, first.extend, wanted)
        yield itertools.chain(_emptying(first), tasks)


def _failing_in_turn(
    tasks: Iterable[Callable[[_Shared], _Result]],
) -> Iterator[Callable[[_Shared], _Result]]:
    def fail(error: Exception, _: _Shared) -> _Result:
        raise error

    try:
        yield from tasks
    except Exception as error:
        yield partial(fail, error)


def _emptying(items: deque[_Result]) -> Iterator[_Result]:
    """Let go of each item as it is given, since a task holds its rows."""
    while items:
        yield items.popleft()
