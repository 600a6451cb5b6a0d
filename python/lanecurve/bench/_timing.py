"""Time trials in turns. A machine's speed drifts, so only times from the same round compare."""

import dataclasses
import gc
import math
import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any, cast

from .._engine import cpu_name, options
from .._types import BackendName

ROUNDS = 5
_SHORTEST_TURN = 0.01  # seconds; a quicker call is repeated

Record = dict[str, Any]


@dataclasses.dataclass
class Trial:
    """One way of doing one workload, and its times so far."""

    operation: str
    library: str
    version: str
    rows: int
    call: Callable[[], Any]
    is_right: Callable[[Any], bool]
    backend: str | None = None
    threads: int = 1
    method: str | None = None
    seconds: list[float] = dataclasses.field(default_factory=list)  # the time for one row, in each round

    def time(self, repeats: int = 1) -> float:
        """Return the seconds that one call takes. Raises RuntimeError if its result is wrong."""
        backend = cast("BackendName | None", self.backend)  # `options` checks the name
        collecting = gc.isenabled()
        gc.disable()
        try:
            with options(backend=backend, threads=self.threads, progress=False):
                start = time.perf_counter()
                for _ in range(repeats):
                    result = self.call()
                elapsed = time.perf_counter() - start
        finally:
            if collecting:
                gc.enable()
        if not self.is_right(result):
            where = ", ".join(filter(None, [self.backend, self.method, f"{self.rows:,} rows"]))
            raise RuntimeError(f"{self.library} gave a wrong result for {self.operation} ({where})")
        return elapsed / repeats

    @property
    def microseconds(self) -> float:
        return statistics.median(self.seconds) * 1e6

    @property
    def spread(self) -> float:
        """The range of the rounds, as a share of their median."""
        return (max(self.seconds) - min(self.seconds)) / statistics.median(self.seconds)

    def times(self, other: "Trial") -> float:
        """How many times as fast as `other`, which ran in the same rounds."""
        return statistics.median(
            theirs / ours for ours, theirs in zip(self.seconds, other.seconds, strict=True)
        )


def _repeats(trial: Trial) -> int:
    """How many calls fill a turn."""
    first = trial.time()
    # The first call may build tables, which would swamp a quick one, so that is timed again.
    seconds = trial.time() if first < 0.1 else first
    return math.ceil(_SHORTEST_TURN / max(seconds, 1e-6))


def interleave(trials: Iterable[Trial], rounds: int = ROUNDS) -> None:
    """Check every trial, then give each one turn a round."""
    turns = [(trial, _repeats(trial)) for trial in trials]
    for _ in range(rounds):
        for trial, repeats in turns:
            if repeats > 1:  # warm the caches, which the last trial filled with its own code
                trial.time()
            trial.seconds.append(trial.time(repeats) / trial.rows)


def records(trials: list[Trial]) -> list[Record]:
    """Describe trials that ran in the same rounds, as `run` says."""
    pynacl = {trial.operation: trial for trial in trials if trial.library == "PyNaCl"}
    cpu = cpu_name()
    return [
        {
            "operation": trial.operation,
            "library": trial.library,
            "version": trial.version,
            "backend": trial.backend,
            "threads": trial.threads,
            "method": trial.method,
            "rows": trial.rows,
            "microseconds": trial.microseconds,
            "fastest": min(trial.seconds) * 1e6,
            "slowest": max(trial.seconds) * 1e6,
            "rows_per_second": 1e6 / trial.microseconds,
            "times_pynacl": trial.times(pynacl[trial.operation]) if trial.operation in pynacl else None,
            "rounds": len(trial.seconds),
            "cpu": cpu,
        }
        for trial in trials
    ]
