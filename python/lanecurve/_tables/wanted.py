"""What a reader is asked for: which columns, what a data row looks like, and the user's options."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from lanecurve._text import quoted

from .blocks import Block, CellKey
from .errors import TableError

LONGEST_NAME = 1000  # of a column, in bytes; a longer one is cut
MOST_FIELDS = 1000  # different unused names in JSON or in dicts, where each row may bring new ones
_NAMES_SHOWN = 12


@functools.lru_cache(1024)
def fold_name(name: str) -> str:
    """What the spellings of one heading share: case, spaces, hyphens and underscores do not count."""
    if not name.isprintable():  # nor do invisible marks
        name = "".join(c for c in name if unicodedata.category(c) != "Cf")
    return re.sub(r'[\s_"-]+', "", unicodedata.normalize("NFKC", name).casefold())


def labels_of(names: Sequence[str]) -> list[str]:
    """A distinct name for each column of a header: one whose heading is empty or repeated gets its number."""
    uses = Counter(names)
    labels = []
    for number, name in enumerate(names, 1):
        if not name.strip():
            labels.append(f"column {number}")
        else:
            labels.append(name if uses[name] == 1 else f"{name} (column {number})")
    return labels


class Holds(IntEnum):
    """What a column may hold, in a format that has types. Text and bytes are always taken as they are."""

    ENCODED = 0  # a long spelling of bytes, such as hex; a JSON object comes as its text
    BYTES = 1  # in this and ENCODED, a list of integers stands for bytes
    DIGITS = 2  # an integer gives its digits, and any other value is a null
    NAMES = 3  # integers, and floats outside JSON, since pandas turns integers with gaps into floats
    NUMBERS = 4  # also fractions in JSON
    LABELS = 5  # also booleans and dates
    ANYTHING = 6  # an unused column: what has no text is a null, and nothing is an error


@dataclass(frozen=True)
class Wanted:
    """A column to read, and how to recognise it."""

    key: CellKey  # where a block has its cells; an integer, unless the column holds DIGITS or ANYTHING
    default_name: str
    chosen: str | int | None = None  # the user's name for it, or its number from 1
    option: str | None = None  # the option that chooses it
    optional: bool = False
    holds: Holds = Holds.BYTES
    advice: str = ""  # added to the error for a table that lacks it

    @property
    def name(self) -> str:
        return self.default_name if self.chosen is None else str(self.chosen)

    def matches(self, names: Sequence[str]) -> list[int]:
        """The places in a header that this column could mean."""
        if isinstance(self.chosen, int):
            return [self.chosen - 1] if self.chosen <= len(names) else []
        if self.chosen in names:
            return [i for i, name in enumerate(names) if name == self.chosen]
        if self.chosen and self.chosen in (labels := labels_of(names)):
            return [labels.index(self.chosen)]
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
        # Numbers and raw bytes are not shown: the file may be a secret that was named by mistake.
        words = [name for name in names if re.search(r"[^\W\d]", name) and "\ufffd" not in name]
        shown = [quoted(name) for name in words[:_NAMES_SHOWN]]
        if len(shown) < len(names):
            shown.append("..." if shown else "its cells")
        advice = f"; choose one with {self.option}{self.advice}" if self.option else ""
        among = ", ".join(shown) or "none"
        return TableError(f"there is no column {quoted(self.name)} among {among}{advice}")


class BareList(NamedTuple):
    """How to recognise text that has no header, and lists only the values of the first wanted column."""

    # Whether a line has more than one value, given whether its file is named .csv or .tsv.
    has_cells: Callable[[bytes, bool], bool]
    is_json_values: Callable[[bytes], bool]  # whether text that opens as JSON Lines is such a list
    long_entry: re.Pattern[bytes]  # a value of several lines


@dataclass(frozen=True)
class Schema:
    """The columns to read, and what the user said about the files. None leaves a choice to the file."""

    columns: tuple[Wanted, ...]
    data_row: re.Pattern[bytes]  # is found in any data row and in no title; it must have a fixed length
    header: bool = True
    bare: BareList | None = None
    format: str | None = None
    delimiter: str | None = None
    line_breaks: str | None = None
    encoding: str | None = None
    trusted: bool = False  # no row may be lost, so any doubt stops the run
    # A block in which one of these columns is absent or empty also gives every unused column, as text.
    unused_without: frozenset[CellKey] = frozenset()

    @property
    def required(self) -> list[Wanted]:
        return [column for column in self.columns if not column.optional]

    @property
    def bare_list(self) -> BareList | None:
        """`bare`, unless the options ask for a column that such a list cannot have."""
        first = self.columns[0]
        return self.bare if all(c is first and c.chosen is None for c in self.required) else None

    def locate(self, names: Sequence[str]) -> dict[Wanted, int]:
        """The place of each column in a header. Optional ones may be left out."""
        places = {}
        for column in self.columns:
            if (place := column.place(names)) is not None:
                places[column] = place
            elif not column.optional:
                raise column.absent(names)
        return places

    def numbered(self) -> dict[Wanted, int]:
        """The place of each column in a table that has no header."""
        if self.header:
            return {self.columns[0]: 0}  # a bare list
        return {column: int(column.name) - 1 for column in self.columns}

    def unused_places(self, names: Sequence[str], used: Collection[int]) -> dict[str, int]:
        """The place of each unused column, by its label; none if the caller never wants them."""
        labels = labels_of(names) if self.unused_without else []
        return {label: place for place, label in enumerate(labels) if place not in used}

    def wants_unused(self, block: Block) -> bool:
        filled = {
            key for key in self.unused_without & block.cells.keys() if block.cells[key].lengths.max() > 0
        }
        return filled != self.unused_without

    @property
    def unused_advice(self) -> str:
        """The way out of an error that only an unused column causes."""
        columns = [column for column in self.columns if column.key in self.unused_without]
        options = " and ".join(f"{column.option}{column.advice}" for column in columns)
        return f"remove what is not needed, or name the columns with {options}"

    def check_field_count(self, count: int) -> None:
        if count > MOST_FIELDS:
            raise TableError(
                f"the rows have more than the limit of {MOST_FIELDS:,} different unused fields: "
                f"{self.unused_advice}"
            )
