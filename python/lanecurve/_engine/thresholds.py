"""The sizes from which one method beats another. No result depends on them.

`python benchmarks/thresholds.py` measures them again.
"""

from typing import Any, NamedTuple

import numpy as np

from .._types import Integers

# From TABLE_ROWS[i] rows on, a point is quickest with a table of width TABLE_WIDTHS[i + 1].
TABLE_WIDTHS = np.array([0, 4, 5, 6, 7, 8, 9, 10], np.int64)
TABLE_ROWS = (11, 59, 182, 432, 905, 2910, 5150)


class BreakEven(NamedTuple):
    """The rows from which one equation is quicker than computing each row.

    It takes `fewest_rows` if all are good. Searching for bad rows takes time, and so raises that number.
    """

    fewest_rows: int
    rows_for_a_search: int
    rows_per_bad_row: int

    def pays(self, rows: int, bad_share: float) -> bool:
        bad = bad_share * rows
        return rows >= self.fewest_rows + self.rows_for_a_search * min(bad, 1) + self.rows_per_bad_row * bad


EQUATION = BreakEven(128, 600, 350)


def table_widths(rows: Integers | int) -> Any:
    """The best width of table for points that so many rows multiply, or 0 for no table."""
    return TABLE_WIDTHS[np.searchsorted(TABLE_ROWS, rows, side="right")]
