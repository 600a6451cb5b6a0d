"""A report for people: the totals with bars, the reconciliation of every row, and the first rejects."""

import html
import itertools
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from .._errors import printable

_BAR_WIDTH = 30
_NAME_WIDTH = 60
_CHOICES_SHOWN = 50
_REJECTS_SHOWN = 5


class Section(NamedTuple):
    """A table whose first row is its heading."""

    alignments: str  # "<" or ">" for each column
    rows: list[tuple[str, ...]]
    footer: str = ""


def sections(
    counts: dict[str, int],
    totals: dict[str, int],
    rejects: Sequence[dict[str, Any]],
    roll: dict[str, Any] | None,
) -> list[Section]:
    categories = [(name, f"{count:,}") for name, count in counts.items() if name != "rows"]
    result = [Section("<>", [("Category", "Rows"), *categories, ("all rows", f"{counts['rows']:,}")])]
    if "counted" in counts:
        result.insert(0, _totals(totals, roll))
    if rejects:
        rows = [
            (printable(r["file"]), str(r["row"]), str(r["line"] or ""), r["category"], printable(r["reason"]))
            for r in rejects[:_REJECTS_SHOWN]
        ]
        rest = len(rejects) - len(rows)
        footer = f"and {rest:,} more; --rejects lists them all" if rest else ""
        result.append(Section("<>><<", [("File", "Row", "Line", "Category", "Reason"), *rows], footer))
    return result


def _totals(totals: dict[str, int], roll: dict[str, Any] | None) -> Section:
    whole, largest = sum(totals.values()), max(totals.values(), default=0)
    shown = [(_name(choice), weight) for choice, weight in itertools.islice(totals.items(), _CHOICES_SHOWN)]
    if rest := len(totals) - len(shown):
        shown.append((f"({rest:,} other choices; see --json)", whole - sum(weight for _, weight in shown)))
    rows: list[tuple[str, ...]] = [("Choice", "Total", "Share", "")]
    for name, weight in shown:
        bar = "█" * min(-(-weight * _BAR_WIDTH // (largest or 1)), _BAR_WIDTH)
        rows.append((name, f"{weight:,}", f"{weight / (whole or 1):.1%}", bar))
    if roll is None:
        return Section("<>><", rows, "There is no roll, so every key has one vote.")
    footer = f"A weight of {whole:,} was cast, of {roll['total_weight']:,} held by {roll['voters']:,} voters."
    return Section("<>><", rows, footer)


def _name(choice: str) -> str:
    """Choices that differ must not look alike through what cannot be seen."""
    name = printable(choice[: _NAME_WIDTH + 1].replace("\\", "\\\\"))
    if len(name) > _NAME_WIDTH:
        name = name[:_NAME_WIDTH] + "..."
    return name if choice and choice == choice.strip() else f'"{name}"'


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def as_text(tables: list[Section]) -> str:
    return "\n\n".join(map(_text_table, tables))


def _text_table(section: Section) -> str:
    widths = [max(map(_width, column)) for column in zip(*section.rows, strict=True)]
    lines = []
    for row in section.rows:
        cells = []
        for cell, width, alignment in zip(row, widths, section.alignments, strict=True):
            padding = " " * (width - _width(cell))
            cells.append(cell + padding if alignment == "<" else padding + cell)
        lines.append("  ".join(cells).rstrip())
    return "\n".join([*lines, section.footer]).rstrip()


def as_html(tables: list[Section], notes: list[str]) -> str:
    parts = []
    for section in tables:
        sides = ["left" if alignment == "<" else "right" for alignment in section.alignments]
        parts.append("<table>")
        for number, row in enumerate(section.rows):
            tag = "td" if number else "th"
            cells = zip(sides, map(html.escape, row), strict=True)
            parts += ["<tr>", *(f'<{tag} style="text-align:{s}">{c}</{tag}>' for s, c in cells), "</tr>"]
        parts.append(f"</table><p>{html.escape(section.footer)}</p>")
    return "".join(parts + [f"<p>{html.escape(note)}</p>" for note in notes])
