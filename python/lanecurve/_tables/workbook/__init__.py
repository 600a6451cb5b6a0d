"""Read the one sheet of an .xlsx workbook that has the table. python-calamine gives the values."""

import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from lanecurve._checks import require
from lanecurve._text import quoted

from ..blocks import Block
from ..errors import TableError
from ..header import LINES_SEARCHED, HeaderSearch, needs_header
from ..objects import block_of, cells_of_objects, in_parts, unused_column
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
    names: list[str] | None = None

    def column(self, place: int) -> list[Any]:
        return [cells[place] if place < len(cells) else "" for cells in self.rows.values()]


def read_workbook(file: IO[bytes], archive: zipfile.ZipFile, schema: Schema, stored: int) -> Iterator[Block]:
    """`archive` is `file` opened as a zip archive, and `stored` the input's size."""
    calamine = require("python_calamine", "tables")
    with _damage_named():
        surveyed = list(Survey(archive, stored).sheets())
        file.seek(0)
        with calamine.CalamineWorkbook.from_filelike(file) as book:
            sheet = _the_table((_load(book, title, unseen) for title, unseen in surveyed), schema)
    if not sheet.rows:
        return
    places = schema.locate(sheet.names) if sheet.names else schema.numbered()
    unused = schema.unused_places(sheet.names or [], places.values())
    if schema.header and not sheet.names:
        for row, cells in sheet.rows.items():
            if _has_text(cells[1:]):
                raise needs_header(row + 1, schema)
    # In other tables such a cell costs only its row, since a writer may store the text "=1" as a formula.
    if schema.trusted:
        _check_unseen(sheet, places.values())
        _fill_merged(sheet, places.values())
    block = block_of(
        {c: cells_of_objects(sheet.column(place), c, _EXACT_BITS) for c, place in places.items()}
    )
    block.lines[:] = [row + 1 for row in sheet.rows]
    if schema.wants_unused(block):
        for name, place in unused.items():
            _check_calculated(sheet, place, schema)
            block.unused[name] = cells_of_objects(sheet.column(place), unused_column(name)).run
    yield from in_parts(block)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except (TableError, MemoryError):
        raise
    except Exception as error:  # from calamine, or from the parsers of zip, XML and numbers
        raise TableError(f"the workbook is cut off or damaged ({quoted(str(error))})") from error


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


def _the_table(sheets: Iterator[_Sheet], schema: Schema) -> _Sheet:
    """The one sheet that has the header or data rows, with only its data rows left."""
    searches = [(sheet, _take_header(sheet, schema)) for sheet in sheets if sheet.rows]
    if not searches:
        raise TableError("the workbook is empty")
    tables = [(sheet, search) for sheet, search in searches if sheet.names or search.first_data_line]
    if len(tables) > 1:
        titles = " and ".join(quoted(sheet.title) for sheet, _ in tables[:2])
        raise TableError(f"the sheets {titles} could each be the table: keep one, or save each as CSV")
    if not tables and not schema.header:
        raise TableError("no sheet has anything like a data row")
    sheet, search = (tables or searches)[0]
    if not tables or (schema.header and not sheet.names and not schema.bare_list):
        raise search.failure()
    return sheet


def _take_header(sheet: _Sheet, schema: Schema) -> HeaderSearch:
    """If the sheet has the header, move it to `names` and drop the rows above it."""
    search = HeaderSearch(schema)
    for row in list(sheet.rows)[:LINES_SEARCHED]:
        texts = [str(cell) for cell in sheet.rows[row]]
        if schema.header and search.is_header(row + 1, texts):
            sheet.names = texts
            sheet.rows = {number: cells for number, cells in sheet.rows.items() if number > row}
            break
        search.pass_over(row + 1, " ".join(texts).encode())
    return search


def _check_unseen(sheet: _Sheet, used: Collection[int]) -> None:
    for (row, column), what in sheet.unseen.items():
        if row in sheet.rows and column in used:
            raise TableError(f"the cell {cell_name(row, column)} {what.value}")


def _check_calculated(sheet: _Sheet, column: int, schema: Schema) -> None:
    """An unused column of formulas that were never calculated would hide what it holds."""
    rows = [row for row in sheet.rows if sheet.unseen.get((row, column)) == Unseen.NO_RESULT]
    if rows and len(set(sheet.column(column)) - {"", 0}) <= 1:  # else its other cells show what it holds
        where = cell_name(rows[0], column)
        raise TableError(f"the cell {where} {Unseen.NO_RESULT.value}. Or {schema.unused_advice}")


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
