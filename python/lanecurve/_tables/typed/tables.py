"""Read pyarrow, pandas and Polars tables, a slice at a time. Only the needed columns are converted."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ..blocks import Block
from ..stored import Meter
from ..wanted import Schema
from .arrays import Columns, Values, field_at, pa, stored_index

_SLICE_ROWS = 8192


def read_table(table: Any, schema: Schema, meter: Meter) -> Iterator[Block]:
    names, series = _names_and_series(table)
    columns = Columns(names, schema)
    starts = range(0, len(table), _SLICE_ROWS)
    for column, path in columns.paths.items():
        # Dicts have no schema, so only their values show whether a nested field exists.
        fields = (field_at(_slice(series[path.place], start), column, path) for start in starts)
        if path.fields and starts and all(map(_is_list_of_nulls, fields)):
            raise column.absent([names[path.place]])
    done = 0
    for block in read_series(columns, series):
        done += len(block)
        meter.share = done / len(table)
        yield block


def read_series(columns: Columns, series: list[Any]) -> Iterator[Block]:
    """`series` are a table's columns: of any of the three libraries, or ranges."""
    for start in range(0, len(series[0]), _SLICE_ROWS):
        yield from columns.blocks({place: _slice(series[place], start) for place in columns.places})


def _names_and_series(table: Any) -> tuple[list[str], list[Any]]:
    """The named levels of a pandas index come after the columns."""
    if isinstance(table, pa.Table | pa.RecordBatch):
        index = stored_index(table.schema, len(table))
        return [*table.schema.names, *index], [*table.columns, *index.values()]
    if not hasattr(table, "iloc"):
        return table.columns, table.get_columns()
    names, series = [str(name) for name in table.columns], [values for _, values in table.items()]
    for level, name in enumerate(table.index.names):
        if name is not None and str(name) not in names:
            names.append(str(name))
            series.append(table.index.get_level_values(level).to_series())
    return names, series


def _is_list_of_nulls(values: Values) -> bool:
    return isinstance(values, list) and all(value is None for value in values)


def _slice(series: Any, start: int) -> Values:
    rows = slice(start, start + _SLICE_ROWS)
    if isinstance(series, range):
        return list(series[rows])
    if isinstance(series, pa.Array | pa.ChunkedArray):
        return series[rows]
    return _from_pandas(series.iloc[rows]) if hasattr(series, "iloc") else _from_polars(series[rows])


def _from_pandas(series: Any) -> Values:
    if series.dtype != object:
        with suppress(pa.ArrowException, TypeError):  # Arrow has no sparse or complex numbers
            return pa.array(series, from_pandas=True)
    # Objects may be of any kinds, and an odd one must fail only its row.
    values, absent = series.to_numpy(object), series.isna().to_numpy(bool)
    if set(map(type, values[~absent])) in ({str}, {bytes}):
        with suppress(UnicodeError):
            return pa.array(values, mask=absent)
    return [None if gone else value for value, gone in zip(values, absent, strict=True)]


def _from_polars(series: Any) -> Values:
    if any(name in str(series.dtype) for name in ("Object", "Int128")):  # Arrow has neither
        return series.to_list()
    if series.dtype.is_nested():
        # Polars up to 1.38 exports a sliced Array or Struct at the wrong offset; a copy has none. It is made
        # by two gathers, since `reverse` in 1.2 and 1.3 also blanks the rows opposite a Struct's nulls.
        backwards = np.arange(len(series))[::-1]
        series = series.gather(backwards).gather(backwards)
    return series.to_arrow()
