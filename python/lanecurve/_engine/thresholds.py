"""The sizes from which one method beats another. No result depends on them."""

from typing import Any

import numpy as np

from .._types import Integers

# A table of each width repays a point that has so many rows.
_TABLE_WIDTHS = np.array([0, 4, 5, 6, 7, 8, 9, 10], np.int64)
_TABLE_ROWS = (11, 59, 182, 432, 905, 2910, 5150)


def table_widths(rows: Integers | int) -> Any:
    """The best width of table for points that so many rows multiply, or 0 for no table."""
    return _TABLE_WIDTHS[np.searchsorted(_TABLE_ROWS, rows, side="right")]
