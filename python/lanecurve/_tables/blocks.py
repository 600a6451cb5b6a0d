"""What every reader gives, whatever the format: the wanted cells of some rows."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from lanecurve._columns import MISSING, Run, packed, run_of
from lanecurve._types import Bytes, Flags, Integers
from lanecurve.ballots._reasons import Reason, Role

BLOCK_BYTES = 1 << 20  # readers work on about this much at a time, which stays in the cache

CellKey: TypeAlias = Role | str  # a role, or the name of a column that the message template uses


@dataclass
class Block:
    """Consecutive data rows. One that could not be read keeps its place, with a reason."""

    cells: dict[CellKey, Run]  # a null is a missing row; an optional column may be left out
    lines: Integers  # where each row starts; 0 in a format without lines
    reasons: Bytes
    details: Integers
    binary: frozenset[CellKey] = frozenset()  # the columns that held bytes rather than text
    names: tuple[str, ...] = ()  # of all the table's columns; in JSON, of the fields seen so far
    textual: Flags | None = None  # the rows whose message is text, though others' are bytes

    @classmethod
    def of(cls, cells: dict[CellKey, Run], binary: frozenset[CellKey] = frozenset()) -> "Block":
        """Rows without lines or faults."""
        n = len(next(iter(cells.values())).starts)
        return cls(cells, np.zeros(n, np.int64), np.zeros(n, np.uint8), np.zeros(n, np.int64), binary)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Integers) -> "Block":
        """A copy of some rows, which shares no memory with this block."""
        part = self.part(rows)
        return replace(part, cells={key: packed(run) for key, run in part.cells.items()})

    def part(self, rows: Integers | slice) -> "Block":
        cells = {key: run.part(rows) for key, run in self.cells.items()}
        lines, reasons, details = self.lines[rows], self.reasons[rows], self.details[rows]
        textual = None if self.textual is None else self.textual[rows]
        return replace(self, cells=cells, lines=lines, reasons=reasons, details=details, textual=textual)

    def refuse(self, which: Flags, reason: Reason, detail: int = 0) -> None:
        """Give a reason to those of the rows `which` that have none yet."""
        if which.any():
            which = which & (self.reasons == 0)
            self.reasons[which] = reason
            self.details[which] = detail

    def refuse_missing(self, *roles: Role) -> None:
        """Refuse the rows that have a null in one of these columns. An empty cell is not one."""
        for role in roles:
            if role in self.cells:
                self.refuse(self.cells[role].lengths == MISSING, Reason.MISSING, role)


def values_of(cells: Run) -> list[bytes | None]:
    """Cells as Python objects."""
    spans = zip(cells.starts.tolist(), cells.lengths.tolist(), strict=True)
    return [None if size == MISSING else cells.data[start : start + size].tobytes() for start, size in spans]


def repeated(value: bytes | None, count: int) -> Run:
    """`count` cells that hold one value."""
    return run_of([value]).part(np.zeros(count, np.int64))


def overlaid(cells: Run, which: Flags, others: Run) -> Run:
    """`cells`, but `others` in the rows `which`."""
    return Run(
        np.concatenate([cells.data, others.data]),
        np.where(which, others.starts + len(cells.data), cells.starts),
        np.where(which, others.lengths, cells.lengths),
    )
