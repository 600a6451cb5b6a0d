"""One progress report for a whole run, in place of one for each call of the library."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lanecurve import _engine, options
from lanecurve._checks import require

Tick = Callable[[int, float], None]


@contextmanager
def progress(whole: int, unit: str = "rows") -> Iterator[Tick]:
    """Yields `tick(rows done, work done)`. The total of rows is estimated from the share of the work done.

    `whole` is all the work, in any measure such as bytes, or 0 if that is unknown.
    """
    wanted = _engine.current_progress()
    bar = None
    if wanted is True:
        bar = require("tqdm.auto", "progress").tqdm(unit=f" {unit}", unit_scale=True, leave=False)

    def tick(rows: int, done: float) -> None:
        total = max(rows, round(rows * whole / done)) if whole and done else None
        if bar is not None:
            bar.total, bar.n = total, rows
            bar.refresh()
        elif callable(wanted):
            wanted(rows, total or rows)

    try:
        with options(progress=False):
            yield tick
    finally:
        if bar is not None:
            bar.close()
