"""Read the one sheet of an .xlsx workbook that has the table. python-calamine gives the values."""

import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from lanecurve._checks import require
from lanecurve._text import quoted

from ..blocks import Block
from ..errors import TableError, damage_named
from ..header import LINES_SEARCHED, Line, find_header, needs_header, no_header
from ..objects import blocks_of, cells_of_objects
from ..wanted import Schema
from .survey import Survey, Unseen, UnseenCells, cell_name

__all__ = ["read_workbook"]

_EXACT_BITS = 49  # a spreadsheet keeps 15 digits of what is typed


@dataclass
class _Sheet:
    title: str
    rows: dict[int, list[Any]]  # those that are not blank, in order, by their number from 0
    unseen: UnseenCells
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # the first and the last cell of each range

    def column(self, place: int) -> list[Any]:
        return [cells[place] if place < len(cells) else "" for cells in self.rows.values()]

    def first_lines(self) -> Iterator[Line]:
        for row in list(self.rows)[:LINES_SEARCHED]:
            texts = [str(cell) for cell in self.rows[row]]
            yield Line(row + 1, " ".join(texts).encode(), texts)


def read_workbook(file: IO[bytes], archive: zipfile.ZipFile, schema: Schema, stored: int) -> Iterator[Block]:
    """`archive` is `file` opened as a zip archive, and `stored` the input's size."""
    calamine = require("python_calamine", "tables")
    with damage_named("workbook", Exception):  # from calamine, or from the parsers of zip, XML and numbers
        surveyed = list(Survey(archive, stored).sheets())
        file.seek(0)
        with calamine.CalamineWorkbook.from_filelike(file) as book:
            sheet, header = _the_table([_load(book, title, unseen) for title, unseen in surveyed], schema)
    if header:
        places = schema.locate(header.cells)
        unused = schema.unused_places(header.cells, places.values())
        sheet.rows = {row: cells for row, cells in sheet.rows.items() if row >= header.number}
    else:
        places, unused = schema.numbered(), {}
        for row, cells in sheet.rows.items():
            if schema.header and _has_text(cells[1:]):
                raise needs_header(row + 1, schema)
    # A sender's text "=1" may have been stored as a formula, so in an untrusted table it costs only its row.
    if schema.trusted:
        _check_unseen(sheet, places.values())
        _fill_merged(sheet, places.values())
    if sheet.rows:
        yield from blocks_of(
            {column: sheet.column(place) for column, place in places.items()},
            ((name, _calculated(sheet, place, schema)) for name, place in unused.items()),
            partial(cells_of_objects, float_bits=_EXACT_BITS),
            schema,
            [row + 1 for row in sheet.rows],
        )


def _has_text(cells: list[Any]) -> bool:
    return any(str(cell).strip() for cell in cells)


def _load(book: Any, title: str, unseen: UnseenCells) -> _Sheet:
    sheet = book.get_sheet_by_name(title)
    rows: dict[int, list[Any]] = {row: [] for (row, _), what in unseen.items() if what != Unseen.EMPTY_TEXT}
    for row, cells in enumerate(sheet.to_python(skip_empty_area=False)):
        if _has_text(cells):
            rows[row] = [_as_typed(cell) for cell in cells]
    return _Sheet(title, dict(sorted(rows.items())), unseen, sheet.merged_cell_ranges)


def _as_typed(cell: Any) -> Any:
    """A sheet stores every number as a float. One of over 15 digits stays so, since it has been rounded."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 1e15 else cell


def _the_table(sheets: list[_Sheet], schema: Schema) -> tuple[_Sheet, Line | None]:
    """The one sheet that has the header or data rows, and its header."""
    sheets = [sheet for sheet in sheets if sheet.rows]
    if not sheets:
        raise TableError("the workbook is empty")
    tables = []
    for sheet in sheets:
        header = find_header(sheet.first_lines(), schema) if schema.header else None
        if header or any(schema.data_row.search(line.text) for line in sheet.first_lines()):
            tables.append((sheet, header))
    if len(tables) > 1:
        titles = " and ".join(quoted(sheet.title) for sheet, _ in tables[:2])
        raise TableError(f"the sheets {titles} could each be the table: keep one, or save each as CSV")
    if tables and (tables[0][1] or schema.bare_list or not schema.header):
        return tables[0]
    if not schema.header:
        raise TableError("no sheet has anything like a data row")
    raise no_header((line for sheet in sheets for line in sheet.first_lines()), schema)


def _check_unseen(sheet: _Sheet, used: Collection[int]) -> None:
    for (row, column), what in sheet.unseen.items():
        if row in sheet.rows and column in used:
            raise TableError(f"the cell {cell_name(row, column)} {what.value}")


def _calculated(sheet: _Sheet, column: int, schema: Schema) -> list[Any]:
    """An unused column's values. Formulas that were never calculated would hide them, and stop the run."""
    values = sheet.column(column)
    rows = [row for row in sheet.rows if sheet.unseen.get((row, column)) == Unseen.NO_RESULT]
    if rows and len(set(values) - {"", 0}) <= 1:  # else its other cells show what it holds
        where = cell_name(rows[0], column)
        raise TableError(f"the cell {where} {Unseen.NO_RESULT.value}. Or {schema.unused_advice}")
    return values


def _fill_merged(sheet: _Sheet, used: Collection[int]) -> None:
    """Only the first of some merged cells has their value. Copy it to unused cells, and stop at used ones."""
    numbers = list(sheet.rows)
    for (top, left), (bottom, right) in sheet.merged:
        rows = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        for row in rows:
            cells = sheet.rows[row]
            for column in range(left, min(right + 1, len(cells))):
                if column in used and (row, column) != (top, left):
                    where = cell_name(row, column)
                    raise TableError(f"the cell {where} is merged with another: give each row its own value")
            if rows[0] == top and left < min(len(cells), len(sheet.rows[top])):
                cells[left] = sheet.rows[top][left]
