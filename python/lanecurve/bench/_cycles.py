"""Cycles of single operations, from the times of the loops in csrc/scheme/bench.h.

Cycle counters need privileges, and the time stamp counter does not follow the core's clock. So the clock is
measured too, by a loop whose cycles are known. Disturbances only add time, so each loop's least time counts.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from .. import _native
from . import _clocks
from ._timing import Record

ROUNDS = 200


class _Loop(NamedTuple):
    name: str  # in C
    passes: int  # for some tens of microseconds, which is short enough to be left alone in some round
    operations: int = 1  # in one pass of the loop


_CLOCK = _Loop("CLOCK", 3000, 32)
LOOPS = {
    "multiply instruction": _Loop("MULTIPLIER", 2000, 40),
    "sum": _Loop("SUM", 8000),
    "difference": _Loop("DIFFERENCE", 8000),
    "product": _Loop("PRODUCT", 1500),
    "square": _Loop("SQUARE", 2000),
    "doubling": _Loop("DOUBLING", 300),
    "mixed addition": _Loop("MIXED_ADDITION", 250),
    "addition": _Loop("ADDITION", 250),
    "ladder step": _Loop("LADDER_STEP", 200),
    "Kummer step": _Loop("KUMMER_STEP", 250),
    "table lookup, public": _Loop("PUBLIC_LOOKUP", 1500),
    "table lookup, secret": _Loop("SECRET_LOOKUP", 600),
    "SHA-512 block": _Loop("SHA512_BLOCK", 80),
    "halving": _Loop("HALVING", 60),
}
_FEW = 2  # passes, whose time is taken off, and with it the cost of the call and of setting up


def _seconds(call: Callable[[], None]) -> float:
    start = _clocks.wall()
    call()
    return _clocks.wall() - start


class _Timer:
    """The least times so far of one loop, with few passes and with many."""

    def __init__(self, loops: _native.bench.Loops, loop: _Loop) -> None:
        self._few, self._many = loops.call(loop.name, _FEW), loops.call(loop.name, _FEW + loop.passes)
        self._operations = loop.passes * loop.operations
        self._least_few = self._least_many = math.inf

    def take_turn(self) -> None:
        self._few()  # brings the code and the data into the caches
        self._least_many = min(self._least_many, _seconds(self._many))
        self._least_few = min(self._least_few, _seconds(self._few))

    def seconds(self) -> float:
        return max(self._least_many - self._least_few, _clocks.LEAST_SECONDS) / self._operations


def _of_backend(backend: _native.Backend) -> list[Record]:
    """One back end at a time, since wide vectors may lower the clock rate for a while."""
    loops = _native.bench.Loops(backend)
    clock, timers = _Timer(loops, _CLOCK), {name: _Timer(loops, loop) for name, loop in LOOPS.items()}
    for _ in range(ROUNDS):
        for timer in (*timers.values(), clock):
            timer.take_turn()
    return [
        {
            "backend": backend.name,
            "operation": name,
            "lanes": backend.lanes,
            "cycles": timer.seconds() / clock.seconds(),
            "gigahertz": 1e-9 / clock.seconds(),
        }
        for name, timer in timers.items()
    ]


def measure(backends: list[_native.Backend]) -> list[Record]:
    return [record for backend in backends for record in _of_backend(backend)]
