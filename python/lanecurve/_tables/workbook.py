"""Read the one sheet of an .xlsx workbook that has the table."""

import itertools
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any

from lanecurve._checks import require
from lanecurve._text import quoted
from lanecurve.ballots._reasons import Reason, Role

from .blocks import Block
from .errors import TableError
from .header import LINES_SEARCHED, HeaderSearch
from .objects import cells_of_objects
from .wanted import Schema, WantedColumn

_BLOCK_ROWS = 8192
_EXACT_BITS = 49  # a spreadsheet keeps 15 digits of what is typed

_Row = tuple[int, tuple[Any, ...]]  # its number and its cells


def read_workbook(file: IO[bytes], schema: Schema) -> Iterator[Block]:
    with _damage_named(), closing(_load(file, read_only=True, data_only=True)) as book:
        sheet, rows, names = _the_table(book, schema)
        places = schema.locate(names) if names else _places_without_header(schema)
        columns = {column: places[column.key] for column in schema.columns if column.key in places}
        empty: list[tuple[int, int]] = []
        while some := list(itertools.islice(rows, _BLOCK_ROWS)):
            if schema.header and not names:
                _refuse_more_than_keys(some)
            yield _block(some, columns, names, empty if schema.trusted else None)
    if empty:
        with _damage_named():
            _refuse_hidden_values(_load(file)[sheet], empty)


def _load(file: IO[bytes], **options: bool) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles and extensions, which hold no cells
        return require("openpyxl", "tables").load_workbook(file, keep_links=False, **options)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except (TableError, ImportError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its XML, zip and number parsers raise
        raise TableError(f"the workbook is cut off or damaged ({error})") from error


def _filled_rows(sheet: Any) -> Iterator[_Row]:
    sheet.reset_dimensions()  # some writers state too few rows, and openpyxl would believe them
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if any(cell.value is not None and str(cell.value).strip() for cell in cells):
            yield number, cells


def _the_table(book: Any, schema: Schema) -> tuple[str, Iterator[_Row], list[str]]:
    """The sheet's title, its data rows, and its header if it has one."""
    tables, first_search = [], None
    for sheet in book.worksheets:
        search, names = HeaderSearch(schema), []
        rows = _filled_rows(sheet)
        for number, cells in itertools.islice(rows, LINES_SEARCHED):
            texts = ["" if cell.value is None else str(cell.value) for cell in cells]
            if schema.header and search.is_header(number, texts):
                names = texts
                break
            search.pass_over(number, " ".join(texts))
        if names or search.saw_data:
            tables.append((sheet.title, rows if names else _filled_rows(sheet), names, search))
        first_search = first_search or (search if search.saw_line else None)
    if len(tables) > 1:
        titles = " and ".join(quoted(table[0]) for table in tables[:2])
        raise TableError(f"the sheets {titles} could each be the table: keep one, or save each as CSV")
    if not tables:
        raise first_search.failure() if first_search else TableError("the workbook is empty")
    title, rows, names, search = tables[0]
    if schema.header and not names and not schema.takes_bare_list:
        raise search.failure()
    return title, rows, names


def _places_without_header(schema: Schema) -> dict[Any, int]:
    if schema.header:
        return {Role.PUBLIC_KEY: 0}
    return {column.key: int(column.name) - 1 for column in schema.columns}


def _refuse_more_than_keys(rows: list[_Row]) -> None:
    for number, cells in rows:
        if any(cell.value is not None for cell in cells[1:]):
            raise TableError(
                f"line {number} has more than a key: a table of several columns needs a header that names "
                "public_key"
            )


def _block(
    rows: list[_Row], columns: dict[WantedColumn, int], names: list[str], empty: list[tuple[int, int]] | None
) -> Block:
    """Adds to `empty` the row and the column of each wanted cell that has no value.

    It is None for ballots, where an odd cell costs its row: a writer may store a sender's "=1" as a formula.
    """
    found = {}
    for column, place in columns.items():
        values = []
        for number, cells in rows:
            cell = cells[place] if place < len(cells) else None
            value = None if cell is None else cell.value
            if empty is not None and (cell is None or (value is None and cell.data_type == "n")):
                empty.append((number, place + 1))
            elif empty is not None and cell is not None and cell.data_type == "e":
                raise TableError(f"the cell {cell.coordinate} holds the error {quoted(str(value))}")
            # A long number has been rounded, whether or not it is written with a point.
            values.append(
                ""
                if value is None
                else float(value)
                if type(value) is int and abs(value) >= 10**15
                else value
            )
        found[column] = cells_of_objects(values, column, _EXACT_BITS)
    block = Block.of({column.key: cells.run for column, cells in found.items()})
    block.lines[:], block.names = [number for number, _ in rows], tuple(names)
    for column, cells_found in found.items():
        if cells_found.wrong is not None:
            block.refuse(cells_found.wrong, Reason.WRONG_TYPE, column.role)
    return block


def _refuse_hidden_values(sheet: Any, empty: list[tuple[int, int]]) -> None:
    """A cell can read as empty though its author sees a value there. Only a slower reading shows which."""
    for row, column in empty:
        cell = sheet.cell(row, column)
        if type(cell).__name__ == "MergedCell":
            raise TableError(
                f"the cell {cell.coordinate} is merged with another: give each row its own value"
            )
        if cell.data_type == "f":
            raise TableError(
                f"the formula in {cell.coordinate} has no stored result: open the workbook and save it again"
            )
