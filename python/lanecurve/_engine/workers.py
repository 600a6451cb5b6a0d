"""Threads and progress for the engine. Threads last for one call, so none is left to trouble a fork."""

import contextlib
import itertools
import queue
import threading
from collections.abc import Callable, Iterator
from typing import TypeAlias

from .._checks import require

Progress: TypeAlias = Callable[[int, int], object]

_POLL_SECONDS = 0.05


class _Abandoned(Exception):
    """Unwinds a worker whose call has already failed elsewhere."""


class Watch:
    """Lets the calling thread stop the workers between two steps."""

    stopped = False

    def check(self) -> None:
        if self.stopped:
            raise _Abandoned


Work: TypeAlias = Callable[[Watch, int, int], None]


@contextlib.contextmanager
def _reporter(progress: Progress | bool, total: int) -> Iterator[Progress]:
    if callable(progress):
        yield progress
    elif progress:
        with require("tqdm.auto", "progress").tqdm(total=total, unit="row", unit_scale=True) as bar:
            yield lambda done, _: bar.update(done - bar.n)
    else:
        yield lambda done, _: None


def _in_turn(work: Work, edges: list[int], finished: Callable[[int], None]) -> None:
    for start, stop in itertools.pairwise(edges):
        work(Watch(), start, stop)
        finished(stop - start)


def _on_threads(work: Work, edges: list[int], finished: Callable[[int], None], count: int) -> None:
    watch = Watch()
    waiting = list(itertools.pairwise(edges))[::-1]
    outcomes: queue.SimpleQueue[int | BaseException] = queue.SimpleQueue()

    def serve() -> None:
        while not watch.stopped:
            try:
                start, stop = waiting.pop()
            except IndexError:
                return
            try:
                work(watch, start, stop)
            except BaseException as error:
                outcomes.put(error)
                return
            outcomes.put(stop - start)

    threads = [threading.Thread(target=serve, name="lanecurve", daemon=True) for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        remaining = len(edges) - 1
        while remaining:
            try:
                outcome = outcomes.get(timeout=_POLL_SECONDS)  # a signal may have gone to another thread
            except queue.Empty:
                continue
            if isinstance(outcome, BaseException):
                raise outcome
            remaining -= 1
            finished(outcome)
    finally:
        watch.stopped = True
        for thread in threads:
            if thread.is_alive():
                thread.join()


def share(work: Work, edges: list[int], threads: int, progress: Progress | bool) -> None:
    """Run work(watch, start, stop) between each two edges. Progress is reported from the calling thread."""
    if not edges:
        return
    done, total = 0, edges[-1]
    with _reporter(progress, total) as report:

        def finished(rows: int) -> None:
            nonlocal done
            done += rows
            report(done, total)

        if threads == 1:
            _in_turn(work, edges, finished)
        else:
            _on_threads(work, edges, finished, threads)


def detach(step: Callable[[], object], watch: Watch) -> None:
    """Wait for a long step on a thread of its own. If interrupted, leave it to finish with its buffers."""
    errors: list[BaseException] = []
    over = threading.Event()

    def attempt() -> None:
        try:
            step()
        except BaseException as error:
            errors.append(error)
        over.set()

    threading.Thread(target=attempt, name="lanecurve", daemon=True).start()
    while not over.wait(_POLL_SECONDS):
        watch.check()
    if errors:
        raise errors[0]
