"""Read typed columns: pyarrow, pandas and Polars tables, and the batches of a Parquet file."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from lanecurve._types import Integers

from .._arrow import Array, lengths, pa
from .._errors import BallotError, quoted
from .._reasons import MAX_ROW_BYTES, Reason, Role
from .schema import BLOCK_BYTES, Column, Rows, Schema

_TEXT = ("string", "large_string", "string_view", "null")
_BINARY = ("binary", "large_binary", "binary_view", "fixed_size_binary")
_SLICE_ROWS = 8192


def read_table(table: Any, schema: Schema) -> Iterator[Rows]:
    """Convert only the wanted columns, a slice at a time."""
    names = table.schema.names if isinstance(table, pa.Table | pa.RecordBatch) else list(table.columns)
    places = schema.locate([str(name) for name in names])
    for start in range(0, len(table), _SLICE_ROWS):
        arrays = {role: _slice(table, place, start) for role, place in places.items()}
        yield from rows_of(arrays, schema)


def _slice(table: Any, place: int, start: int) -> Array:
    if isinstance(table, pa.Table | pa.RecordBatch):
        array = table.column(place).slice(start, _SLICE_ROWS)
    elif hasattr(table, "iloc"):
        array = _from_pandas(table.iloc[start : start + _SLICE_ROWS, place])
    else:
        array = table.to_series(place).slice(start, _SLICE_ROWS).to_arrow()
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _from_pandas(series: Any) -> Array:
    if series.isna().all():  # pandas calls a column of nothing floats
        return pa.nulls(len(series))
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, UnicodeError, OverflowError):
        values = series.tolist()
    # Objects of mixed kinds: a value that is neither text nor bytes fails only its row.
    if all(isinstance(value, int) and not isinstance(value, bool) for value in values):
        return pa.array([str(value) for value in values])
    cells = [v.encode(errors="surrogatepass") if isinstance(v, str) else v for v in values]
    array = pa.array([cell if isinstance(cell, bytes) else None for cell in cells], pa.large_binary())
    return array if any(isinstance(value, bytes) for value in values) else array.view(pa.large_string())


def rows_of(arrays: dict[Role, Array], schema: Schema) -> Iterator[Rows]:
    """Typed arrays as rows, in pieces of bounded size even where a dictionary repeats a huge value."""
    count = len(arrays[schema.marker])
    cells, binary = {}, set()
    for column in schema.columns:
        array = arrays[column.role] if column.role in arrays else column.filler(count)
        is_coded = pa.types.is_dictionary(array.type)
        values, is_binary = _as_bytes(array.dictionary if is_coded else array, column)
        cells[column.role] = pa.DictionaryArray.from_arrays(array.indices, values) if is_coded else values
        if is_binary:
            binary.add(column.role)
    sizes = np.sum([_sizes(array) for array in cells.values()], axis=0)
    pieces = sizes.cumsum() // (8 * BLOCK_BYTES)
    bounds = [0, *(np.flatnonzero(np.diff(pieces)) + 1).tolist(), count]
    for start, end in pairwise(bounds):
        piece = {role: array[start:end].cast(pa.large_binary()) for role, array in cells.items()}
        rows = Rows.of(piece, frozenset(binary))
        rows.refuse(sizes[start:end] > MAX_ROW_BYTES, Reason.TOO_LARGE)
        yield rows


def _sizes(array: Array) -> Integers:
    if not pa.types.is_dictionary(array.type):
        return lengths(array)
    return np.asarray(pa.array(lengths(array.dictionary)).take(array.indices).fill_null(0), np.int64)


def _as_bytes(array: Array, column: Column) -> tuple[Array, bool]:
    """The values as large_binary, and whether they were bytes rather than text."""
    if isinstance(array, pa.ExtensionArray):
        array = array.storage
    is_whole = pa.types.is_integer(array.type) or (pa.types.is_decimal(array.type) and array.type.scale == 0)
    if is_whole and column.integers:
        array = array.cast(pa.large_string())
    kind = str(array.type).partition("[")[0]
    if kind not in _TEXT + _BINARY:
        wanted = "integers or text" if column.integers else "text or bytes, exactly as they were written"
        raise BallotError(f"the column {quoted(column.name)} has type {array.type}, but must hold {wanted}")
    try:
        return array.cast(pa.large_binary()), kind in _BINARY
    except pa.ArrowNotImplementedError:  # older pyarrow cannot cast views
        return pa.array(array.to_pylist(), pa.large_binary()), kind in _BINARY
