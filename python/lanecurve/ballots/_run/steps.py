"""Read and verify inputs as a stream of steps, on this machine's threads or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from lanecurve import _tables
from lanecurve._jobs import cluster_map, head_start, thread_map
from lanecurve._tables import Block, Input, Meter

from .. import _verify
from .._settings import TableSettings
from .._verify import Ballots, Batcher
from .examine import Findings

_MOST_BATCHES_AT_ONCE = 16  # reading cannot feed more; other threads help within a batch
_MOST_BLOCKS_AT_ONCE = 4  # to decode; parsing cannot feed more
_TASK_ROWS = 1 << 16
_TASK_BYTES = 32 << 20


@dataclass(frozen=True)
class Advanced:
    """A batch of the current input is done. About `share` of that input has now been read."""

    findings: Findings
    share: float
    hint: str | None = None  # the likely cause, if nearly all of an input's first batch failed


@dataclass(frozen=True)
class Finished:
    """The current input has no more rows."""

    sha256: str | None


Step: TypeAlias = Advanced | Finished


@dataclass(frozen=True)
class _Work:
    settings: TableSettings
    examine: Callable[[Ballots], Findings]


_Task: TypeAlias = Callable[[_Work], list[Step]]


class Reading:
    """One pass over the inputs."""

    def __init__(self, inputs: Sequence[Input], settings: TableSettings, scheduler: Any = None) -> None:
        self.inputs, self._settings, self._scheduler = inputs, settings, scheduler
        self._open = ExitStack()
        self._tasks: Iterator[_Task] = self._open.enter_context(closing(_local_tasks(inputs, settings)))

    def close(self) -> None:
        """Close the file that is being read, and end its threads, if the run stops early."""
        self._open.close()

    def read_ahead(self) -> None:
        """Leave the caller's thread free for the roll and the ledger. A pipe stays there: it may block."""
        if self._scheduler is None and all(source.size is not None for source in self.inputs):
            self._tasks = self._open.enter_context(head_start(self._tasks, _MOST_BATCHES_AT_ONCE))

    def steps(self, examine: Callable[[Ballots], Findings]) -> Generator[Step, None, None]:
        """For each input in turn: what `examine` makes of each verified batch, and then the input's hash.

        `examine` runs on other threads or machines, and must not keep the batch's messages.
        """
        work = _Work(self._settings, examine)
        if self._scheduler is None:
            yield from _on_threads(work, self._tasks)
        else:
            yield from _cluster_steps(self.inputs, work, self._scheduler)


def _local_tasks(inputs: Sequence[Input], settings: TableSettings) -> Generator[_Task, None, None]:
    schema, batcher = _verify.ballot_schema(settings), Batcher()
    for source in inputs:
        meter = Meter(source)
        with closing(_tables.read(source, schema, meter)) as blocks:
            yield from _batch_tasks(blocks, meter, batcher, settings)


def _on_threads(work: _Work, tasks: Iterator[_Task]) -> Iterator[Step]:
    with closing(thread_map(work, tasks, _MOST_BATCHES_AT_ONCE)) as results:
        for result in results:
            yield from result


def _batch_tasks(
    blocks: Iterable[Block], meter: Meter | None, batcher: Batcher, settings: TableSettings
) -> Generator[_Task, None, None]:
    """A task for each batch. With the `meter` of a whole input, the last one also finishes that input."""
    sample: Block | None = None

    def decodings() -> Iterator[Callable[[TableSettings], Ballots]]:
        nonlocal sample
        for block in blocks:
            sample = sample or _verify.sample_of(block) or None
            yield partial(_verify.decoded, block)

    def check(batch: Ballots, share: float, is_first: bool, ending: list[Step], work: _Work) -> list[Step]:
        batch.verify(settings.rules)
        hint = _verify.likely_cause(batch, sample, settings) if is_first else None
        done = [Advanced(work.examine(batch), share, hint)] if len(batch) else []
        batcher.give_back(batch)
        return [*done, *ending]

    with closing(thread_map(settings, decodings(), _MOST_BLOCKS_AT_ONCE)) as decoded:
        for index, (batch, is_last) in enumerate(batcher.batches(decoded)):
            ending: list[Step] = [Finished(meter.digest())] if meter and is_last else []
            yield partial(check, batch, meter.share if meter else 0.0, index == 0, ending)


def _cluster_steps(inputs: Sequence[Input], work: _Work, scheduler: Any) -> Iterator[Step]:
    """Workers read and verify, and their steps come back in file order."""
    tasks = (task for source in inputs for task in _cluster_tasks(source, work.settings))
    with closing(cluster_map(scheduler, work, tasks)) as results:
        for result in results:
            yield from result


def _cluster_tasks(source: Input, settings: TableSettings) -> Iterator[_Task]:
    if source.size is None or source.name.startswith(("/dev/fd/", "/dev/stdin", "/proc/")):
        yield from _sent_rows(source, settings)
    elif split := _tables.split_parquet(source, _verify.ballot_schema(settings), _TASK_ROWS):
        for done, groups in enumerate(split.parts, 1):
            ending: list[Step] = [Finished(split.sha256)] if done == len(split.parts) else []
            yield partial(_check_part, source, groups, split.sha256, done / len(split.parts), ending)
    else:
        yield partial(_check_file, source)


def _sent_rows(source: Input, settings: TableSettings) -> Iterator[_Task]:
    """No worker can open a pipe or this process's memory, so their rows are read here and sent."""
    meter = Meter(source)
    blocks: list[Block] = []
    count = size = 0
    for block in _tables.read(source, _verify.ballot_schema(settings), meter):
        # A copy, since pickling a slice would send the whole buffer that it is cut from.
        blocks.append(block.take(np.arange(len(block))))
        count += len(block)
        size += sum(len(cells.data) for cells in blocks[-1].cells.values())
        if count >= _TASK_ROWS or size >= _TASK_BYTES:
            yield partial(_check_sent, blocks, meter.share, [])
            blocks, count, size = [], 0, 0
    yield partial(_check_sent, blocks, 1.0, [Finished(meter.digest())])


def _check_file(source: Input, work: _Work) -> list[Step]:
    with closing(Reading([source], work.settings)) as reading:
        return list(reading.steps(work.examine))


def _check_blocks(blocks: Iterable[Block], share: float, work: _Work) -> list[Step]:
    with closing(_batch_tasks(blocks, None, Batcher(), work.settings)) as tasks:
        done: Iterator[Any] = _on_threads(work, tasks)
        return [replace(step, share=share) for step in done]


def _check_sent(blocks: list[Block], share: float, ending: list[Step], work: _Work) -> list[Step]:
    # Decoding writes to a block, and the cluster may run a task twice.
    copies = (block.take(np.arange(len(block))) for block in blocks)
    return _check_blocks(copies, share, work) + ending


def _check_part(
    source: Input, groups: range, sha256: str, share: float, ending: list[Step], work: _Work
) -> list[Step]:
    blocks = _tables.read_part(source, _verify.ballot_schema(work.settings), groups, sha256)
    return _check_blocks(blocks, share, work) + ending
