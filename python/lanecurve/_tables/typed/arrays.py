"""Typed columns as cells. A column is an Arrow array, or a list of objects of any kinds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lanecurve._checks import require
from lanecurve._columns import MISSING, Run, arrow_run
from lanecurve._text import quoted

from ..blocks import Block, repeated
from ..errors import TableError
from ..objects import Cells, block_of, cells_of_objects, in_parts, unused_column
from ..wanted import Holds, Schema, Wanted

pa = require("pyarrow", "tables")
pc = require("pyarrow.compute", "tables")

Values: TypeAlias = Any  # a pyarrow array or chunked array, or a list; pyarrow has no type annotations

_TEXT = ("string", "large_string", "string_view")
_BINARY = ("binary", "large_binary", "binary_view", "fixed_size_binary")
_LISTS = ("list", "large_list", "fixed_size_list")


class Path(NamedTuple):
    place: int  # of a column in its table
    fields: tuple[str, ...] = ()  # the names that lead into its structs


@contextmanager
def damage_named(format_name: str, *errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise TableError(
            f"a part of the {format_name} file unpacks past the limit of this machine's memory: write it "
            "again with smaller pages or batches"
        ) from error
    except pa.ArrowNotImplementedError as error:
        raise TableError(
            f"pyarrow cannot read a type in this {format_name} file ({error}). If a column is Polars' "
            "Int128, cast it to Int64 or String, and write the file again"
        ) from error
    except (pa.ArrowException, OSError, UnicodeError, *errors) as error:
        raise TableError(f"the {format_name} file is cut off or damaged ({str(error).strip()})") from error


class Columns:
    """Where a table has the wanted columns, and the unused ones."""

    def __init__(self, names: Sequence[str], schema: Schema) -> None:
        self._schema = schema
        self.paths: dict[Wanted, Path] = {}  # only `field_at` can tell whether a nested one is there
        for column in schema.columns:
            outer, *inner = column.name.split(".")
            if (place := column.place(names)) is not None:
                self.paths[column] = Path(place)
            elif inner and names.count(outer) == 1:
                self.paths[column] = Path(names.index(outer), tuple(inner))
            elif not column.optional:
                raise column.absent(names)
        if not self.paths:
            raise schema.columns[0].absent(names)
        unused = schema.unused_places(names, [path.place for path in self.paths.values() if not path.fields])
        # pandas stores an index that has no name under this one. It is not data.
        self.unused = {name: place for name, place in unused.items() if not name.startswith("__index_level_")}
        self.places = {path.place for path in self.paths.values()} | set(self.unused.values())  # to be read

    def blocks(self, values_at: Mapping[int, Values]) -> Iterator[Block]:
        """The blocks of some rows. `values_at` has their values at each of `places`."""
        wanted = {c: field_at(values_at[path.place], c, path) for c, path in self.paths.items()}
        block = block_of({column: cells_of(values, column) for column, values in wanted.items()})
        if self._schema.wants_unused(block):
            used = [column.name for column, path in self.paths.items() if path.fields]
            for outer, place in self.unused.items():
                for count, (name, values) in enumerate(_leaves(outer, values_at[place], used), 1):
                    self._schema.check_field_count(count)
                    block.unused.setdefault(name, cells_of(values, unused_column(name)).run)
        return in_parts(block)


def field_at(values: Values, column: Wanted, path: Path) -> Values:
    """The field that `path` names inside a table's column. It is null where a struct around it is."""
    for depth, name in enumerate(path.fields, 1):
        values = _maps_as_dicts(values)
        if isinstance(values, list):
            values = _in_dicts(values, name)
        elif not pa.types.is_null(values.type):
            fields = [field.name for field in values.type] if pa.types.is_struct(values.type) else []
            if fields.count(name) != 1:
                outer = ".".join(column.name.split(".")[:depth])
                raise column.absent([f"{outer}.{field}" for field in fields] or [outer])
            values = values.flatten()[fields.index(name)]
    return values


def _maps_as_dicts(values: Values) -> Values:
    if isinstance(values, list) or not pa.types.is_map(values.type):
        return values
    return [dict(pairs or ()) for pairs in values.to_pylist()]


def _in_dicts(values: list[Any], name: Any) -> list[Any]:
    return [value.get(name) if isinstance(value, Mapping) else None for value in values]


