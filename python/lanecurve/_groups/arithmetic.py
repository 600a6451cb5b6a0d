"""Arithmetic on scalars, a chunk at a time."""

from typing import Literal

from .._columns import Column
from .._engine import Chunk, chunked, kernels, random_rows
from .._types import Bytes, Flags
from .columns import LIGHT_ROWS_PER_THREAD, Scalars

_CHUNK = 32768
_in_chunks = chunked(_CHUNK, rows_per_thread=8192)


@_in_chunks
def decode(chunk: Chunk, column: Column) -> tuple[Bytes, Flags]:
    given = column.rows(chunk.start, chunk.stop)
    scalars = given.data.copy()  # the bytes checked must be the bytes returned
    ok = kernels.are_reduced(chunk, scalars)
    if given.present is not None:
        ok &= given.present
    scalars[~ok] = 0xFF
    return scalars, ok


@_in_chunks
def checked(chunk: Chunk, scalars: Scalars) -> Bytes:
    return scalars.rows(chunk)


@_in_chunks
def reduce(chunk: Chunk, column: Column) -> Bytes:
    return kernels.reduce_scalars(chunk, column.rows(chunk.start, chunk.stop).data)


@_in_chunks
def random(chunk: Chunk) -> Bytes:
    return kernels.reduce_scalars(chunk, random_rows(chunk.size, 64))


@_in_chunks
def combine(chunk: Chunk, operation: Literal["add", "subtract", "multiply"], a: Scalars, b: Scalars) -> Bytes:
    return kernels.combine_scalars(chunk, operation, a.rows(chunk), b.rows(chunk))


@chunked(_CHUNK, rows_per_thread=LIGHT_ROWS_PER_THREAD)
def invert(chunk: Chunk, scalars: Scalars) -> Bytes:
    return kernels.invert_scalars(chunk, scalars.rows(chunk))
