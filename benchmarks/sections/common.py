"""Sizes, tables and charts for every section."""

import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib

from lanecurve.bench._tables import number
from lanecurve.bench._timing import Trial

BENCHMARKS = Path(__file__).resolve().parent.parent


class Setup(NamedTuple):
    """What a section needs to know of the run. A quick run has fewer rows and rounds than a full one."""

    folder: Path  # for the charts
    backend: str  # the default one
    quick: bool

    def rows(self, full: int) -> int:
        return max(full // 32, 64) if self.quick else full

    def rounds(self, full: int) -> int:
        return 2 if self.quick else full

    def save(self, figure: Any, name: str, description: str) -> str:
        """Write a chart, with its text as text to keep it small, and return the Markdown that shows it."""
        name = f"{name}-{self.backend}.svg"  # so that another CPU's chart is kept
        style = {"svg.fonttype": "none", "svg.hashsalt": name, "font.sans-serif": ["DejaVu Sans"]}
        with matplotlib.rc_context(style):
            figure.savefig(self.folder / name, metadata={"Date": None, "Creator": None})
        return f"![{description}]({name})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], *, words: int = 1) -> str:
    """A Markdown table. Its first `words` columns hold text, and the others numbers."""
    rule = ["---"] * words + ["--:"] * (len(header) - words)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


def timed(trial: Trial) -> str:
    """The median time of a row, ± half the range of the rounds."""
    return f"{number(trial.microseconds)} ±{trial.spread / 2:.0%}"


def output_of(script: str, *arguments: object) -> str:
    """What another of the benchmarks prints."""
    command = [sys.executable, str(BENCHMARKS / script), *map(str, arguments)]
    return subprocess.check_output(command, text=True).strip("\n")
