"""Show records as a table of text, or as a chart."""

import math
from typing import Any

from .._checks import require
from .._jobs import Table, as_text
from ._timing import Record

_PEER_STYLES = {"PyNaCl": "--", "cryptography": ":"}


def _label(record: Record) -> str:
    threads = f"{record['threads']} threads" if record["threads"] > 1 else None
    return " ".join(filter(None, [record["library"], record["backend"], record["method"], threads]))


def _grouped(records: list[Record], keys: list[str]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for key, record in zip(keys, records, strict=True):
        groups.setdefault(key, []).append(record)
    return groups


def table(records: list[Record]) -> str:
    """Aligned text, under a heading that names the CPU, the versions and the method."""
    lines = [["operation", "library", "rows a call", "us a row", "spread", "rows a second", "times PyNaCl"]]
    for record in records:
        lines.append(
            [
                record["operation"],
                _label(record),
                f"{record['rows'] if record['backend'] else 1:,}",  # peers have no back end: one row a call
                f"{record['microseconds']:,.2f}",
                f"{(record['slowest'] - record['fastest']) / record['microseconds']:.0%}",
                f"{record['rows_per_second']:,.0f}",
                f"{record['times_pynacl']:.2f}" if record["times_pynacl"] else "",
            ]
        )
    versions = {record["library"]: record["version"] for record in records}
    return "\n".join(
        [
            f"{records[0]['cpu']}; {', '.join(map(' '.join, versions.items()))}",
            f"Medians of {records[0]['rounds']} interleaved rounds. Spread: their range over the median.",
            "",
            as_text([Table("<<>>>>>", lines)]),
            *_fastest_backends(records),
        ]
    )


def _fastest_backends(records: list[Record]) -> list[str]:
    """Where several back ends were timed: which won each operation at its largest size, and by how much."""
    own = [record for record in records if record["backend"]]
    if len({record["backend"] for record in own}) < 2:
        return []
    lines = ["", "The fastest back end, which LANECURVE_BACKEND can make the default:"]
    for operation, timed in _grouped(own, [record["operation"] for record in own]).items():
        rows = max(record["rows"] for record in timed)
        ranked = sorted((r for r in timed if r["rows"] == rows), key=lambda record: record["microseconds"])
        best = ranked[0]
        second = next(record for record in ranked if record["backend"] != best["backend"])
        lead = f"{second['microseconds'] / best['microseconds']:.2f} times as fast as {second['backend']}"
        doubt = ", which is within the spread" if best["slowest"] >= second["fastest"] else ""
        lines.append(f"  {operation}, {rows:,} rows a call: {best['backend']}, {lead}{doubt}")
    return lines


def new_figure(**keywords: Any) -> Any:
    """A figure that needs no screen and leaves pyplot's state alone."""
    return require("matplotlib.figure", "notebooks").Figure(layout="constrained", **keywords)


def draw_rates(axes: Any, records: list[Record], x: str, label: str) -> None:
    """Draw a line for each contender over the field `x`, shaded from the slowest round to the fastest.

    A peer that was timed once is a level line.
    """
    for name, series in _grouped(records, list(map(_label, records))).items():
        style = _PEER_STYLES.get(name)
        if style and len(series) == 1:
            axes.axhline(series[0]["rows_per_second"] / 1e3, color="dimgray", linestyle=style, label=name)
            continue
        series.sort(key=lambda record: record[x])
        x_values = [record[x] for record in series]
        rate, low, high = (
            [1e3 / r[field] for r in series] for field in ("microseconds", "slowest", "fastest")
        )
        look = {"color": "dimgray", "linestyle": style} if style else {"marker": "o", "markersize": 4}
        (line,) = axes.plot(x_values, rate, label=name, **look)
        axes.fill_between(x_values, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xscale="log", xlabel=label, ylabel="thousand rows a second")
    axes.set_ylim(0, 1.08e3 / min(record["fastest"] for record in records))
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.xaxis.set_minor_formatter("")
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")


def chart(records: list[Record]) -> Any:
    """Throughput against batch size, in a panel for each operation."""
    panels = _grouped(records, [record["operation"] for record in records])
    across = min(len(panels), 3)
    down = math.ceil(len(panels) / across)
    figure = new_figure(figsize=(max(4.4 * across, 6.4), 3.3 * down + 0.4))
    figure.suptitle(records[0]["cpu"])
    for place, (operation, panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, place, title=operation)
        draw_rates(axes, panel, "rows", "rows a call")
    return figure
