"""Find the header below a title, in delimited text or in a sheet."""

from collections.abc import Iterable
from typing import NamedTuple

from .errors import TableError
from .wanted import Schema

LINES_SEARCHED = 100


class Line(NamedTuple):
    """One of a table's first lines. Delimited text gives each line once for every delimiter that is tried."""

    number: int
    text: bytes
    cells: list[str]
    delimiter: bytes = b""
    end: int = 0  # where its record ends in the text


def find_header(lines: Iterable[Line], schema: Schema) -> Line | None:
    """The first line that names every required column. Titles are not counted, so none may be a data row."""
    first_data_line = 0
    for line in lines:
        named = [column for column in schema.columns if column.matches(line.cells)]
        if named and set(named) >= set(schema.required):
            if 0 < first_data_line < line.number:
                raise TableError(
                    f"line {first_data_line} looks like a data row but is above the header on line "
                    f"{line.number}: put the header first"
                )
            return line
        if not first_data_line and schema.data_row.search(line.text):
            first_data_line = line.number
    return None


def no_header(lines: Iterable[Line], schema: Schema) -> TableError:
    """The error that names a column which the likeliest header lacks."""

    def likelihood(cells: list[str]) -> tuple[int, bool, int]:
        found = sum(bool(column.matches(cells)) for column in schema.required)
        return found, not schema.data_row.search(" ".join(cells).encode()), len(cells)

    names: list[str] = max((line.cells for line in lines), key=likelihood, default=[])
    lacking = [column for column in schema.required or schema.columns if not column.matches(names)]
    absent = next((column for column in lacking if column.chosen), lacking[0])
    if schema.bare:
        advice = "a table of several columns needs a header"
    else:
        advice = "if the file has no header, give --no-header; see also --delimiter and --format"
    return TableError(f"{absent.absent(names)}; {advice}")


def needs_header(line: int, schema: Schema) -> TableError:
    """The error for a line of a bare list that has further cells. They are not shown: one may be a secret."""
    return TableError(
        f"line {line} has more than one value: a table of several columns needs a header that names "
        f"{schema.columns[0].name}"
    )
