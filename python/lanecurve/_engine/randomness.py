"""Random bytes from the operating system."""

import os

import numpy as np

from .._types import Bytes

_ROWS_PER_DRAW = 1 << 16  # Ctrl-C is heard between two draws


def random_rows(count: int, width: int) -> Bytes:
    rows = np.empty((count, width), np.uint8)
    for start in range(0, count, _ROWS_PER_DRAW):
        piece = rows[start : start + _ROWS_PER_DRAW]
        piece[:] = np.frombuffer(os.urandom(piece.size), np.uint8).reshape(piece.shape)
    return rows
