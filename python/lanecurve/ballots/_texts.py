"""Comparing, matching and sorting many short texts. A missing text counts as empty.

Arrow's arrays go in and out by their buffers: its own conversions would import pandas, which is slow to load.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lanecurve._checks import require
from lanecurve._columns import Run, end_to_end, packed, run_of
from lanecurve._native import find_rows, index_rows
from lanecurve._types import Flags, Integers


def distinct(texts: Run) -> tuple[Integers, Integers]:
    """The row where each different text first appears, in order, and each row's index among those."""
    texts = texts._replace(lengths=np.maximum(texts.lengths, 0))
    first_equal = index_rows(texts)[1]
    firsts = np.flatnonzero(first_equal == np.arange(len(first_equal)))
    codes = np.empty_like(first_equal)
    codes[firsts] = np.arange(len(firsts))
    return firsts, codes[first_equal]


def indices_in(known: Sequence[bytes], texts: Run) -> Integers:
    """Each text's index in `known`. Other and missing rows get len(known)."""
    return find_rows(texts, index_rows(run_of(known))[0])


def matches(texts: Run, pattern: str) -> Flags:
    """Which texts the pattern, in RE2's syntax and on bytes, matches whole."""
    if not len(texts.starts):  # most counts then never wait for the import of Arrow's functions
        return np.zeros(0, bool)
    found = _compute().match_substring_regex(_as_array(texts), f"^(?:{pattern})$")
    return _numbers(found.cast("int8")).astype(bool)


def sorting_order(texts: Run) -> Integers:
    """The rows in the order of their bytes."""
    return _numbers(_compute().sort_indices(_as_array(texts)))


def bytes_of(texts: Run) -> list[bytes]:
    values: list[bytes] = _as_array(texts).to_pylist()
    return values


def _compute() -> Any:
    return require("pyarrow.compute", "tables")


def _end_to_end(texts: Run) -> Run:
    """As `packed`, but without a copy of rows that are so already."""
    starts, total = end_to_end(texts.lengths)
    fills_data = total == len(texts.data) and texts.data.flags.c_contiguous
    return (
        texts._replace(starts=starts)
        if fills_data and np.array_equal(starts, texts.starts)
        else packed(texts)
    )


def _as_array(texts: Run) -> Any:
    pa, texts = require("pyarrow", "tables"), _end_to_end(texts)
    buffers = [None, pa.py_buffer(np.append(texts.starts, len(texts.data))), pa.py_buffer(texts.data)]
    return pa.Array.from_buffers(pa.large_binary(), len(texts.starts), buffers)


def _numbers(array: Any) -> Integers:
    values = np.frombuffer(array.buffers()[1] or b"", f"i{array.type.bit_width // 8}", len(array))
    return values.astype(np.int64)
