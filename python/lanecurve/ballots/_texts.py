"""Telling many short texts apart, with Arrow's hash tables and patterns. A missing text counts as empty.

Arrays go in and out by their buffers. pyarrow's own conversions would import pandas, which is slow to load.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lanecurve._checks import require
from lanecurve._columns import MISSING, Run, end_to_end, packed, run_of
from lanecurve._types import Flags, Integers


def distinct(texts: Run) -> tuple[Integers, Integers]:
    """The row where each different text first appears, in order, and each row's index among those."""
    codes = _codes(_as_array(texts))
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1)), codes


def indices_in(known: Sequence[bytes], texts: Run) -> Integers:
    """Each text's index in `known`, which has no text twice. Other and missing rows get len(known)."""
    too_long = texts.lengths > max(map(len, known), default=0)  # spares copying them
    texts = texts._replace(lengths=np.where(too_long, MISSING, texts.lengths))
    both = require("pyarrow", "tables").concat_arrays([_as_array(run_of(known)), _as_array(texts)])
    return np.where(texts.lengths == MISSING, len(known), np.minimum(_codes(both)[len(known) :], len(known)))


def matches(texts: Run, pattern: str) -> Flags:
    """Which texts the pattern, in RE2's syntax and on bytes, matches whole."""
    found = _compute().match_substring_regex(_as_array(texts), f"^(?:{pattern})$")
    return _numbers(found.cast("int8")).astype(bool)


def integers(texts: Run) -> Integers:
    """Texts of up to 18 digits, as numbers."""
    return _numbers(_as_array(texts).view("large_string").cast("int64"))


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


def _codes(array: Any) -> Integers:
    # Arrow's own pool would keep the table's memory, where NumPy cannot use it.
    pool = require("pyarrow", "tables").system_memory_pool()
    return _numbers(_compute().dictionary_encode(array, memory_pool=pool).indices)


def _numbers(array: Any) -> Integers:
    values = np.frombuffer(array.buffers()[1] or b"", f"i{array.type.bit_width // 8}", len(array))
    return values.astype(np.int64)
