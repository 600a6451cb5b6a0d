"""Read delimited text. `layout` finds the delimiter and the columns; csrc/text/csv.h has the grammar.

The scanner is our own because pyarrow's silently merged three rows after an open quote, and Python's `csv`
is eight times slower.
"""

import re
from collections.abc import Iterator

import numpy as np

from lanecurve import _native
from lanecurve._columns import run_of

from ..blocks import MAX_ROW_BYTES, Block, CellKey, Fault, values_of
from ..errors import TableError
from ..header import needs_header
from ..wanted import BareList, Holds, Schema
from .headerless import DelimiterWatch
from .layout import Layout, find_layout
from .window import DELIMITERS, LINE_END, Window

__all__ = ["read_csv"]

_FAULTS = {
    "LC_CSV_BAD_QUOTE": Fault.BAD_QUOTE,
    "LC_CSV_SHORT": Fault.SHORT_ROW,
    "LC_CSV_LONG": Fault.LONG_ROW,
    "LC_CSV_TOO_LARGE": Fault.TOO_LARGE,
}
_STOPS = {
    "LC_CSV_IN_DOUBT": "a quote does not close on its line, so the rows below it are in doubt. If a cell may "
    "hold line breaks, give --line-breaks quoted, which shows any quote that needs mending",
    "LC_CSV_BROKEN": "a quote in the row that starts there is not closed, or stands inside a cell without "
    "being doubled, as --line-breaks quoted requires: mend it",
    "LC_CSV_HUGE_AND_MIXED": f"a row of over {MAX_ROW_BYTES >> 20} MiB runs into the next, as the file mixes "
    "CR and LF: give all its lines one kind of end",
}
_SHORTEST_ENCODED = 32  # a row with only shorter cells may be a header's second line, so it proves no fit
_LEAST_ROW_BYTES = 64  # for sizing the output of one scan; shorter rows take more scans
_MOST_ROWS_A_SCAN = 1 << 15


def read_csv(chunks: Iterator[bytes], schema: Schema, named: str | None) -> Iterator[Block]:
    """`named` is "csv" or "tsv", if the file's name or an option says so."""
    window, bare = Window(chunks), schema.bare_list
    if bare and re.match(rb"\s*(?:%b)" % bare.long_entry.pattern, window.text):
        return _long_entries(window, bare, schema.columns[0].key)
    if not (layout := find_layout(window, schema, named)):
        return iter(())
    blocks = _scan(window, layout, schema)
    if bare and not layout.header_line:
        return _unless_further_cells(blocks, bare, schema, named is not None)
    if layout.header_line and schema.data_row.search(window.text):
        return _unless_none_fits(blocks, layout)
    return blocks


def _long_entries(window: Window, bare: BareList, key: CellKey) -> Iterator[Block]:
    """A bare list of values of several lines. Any other line is a value too, so that none is dropped."""
    while not window.is_final:
        window.grow()
    entries = list(re.finditer(rb"%b|\S[^\r\n]*" % bare.long_entry.pattern, window.text))
    block = Block.of({key: run_of([bytes(entry[0]) for entry in entries])})
    line_ends = np.array([end.start() for end in LINE_END.finditer(window.text)], np.int64)
    block.lines[:] = line_ends.searchsorted([entry.start() for entry in entries]) + 1
    yield block


def _unless_further_cells(
    blocks: Iterator[Block], bare: BareList, schema: Schema, named_as_table: bool
) -> Iterator[Block]:
    """Stop at a line of a bare list that has more than its value, since the rest would be lost."""
    for block in blocks:
        cells = block.cells[schema.columns[0].key]
        text = cells.data[: (cells.starts + cells.lengths).max()].tobytes()
        if any(delimiter in text for delimiter in DELIMITERS):
            for line, cell in zip(block.lines, values_of(cells), strict=True):
                if cell and bare.has_cells(cell, named_as_table):
                    raise needs_header(line, schema)
        yield block


def _unless_none_fits(blocks: Iterator[Block], layout: Layout) -> Iterator[Block]:
    """Stop at a header that has gained or lost a delimiter, rather than refuse every row."""
    counts, fits = np.zeros(256, np.int64), False
    for block in blocks:
        counts += np.bincount(block.reasons, minlength=len(counts))
        fits = fits or any(cells.lengths.max() >= _SHORTEST_ENCODED for cells in block.cells.values())
        yield block
    misfits = counts[Fault.SHORT_ROW] + counts[Fault.LONG_ROW]
    # A header of only wanted names cannot have lost a delimiter, so rows that are all too long are at fault.
    rows_at_fault = counts[Fault.LONG_ROW] == counts.sum() and layout.width <= len(layout.places)
    if misfits > 1 and not fits and not rows_at_fault:
        raise TableError(
            f"line {layout.header_line}: no row has this header's {layout.width} fields: mend the header, "
            "or check --delimiter and that a cell is in quotes if it holds the delimiter or a line break"
        )


def _scan(window: Window, layout: Layout, schema: Schema) -> Iterator[Block]:
    places = sorted({*layout.places.values(), *layout.unused.values()})
    scanner = _native.csv.CsvScanner(
        layout.delimiter,
        newline=layout.newline,
        line_breaks=schema.line_breaks or "unless_in_doubt",
        width=layout.width,
        places=places,
        encoded=[place for column, place in layout.places.items() if column.holds == Holds.ENCODED],
        spaced=layout.is_spaced,
        row_limit=MAX_ROW_BYTES,
        line=window.line,
    )
    faults = np.zeros(256, np.uint8)
    faults[[_native.constant(name) for name in _FAULTS]] = list(_FAULTS.values())
    watch = DelimiterWatch(layout.delimiter, schema) if layout.is_assumed else None
    while True:
        text = np.frombuffer(window.text, np.uint8)
        capacity = min(len(text) // max(_LEAST_ROW_BYTES, len(places)), _MOST_ROWS_A_SCAN) + 16
        rows = scanner.scan(text, window.is_final, capacity)
        _check_going(*scanner.stop, layout, schema)
        if count := len(rows.lines):
            columns = dict(zip(places, rows.columns, strict=True))
            cells = {column.key: columns[place] for column, place in layout.places.items()}
            unused = {name: columns[place] for name, place in layout.unused.items()}
            widths = np.full(count, layout.width, np.int64)
            block = Block(cells, rows.lines, faults[rows.outcomes], widths, unused=unused)
            if watch:
                watch.see(bytes(window.text[: rows.consumed]), block)
            yield block
        window.text = window.text[rows.consumed :]
        if count < capacity:
            if window.is_final:
                break
            window.grow()
    if watch:
        watch.finish()


def _check_going(stop: int, line: int, layout: Layout, schema: Schema) -> None:
    for name, explanation in _STOPS.items():
        if stop == _native.constant(name):
            may_give_up_rows = not schema.trusted and name != "LC_CSV_HUGE_AND_MIXED"
            way_out = ". If each line is one row, give --line-breaks never" if may_give_up_rows else ""
            if layout.is_assumed:
                way_out += ". If the file has another delimiter than the usual one, give --delimiter"
            raise TableError(f"line {line}: {explanation}{way_out}")
