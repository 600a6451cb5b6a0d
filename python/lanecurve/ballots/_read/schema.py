"""What a reader is asked for (a `Schema`) and what it gives back (`Rows`), whatever the format."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Flags, Integers

from .._arrow import Array, mask, pa
from .._errors import BallotError, quoted
from .._reasons import Reason, Role

BLOCK_BYTES = 1 << 20  # readers work on about this much at a time, which stays in the cache


@dataclass
class Rows:
    """Consecutive data rows. One that could not be read keeps its place, with a reason."""

    cells: dict[Role, Array]  # large_binary; null where missing
    lines: Integers  # where each row starts; 0 in a format without lines
    reasons: NDArray[np.uint8]
    details: Integers
    binary: frozenset[Role] = frozenset()  # the columns that held bytes rather than text

    @classmethod
    def of(cls, cells: dict[Role, Array], binary: frozenset[Role] = frozenset()) -> "Rows":
        """Rows without lines or faults."""
        n = len(next(iter(cells.values())))
        return cls(cells, np.zeros(n, np.int64), np.zeros(n, np.uint8), np.zeros(n, np.int64), binary)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, indices: NDArray[np.intp]) -> "Rows":
        """A copy of some rows."""
        cells = {role: column.take(indices) for role, column in self.cells.items()}
        return Rows(cells, self.lines[indices], self.reasons[indices], self.details[indices], self.binary)

    def refuse(self, which: Flags, reason: Reason, detail: int = 0) -> None:
        """Give a reason to those of the rows `which` that have none yet."""
        which = which & (self.reasons == 0)
        self.reasons[which] = reason
        self.details[which] = detail

    def refuse_missing(self) -> None:
        """Refuse the rows that have a null. An empty cell is not one."""
        for role, cells in self.cells.items():
            if cells.null_count and role is not Role.VOTER:
                self.refuse(mask(cells.is_null()), Reason.MISSING, role)


def _fold(name: str) -> str:
    return re.sub(r'[\s_"\ufeff-]+', "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Column:
    """A wanted column, and how to recognise it."""

    role: Role
    chosen: str | int | None = None  # the user's name for it, or its number from 1
    option: str | None = None  # the option that chooses it
    default: bytes | None = None  # its value where there is no such column; None if it is required
    integers: bool = False  # whether integers may stand for their digits

    @property
    def name(self) -> str:
        return self.role.name.lower() if self.chosen is None else str(self.chosen)

    def matches(self, names: Sequence[str]) -> list[int]:
        """The places in a header that this column could mean."""
        if isinstance(self.chosen, int):
            return [self.chosen - 1] if self.chosen <= len(names) else []
        if self.chosen in names:
            return [i for i, name in enumerate(names) if name == self.chosen]
        wanted = _fold(self.name)
        return [i for i, name in enumerate(names) if _fold(name) == wanted]

    def absent(self, names: Sequence[str]) -> BallotError:
        """The error for a table that has `names` and lacks this column."""
        found = ", ".join(quoted(name) for name in names[:12]) + (", ..." if len(names) > 12 else "")
        advice = f"; choose one with {self.option}" if self.option else ""
        if self.option and self.role is Role.PUBLIC_KEY:
            advice += ", or give the one signer's --public-key"
        return BallotError(f"there is no column {quoted(self.name)} among {found or 'none'}{advice}")

    def filler(self, rows: int) -> Array:
        """The cells of an optional column that the table lacks."""
        return pa.repeat(pa.scalar(self.default, pa.large_binary()), rows)


@dataclass(frozen=True)
class Schema:
    """The columns to read, and what the user said about the files."""

    columns: tuple[Column, ...]
    marker: Role  # a column whose cells, long encoded tokens, tell a data row from a title
    format: str | None = None
    delimiter: str | None = None
    header: bool = True
    bare: bool = False  # whether a file without a header is a list of `marker` values
    is_signed: Callable[[Rows], bool] | None = None  # whether one row verifies

    def locate(self, names: Sequence[str]) -> dict[Role, int]:
        """The place of each column in a header. Optional ones may be left out."""
        places = {}
        for column in self.columns:
            found = column.matches(names)
            if len(found) > 1:
                rivals = [names[i] for i in found]
                advice = "rename all but one"
                if column.option:
                    advice += f", or give {column.option} a name that only one has, spelt exactly"
                raise BallotError(
                    f"the columns {' and '.join(map(quoted, rivals[:4]))} "
                    f"could each be {quoted(column.name)}: {advice}"
                )
            if found:
                places[column.role] = found[0]
            elif column.default is None:
                raise column.absent(names)
        return places
