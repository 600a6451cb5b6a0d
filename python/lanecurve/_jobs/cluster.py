"""Run tasks on a Dask cluster.

A task depends on nothing but its arguments, so the scheduler can run it again when a worker dies.
"""

import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

from lanecurve._checks import require
from lanecurve._version import __version__

from .errors import BallotError, naming

_CONNECT_SECONDS = 10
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
    """The scheduler unpickles every task, and without the package fails in words that hide the cause."""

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
        # Scattering large arguments, as Dask advises, would lose them with the worker that held them.
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(function, argument, **settings)


def _result(client: Any, future: Any) -> Any:
    """A timeout on Dask's `result` would also abort a slow transfer, so another thread waits without one."""
    fetched: Future[Any] = Future()

    def fetch() -> None:
        try:
            fetched.set_result(future.result())
        except BaseException as error:
            fetched.set_exception(error)

    threading.Thread(target=fetch, name="lanecurve-fetch", daemon=True).start()
    staffed = time.monotonic()
    try:
        while not wait([fetched], timeout=1).done:
            if client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > _NO_WORKER_SECONDS:
                raise BallotError(f"the cluster has had no worker for {_NO_WORKER_SECONDS} seconds")
    finally:
        future.release()  # which ends the thread's wait
    return fetched.result()


def _first(value: _Shared, _: None) -> _Shared:
    """Gives the value that `partial` binds, which hides it from Dask's search for tasks in arguments."""
    return value


def _run(version: str, task: Callable[[_Shared], _Result], shared: _Shared) -> _Result:
    _check_version("a worker", __version__, version)  # it may have joined since the run began
    return task(shared)
