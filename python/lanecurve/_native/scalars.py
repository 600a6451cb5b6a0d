"""The kernels of scalars, in csrc/api/groups.h."""

from typing import Literal

from .._types import Bytes, Flags, Integers
from .extension import Spans, Worker, constant
from .points import c_runs
from .structs import c_column, c_messages, count_of, new_flags, new_rows, width_of


def are_reduced(worker: Worker, scalars: Bytes) -> Flags:
    flags = new_flags(count := len(scalars))
    worker._call(worker._c.scalars.are_reduced, count, flags, c_column(scalars, 32), count)
    return flags


def reduce_scalars(worker: Worker, rows: Bytes) -> Bytes:
    out, width = new_rows(count := len(rows), 32), width_of(rows, 32, 64)
    worker._call(worker._c.scalars.reduce, count, out, c_column(rows, width), width, count)
    return out


def scalars_from_decimal(worker: Worker, texts: Spans) -> tuple[Bytes, Flags]:
    """A text that is refused gives 0xFF bytes."""
    out, ok = new_rows(count := len(texts.starts), 32), new_flags(count)
    worker._call(worker._c.scalars.from_decimal, count, out, ok, c_messages(texts), count)
    return out, ok


def combine_scalars(
    worker: Worker, operation: Literal["add", "subtract", "multiply"], a: Bytes, b: Bytes
) -> Bytes:
    """Here and below, scalars are below L."""
    out, code = new_rows(count := count_of(a, b), 32), constant(f"LC_{operation.upper()}")
    worker._call(worker._c.scalars.combine, count, out, c_column(a, 32), c_column(b, 32), code, count)
    return out


def invert_scalars(worker: Worker, scalars: Bytes) -> Bytes:
    out = new_rows(count := len(scalars), 32)
    worker._call(worker._c.scalars.invert, count, out, c_column(scalars, 32), count)
    return out


def sum_scalars(worker: Worker, scalars: Bytes, ends: Integers) -> Bytes:
    """Sum i is of the rows from ends[i - 1], or 0, up to ends[i]."""
    out = new_rows(runs := len(ends), 32)
    worker._call(worker._c.scalars.sum, runs, out, c_column(scalars, 32), c_runs(ends, scalars), runs)
    return out
