"""Stop where a column that the count does not use could hold the weights or the voters.

The rules look at what a column holds, never at its heading:
- It may hold weights if most of its filled cells are numbers.
- It may hold voters if two keys have the same value in it, or nearly the same.
- A column that is the same in every row tells no entries apart, so it holds neither.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import Run, cuts
from lanecurve._jobs import BallotError, quoted
from lanecurve._tables import fold_name
from lanecurve._types import Flags, Integers

from .._settings import RollSettings
from .._texts import matches
from .faults import Place
from .likeness import GrowingLikeness, Likeness, first_alike, in_usual_width, likeness_of
from .names import join_lines, may_stand_for_empty, replace_characters, split_lines, stands_for_empty, tidied

_MOST_VALUES = 50_000_000  # kept to compare across blocks, at 12 bytes each
_LONGEST_FILLER = len("unknown")
_MOST_NAMED = 10  # columns, in one message

# A number as people and spreadsheets write it: 1250, 1,250.50, 1 250,5, 12,34,567, .5, 1.2E+5 or 1/3 ...
_DIGITS = r"(?:\d+|\d{1,3}(?:[,.' _]\d{2})*(?:[,.' _]\d{3})+)"
_AMOUNT = rf"(?:{_DIGITS}(?:[.,](?:\d*|-+))?|[.,]\d+)(?:[eE][+-]?\d+)?|(?:\d+ ?)?\d+/\d+"
# ... perhaps with a sign, a currency or a unit: -5, (5), $5, EUR 5, 5%, 5k or 5 shares.
_BEFORE = r"[-+='(% ]*(?:[A-Z]{0,3}\$ ?|[A-Z]{3} |(?i:kr|fr|rs)\.? ?)?[-+(]?"
_AFTER = r"(?: ?[$%]|[kKM]| [A-Za-z\x80-\xff]+[23.]?)?\)?"
_NUMBER = f"{_BEFORE}(?:{_AMOUNT}){_AFTER}"
_ASCII_MARKS = {"\u2019": "'", "\u2212": "-", "\u2013": "-", "\u2044": "/", "\u066b": ".", "\u066c": ","}


class Sample(NamedTuple):
    """What some filled cells of one column hold."""

    heading: str
    rows: Integers  # in the block
    only_value: bytes | None  # None if the cells differ
    numbers: int
    words: int  # the cells that are neither numbers nor stand for an empty cell
    likeness: Likeness | None
    shared: tuple[int, int] | None  # the rows of two keys that share a value


@dataclass
class _Column:
    """What the samples of one column add up to."""

    heading: str
    first_entry: int
    filled: int = 0
    only_value: bytes | None = None
    numbers: int = 0
    words: int = 0
    likeness: GrowingLikeness = field(default_factory=GrowingLikeness)
    shared: tuple[int, int] | None = None


class UnusedColumns:
    """`samples` looks at a block, on any thread. `add` takes its samples, in file order."""

    def __init__(self, settings: RollSettings) -> None:
        self._settings = settings
        self._columns: dict[str, _Column] = {}
        self._kept = 0

    def samples(
        self, columns: dict[str, Run], for_weights: bool, keys: NDArray[np.bytes_] | None
    ) -> Iterator[tuple[str, Sample]]:
        """Each sample, with its column's name. With the block's `keys`, this also looks for voters."""
        for name, heading, cells in _named_columns(columns):
            known = self._columns.get(name)
            is_open = known is None or known.shared is None  # one shared value is enough
            filled = np.flatnonzero(cells.lengths > 0)
            for cut in cuts(cells.lengths[filled]):
                yield name, self._sample(heading, cells, filled[cut], for_weights, keys if is_open else None)

    def _sample(
        self, heading: str, cells: Run, rows: Integers, for_weights: bool, keys: NDArray[np.bytes_] | None
    ) -> Sample:
        lines = tidied(_as_utf8(join_lines(cells.part(rows))))
        values = split_lines(lines)
        is_filled = (values.lengths > 0) & ~stands_for_empty(values)
        if not is_filled.all():
            rows, lines = rows[is_filled], join_lines(values.part(is_filled))
        first_line = lines[: lines.find(b"\n") + 1]
        is_constant = len(lines) == len(first_line) * len(rows) and lines == first_line * len(rows)
        numbers, words = _count_numbers(lines) if for_weights else (0, 0)
        likeness = shared = None
        if keys is not None:
            likeness = likeness_of(lines, self._settings.exact_names)
            likeness = likeness._replace(rows=rows[likeness.rows])
            shared = first_alike(likeness, keys.take)
        return Sample(heading, rows, first_line if is_constant else None, numbers, words, likeness, shared)

    def add(self, name: str, sample: Sample, first_entry: int) -> None:
        """`first_entry` is that of the sample's block."""
        if not len(sample.rows):
            return
        new = _Column(sample.heading, first_entry + int(sample.rows[0]), only_value=sample.only_value)
        column = self._columns.setdefault(name, new)
        column.filled += len(sample.rows)
        column.numbers += sample.numbers
        column.words += sample.words
        if sample.only_value != column.only_value:
            column.only_value = None
        if column.shared or sample.likeness is None:
            return
        if sample.shared:
            column.shared = first_entry + sample.shared[0], first_entry + sample.shared[1]
            self._kept -= column.likeness.size
            column.likeness = GrowingLikeness()
            return
        column.likeness.extend(sample.likeness, first_entry)
        self._kept += len(sample.likeness.rows)
        if self._kept > _MOST_VALUES:
            raise BallotError(
                f"the roll's unused columns have more than the limit of {_MOST_VALUES:,} values in which to "
                f"look for voters: name the voters' column with --voter-column, or {self._each_key()}"
            )

    def check(self, entries: int, weighted: bool, keys: NDArray[np.bytes_] | None, place: Place) -> None:
        """Stop at any doubt, naming all of them at once. `keys` is None if the voters have names."""
        columns = [c for c in self._columns.values() if c.only_value is None or c.filled < entries]
        doubts = []
        if not weighted and (numeric := [column for column in columns if column.numbers > column.words]):
            doubts.append(
                f"The roll has no weights, but {_headings(numeric)} mostly numbers, from "
                f"{place(numeric[0].first_entry)} on: give {_choice('--weight-column', numeric)}, or "
                "--no-weights if each voter weighs 1."
            )
        if keys is not None:
            for column in columns:
                column.shared = column.shared or first_alike(column.likeness.whole(), keys.take)
            if pairs := [column.shared for column in columns if column.shared]:
                shared = [column for column in columns if column.shared]
                doubts.append(
                    f"The roll names no voters, but {_headings(shared)} the same or nearly the same value "
                    f"for two keys, as at {place(pairs[0][0])} and {place(pairs[0][1])}. If such keys share "
                    f"one vote, give {_choice('--voter-column', shared)}; or {self._each_key()}."
                )
        if doubts:
            message = " ".join(doubts)
            raise BallotError(f"t{message[1:-1]}")

    def _each_key(self) -> str:
        key_column = self._settings.roll_key_column
        return (
            f"give --voter-column {quoted(key_column) if key_column else 'public_key'} if each key is a voter"
        )


