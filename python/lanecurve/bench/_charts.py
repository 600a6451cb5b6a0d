"""Show records as charts. A series has one colour in all of them, and legends stand outside the axes."""

import colorsys
import functools
import io
import math
from typing import Any

from .._checks import require
from ._tables import backend_label, grouped, label, number
from ._timing import Record

_PEER_STYLES = {"PyNaCl": "--", "cryptography": ":", "standard library": "-."}
_PALETTE = ("blue", "orange", "green", "red", "purple", "brown", "pink", "olive", "cyan")
_GOLDEN_TURN = 0.618  # steps of this part of a circle never come back to the same hue
_RATE = "thousand rows a second"

_places: dict[str, int] = {}  # in the palette, of each series that has been drawn


def colour(series: str) -> Any:
    """Peers are grey. Any other series takes the next free colour when it is first drawn, and keeps it."""
    if series in _PEER_STYLES:
        return "dimgray"
    place = _places.setdefault(series, len(_places))
    if place < len(_PALETTE):
        return f"tab:{_PALETTE[place]}"
    return colorsys.hsv_to_rgb(place * _GOLDEN_TURN % 1, 0.8, 0.6)


def _png(figure: Any) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()


def new_figure(**keywords: Any) -> Any:
    """A figure that needs no screen and leaves pyplot's state alone. It shows in Jupyter all the same."""
    figure = require("matplotlib.figure", "notebooks").Figure(layout="constrained", **keywords)
    figure._repr_png_ = functools.partial(_png, figure)
    return figure


def add_legend(figure: Any) -> None:
    """One legend for all panels, to their right."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, names = axes.get_legend_handles_labels()
        entries.update(zip(names, handles, strict=True))
    if entries:
        figure.legend(entries.values(), entries, loc="outside right center", fontsize="small", frameon=False)


def _rates(series: list[Record]) -> list[list[float]]:
    """Thousands of rows a second in the median, the slowest and the fastest round."""
    return [[1e3 / record[field] for record in series] for field in ("microseconds", "slowest", "fastest")]


def draw_rates(axes: Any, records: list[Record], x: str, x_label: str) -> None:
    """Draw a line for each series over the field `x`, shaded from the slowest round to the fastest.

    A peer that was timed once is a level line. A cross marks a record with a disturbed round.
    """
    for name, series in grouped(records, label).items():
        style, shade = _PEER_STYLES.get(name), colour(name)
        if style and len(series) == 1:
            axes.axhline(series[0]["rows_per_second"] / 1e3, color=shade, linestyle=style, label=name)
            continue
        series.sort(key=lambda record: record[x])
        x_values, (rate, low, high) = [record[x] for record in series], _rates(series)
        look = {"linestyle": style} if style else {"marker": "o", "markersize": 4}
        axes.plot(x_values, rate, label=name, color=shade, **look)
        axes.fill_between(x_values, low, high, color=shade, alpha=0.15, linewidth=0)
    if disturbed := [record for record in records if record["disturbed"]]:
        places = [record[x] for record in disturbed], _rates(disturbed)[0]
        axes.scatter(*places, marker="x", color="black", zorder=3, label="a round was disturbed")
    axes.set(xscale="log", xlabel=x_label, ylabel=_RATE)
    axes.set_ylim(0, 1.08e3 / min(record["fastest"] for record in records))
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.xaxis.set_minor_formatter("")
    axes.grid(alpha=0.3)


def _draw_bars(axes: Any, names: list[str], lengths: list[float], texts: list[str], **look: Any) -> None:
    """Named bars from the top down, each with a text at its end."""
    axes.bar_label(axes.barh(range(len(names)), lengths, **look), texts, padding=3, fontsize="small")
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.invert_yaxis()
    axes.margins(x=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_rate_bars(axes: Any, records: list[Record]) -> None:
    """A bar for each record, with whiskers from the slowest round to the fastest."""
    names, (rate, low, high) = list(map(label, records)), _rates(records)
    whiskers = [[abs(end - middle) for end, middle in zip(ends, rate, strict=True)] for ends in (low, high)]
    texts = [
        number(value) + (", disturbed" if record["disturbed"] else "")
        for value, record in zip(rate, records, strict=True)
    ]
    _draw_bars(axes, names, rate, texts, xerr=whiskers, color=list(map(colour, names)))
    axes.set_xlabel(_RATE)


def _figure_for_bars(count: int) -> Any:
    return new_figure(figsize=(7.5, 1.2 + 0.3 * count))


def timings(records: list[Record]) -> Any:
    """A panel for each operation: rates against the rows a call or, if there is one size, as bars."""
    panels = grouped(records, lambda record: record["operation"])
    across = min(len(panels), 3)
    down = math.ceil(len(panels) / across)
    figure = new_figure(figsize=(4.4 * across + 3.1, 3.2 * down + 0.4))
    figure.suptitle(records[0]["cpu"])
    for place, (operation, panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, place, title=operation)
        sizes = {record["rows"] for record in panel if record["backend"]}
        if len(sizes) == 1:
            axes.set_title(f"{operation}, in calls of {sizes.pop():,}")
            _draw_rate_bars(axes, panel)
        else:
            draw_rates(axes, panel, "rows", "rows a call")
    add_legend(figure)
    return figure


def race(records: list[Record]) -> Any:
    figure = _figure_for_bars(len(records))
    _draw_rate_bars(figure.add_subplot(title=f"{records[0]['rows']:,} rows, {records[0]['cpu']}"), records)
    return figure


def phases(records: list[Record]) -> Any:
    figure = _figure_for_bars(len(records))
    total = number(1e3 * sum(record["seconds"] for record in records))
    axes = figure.add_subplot(xlabel="share of the time, %", title=f"Where {total} ms went")
    names, shares = [record["phase"] for record in records], [100 * record["share"] for record in records]
    _draw_bars(axes, names, shares, [f"{share:.1f}%" for share in shares], color="slategray")
    return figure


def cycles(records: list[Record]) -> Any:
    """Cycles for one lane, so that the back ends compare. They span four powers of ten."""
    operations = list(grouped(records, lambda record: record["operation"]))
    figure = _figure_for_bars(len(operations))
    axes = figure.add_subplot(xscale="log", xlabel="cycles a row", title="The operations of each back end")
    for name, series in grouped(records, backend_label).items():
        places = [operations.index(record["operation"]) for record in series]
        costs = [record["cycles"] / record["lanes"] for record in series]
        axes.plot(costs, places, "o", alpha=0.8, label=name, color=colour(name))
    axes.set_yticks(range(len(operations)), operations)
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    add_legend(figure)
    return figure
