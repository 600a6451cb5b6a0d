"""Find names that are nearly one: they differ only in case, width, punctuation or leading zeros.

Each name is reduced to a plain form, and the form to a 64-bit hash, so that one sort compares millions. Two
unrelated names share a hash about once in ten million rolls of two million names. That would stop the run
as a doubt; it never merges voters.
"""

import string
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve import Messages, hashes
from lanecurve._columns import Run
from lanecurve._types import Flags, Integers

from .._growing import GrowingArray
from .names import is_invisible, replace_characters, split_lines

_PUNCTUATION = f" {string.punctuation}".encode()
_KINDS = bytes.maketrans(b"0123456789" + _PUNCTUATION, b"0" * 10 + b"-" * len(_PUNCTUATION))


class Likeness(NamedTuple):
    """One or two hashes for each name that is not empty. Names are alike if they share any hash."""

    rows: NDArray[np.integer[Any]]  # of the name that each hash belongs to
    hashes: NDArray[np.uint64]


class GrowingLikeness:
    """The likeness of a whole column, gathered block by block at 12 bytes a hash."""

    def __init__(self) -> None:
        self.size = 0
        self._rows, self._hashes = GrowingArray(np.uint32), GrowingArray(np.uint64)

    def extend(self, likeness: Likeness, first_row: int) -> None:
        self._rows.extend(likeness.rows + first_row)
        self._hashes.extend(likeness.hashes)
        self.size += len(likeness.rows)

    def whole(self) -> Likeness:
        return Likeness(self._rows.array(), self._hashes.array())


def likeness_of(lines: bytes, exact: bool) -> Likeness:
    """`lines` are tidy names. If `exact`, only equal names are alike."""
    names = split_lines(lines)
    rows = np.flatnonzero(names.lengths)
    if exact or not len(rows):
        return Likeness(rows, _hashes(names.part(rows)))
    folded = _folded(lines).replace(b".0\n", b"\n")  # pandas writes 7 as 7.0 in a column that has gaps
    # "1-02" is like "102" if the punctuation goes first, and like "1-2" if the zeros do. Both forms count.
    first = second = _without_leading_zeros(folded.translate(None, _PUNCTUATION))
    if b"0-" in folded.translate(_KINDS):  # the order matters only where punctuation follows a digit
        second = _without_leading_zeros(folded).translate(None, _PUNCTUATION)
    first_hashes = _hashes((names if first == lines else split_lines(first)).part(rows))
    if second == first:
        return Likeness(rows, first_hashes)
    second_hashes = _hashes(split_lines(second).part(rows))
    differs = second_hashes != first_hashes
    return Likeness(np.append(rows, rows[differs]), np.append(first_hashes, second_hashes[differs]))


def repeats(likeness: Likeness) -> Likeness:
    """The part whose hashes occur more than once. Usually it is empty."""
    if not _has_equal_neighbour(np.sort(likeness.hashes)).any():  # several times quicker than argsort
        return Likeness(likeness.rows[:0], likeness.hashes[:0])
    order = likeness.hashes.argsort()
    order = order[_has_equal_neighbour(likeness.hashes[order])]
    return Likeness(likeness.rows[order], likeness.hashes[order])


def first_alike(
    likeness: Likeness, owners_of: Callable[[Integers], NDArray[Any]] | None = None
) -> tuple[int, int] | None:
    """The earliest two rows that are alike. With `owners_of`, they must have different owners."""
    rows, values = repeats(likeness)
    order = np.lexsort((rows, values))
    rows, values = rows[order].astype(np.int64), values[order]
    owners = owners_of(rows) if owners_of else rows
    pairs = np.flatnonzero((values[1:] == values[:-1]) & (owners[1:] != owners[:-1]))
    if not len(pairs):
        return None
    earliest = pairs[rows[pairs + 1].argmin()]
    return int(rows[earliest]), int(rows[earliest + 1])


def _has_equal_neighbour(values: NDArray[np.uint64]) -> Flags:
    equal = np.zeros(len(values) + 1, bool)
    equal[1:-1] = values[1:] == values[:-1]
    return equal[1:] | equal[:-1]


def in_usual_width(lines: bytes) -> str:
    """Wide and other variant characters as the usual ones, and the digits of every script as 0 to 9."""
    text = unicodedata.normalize("NFKD", lines.decode())
    return replace_characters(text, lambda character: str(unicodedata.decimal(character, character)))


def _folded(lines: bytes) -> bytes:
    """In lower case and usual width, with a space for any punctuation outside ASCII."""
    if lines.isascii():
        return lines.lower()
    # Turkish has an i with a dot and one without, in both cases. All four become "i".
    text = in_usual_width(lines).upper().casefold().replace("i\u0307", "i")
    return replace_characters(text, _plain_mark).encode()


def _plain_mark(character: str) -> str:
    if is_invisible(character):
        return ""
    is_mark = unicodedata.category(character).startswith("P") or character == "\u2212"  # the minus sign
    return " " if is_mark and not character.isascii() else character


def _without_leading_zeros(lines: bytes) -> bytes:
    """For each number in the text: "m007" becomes "m7", and "00" becomes "0"."""
    text = np.frombuffer(lines, np.uint8)
    is_digit = text - np.uint8(ord("0")) < 10
    is_zero = (text == ord("0")) & np.roll(is_digit, -1)  # a number's last digit always stays
    if not (is_zero & ~np.roll(is_digit, 1)).any():
        return lines
    runs = np.flatnonzero(np.diff(is_zero, prepend=False)).reshape(-1, 2)  # where zeros start and end
    is_edge = np.zeros(len(text), bool)
    is_edge[runs[~is_digit[runs[:, 0] - 1]]] = True
    # Keep what follows an even number of edges. NumPy 1.24 gets logical_xor.accumulate wrong.
    return bytes(text[is_edge.cumsum(dtype=np.uint8) & 1 == 0])


def _hashes(texts: Run) -> NDArray[np.uint64]:
    return hashes.sha256(Messages._of(texts)).view(np.uint64)[:, 0]
