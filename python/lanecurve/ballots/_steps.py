"""The checking of inputs as a stream of steps, whoever does the work."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

from ._check import Job, Outcome, check
from ._read import read
from ._read.inputs import Input
from ._read.stream import Meter
from ._verify.decoding import ballot_schema


@dataclass(frozen=True)
class Advanced:
    """A batch of the current input is done, and with it about this share of the input."""

    outcome: Outcome
    share: float


@dataclass(frozen=True)
class Finished:
    """The current input has no more rows."""

    sha256: str | None


Step = Advanced | Finished


def steps_of(source: Input, job: Job) -> Iterator[Step]:
    """Check one input in this process."""
    meter = Meter(source)
    for outcome in check(read(source, ballot_schema(job.settings), meter), job):
        yield Advanced(outcome, meter.share)
    yield Finished(meter.digest())


def local_steps(inputs: Sequence[Input], job: Job) -> Generator[Step, None, None]:
    for source in inputs:
        yield from steps_of(source, job)
