"""Find the header below a title, in delimited text or in a sheet."""

import re

from lanecurve.ballots._reasons import Role

from .errors import TableError
from .wanted import Schema

LINES_SEARCHED = 100
# Any spelling of a key has 43 digits in a row, and one of a signature more than the 64 of an id in a title.
_KEY, _SIGNATURE = (re.compile(rf"[A-Za-z0-9+/_=-]{{{digits}}}") for digits in (43, 65))


def has_key(text: bytes) -> bool:
    """Whether some text holds something like a key or a signature."""
    return bool(_KEY.search(text.decode("latin-1")))


class HeaderSearch:
    """Is shown the first lines of a table until one names every required column."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        is_signed = any(column.role is Role.SIGNATURE for column in schema.columns)
        self._data = _SIGNATURE if is_signed else _KEY
        self._first_data_line = 0
        self._nearest: tuple[tuple[int, bool, int], list[str]] = (-1, False, 0), []

    def is_header(self, line: int, names: list[str]) -> bool:
        """Titles are dropped uncounted, so a data row above the header stops the run."""
        found = sum(bool(column.matches(names)) for column in self._schema.required)
        if found < len(self._schema.required) or not any(c.matches(names) for c in self._schema.columns):
            likeness = found, not any(map(_KEY.search, names)), len(names)
            self._nearest = max(self._nearest, (likeness, names), key=lambda entry: entry[0])
            return False
        if self._first_data_line:
            raise TableError(
                f"line {self._first_data_line} looks like a data row but is above the header on line {line}: "
                "put the header first"
            )
        return True

    def pass_over(self, line: int, text: str) -> None:
        if not self._first_data_line and self._data.search(text):
            self._first_data_line = line

    @property
    def saw_line(self) -> bool:
        return bool(self._nearest[1])

    @property
    def saw_data(self) -> bool:
        return self._first_data_line > 0

    def failure(self) -> TableError:
        """The error that says what the likeliest header lacks."""
        schema, names = self._schema, self._nearest[1]
        lacking = [column for column in schema.required or schema.columns if not column.matches(names)]
        absent = next((column for column in lacking if column.chosen), lacking[0])
        if schema.bare:
            advice = "a table of several columns needs a header"
        elif len(names) <= 1:
            advice = "if the fields are separated in another way, give --delimiter or --format"
        else:
            advice = "if the file has no header, give --no-header and the columns' numbers"
        return TableError(f"{absent.absent(names)}; {advice}")
