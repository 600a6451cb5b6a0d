"""Read pyarrow, pandas and Polars tables. Only the wanted columns are converted, a slice at a time."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ..arrow import pa
from ..blocks import Block
from ..objects import Cells, cells_of_objects
from ..stored import Meter
from ..wanted import Schema, WantedColumn
from .arrays import Path, blocks_of, cells_of, field_at, nested_names, paths_in

_SLICE_ROWS = 8192


def read_table(table: Any, schema: Schema, meter: Meter) -> Iterator[Block]:
    is_arrow = isinstance(table, pa.Table | pa.RecordBatch)
    names = [str(name) for name in (table.schema.names if is_arrow else table.columns)]
    paths = paths_in(names, schema)
    slicer = _arrow_cells if is_arrow else _pandas_cells if hasattr(table, "iloc") else _polars_cells
    if schema.trusted:  # a weight may be nested
        names += nested_names(table.schema) if is_arrow else _nested_in_frame(table, names)
    for start in range(0, len(table), _SLICE_ROWS):
        meter.share = min((start + _SLICE_ROWS) / len(table), 1.0)
        yield from blocks_of(
            {column: slicer(table, start, column, path) for column, path in paths.items()}, names
        )


def _nested_in_frame(table: Any, names: list[str]) -> list[str]:
    """The dotted names inside a data frame's structs and dicts."""
    found: dict[str, None] = {}

    def add(value: Any, prefix: str) -> None:
        for name, inner in value.items() if isinstance(value, Mapping) else ():
            found[f"{prefix}.{name}"] = None
            add(inner, f"{prefix}.{name}")

    for place, name in enumerate(names):
        series = table.iloc[:, place] if hasattr(table, "iloc") else table.to_series(place)
        if str(series.dtype).lower().startswith(("object", "struct")):
            values = series.to_list()
            if any(issubclass(kind, Mapping) for kind in set(map(type, values))):
                for value in values:
                    add(value, name)
    return list(found)


def _arrow_cells(table: Any, start: int, column: WantedColumn, path: Path) -> Cells:
    return cells_of(field_at(table.column(path.place).slice(start, _SLICE_ROWS), column, path), column)


def _pandas_cells(table: Any, start: int, column: WantedColumn, path: Path) -> Cells:
    series = table.iloc[start : start + _SLICE_ROWS, path.place]
    if series.dtype != object:
        return cells_of(field_at(pa.array(series, from_pandas=True), column, path), column)
    # Objects may be of any kinds, and an odd one must fail only its row.
    values, absent = series.to_numpy(), series.isna().to_numpy()
    if not path.fields and set(map(type, values[~absent])) in ({str}, {bytes}):
        try:
            return cells_of(pa.array(values, mask=absent), column)
        except UnicodeError:
            pass
    objects = [None if gone else value for value, gone in zip(values, absent, strict=True)]
    return _object_cells(objects, table.iloc[:, path.place], column, path)


def _polars_cells(table: Any, start: int, column: WantedColumn, path: Path) -> Cells:
    series = table.to_series(path.place).slice(start, _SLICE_ROWS)
    if str(series.dtype) == "Object":
        return _object_cells(series.to_list(), table.to_series(path.place), column, path)
    if series.dtype.is_nested():
        # Polars up to 1.38 exports a sliced Array or Struct at the wrong offset; a copy has none. It is made
        # by two gathers, since `reverse` in 1.2 and 1.3 also blanks the rows opposite a Struct's nulls.
        backwards = np.arange(len(series))[::-1]
        series = series.gather(backwards).gather(backwards)
    return cells_of(field_at(series.to_arrow(), column, path), column)


def _object_cells(values: list[Any], whole: Iterable[Any], column: WantedColumn, path: Path) -> Cells:
    """`values` are a slice of the `whole` column."""
    if path.fields:
        values = [_field(value, path) for value in values]
        if all(_field(value, path) is None for value in whole):
            raise column.absent([column.name.partition(".")[0]])
    return cells_of_objects(values, column)


def _field(value: Any, path: Path) -> Any:
    for name in path.fields:
        value = value.get(name) if isinstance(value, Mapping) else None
    return value