def _leaves(name: str, values: Values, used: list[str]) -> Iterator[tuple[str, Values]]:
    """A column, or its fields at any depth under their dotted names, except the `used` ones."""
    if name in used:
        return
    values = _maps_as_dicts(values)
    if isinstance(values, list):
        yield name, values
        for field in {field: None for value in values if isinstance(value, Mapping) for field in value}:
            yield from _leaves(f"{name}.{field}", _in_dicts(values, field), used)
    elif pa.types.is_struct(values.type):
        for field, inner in zip(values.type, values.flatten(), strict=True):
            yield from _leaves(f"{name}.{field.name}", inner, used)
    else:
        yield name, values


def _kind(arrow_type: Any) -> str:
    """The name of a type without its parameters."""
    return str(arrow_type).replace("<", "[").replace("(", "[").partition("[")[0]


def cells_of(values: Values, column: Wanted) -> Cells:
    """Text and bytes as they are, and other values, where the column takes them, as text."""
    if isinstance(values, list):
        return cells_of_objects(values, column)
    kind, holds = _kind(values.type), column.holds
    if values.null_count == len(values):
        return Cells(repeated(None, len(values)))
    if kind == "extension":
        return cells_of(values.cast(values.type.storage_type), column)
    if kind == "dictionary" and (kind := _kind(values.type.value_type)) not in (*_TEXT, *_BINARY):
        return cells_of(values.cast(values.type.value_type), column)
    if kind in (*_TEXT, *_BINARY):
        try:
            return Cells(arrow_run(values), kind in _BINARY)
        except ValueError as error:
            raise TableError(f"the column {quoted(column.name)} is damaged Arrow data") from error
    if holds <= Holds.BYTES and kind in _LISTS and pa.types.is_integer(values.type.value_type):
        return _lists_of_bytes(values)
    if holds == Holds.ANYTHING or (holds >= Holds.DIGITS and pa.types.is_integer(values.type)):
        return Cells(_as_text(values))
    is_decimal = pa.types.is_decimal(values.type)
    if holds == Holds.DIGITS and not (is_decimal and values.type.scale == 0):
        return Cells(repeated(None, len(values)))
    if holds >= Holds.DIGITS and kind == "float":  # through its shortest text, so that 1.1 stays 1.1
        return cells_of_objects(values.cast(pa.string()).cast(pa.float64()).to_pylist(), column, 24)
    is_label = holds == Holds.LABELS and kind in ("bool", "date32")
    if is_label or (holds >= Holds.DIGITS and (is_decimal or kind == "double")):
        return cells_of_objects(values.to_pylist(), column)
    wanted = "integers or text" if holds >= Holds.DIGITS else "text or bytes, exactly as they were written"
    raise TableError(f"the column {quoted(column.name)} has type {values.type}, but must hold {wanted}")


def _as_text(array: Values) -> Run:
    """Arrow's own text for each value. NaN, and types that have no text, give nulls."""
    with suppress(pa.ArrowException):
        texts = array.cast(pa.large_string())
        if pa.types.is_floating(array.type):
            texts = pc.if_else(pc.is_nan(array), pa.nulls(len(array), texts.type), texts)
        return arrow_run(texts)
    return repeated(None, len(array))


def _lists_of_bytes(array: Values) -> Cells:
    """A list that holds a null, or an integer that is no byte, is of the wrong type."""
    run = arrow_run(array.cast(pa.large_list(pa.uint8()), safe=False))
    wrong = np.zeros(len(array), bool)
    if (run.lengths == MISSING).any():
        wrong = (run.lengths == MISSING) & np.asarray(array.is_valid())
    if array.type.value_type.bit_width > 8:  # any integer of 8 bits is a byte, since Java's are signed
        items = np.asarray(pc.list_flatten(array).fill_null(0))
        rows = np.repeat(np.arange(len(array)), np.asarray(pc.list_value_length(array).fill_null(0)))
        wrong[rows[(items < 0) | (items > 255)]] = True
    return Cells(run._replace(lengths=np.where(wrong, MISSING, run.lengths)), True, wrong)


def stored_index(arrow_schema: Any, rows: int) -> dict[str, range]:
    """A named pandas index of evenly spaced integers, which pandas stores in the metadata alone."""
    try:
        levels = (arrow_schema.pandas_metadata or {}).get("index_columns", [])
        named = [level for level in levels if isinstance(level, dict) and level["name"] is not None]
        ranges = {str(level["name"]): range(level["start"], level["stop"], level["step"]) for level in named}
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise TableError("the table's pandas metadata are damaged") from error
    # pandas too ignores a range that is left over from a table of another length.
    return {
        name: span for name, span in ranges.items() if len(span) == rows and name not in arrow_schema.names
    }
