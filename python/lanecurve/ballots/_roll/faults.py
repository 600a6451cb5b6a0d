"""The errors that name an entry of the roll."""

from collections.abc import Callable
from typing import TypeAlias

from lanecurve._jobs import BallotError

Place: TypeAlias = Callable[[int], str]  # words the file, row and line of an entry


class BadCellError(Exception):
    """The cell at `index` in a block has a `fault`. The reader, which knows the file, adds the place."""

    def __init__(self, index: int, fault: str) -> None:
        self.index, self.fault = int(index), fault


def bad_entry(place: str, fault: str) -> BallotError:
    return BallotError(f"bad entry on the roll at {place}: {fault}")


def conflict(one_place: str, other_place: str, fault: str) -> BallotError:
    return BallotError(f"the roll's entries at {one_place} and {other_place} conflict: {fault}")
