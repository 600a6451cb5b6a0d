"""The checking of inputs as a stream of steps, whoever does the work."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from . import _verify
from ._cluster import cluster_map
from ._pool import thread_map
from ._read import read
from ._read.inputs import Input
from ._read.stream import Meter
from ._settings import TableSettings
from ._verify import Ballots, Batcher
from ._verify.decoding import ballot_schema


@dataclass(frozen=True)
class Advanced:
    """A batch of the current input is done, and with it about this share of the input."""

    outcome: Any
    share: float
    hint: str | None = None


@dataclass(frozen=True)
class Finished:
    """The current input has no more rows."""

    sha256: str | None


Step = Advanced | Finished


def steps_of(source: Input, job: Any) -> Iterator[Step]:
    """Check one input in this process."""
    from ._check import check

    meter = Meter(source)
    for outcome in check(read(source, ballot_schema(job.settings), meter), job):
        yield Advanced(outcome, meter.share)
    yield Finished(meter.digest())


def local_steps(inputs: Sequence[Input], job: Any) -> Generator[Step, None, None]:
    for source in inputs:
        yield from steps_of(source, job)


def steps(
    inputs: Sequence[Input],
    settings: TableSettings,
    examine: Callable[[Ballots], Any],
    scheduler: Any = None,
) -> Generator[Step, None, None]:
    """Verify the inputs, and give what `examine` makes of each batch, in order."""
    work = _Work(settings, examine)
    if scheduler is None:
        batcher = Batcher()
        tasks = (task for source in inputs for task in _batch_tasks(source, settings, batcher))
        results = thread_map(work, tasks, _MOST_BATCHES_AT_ONCE)
    else:
        results = cluster_map(scheduler, work, (partial(_whole_file, source) for source in inputs))
    with closing(results):
        for result in results:
            yield from result


_MOST_BATCHES_AT_ONCE = 8


@dataclass(frozen=True)
class _Work:
    settings: TableSettings
    examine: Callable[[Ballots], Any]


def _whole_file(source: Input, work: _Work) -> list[Step]:
    return list(steps([source], work.settings, work.examine))


def _batch_tasks(
    source: Input, settings: TableSettings, batcher: Batcher
) -> Iterator[Callable[[_Work], list[Step]]]:
    meter = Meter(source)
    samples: list[Any] = []

    def decode() -> Iterator[Ballots]:
        for block in read(source, _verify.ballot_schema(settings), meter):
            if not samples and len(sample := _verify.sample_of(block)):
                samples.append(sample)
            yield _verify.decoded(block, settings)

    def check(batch: Ballots, share: float, first: bool, last: list[Step], work: _Work) -> list[Step]:
        if not len(batch):
            return last
        batch.verify(settings.rules)
        hint = _verify.likely_cause(batch, samples[0] if samples else None, settings) if first else None
        step = Advanced(work.examine(batch), share, hint)
        batcher.give_back(batch)
        return [step, *last]

    for index, (batch, is_last) in enumerate(batcher.batches(decode())):
        yield partial(check, batch, meter.share, index == 0, [Finished(meter.digest())] if is_last else [])
