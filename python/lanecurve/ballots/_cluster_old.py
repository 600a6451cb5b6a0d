"""Check inputs on a Dask cluster. Workers read and verify; the count is made in one place, in file order.

A task depends on nothing but its arguments, so the scheduler can run it again when a worker dies.
"""

import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from lanecurve._checks import require
from lanecurve._version import __version__

from ._check import Job, check
from ._errors import BallotError, naming
from ._read import is_plain_parquet, opened, read
from ._read.inputs import Input
from ._read.parquet import group_sizes, read_parquet
from ._read.schema import Rows
from ._read.stream import Meter
from ._steps import Advanced, Finished, Step, steps_of
from ._verify.decoding import ballot_schema

_TASK_ROWS = 1 << 16
_TASK_BYTES = 32 << 20
_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 60

_Task = Callable[[Job], list[Step]]


def cluster_steps(inputs: Sequence[Input], job: Job, scheduler: Any) -> Generator[Step, None, None]:
    """The steps that `local_steps` would give. `scheduler` is an address, or a client that stays open."""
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
            shared = _submit(client, _identity, job, key=run)
            ahead = 2 * sum(client.nthreads().values()) + 8
            for number, task in enumerate(task for source in inputs for task in _tasks(source, job)):
                pending.append(
                    _submit(
                        client,
                        partial(_run, __version__, task),
                        shared,
                        key=f"{run}-{number}",
                        priority=-number,
                    )
                )
                if len(pending) > ahead:
                    yield from _result(client, pending.popleft())
            while pending:
                yield from _result(client, pending.popleft())
        except (distributed.KilledWorker, CancelledError, OSError) as error:
            raise BallotError(f"the cluster did not finish: {error}") from error


def _submit(client: Any, function: Callable[[Job], object], job: Any, **settings: Any) -> Any:
    with warnings.catch_warnings():
        # Scattering large arguments, as Dask advises, would lose them with the worker that held them.
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(function, job, **settings)


def _result(client: Any, future: Any) -> list[Step]:
    staffed = time.monotonic()
    while True:
        try:
            steps: list[Step] = future.result(timeout=1)
            return steps
        except require("distributed", "dask").TimeoutError:
            if client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > _NO_WORKER_SECONDS:
                raise BallotError(f"the cluster has had no worker for {_NO_WORKER_SECONDS} seconds") from None


def _tasks(source: Input, job: Job) -> Iterator[_Task]:
    schema = ballot_schema(job.settings)
    if source.size is None:
        yield from _sent_rows(source, job)
    elif is_plain_parquet(source, schema):
        with opened(source) as file:
            sizes = group_sizes(file)
        start = rows = 0
        for end, size in enumerate(sizes, 1):
            rows += size
            if rows >= _TASK_ROWS and end < len(sizes):
                yield partial(_check_groups, source, range(start, end), end / len(sizes))
                start, rows = end, 0
        yield partial(_check_groups, source, range(start, len(sizes)), 1.0)
        yield partial(_hash_file, source)
    else:
        yield partial(_check_file, source)


def _sent_rows(source: Input, job: Job) -> Iterator[_Task]:
    """No worker can open a pipe or this process's memory, so their rows are read here and sent."""
    meter = Meter(source)
    parts: list[Rows] = []
    count = size = 0
    for rows in read(source, ballot_schema(job.settings), meter):
        parts.append(rows.take(np.arange(len(rows))))  # a slice would be sent with all that it is cut from
        count += len(rows)
        size += sum(cells.nbytes for cells in rows.cells.values())
        if count >= _TASK_ROWS or size >= _TASK_BYTES:
            yield partial(_check_rows, parts, meter.share)
            parts, count, size = [], 0, 0
    yield partial(_check_rows, parts, 1.0)
    yield partial(_finish, meter.digest())


def _identity(job: Job) -> Job:
    return job


def _run(version: str, task: _Task, job: Job) -> list[Step]:
    if version != __version__:
        raise BallotError(f"a worker has lanecurve {__version__}, but this machine has {version}")
    return task(job)


def _check_file(source: Input, job: Job) -> list[Step]:
    return list(steps_of(source, job))


def _check_groups(source: Input, groups: range, share: float, job: Job) -> list[Step]:
    with opened(source) as file:
        return _check_rows(read_parquet(file, ballot_schema(job.settings), groups), share, job)


def _check_rows(stream: Iterable[Rows], share: float, job: Job) -> list[Step]:
    return [Advanced(outcome, share) for outcome in check(stream, job)]


def _hash_file(source: Input, job: Job) -> list[Step]:
    meter = Meter(source)
    with opened(source) as file:
        meter.read_all(file)
    return _finish(meter.digest(), job)


def _finish(sha256: str | None, job: Job) -> list[Step]:
    return [Finished(sha256)]
