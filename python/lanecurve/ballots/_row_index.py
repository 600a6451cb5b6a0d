"""Rows are known by their position in the whole run; people know them by file, row and line."""

from bisect import bisect_right
from typing import Any

import numpy as np

from lanecurve._types import Integers


class RowIndex:
    """The inputs read so far, and where the rows of each begin. `count` is the number of rows in them."""

    def __init__(self) -> None:
        self.count = 0
        self._names: list[str] = []
        self._starts: list[int] = []
        self._digests: list[str | None] = []

    def begin(self, name: str) -> None:
        self._names.append(name)
        self._starts.append(self.count)

    def finish(self, sha256: str | None) -> None:
        self._digests.append(sha256)

    def locate(self, position: int) -> tuple[str, int]:
        """The input that holds a position, and the data row in it, counted from 1."""
        index = bisect_right(self._starts, position) - 1
        return self._names[index], int(position) - self._starts[index] + 1

    def locate_all(self, positions: Integers) -> tuple[list[str], list[int]]:
        """`locate` for many positions."""
        starts = np.array(self._starts, np.int64)
        indices = starts.searchsorted(positions, "right") - 1
        return [self._names[index] for index in indices.tolist()], (positions - starts[indices] + 1).tolist()

    def name(self, position: int, line: int = 0) -> str:
        file, row = self.locate(position)
        return f"{file} row {row}" + (f" (line {line})" if line else "")

    def inputs(self) -> list[dict[str, Any]]:
        """Each input's entry in the report."""
        ends = [*self._starts, self.count][1:]
        return [
            {"file": name, "sha256": digest, "rows": end - start}
            for name, digest, start, end in zip(self._names, self._digests, self._starts, ends, strict=True)
        ]
