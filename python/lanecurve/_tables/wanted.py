"""What a reader is asked for: which columns, and what the user said about the files."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from lanecurve._text import quoted
from lanecurve.ballots._reasons import Role

from .blocks import CellKey
from .errors import TableError

LONGEST_NAME = 1000  # of a column, in bytes


@functools.lru_cache(1024)
def fold_name(name: str) -> str:
    """What the spellings of one header share: case, spaces, hyphens and underscores do not count."""
    return re.sub(r'[\s_"\ufeff-]+', "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class WantedColumn:
    """A column to read, and how to recognise it."""

    role: Role
    chosen: str | int | None = None  # the user's name for it, or its number from 1
    option: str | None = None  # the option that chooses it
    optional: bool = False
    integers: bool = False  # whether numbers may stand for their digits
    in_template: bool = False  # whether it is one of several that make up the message

    @property
    def name(self) -> str:
        return self.role.name.lower() if self.chosen is None else str(self.chosen)

    @property
    def key(self) -> CellKey:
        """Where a block has its cells."""
        return self.name if self.in_template else self.role

    def matches(self, names: Sequence[str]) -> list[int]:
        """The places in a header that this column could mean."""
        if isinstance(self.chosen, int):
            return [self.chosen - 1] if self.chosen <= len(names) else []
        if self.chosen in names:
            return [i for i, name in enumerate(names) if name == self.chosen]
        wanted = fold_name(self.name)
        return [i for i, name in enumerate(names) if fold_name(name) == wanted]

    def place(self, names: Sequence[str]) -> int | None:
        """The one place in a header that this column means, or None. Several stop the run."""
        found = self.matches(names)
        if len(found) > 1:
            rivals = " and ".join(quoted(names[i]) for i in found[:4])
            advice = "rename all but one"
            if self.option:
                advice += f", or give {self.option} a name that only one has, spelt exactly"
            raise TableError(f"the columns {rivals} could each be {quoted(self.name)}: {advice}")
        return found[0] if found else None

    def absent(self, names: Sequence[str]) -> TableError:
        """The error for a table that has `names` and lacks this column."""
        found = ", ".join(quoted(name) for name in names[:12]) + (", ..." if len(names) > 12 else "")
        advice = f"; choose one with {self.option}" if self.option else ""
        if self.option == "--key-column":
            advice += ", or give the one signer's --public-key"
        return TableError(f"there is no column {quoted(self.name)} among {found or 'none'}{advice}")


@dataclass(frozen=True)
class Schema:
    """The columns to read, and what the user said about the files. None leaves a choice to the file."""

    columns: tuple[WantedColumn, ...]
    header: bool = True
    bare: bool = False  # whether a file without a header is a list of public keys
    format: str | None = None
    delimiter: str | None = None
    line_breaks: str | None = None
    encoding: str | None = None
    trusted: bool = False  # a roll: nobody's rows may be lost, so any doubt stops the run

    @property
    def required(self) -> list[WantedColumn]:
        return [column for column in self.columns if not column.optional]

    @property
    def takes_bare_list(self) -> bool:
        """Whether a list of keys without a header has all that is wanted."""
        return self.bare and all(c.role is Role.PUBLIC_KEY and c.chosen is None for c in self.required)

    def locate(self, names: Sequence[str]) -> dict[CellKey, int]:
        """The place of each column in a header. Optional ones may be left out."""
        places = {}
        for column in self.columns:
            if (place := column.place(names)) is not None:
                places[column.key] = place
            elif not column.optional:
                raise column.absent(names)
        return places
