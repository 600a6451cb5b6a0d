"""Reading scalars, and arithmetic on them. The results are plain arrays, with their failed rows marked."""

from typing import Literal, TypeAlias

import numpy as np

from .. import _columns, _native
from .._engine import Chunk, chunked, fill_failed, random_rows, result, short
from .._native import short_kernels as kernels
from .._types import Bytes, Checked, Flags
from . import hashing, totals
from .operands import LIGHT_ROWS_PER_THREAD, BytesOperand, ScalarOperand, as_plain_rows, failed_in_any

_Operation: TypeAlias = Literal["add", "subtract", "multiply"]

_CHUNK = 32768
_in_chunks = chunked(_CHUNK, rows_per_thread=8192)


def finished(count: int | None, rows: Bytes, failed: Flags | None) -> Bytes:
    """Mark the failed rows of computed scalars, and drop the row axis of a single one."""
    if failed is not None:
        fill_failed(rows, ~failed)
    return result(count, rows)


def decode_scalars(rows: object) -> Checked:
    if (found := short.call(kernels.DECODE_SCALARS, (as_plain_rows(rows),))) is not None:
        return Checked(found, short.all_ok(found))
    column = _columns.untrusted("rows", rows, 32)
    scalars, ok = _decode(column.count, column)
    return Checked(result(column.count, scalars), result(column.count, ok))


@_in_chunks
def _decode(chunk: Chunk, column: _columns.Column) -> tuple[Bytes, Flags]:
    given = column.rows(chunk.start, chunk.stop)
    scalars = given.data.copy()  # the bytes checked must be the bytes returned
    ok = _native.scalars.are_reduced(chunk, scalars)
    if given.present is not None:
        ok &= given.present
    scalars[~ok] = 0xFF
    return scalars, ok


def scalars_from_decimal(texts: object) -> Checked:
    column = _columns.MessageColumn("texts", _columns.texts("texts", texts, _columns.Reading()))
    scalars = np.zeros((1 if column.count is None else column.count, 32), np.uint8)
    ok = np.zeros(len(scalars), np.bool_)
    _read_decimal(column.count, column, scalars, ok)
    return Checked(result(column.count, scalars), result(column.count, ok))


@chunked(8192, rows_per_thread=16384)
def _read_decimal(chunk: Chunk, texts: _columns.MessageColumn, scalars: Bytes, ok: Flags) -> None:
    """A missing row reaches the kernel as an empty text, which it refuses."""
    for first, last, spans in texts.spans(chunk.start, chunk.stop):
        scalars[first:last], ok[first:last] = _native.scalars.scalars_from_decimal(chunk, spans)


def reduce_scalars(rows: object) -> Bytes:
    for kernel in kernels.REDUCE:
        found: Bytes | None = short.call(kernel, (rows,))
        if found is not None:
            return found
    wide = BytesOperand("rows", rows, (32, 64), secret=True)
    return finished(wide.count, _reduce(wide.count, wide), wide.failed)


@_in_chunks
def _reduce(chunk: Chunk, wide: BytesOperand) -> Bytes:
    return _native.scalars.reduce_scalars(chunk, wide.rows(chunk))


def hash_to_scalars(messages: object, dst: object) -> Bytes:
    return finished(*hashing.hash_rows(hashing.TO_SCALAR, messages, dst))


def random_scalars(count: int) -> Bytes:
    return reduce_scalars(random_rows(count, 64)) if count <= kernels.MOST_ROWS else _random(count)


@_in_chunks
def _random(chunk: Chunk) -> Bytes:
    return _native.scalars.reduce_scalars(chunk, random_rows(chunk.size, 64))


def combine_scalars(operation: _Operation, **operands: object) -> Bytes:
    """The two operands come in order, under the names that an error should give them."""
    a, b = operands.values()
    found: Bytes | None = short.call(kernels.COMBINE_SCALARS[operation], (as_plain_rows(a), as_plain_rows(b)))
    if found is not None:
        return found
    left, right = (ScalarOperand(name, value, secret=True) for name, value in operands.items())
    count = _columns.common_count(left, right)
    return finished(count, _combine(count, operation, left, right), failed_in_any(count, left, right))


def negate_scalars(**operand: object) -> Bytes:
    return combine_scalars("subtract", zero=bytes(32), **operand)


def divide_scalars(**operands: object) -> Bytes:
    """As `combine_scalars`. A row whose divisor is 0 fails."""
    a, b = map(as_plain_rows, operands.values())
    if (inverses := short.call(kernels.INVERT, (b,))) is not None and _are_nonzero(inverses).all():
        found: Bytes | None = short.call(kernels.COMBINE_SCALARS["multiply"], (a, inverses))
        if found is not None:
            return found
    left, right = (ScalarOperand(name, value, secret=True) for name, value in operands.items())
    count = _columns.common_count(left, right)
    inverses = _invert(right.count, right)
    # Only 0 and the failed rows, which read as 0, have the inverse 0.
    divisors = Checked(result(right.count, inverses), result(right.count, _are_nonzero(inverses)))
    right = ScalarOperand(right.name, divisors, secret=True)
    return finished(count, _combine(count, "multiply", left, right), failed_in_any(count, left, right))


def _are_nonzero(rows: Bytes) -> Flags:
    nonzero: Flags = np.bitwise_or.reduce(rows.view(np.uint64), axis=-1) != 0  # an OR has no branch on bytes
    return nonzero


@_in_chunks
def _combine(chunk: Chunk, operation: _Operation, a: ScalarOperand, b: ScalarOperand) -> Bytes:
    return _native.scalars.combine_scalars(chunk, operation, a.rows(chunk), b.rows(chunk))


def invert_scalars(a: object) -> Bytes:
    found: Bytes | None = short.call(kernels.INVERT, (as_plain_rows(a),))
    if found is not None:
        return found
    scalars = ScalarOperand("a", a, secret=True)
    return finished(scalars.count, _invert(scalars.count, scalars), scalars.failed)


@chunked(_CHUNK, rows_per_thread=LIGHT_ROWS_PER_THREAD)
def _invert(chunk: Chunk, scalars: ScalarOperand) -> Bytes:
    return _native.scalars.invert_scalars(chunk, scalars.rows(chunk))


def sum_scalars(a: object, groups: object) -> Bytes:
    found: Bytes | None = short.call(kernels.SUM_SCALARS, (as_plain_rows(a),)) if groups is None else None
    if found is not None:
        return found[0] if found.ndim == 2 else found
    return result(*totals.add_up(totals.OF_SCALARS, ScalarOperand("a", a, secret=True), groups))
