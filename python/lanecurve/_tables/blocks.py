"""What every reader gives, whatever the format: the cells of some rows."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import TypeAlias

import numpy as np

from lanecurve._columns import MISSING, Run, packed, run_of
from lanecurve._types import Bytes, Flags, Integers

BLOCK_BYTES = 1 << 20  # readers work on about this much at a time, which stays in the cache; see `text_sizes`
MAX_ROW_BYTES = 16 << 20
LEAST_BYTE = -128  # in a list of integers that stands for bytes, since Java's are signed

CellKey: TypeAlias = int | str  # the caller's own label for a column


class Fault(IntEnum):
    """Why a row could not be read. Callers may number further reasons of their own from 11."""

    TOO_LARGE = 1
    SHORT_ROW = 2  # the row's detail is the table's width, here and in the next
    LONG_ROW = 3
    BAD_QUOTE = 4
    LINE_NOT_UTF8 = 5
    LINE_NOT_JSON = 6
    LINE_REPEATS_FIELD = 7
    LINE_TOO_DEEP = 8
    MISSING = 9  # the row's detail is the column's key, here and in the next
    WRONG_TYPE = 10


@dataclass
class Block:
    """Consecutive data rows. One that could not be read keeps its place, with a reason."""

    cells: dict[CellKey, Run]  # a null has the length MISSING; an optional column may be left out
    lines: Integers  # where each row starts; 0 in a format without lines
    reasons: Bytes  # 0, a `Fault`, or a code of the caller's
    details: Integers
    binary: frozenset[CellKey] = frozenset()  # the columns that held bytes rather than text
    textual: Flags | None = None  # where such a column mixes both: the rows that held text
    unused: dict[str, Run] = field(default_factory=dict)  # see `Schema.unused_without`

    @classmethod
    def of(cls, cells: dict[CellKey, Run], binary: frozenset[CellKey] = frozenset()) -> "Block":
        """Rows without lines or faults."""
        n = len(next(iter(cells.values())).starts)
        return cls(cells, np.zeros(n, np.int64), np.zeros(n, np.uint8), np.zeros(n, np.int64), binary)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Integers) -> "Block":
        """Some rows, with their wanted cells copied into buffers of their own."""
        part = self.part(rows)
        return replace(part, cells={key: packed(run) for key, run in part.cells.items()})

    def part(self, rows: Integers | slice) -> "Block":
        return Block(
            {key: run.part(rows) for key, run in self.cells.items()},
            self.lines[rows],
            self.reasons[rows],
            self.details[rows],
            self.binary,
            None if self.textual is None else self.textual[rows],
            {name: run.part(rows) for name, run in self.unused.items()},
        )

    def refuse(self, which: Flags, reason: int, detail: int = 0) -> None:
        """Give a reason to those of the rows `which` that have none yet."""
        if which.any():
            which = which & (self.reasons == 0)
            self.reasons[which] = reason
            self.details[which] = detail

    def refuse_missing(self, *keys: int) -> None:
        """Refuse the rows that have a null in one of these columns. An empty cell is not a null."""
        for key in keys:
            if key in self.cells:
                self.refuse(self.cells[key].lengths == MISSING, Fault.MISSING, key)


def text_sizes() -> Iterator[int]:
    """The size of each piece of a file's text. The first is searched for the format and the header.

    Each piece costs some Python, which no other thread can run meanwhile, so the later ones are larger.
    """
    return itertools.chain([BLOCK_BYTES], itertools.repeat(2 * BLOCK_BYTES))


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
