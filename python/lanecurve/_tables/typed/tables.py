"""Turn a table of pyarrow, pandas or Polars into blocks. Only the needed columns are converted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..blocks import Block
from ..errors import TableError
from ..objects import blocks_of
from ..stored import Meter
from ..wanted import Schema, Wanted
from .arrays import Values, cells_of, field_at, leaves, pa

_SLICE_ROWS = 8192


class Table:
    """Where a table has its columns. Its rows may come in batches, and `done` of them have been read."""

    def __init__(self, names: list[str], rows: int, schema: Schema, meter: Meter, fields: Any = None) -> None:
        """`fields` is the table's Arrow schema, if it has one."""
        self._schema, self._meter, self._rows, self.done = schema, meter, rows, 0
        index = {} if fields is None else _stored_index(fields, rows)
        self._index = dict(enumerate(index.values(), len(names)))
        headings = [*names, *index]
        self.wanted: dict[Wanted, int] = {}
        self.nested: list[Wanted] = []  # those that lie inside the column at their place
        for column in schema.columns:
            outer, dot, _ = column.name.partition(".")
            if (place := column.place(headings)) is not None:
                self.wanted[column] = place
            elif dot and names.count(outer) == 1:
                self.wanted[column] = names.index(outer)
                self.nested.append(column)
            elif not column.optional:
                raise column.absent(headings)
        if not self.wanted:
            raise schema.columns[0].absent(headings)
        unused = schema.unused_places(headings, [self.wanted[c] for c in self.wanted if c not in self.nested])
        # pandas stores an index that has no name under this one. It is not data.
        self.unused = {name: place for name, place in unused.items() if not name.startswith("__index_level_")}
        self.places = {*self.wanted.values(), *self.unused.values()} - set(self._index)

    def blocks(self, rows: int, batch: Mapping[int, Any] | Sequence[Any]) -> Iterator[Block]:
        """The next rows. `batch` has a column of any of the three libraries at each of `places`."""
        for start in range(0, rows, _SLICE_ROWS):
            end = self.done + min(_SLICE_ROWS, rows - start)
            values = {place: _slice(batch[place], start) for place in self.places}
            values |= {place: list(span[self.done : end]) for place, span in self._index.items()}
            self.done, self._meter.share = end, end / max(self._rows, end)
            wanted = {column: values[place] for column, place in self.wanted.items()}
            wanted |= {column: field_at(wanted[column], column) for column in self.nested}
            yield from blocks_of(wanted, self._unused_fields(values), cells_of, self._schema)

    def _unused_fields(self, values: Mapping[int, Values]) -> Iterator[tuple[str, Values]]:
        used = [column.name for column in self.nested]
        for name, place in self.unused.items():
            for count, field in enumerate(leaves(name, values[place], used), 1):
                self._schema.check_field_count(count)
                yield field


def _stored_index(fields: Any, rows: int) -> dict[str, range]:
    """A named pandas index of evenly spaced integers, which pandas stores in the metadata alone."""
    try:
        levels = (fields.pandas_metadata or {}).get("index_columns", [])
        named = [level for level in levels if isinstance(level, dict) and level["name"] is not None]
        ranges = {str(level["name"]): range(level["start"], level["stop"], level["step"]) for level in named}
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise TableError("the table's pandas metadata are damaged") from error
    # pandas too ignores a range that is left over from a table of another length.
    return {name: span for name, span in ranges.items() if len(span) == rows and name not in fields.names}


def read_table(frame: Any, schema: Schema, meter: Meter) -> Iterator[Block]:
    names, series, fields = _parts_of(frame)
    table, starts = Table(names, len(frame), schema, meter, fields), range(0, len(frame), _SLICE_ROWS)
    for column in table.nested:
        # Dicts have no schema, so only their values show whether a nested field exists.
        slices = (field_at(_slice(series[table.wanted[column]], start), column) for start in starts)
        if starts and all(isinstance(some, list) and all(v is None for v in some) for some in slices):
            raise column.absent([names[table.wanted[column]]])
    return table.blocks(len(frame), series)


def _parts_of(frame: Any) -> tuple[list[str], list[Any], Any]:
    """The names, the columns and the Arrow schema. The named levels of a pandas index are columns too."""
    if isinstance(frame, pa.Table | pa.RecordBatch):
        return frame.schema.names, frame.columns, frame.schema
    if not hasattr(frame, "iloc"):
        return frame.columns, frame.get_columns(), None
    names, series = [str(name) for name in frame.columns], [values for _, values in frame.items()]
    for level, name in enumerate(frame.index.names):
        if name is not None and str(name) not in names:
            names.append(str(name))
            series.append(frame.index.get_level_values(level).to_series())
    return names, series, None


def _slice(series: Any, start: int) -> Values:
    rows = slice(start, start + _SLICE_ROWS)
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
