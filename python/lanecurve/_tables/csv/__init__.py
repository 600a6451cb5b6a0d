"""Read delimited text. `layout` finds the delimiter and the columns; csrc/text/csv.h has the grammar."""

from collections.abc import Iterator

import numpy as np

from lanecurve import _native
from lanecurve.ballots._reasons import MAX_ROW_BYTES, Reason, Role

from ..blocks import Block
from ..errors import TableError
from ..header import has_key
from ..wanted import Schema
from .bare import check_bare, is_pem_list, read_pem_list
from .layout import find_layout
from .records import Layout
from .window import Window

__all__ = ["read_csv"]

_REASONS = {"BAD_QUOTE": Reason.BAD_QUOTE, "SHORT": Reason.SHORT_ROW, "LONG": Reason.LONG_ROW}
_REASONS |= {"TOO_LARGE": Reason.TOO_LARGE}
_STOPS = {
    "IN_DOUBT": "a quote does not close on its line, so the rows below it are in doubt. If a cell may hold "
    "line breaks, give --line-breaks quoted, which shows any quote that needs mending",
    "BROKEN": "a quote in the row that starts there is not closed, or stands inside a cell without being "
    "doubled, as --line-breaks quoted requires: mend it",
    "HUGE_AND_MIXED": f"a row of over {MAX_ROW_BYTES >> 20} MiB runs into the next, as the file mixes CR and "
    "LF: give all its lines one kind of end",
}
_SHORTEST_KEY = 32  # a row without so long a cell may be the rest of a header
_LEAST_ROW_BYTES = 64  # for sizing the output of one scan; shorter rows take more scans


def read_csv(chunks: Iterator[bytes], schema: Schema, named: str | None) -> Iterator[Block]:
    """`named` is "csv" or "tsv", if the file's name or an option says so."""
    window = Window(chunks)
    if schema.takes_bare_list and is_pem_list(window.text):
        yield read_pem_list(window)
    elif layout := find_layout(window, schema, named):
        blocks = _scan(window, layout, schema)
        if layout.names and has_key(bytes(window.text)):
            blocks = _unless_none_fits(blocks, layout)
        for block in blocks:
            if layout.is_bare:
                check_bare(block, named is not None)
            if layout.has_rival:
                _check_delimiter(block)
            yield block


def _unless_none_fits(blocks: Iterator[Block], layout: Layout) -> Iterator[Block]:
    """A header that has gained or lost a delimiter would make every row malformed."""
    counts, fits = np.zeros(256, np.int64), False
    for block in blocks:
        counts += np.bincount(block.reasons, minlength=len(counts))
        fits = fits or any(cells.lengths.max() >= _SHORTEST_KEY for cells in block.cells.values())
        yield block
    may_have_lost_one = layout.width > len(layout.places)  # between two names that are not used
    misfits = counts[Reason.SHORT_ROW] + counts[Reason.LONG_ROW]
    if not fits and misfits > 1 and (counts[Reason.LONG_ROW] < counts.sum() or may_have_lost_one):
        raise TableError(
            f"line {layout.header_line}: no row has this header's {layout.width} fields: mend the header, "
            "or check --delimiter and that a cell is in quotes if it holds the delimiter or a line break"
        )


def _check_delimiter(block: Block) -> None:
    """Senders can make the first rows fit a wrong delimiter, but not the rows of others."""
    for line in block.lines[(block.reasons != 0) & (block.reasons != Reason.TOO_LARGE)][:1]:
        raise TableError(
            f"line {line} does not fit, and more than one delimiter fits the first rows: give --delimiter"
        )


def _scan(window: Window, layout: Layout, schema: Schema) -> Iterator[Block]:
    places = sorted(set(layout.places.values()))
    scanner = _native.csv.CsvScanner(
        layout.delimiter,
        newline=layout.newline,
        line_breaks=schema.line_breaks or "unless_in_doubt",
        width=layout.width,
        places=places,
        encoded=[place for key, place in layout.places.items() if key in (Role.PUBLIC_KEY, Role.SIGNATURE)],
        spaced=layout.is_spaced,
        row_limit=MAX_ROW_BYTES,
        line=window.line,
    )
    reasons = np.zeros(256, np.uint8)
    reasons[[_native.constant(f"LC_CSV_{name}") for name in _REASONS]] = list(_REASONS.values())
    while True:
        text = np.frombuffer(window.text, np.uint8)
        capacity = min(len(text) // _LEAST_ROW_BYTES, 1 << 15) + 16
        rows = scanner.scan(text, window.is_final, capacity)
        stop, line = scanner.stop
        for name, explanation in _STOPS.items():
            if stop == _native.constant(f"LC_CSV_{name}"):
                has_way_out = not schema.trusted and name != "HUGE_AND_MIXED"
                other = ". If each line is one row, give --line-breaks never" if has_way_out else ""
                raise TableError(f"line {line}: {explanation}{other}")
        if count := len(rows.lines):
            cells = {key: rows.columns[places.index(place)] for key, place in layout.places.items()}
            widths = np.full(count, layout.width, np.int64)
            yield Block(cells, rows.lines, reasons[rows.outcomes], widths, names=layout.names)
        window.text = window.text[rows.consumed :]
        if count < capacity:
            if window.is_final:
                return
            window.grow()
