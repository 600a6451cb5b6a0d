"""Run tasks on a Dask cluster.

A task depends on nothing but its arguments, so the scheduler can run it again when a worker dies.
"""

import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

from lanecurve._checks import require
from lanecurve._native import wait_for
from lanecurve._version import __version__

from .errors import BallotError, naming

_CONNECT_SECONDS = 10
_ASK_AFTER_SECONDS = 1  # of waiting for a result, before asking the scheduler whether it has workers
_NO_WORKER_SECONDS = 60

_Shared = TypeVar("_Shared")
_Result = TypeVar("_Result")


def cluster_map(
    scheduler: Any, shared: _Shared, tasks: Iterable[Callable[[_Shared], _Result]]
) -> Generator[_Result, None, None]:
    """The result of each `task(shared)`, in order. `shared` is sent once, and a few tasks are sent ahead.

    `scheduler` is an address, or a client, which stays open.
    """
    distributed = require("distributed", "dask")
    run = f"lanecurve-{uuid.uuid4().hex}"
    pending: deque[Any] = deque()
    with ExitStack() as stack:
        client = scheduler
        if not isinstance(scheduler, distributed.Client):
            with naming(f"cannot reach the scheduler at {scheduler}"):
                client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            stack.enter_context(client)
        stack.callback(pending.clear)  # dropping a future cancels its task
        try:
            _check_installations(client)
            sent = _submit(client, partial(_first, shared), None, key=run)
            ahead = 2 * sum(client.nthreads().values()) + 8
            for number, task in enumerate(tasks):
                checked = partial(_run, __version__, task)
                pending.append(_submit(client, checked, sent, key=f"{run}-{number}", priority=-number))
                if len(pending) > ahead:
                    yield _result(client, pending.popleft())
            while pending:
                yield _result(client, pending.popleft())
        except (distributed.KilledWorker, CancelledError, OSError) as error:
            raise BallotError(f"the cluster did not finish: {error}") from error


def _check_installations(client: Any) -> None:
    """The scheduler needs lanecurve too, as it unpickles every task. Dask's own error does not say so."""

    def installed() -> str | None:  # a local function is sent whole, so it runs where lanecurve is absent
        try:
            from lanecurve._version import __version__ as version
        except ImportError:
            return None
        return version

    found = [("the scheduler", client.run_on_scheduler(installed))]
    found += [("a worker", version) for version in client.run(installed, on_error="ignore").values()]
    for who, version in found:
        _check_version(who, version, __version__)


def _check_version(who: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        has = f"has lanecurve {theirs}" if theirs else "lacks lanecurve"
        raise BallotError(f"{who} {has}: install {ours}, as here, on the scheduler and on every worker")


def _submit(client: Any, function: Callable[[Any], object], argument: Any, **settings: Any) -> Any:
    with warnings.catch_warnings():
        # Dask advises scattering large arguments, but scattered data is lost when its worker dies.
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(function, argument, **settings)


def _result(client: Any, future: Any) -> Any:
    """Wait for a task's result, and give up if the cluster stays without workers.

    A timeout on Dask's `result` would also abort a slow transfer, so another thread waits without one.
    """
    fetched: Future[Any] = Future()
    worker_seen_at = time.monotonic()

    def fetch() -> None:
        try:
            fetched.set_result(future.result())
        except BaseException as error:
            fetched.set_exception(error)

    def check_workers() -> None:
        nonlocal worker_seen_at
        unseen_for = time.monotonic() - worker_seen_at
        if unseen_for < _ASK_AFTER_SECONDS:
            return
        if client.nthreads():
            worker_seen_at = time.monotonic()
        elif unseen_for > _NO_WORKER_SECONDS:
            raise BallotError(f"the cluster has had no worker for {_NO_WORKER_SECONDS} seconds")

    threading.Thread(target=fetch, name="lanecurve-fetch", daemon=True).start()
    try:
        return wait_for(fetched, check_workers)
    finally:
        future.release()  # this also ends the other thread's wait


def _first(value: _Shared, _: None) -> _Shared:
    """Return `value`. Dask would search a plain argument for tasks, so it is passed inside a `partial`."""
    return value


def _run(version: str, task: Callable[[_Shared], _Result], shared: _Shared) -> _Result:
    _check_version("a worker", __version__, version)  # it may have joined since the run began
    return task(shared)
