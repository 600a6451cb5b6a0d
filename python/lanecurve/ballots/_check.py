"""Check a stream of rows a batch at a time. One machine and the workers of a cluster both run this."""

import contextvars
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lanecurve import _engine, options
from lanecurve._ed25519.verifying import CHUNK

from ._count.votes import Counting, Votes, read_votes
from ._read.schema import Rows
from ._report.rejects import reject_records
from ._settings import TableSettings
from ._verify.decoding import Batch, decoded
from ._verify.hints import hint, sample_of

_ROWS_PER_THREAD = CHUNK  # one equation for many rows is cheapest on full chunks
_BYTES_PER_THREAD = 24 << 20
_BYTES_PER_ROW = 32 + 64 + 25  # beside the message


@dataclass(frozen=True)
class Job:
    settings: TableSettings
    counting: Counting | None = None  # None to verify only


@dataclass
class Outcome:
    """What became of one batch. Positions count from its first row."""

    rows: int
    valid: int
    rejects: NDArray[np.void]
    votes: list[Votes]
    hint: str | None


def check(stream: Iterable[Rows], job: Job) -> Iterator[Outcome]:
    """The outcome of each batch, in order."""
    sample: list[Rows] = []

    def sampled() -> Iterator[Rows]:
        for rows in stream:
            if not sample and len(some := sample_of(rows)):
                sample.append(some)
            yield rows

    threads = _engine.current().threads
    batches = _batches(sampled(), job.settings, threads)
    rules = job.settings.rules
    verified = _verified_meanwhile(batches, rules) if threads > 1 else (b.verify(rules) for b in batches)
    for index, batch in enumerate(verified):
        valid = len(batch) - int(np.count_nonzero(batch.reasons))
        advice = hint(sample[0], job.settings) if index == 0 and sample and not valid else None
        votes = read_votes(batch, job.counting) if job.counting else []
        yield Outcome(len(batch), valid, _records(batch), votes, advice)


def _records(batch: Batch) -> NDArray[np.void]:
    rows = np.flatnonzero(batch.reasons)
    return reject_records(rows, batch.lines[rows], batch.reasons[rows], batch.details[rows])


def _batches(stream: Iterable[Rows], settings: TableSettings, threads: int) -> Iterator[Batch]:
    # Up to three batches are alive at once, and the library needs most of each thread's 64 MB itself.
    most_bytes = min(_BYTES_PER_THREAD * threads, (64 + 6 * threads) << 20)
    most_rows = _ROWS_PER_THREAD * threads
    parts: list[Batch] = []
    count = size = 0
    for rows in stream:
        rest = decoded(rows, settings)
        while len(rest):
            part, rest = rest.split(most_rows - count)
            parts.append(part)
            count += len(part)
            size += part.messages.nbytes + _BYTES_PER_ROW * len(part)
            if count == most_rows or size >= most_bytes:
                batch, parts, count, size = Batch.joined(parts), [], 0, 0
                yield batch
    if parts:
        yield Batch.joined(parts)


def _verified_meanwhile(batches: Iterator[Batch], rules: str) -> Iterator[Batch]:
    """Verify each batch while this thread, which alone hears Ctrl-C, reads the next."""
    abandoned = threading.Event()

    def watch(done: int, total: int) -> None:
        if abandoned.is_set():
            raise CancelledError

    def verify(batch: Batch) -> Batch:
        with options(progress=watch):
            return batch.verify(rules)

    pending: deque[Future[Batch]] = deque()
    with ThreadPoolExecutor(1, "lanecurve-ballots") as pool:
        try:
            for batch in batches:
                pending.append(pool.submit(contextvars.copy_context().run, verify, batch))
                if len(pending) > 1:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            abandoned.set()
