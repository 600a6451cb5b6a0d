"""One progress report for a whole run, in place of one for each call of the library."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from lanecurve import _engine, options
from lanecurve._checks import require

from ._read.inputs import Input

Tick = Callable[[int, float], None]


def extent(source: Input) -> int:
    """How much work an input is: its bytes, or its rows if it is in memory, or 0 if that is unknown."""
    return len(source.table) if source.table is not None else source.size or 0


@contextmanager
def progress(inputs: Sequence[Input]) -> Iterator[Tick]:
    """Yields a function of the rows done and the extent done. The total of rows is estimated from those."""
    wanted = _engine.SETTINGS.get().progress
    whole = sum(map(extent, inputs)) if all(s.size is not None or s.table is not None for s in inputs) else 0
    bar = (
        require("tqdm.auto", "tables").tqdm(unit=" rows", unit_scale=True, leave=False)
        if wanted is True
        else None
    )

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
