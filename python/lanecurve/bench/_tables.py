"""Show records as tables, for a terminal or for Jupyter."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from .._jobs import BAR, Table, as_text
from ._timing import Record

_BAR_WIDTH = 25  # characters, for a share of 1


def label(record: Record) -> str:
    """Names a series: the records that differ only in their operation and their rows."""
    threads = f"{record['threads']} threads" if record["threads"] > 1 else None
    return " ".join(filter(None, [record["library"], record["backend"], record["method"], threads]))


def grouped(records: Iterable[Record], key: Callable[[Record], str]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(key(record), []).append(record)
    return groups


def number(value: float) -> str:
    """To three significant figures, or in full from 100 up."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def overlap(one: Record, other: Record) -> bool:
    """Whether the ranges of their rounds overlap, so that either might be the faster."""
    return bool(one["fastest"] <= other["slowest"] and other["fastest"] <= one["slowest"])


def rows_a_call(record: Record) -> int:
    """Peers have no back end, and take one row a call."""
    return int(record["rows"]) if record["backend"] else 1


def _speed(record: Record) -> list[str]:
    spread = (record["slowest"] - record["fastest"]) / record["microseconds"]
    return [number(record["microseconds"]), f"{spread:.0%}", f"{record['rows_per_second']:,.0f}"]


def timings(records: list[Record]) -> Table:
    lines = [["operation", "library", "rows a call", "us a row", "spread", "rows a second", "times PyNaCl"]]
    for record in records:
        times = f"{record['times_pynacl']:.2f}" if record["times_pynacl"] else ""
        lines.append([record["operation"], label(record), f"{rows_a_call(record):,}", *_speed(record), times])
    if not any(record["disturbed"] for record in records):
        return Table("<<>>>>>", lines)
    lines[0].append("disturbed")
    for line, record in zip(lines[1:], records, strict=True):
        line.append(f"{record['disturbed']} of {record['rounds']}" if record["disturbed"] else "")
    footer = "In a disturbed round, other programs took a share of the cores, so its time is too long."
    return Table("<<>>>>>>", lines, footer)


def race(records: list[Record]) -> Table:
    lines = [["function", "us a row", "spread", "rows a second", "times the first"]]
    for record in records:
        times = records[0]["microseconds"] / record["microseconds"]
        lines.append([record["library"], *_speed(record), number(times)])
    return Table("<>>>>", lines)


def phases(records: list[Record]) -> Table:
    lines = [["phase", "calls", "milliseconds", "share", ""]]
    for record in records:
        cells = [f"{record['calls']:,}", f"{1e3 * record['seconds']:,.3f}", f"{record['share']:.1%}"]
        lines.append([record["phase"], *cells, BAR * round(_BAR_WIDTH * record["share"])])
    return Table("<>>><", lines)


def cycles(records: list[Record]) -> Table:
    """A column for each back end."""
    columns = grouped(records, backend_label)
    lines = [["cycles, for all lanes together", *columns]]
    for operation, found in grouped(records, lambda record: record["operation"]).items():
        cells = {backend_label(record): number(record["cycles"]) for record in found}
        lines.append([operation, *(cells.get(column, "") for column in columns)])
    rates = ", ".join(f"{column[0]['gigahertz']:.2f}" for column in columns.values())
    return Table("<" + ">" * len(columns), lines, f"The clock ran at {rates} GHz.")


def backend_label(record: Record) -> str:
    return f"{record['backend']}, {record['lanes']} lane{'s' * (record['lanes'] > 1)}"


def facts(machine: dict[str, Any]) -> Table:
    def text(value: object) -> str:
        if isinstance(value, dict):
            return ", ".join(map(" ".join, value.items()))
        return ", ".join(value) if isinstance(value, list) else str(value)

    lines = [[name, text(value)] for name, value in machine.items() if value]
    return Table("<<", [["part", "this machine"], *lines])


def as_html(table: Table) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        sides = ("left" if alignment == "<" else "right" for alignment in table.alignments)
        tagged = (
            f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(tagged)}</tr>"

    head, body = row("th", table.rows[0]), "\n".join(row("td", cells) for cells in table.rows[1:])
    footer = f"<p>{html.escape(table.footer)}</p>" if table.footer else ""
    return f"<table><thead>{head}</thead><tbody>\n{body}\n</tbody></table>{footer}"


def report(records: list[Record]) -> str:
    """The table of timings as text, under a heading that names the CPU, the versions and the method."""
    versions = {record["library"]: record["version"] for record in records}
    clocks = {"cpu": "by CPU time", "wall": "by the wall clock"}
    used = {record["clock"] for record in records}
    method = clocks[used.pop()] if len(used) == 1 else "by CPU time on one thread, else by the wall clock"
    return "\n".join(
        [
            f"{records[0]['cpu']}; {', '.join(map(' '.join, versions.items()))}",
            f"Medians of {records[0]['rounds']} interleaved rounds, {method}. "
            "Spread: their range over the median.",
            "",
            as_text([timings(records)]),
            *_fastest_backends(records),
        ]
    )


def _fastest_backends(records: list[Record]) -> list[str]:
    """Where several back ends were timed: which won each operation at its largest size, and by how much."""
    own = [record for record in records if record["backend"]]
    if len({record["backend"] for record in own}) < 2:
        return []
    lines = ["", "The fastest back end, which LANECURVE_BACKEND can make the default:"]
    for operation, timed in grouped(own, lambda record: record["operation"]).items():
        rows = max(record["rows"] for record in timed)
        ranked = sorted((r for r in timed if r["rows"] == rows), key=lambda record: record["microseconds"])
        best = ranked[0]
        second = next(record for record in ranked if record["backend"] != best["backend"])
        lead = f"{second['microseconds'] / best['microseconds']:.2f} times as fast as {second['backend']}"
        doubt = ", which is within the spread" if overlap(best, second) else ""
        lines.append(f"  {operation}, {rows:,} rows a call: {best['backend']}, {lead}{doubt}")
    return lines
