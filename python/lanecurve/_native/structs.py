"""Checks of what C will trust, the structs of csrc/api/rows.h, and outputs that start as failed."""

from typing import Any

import numpy as np

from .._messages import MISSING, Run
from .._types import Bytes, Flags, Integers
from .extension import Spans, constant, core, pointer_to, size_of


def require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"a kernel needs {what}")


def width_of(rows: Bytes, *widths: int) -> int:
    if rows.dtype != np.uint8 or rows.ndim != 2 or rows.shape[1] not in widths:
        raise ValueError(f"a kernel needs uint8 rows of width {widths}, got {rows.dtype} {rows.shape}")
    return int(rows.shape[1])


def count_of(*columns: Bytes | Integers | None) -> int:
    counts = {len(rows) for rows in columns if rows is not None} - {1}
    require(len(counts) <= 1, "columns of equal lengths")
    return counts.pop() if counts else 1


def stride_of(rows: Bytes, *widths: int) -> int:
    return width_of(rows, *widths) * (len(rows) != 1)


def c_column(rows: Bytes, *widths: int) -> list[tuple[Any, int]]:
    """An lc_column."""
    return [(pointer_to(rows), stride_of(rows, *widths))]


def c_points(rows: Bytes) -> list[tuple[Any, int]]:
    return c_column(rows, size_of("lc_point"))


def c_integers(values: Integers, count: int) -> Any:
    require(values.dtype == np.int64 and values.shape == (count,), f"{count} int64 values")
    return pointer_to(values)


def c_messages(spans: Spans) -> list[tuple[Any, Any, Any]]:
    """An lc_messages."""
    data, starts, lengths = spans.data, spans.starts, spans.lengths
    pointers = pointer_to(data), c_integers(starts, len(starts)), c_integers(lengths, len(starts))
    inside = core().lib.lc_rows_inside([pointers], len(starts), data.nbytes)  # which allows missing rows
    require(inside and (not len(starts) or lengths[lengths.argmin()] >= 0), "spans inside their buffer")
    return [pointers]


def c_domain(domain: bytes) -> list[tuple[Any, int]]:
    """An lc_domain."""
    return [(pointer_to(domain), len(domain))]


def check_terms(count: int) -> None:
    require(count <= constant("LC_MOST_TERMS"), "at most LC_MOST_TERMS rows")


def check_comb_width(width: int) -> None:
    require(constant("LC_COMB_MIN_WIDTH") <= width <= constant("LC_COMB_MAX_WIDTH"), "a table's width")


def all_below(values: Integers, limit: int) -> bool:
    """Whether all are from 0 up to `limit`. On a few rows, argmax takes a fraction of the time of max."""
    unsigned = values.view(np.uint64)
    return not len(values) or int(unsigned[unsigned.argmax()]) < limit


def c_indices(values: Integers, count: int, limit: int) -> Any:
    pointer = c_integers(values, count)
    require(all_below(values, limit), "indices in range")
    return pointer


def new_verdicts(count: int) -> Bytes:
    return np.full(count, constant("LC_MISMATCH"), np.uint8)


def new_rows(count: int, width: int) -> Bytes:
    return np.zeros((count, width), np.uint8)


def new_points(count: int) -> Bytes:
    return new_rows(count, size_of("lc_point"))


def new_flags(count: int) -> Flags:
    return np.zeros(count, np.bool_)


def c_texts(run: Run) -> list[tuple[Any, Any, Any]]:
    """An lc_messages, in which a row may be missing."""
    starts, lengths = np.ascontiguousarray(run.starts), np.ascontiguousarray(run.lengths)
    pointers = pointer_to(run.data), c_integers(starts, len(starts)), c_integers(lengths, len(starts))
    require(core().lib.lc_rows_inside([pointers], len(starts), run.data.nbytes), "spans inside their buffer")
    return [pointers]


def total_size(run: Run) -> int:
    return int(np.maximum(run.lengths, 0).sum())


def longest_row(run: Run) -> int:
    return int(run.lengths.max(initial=0))


def new_lengths(shape: int | tuple[int, int]) -> Integers:
    return np.full(shape, MISSING, np.int64)
