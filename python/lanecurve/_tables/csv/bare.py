"""Text that has no header, and only lists the values of one column."""

import re

import numpy as np

from lanecurve._columns import run_of

from ..blocks import Block, CellKey, values_of
from ..header import needs_header
from ..wanted import BareList, Schema
from .window import DELIMITERS, LINE_END, Window


def check_bare(block: Block, bare: BareList, schema: Schema, named_as_table: bool) -> None:
    """Stop at a line that has further cells, since they would be lost."""
    cells = block.cells[schema.columns[0].key]
    text = cells.data[: (cells.starts + cells.lengths).max()].tobytes()
    if any(delimiter in text for delimiter in DELIMITERS):
        for line, cell in zip(block.lines, values_of(cells), strict=True):
            if cell and bare.has_cells(cell, named_as_table):
                raise needs_header(line, schema)


def starts_with_long_entry(window: Window, bare: BareList) -> bool:
    return bool(re.match(rb"\s*(?:%b)" % bare.long_entry.pattern, window.text))


def read_long_entries(window: Window, bare: BareList, key: CellKey) -> Block:
    """Values of several lines, one after another. Any other line is a value too, so that none is dropped."""
    while not window.is_final:
        window.grow()
    entries = list(re.finditer(rb"%b|\S[^\r\n]*" % bare.long_entry.pattern, window.text))
    block = Block.of({key: run_of([bytes(entry[0]) for entry in entries])})
    line_ends = np.array([end.start() for end in LINE_END.finditer(window.text)], np.int64)
    block.lines[:] = line_ends.searchsorted([entry.start() for entry in entries]) + 1
    return block
