"""Random bytes from the operating system."""

import os

import numpy as np

from .._types import FAILED_MARK, Bytes, Flags

_ROWS_PER_DRAW = 1 << 16  # so that a long call still answers Ctrl-C


def random_rows(count: int, width: int) -> Bytes:
    rows = np.empty((count, width), np.uint8)
    for start in range(0, count, _ROWS_PER_DRAW):
        piece = rows[start : start + _ROWS_PER_DRAW]
        piece[:] = np.frombuffer(os.urandom(piece.size), np.uint8).reshape(piece.shape)
    return rows


def fill_failed(rows: Bytes, ok: Flags) -> None:
    """Overwrite each failed row of a computed result, (n, width), with fresh random bytes and a last 0xFF.

    If a forger could predict a failed row, a script that compares bytes would accept those same bytes.
    """
    failed = np.flatnonzero(~ok)
    if failed.size:
        rows[failed] = random_rows(failed.size, rows.shape[1])
        rows[failed, -1:] = FAILED_MARK
