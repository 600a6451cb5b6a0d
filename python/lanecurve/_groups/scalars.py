"""Reading scalars, and arithmetic on them."""

from typing import Literal, TypeAlias

import numpy as np

from .. import _columns, _native
from .._engine import Chunk, chunked, random_rows, result
from .._types import Bytes, Checked, Flags
from .operands import LIGHT_ROWS_PER_THREAD, Scalars

_Operation: TypeAlias = Literal["add", "subtract", "multiply"]

_CHUNK = 32768
_in_chunks = chunked(_CHUNK, rows_per_thread=8192)


def decode_scalars(rows: object) -> Checked:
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
    column = _columns.trusted("rows", rows, (32, 64), secret=True)
    return result(column.count, _reduce(column.count, column))


@_in_chunks
def _reduce(chunk: Chunk, column: _columns.Column) -> Bytes:
    return _native.scalars.reduce_scalars(chunk, column.rows(chunk.start, chunk.stop).data)


@_in_chunks
def random_scalars(chunk: Chunk) -> Bytes:
    return _native.scalars.reduce_scalars(chunk, random_rows(chunk.size, 64))


def combine_scalars(operation: _Operation, **operands: object) -> Bytes:
    """The two operands come in order, under the names that an error should give them."""
    left, right = (Scalars(name, value, secret=True) for name, value in operands.items())
    count = _columns.common_count(left, right)
    return result(count, _combine(count, operation, left, right))


@_in_chunks
def _combine(chunk: Chunk, operation: _Operation, a: Scalars, b: Scalars) -> Bytes:
    return _native.scalars.combine_scalars(chunk, operation, a.rows(chunk), b.rows(chunk))


def invert_scalars(a: object) -> Bytes:
    scalars = Scalars("a", a, secret=True)
    return result(scalars.count, _invert(scalars.count, scalars))


@chunked(_CHUNK, rows_per_thread=LIGHT_ROWS_PER_THREAD)
def _invert(chunk: Chunk, scalars: Scalars) -> Bytes:
    return _native.scalars.invert_scalars(chunk, scalars.rows(chunk))
