"""Time trials in turns. A machine's speed drifts, so only times from the same round compare."""

import dataclasses
import gc
import math
import statistics
from collections.abc import Callable, Iterable
from typing import Any, cast

from .._engine import cpu_name, options, usable_cores
from .._types import BackendName
from . import _clocks

ROUNDS = 5
_SHORTEST_TURN = 0.01  # seconds; a quicker call is repeated
_UNDISTURBED = 0.8  # the least share of the cores that counts as having them

Record = dict[str, Any]


@dataclasses.dataclass
class Trial:
    """One way of doing one workload, and its times so far."""

    operation: str
    library: str
    version: str | None
    rows: int
    call: Callable[[], Any]
    is_right: Callable[[Any], bool]
    backend: str | None = None
    threads: int = 1
    method: str | None = None
    seconds: list[float] = dataclasses.field(default_factory=list)  # the time for one row, in each round
    # For each round on several threads: how many of them ran on average, and the free share of the cores.
    loads: list[tuple[float, float]] = dataclasses.field(default_factory=list)

    @property
    def clock(self) -> str:
        """CPU time leaves out waiting for other programs, but it would hide what more threads gain."""
        return "cpu" if self.threads == 1 and _clocks.HAS_CPU_TIME else "wall"

    def time(self, repeats: int = 1) -> float:
        """Return the seconds that one call takes. Raises RuntimeError if its result is wrong."""
        return self._times(repeats)[self.clock]

    def take_turn(self, repeats: int) -> None:
        times = self._times(repeats)
        self.seconds.append(times[self.clock] / self.rows)
        if self.threads > 1 and _clocks.HAS_CPU_TIME:
            free = _clocks.free_share(min(self.threads, usable_cores()))
            self.loads.append((times["cpu"] / times["wall"], free))

    def _times(self, repeats: int) -> dict[str, float]:
        backend = cast("BackendName | None", self.backend)  # `options` checks the name
        collecting = gc.isenabled()
        gc.disable()
        try:
            with options(backend=backend, threads=self.threads, progress=False):
                start = _clocks.process(), _clocks.wall()
                for _ in range(repeats):
                    result = self.call()
                elapsed = {"cpu": _clocks.process() - start[0], "wall": _clocks.wall() - start[1]}
        finally:
            if collecting:
                gc.enable()
        if not self.is_right(result):
            where = ", ".join(filter(None, [self.backend, self.method, f"{self.rows:,} rows"]))
            raise RuntimeError(f"{self.library} gave a wrong result for {self.operation} ({where})")
        return {clock: max(seconds, _clocks.LEAST_SECONDS) / repeats for clock, seconds in elapsed.items()}

    @property
    def disturbed(self) -> int | None:
        """How many rounds on several threads lost cores to other programs.

        A brief disturbance shows as fewer threads running than in the best round. One that lasts through all
        rounds shows as cores that are not free just after the round.
        """
        if not self.loads:
            return None
        most = max(running for running, _ in self.loads)
        return sum(min(running / most, free) < _UNDISTURBED for running, free in self.loads)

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
            trial.take_turn(repeats)


def records(trials: list[Trial]) -> list[Record]:
    """Describe trials that ran in the same rounds, as `run` says."""
    pynacl = {trial.operation: trial for trial in trials if trial.library == "PyNaCl" and trial.version}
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
            "clock": trial.clock,
            "disturbed": trial.disturbed,
        }
        for trial in trials
    ]
