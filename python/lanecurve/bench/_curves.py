"""How the rate of verification depends on the rows: the curves of the manual and the notebooks."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from . import _contenders, _peers, _timing
from ._charts import add_legend, draw_rates, new_figure
from ._timing import Record
from ._workloads import Workload, signed


class Curve(NamedTuple):
    """One property of the rows, which a chart varies along its x axis."""

    field: str  # the property's name in the records
    label: str  # of the axis
    workload: Callable[[int, int], Workload]  # from the number of rows and the property's value

    def measure(self, values: Iterable[int], rows: int, rounds: int = _timing.ROUNDS) -> list[Record]:
        """Time both methods and the peers at all values in the same rounds, so drift cannot bend a curve."""
        trials = {}
        for value in values:
            load = self.workload(rows, value)
            ours = [_contenders.in_one_call(load, method=method) for method in ("auto", "each")]
            trials[value] = ours + _peers.trials(load.first(_peers.ROWS))
        _timing.interleave(itertools.chain(*trials.values()), rounds)
        return [record | {self.field: value} for value in trials for record in _timing.records(trials[value])]

    def chart(self, records: list[Record], title: str) -> Any:
        figure = new_figure(figsize=(8, 3.6))
        axes = figure.add_subplot(title=title)
        draw_rates(axes, records, self.field, self.label)
        add_legend(figure)
        if min(record[self.field] for record in records) == 0:
            axes.set_xscale("symlog", linthresh=1, linscale=0.5)
            axes.set_xlim(left=-0.3)
            axes.xaxis.set_major_formatter("{x:,.0f}")
        return figure


SIZE = Curve("size", "rows a call", lambda _, size: signed(size))
BAD_ROWS = Curve("bad", "bad rows in the call", lambda rows, bad: signed(rows, bad=bad))
SIGNERS = Curve("signers", "distinct signers", lambda rows, signers: signed(rows, signers=signers))
LENGTH = Curve("length", "message length, bytes", lambda rows, length: signed(rows, length=length))
