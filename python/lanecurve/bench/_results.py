"""What the functions of `bench` return: a plain list or dict that can also show itself in Jupyter."""

from collections.abc import Callable
from typing import Any

from .._jobs import Table
from . import _charts, _tables
from ._timing import Record


class Records(list[Record]):
    """A list of dicts that shows as a table in Jupyter. A slice, a copy or a pickle of it is a plain list."""

    def __init__(
        self,
        records: list[Record],
        table: Callable[[list[Record]], Table],
        chart: Callable[[list[Record]], Any],
    ) -> None:
        super().__init__(records)
        self._table, self._chart = table, chart

    def chart(self) -> Any:
        """Return a Matplotlib figure of the records. Needs the extra "notebooks"."""
        return self._chart(self)

    def _repr_html_(self) -> str | None:
        return _tables.as_html(self._table(self)) if self else None

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Facts(dict[str, Any]):
    """A dict that shows as a table in Jupyter. A copy or a pickle of it is a plain dict."""

    def _repr_html_(self) -> str:
        return _tables.as_html(_tables.facts(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def timings(records: list[Record]) -> Records:
    return Records(records, _tables.timings, _charts.timings)


def race(records: list[Record]) -> Records:
    return Records(records, _tables.race, _charts.race)


def phases(records: list[Record]) -> Records:
    return Records(records, _tables.phases, _charts.phases)


def cycles(records: list[Record]) -> Records:
    return Records(records, _tables.cycles, _charts.cycles)
