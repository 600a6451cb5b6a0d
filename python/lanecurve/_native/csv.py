"""The scanner of delimited text, csrc/text/csv.h."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._messages import Run
from .._types import Bytes, Integers
from .extension import constant, core, invoke, pointer_to
from .structs import require


class CsvRows(NamedTuple):
    columns: list[Run]
    lines: Integers
    outcomes: Bytes  # LC_CSV_WHOLE and the like
    consumed: int


class CsvScanner:
    """An lc_csv_dialect, and the state of one file's scan. `places` are the fields to give, in that order."""

    def __init__(
        self,
        delimiter: bytes,
        *,
        newline: bytes,
        line_breaks: str,
        width: int,
        places: Sequence[int],
        encoded: Sequence[int] = (),
        spaced: bool = False,
        row_limit: int = 0,
        line: int = 1,
    ) -> None:
        require(1 <= len(delimiter) <= 6 and newline in (b"\n", b"\r"), "a delimiter and a line end")
        require(width >= 1 and len(set(places)) == len(places), "distinct fields of a table")
        self._count = len(places)
        self._columns, self._encoded = np.full(width, -1, np.int64), np.zeros(width, bool)
        self._columns[list(places)] = np.arange(len(places))
        self._encoded[list(encoded)] = True
        fields = (
            list(delimiter),
            len(delimiter),
            spaced,
            newline[0],
            constant(f"LC_CSV_{line_breaks.upper()}"),
        )
        pointers = pointer_to(self._columns), pointer_to(self._encoded)
        self._dialect = core().ffi.new("lc_csv_dialect *", (*fields, width, row_limit, *pointers))
        self._state = core().ffi.new("lc_csv_state *", {"line": line})

    @property
    def stop(self) -> tuple[int, int]:
        """Why the scan cannot go on (0 if it can), and the line to blame."""
        return self._state.stop, self._state.row_line

    def scan(self, text: Bytes, final: bool, capacity: int) -> CsvRows:
        """Up to `capacity` rows from the start of `text`."""
        rows, (cells, starts, lengths, lines, outcomes) = self._outputs(text, capacity)
        invoke(core().lib.lc_csv_scan, rows, self._state, self._dialect, text, text.nbytes, final)
        n = rows.count
        columns = [Run(cells, starts[i, :n], lengths[i, :n], True) for i in range(self._count)]
        return CsvRows(columns, lines[:n], outcomes[:n], rows.consumed)

    def record(self, text: Bytes, any_line_end: bool) -> tuple[Run, int]:
        """The first record's cells (none if a quote is broken, and at most one a place), and its size."""
        rows, (cells, starts, lengths, _, _) = self._outputs(text, 1)
        n = invoke(core().lib.lc_csv_record, rows, self._dialect, text, text.nbytes, any_line_end)
        return Run(cells, starts[:n, 0], lengths[:n, 0], True), rows.consumed

    def _outputs(self, text: Bytes, capacity: int) -> tuple[Any, tuple[Any, ...]]:
        require(capacity >= 1, "room for a row")
        arrays = (  # the scan writes every entry of the rows that it gives, and most are never used
            np.empty(text.nbytes, np.uint8),
            np.empty((self._count, capacity), np.int64),
            np.empty((self._count, capacity), np.int64),
            np.empty(capacity, np.int64),
            np.empty(capacity, np.uint8),
        )
        return core().ffi.new("lc_csv_rows *", (capacity, self._count, *map(pointer_to, arrays))), arrays
