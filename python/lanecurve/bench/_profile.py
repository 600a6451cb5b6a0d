"""Divide a call's time among the kernels of the C core.

The kernels are wrapped for the one call and then put back, so no other call tests whether it is profiled.
"""

import collections
import threading
from collections.abc import Callable
from typing import Any

from .. import _engine, _native
from . import _clocks
from ._plan import backends_or_all
from ._timing import Record

OUTSIDE = "outside C"

# Two threads that profiled at once could put the kernels back in the wrong order.
_ONE_AT_A_TIME = threading.RLock()


class _Stopwatch:
    """The calls and seconds of each kernel, from any thread."""

    def __init__(self) -> None:
        self.calls: collections.Counter[str] = collections.Counter()
        self.seconds: dict[str, float] = collections.defaultdict(float)
        self._lock = threading.RLock()

    def wrap(self, name: str, kernel: Callable[..., Any]) -> Callable[..., Any]:
        phase = name.removeprefix("lc_").removesuffix("_vartime").replace("__", ".")

        def timed(*arguments: Any) -> Any:
            start = _clocks.thread()
            result = kernel(*arguments)
            seconds = _clocks.thread() - start
            with self._lock:
                self.calls[phase] += 1
                self.seconds[phase] += seconds
            return result

        return timed


def measure(function: Callable[[], object]) -> list[Record]:
    if not callable(function):
        raise TypeError(f"function must be callable, such as a lambda, got {type(function).__name__}")
    watch, backends = _Stopwatch(), backends_or_all(None)
    with _ONE_AT_A_TIME, _engine.options(threads=1, progress=False):
        try:
            with _native.bench.wrapping_kernels(backends, watch.wrap):
                _native.short.forget()
                start = _clocks.process()
                function()
                elapsed = _clocks.process() - start
        finally:
            _native.short.forget()
    seconds = dict(watch.seconds)
    # Only on the wall clock, with several threads, can the kernels add up to more than the whole.
    seconds[OUTSIDE] = max(elapsed - sum(seconds.values()), _clocks.LEAST_SECONDS)
    calls, total = {**watch.calls, OUTSIDE: 1}, sum(seconds.values())
    return [
        {"phase": phase, "calls": calls[phase], "seconds": spent, "share": spent / total}
        for phase, spent in sorted(seconds.items(), key=lambda item: -item[1])
    ]