def _named_columns(columns: dict[str, Run]) -> Iterator[tuple[str, str, Run]]:
    """A name for each column, with its heading and its cells.

    Files, and rows of JSON, may spell a heading in several ways, such as "E-Mail" and "email". Those get one
    name, unless some row has a value under both.
    """
    taken: dict[str, Flags] = {}
    for heading, cells in columns.items():
        name, is_filled = fold_name(heading), cells.lengths > 0
        if name == "weight":  # --no-weights or --weight-column has set it aside
            continue
        if name in taken and (taken[name] & is_filled).any():
            name = f"{name} {heading}"
        taken[name] = is_filled | taken.get(name, False)
        yield name, heading, cells


def _as_utf8(lines: bytes) -> bytes:
    """An unused column needs no --roll-encoding. Most such text is cp1252, with its spaces and euro signs."""
    try:
        lines.decode()
    except UnicodeDecodeError:
        return lines.decode("cp1252", "backslashreplace").encode()
    return lines


def _count_numbers(lines: bytes) -> tuple[int, int]:
    """How many lines are numbers, and how many are neither numbers nor a filler such as "-"."""
    if not lines.isascii():
        lines = replace_characters(in_usual_width(lines), _ascii_mark).encode()
    values = split_lines(lines)
    is_number = matches(values, _NUMBER)
    fillers = may_stand_for_empty(values.part(~is_number & (values.lengths <= _LONGEST_FILLER)))
    return int(is_number.sum()), int((~is_number).sum() - fillers.sum())


def _ascii_mark(character: str) -> str:
    return "$" if unicodedata.category(character) == "Sc" else _ASCII_MARKS.get(character, character)


def _headings(columns: list[_Column]) -> str:
    names = ", ".join(quoted(column.heading) for column in columns[:_MOST_NAMED])
    more = f" and {len(columns) - _MOST_NAMED} more" * (len(columns) > _MOST_NAMED)
    return f"its column {names} has" if len(columns) == 1 else f"its columns {names}{more} have"


def _choice(option: str, columns: list[_Column]) -> str:
    return f"{option} {quoted(columns[0].heading)}" if len(columns) == 1 else f"{option} with the right one"
