"""Aligned tables for a terminal, and names that are safe to show in one.

A library such as tabulate could align them, but reports and audits must print without any extra installed.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lanecurve._text import printable

BAR = "█"


class Table(NamedTuple):
    """Rows of printable cells, of which the first is the heading. Without rows, only the footer prints."""

    alignments: str  # "<" or ">" for each column
    rows: Sequence[Sequence[str]]
    footer: str = ""


def shown_name(text: str, longest: int = 60) -> str:
    """A user's text, shortened and escaped. Quotes show that it is empty, or has a space at an end."""
    name = printable(text[: longest + 1].replace("\\", "\\\\"))
    if len(name) > longest:
        name = name[:longest] + "..."
    return name if text and text == text.strip() else f'"{name}"'


def as_text(tables: Iterable[Table]) -> str:
    return "\n\n".join(map(_aligned, tables))


def _aligned(table: Table) -> str:
    widths = [max(map(_width, column)) for column in zip(*table.rows, strict=True)]
    lines = []
    for row in table.rows:
        cells = []
        for cell, width, alignment in zip(row, widths, table.alignments, strict=True):
            padding = " " * (width - _width(cell))
            cells.append(cell + padding if alignment == "<" else padding + cell)
        lines.append("  ".join(cells).rstrip())
    return "\n".join([*lines, table.footer]).rstrip()


def _width(text: str) -> int:
    """The columns that text takes: two for a wide character, and none for a combining accent."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
