"""A roll that is only a list of keys."""

import re

import numpy as np

from lanecurve._columns import run_of
from lanecurve._text import quoted
from lanecurve.ballots._reasons import Role

from ..blocks import Block, values_of
from ..errors import TableError
from .window import LINE_END, Window

_DELIMITER = re.compile(rb"[,;|\t]")
# A comment may be prose, as in "Lee, Ann". A delimiter without a space, or before a number, starts a cell.
_CELL_IN_COMMENT = re.compile(rb"[,;|\t](?! )|[,;|\t] +[0-9.]+ *(?:$|[,;|\t])")
_WEIGHT_IN_JWK = re.compile(rb'weight[^"]{0,99}"\s*:', re.IGNORECASE)
_SSH_KEY = re.compile(rb"ssh-ed25519[ \t]+[A-Za-z0-9+/]+(?:$| )")
_PEM_OR_LINE = re.compile(rb"-----BEGIN[^-]*-----[^-]*-----END[^-]*-----|\S[^\r\n]*")


def has_cells(line: bytes, named_as_table: bool) -> bool:
    """Whether a line has more than a key. Its voter and its weight would be lost without a header."""
    line = line.strip()
    if key := _SSH_KEY.match(line):
        return bool((_DELIMITER if named_as_table else _CELL_IN_COMMENT).search(line, key.end()))
    return bool((_WEIGHT_IN_JWK if line.startswith(b"{") else _DELIMITER).search(line))


def check_bare(block: Block, named_as_table: bool) -> None:
    cells = block.cells[Role.PUBLIC_KEY]
    text = cells.data[: (cells.starts + cells.lengths).max()].tobytes()
    if any(delimiter in text for delimiter in b",;|\t"):
        for line, cell in zip(block.lines, values_of(cells), strict=True):
            if cell and has_cells(cell, named_as_table):
                raise TableError(
                    f"line {line} has more than a key, {quoted(cell[-60:])}: a table of several columns "
                    "needs a header that names public_key"
                )


def is_pem_list(head: memoryview) -> bool:
    return bool(re.match(rb"\s*-----BEGIN", head))


def read_pem_list(window: Window) -> Block:
    """PEM blocks, one after another. Any other line is an entry too, so that none is dropped."""
    while not window.is_final:
        window.grow()
    entries = list(_PEM_OR_LINE.finditer(window.text))
    block = Block.of({Role.PUBLIC_KEY: run_of([bytes(entry[0]) for entry in entries])})
    line_ends = np.array([end.start() for end in LINE_END.finditer(window.text)], np.int64)
    block.lines[:] = line_ends.searchsorted([entry.start() for entry in entries]) + 1
    return block
