"""Typed values as cells. They are an Arrow array, or a list of objects of any kinds."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

from lanecurve._checks import require
from lanecurve._columns import Run, arrow_run
from lanecurve._text import quoted

from ..blocks import LEAST_BYTE, repeated
from ..errors import TableError, damage_named, shown
from ..objects import Cells, cells_of_objects
from ..wanted import Holds, Wanted

pa = require("pyarrow", "tables")
pc = require("pyarrow.compute", "tables")

Values: TypeAlias = Any  # a pyarrow array or chunked array, or a list; pyarrow has no type annotations

_TEXT = ("string", "large_string", "string_view")
_BINARY = ("binary", "large_binary", "binary_view", "fixed_size_binary")
_LISTS = ("list", "large_list", "fixed_size_list")


@contextmanager
def arrow_errors_named(format_name: str, *errors: type[Exception]) -> Iterator[None]:
    with damage_named(f"{format_name} file", pa.ArrowException, *errors):
        try:
            yield
        except MemoryError as error:
            raise TableError(
                f"a part of the {format_name} file unpacks past the limit of this machine's memory: write it "
                "again with smaller pages or batches"
            ) from error
        except pa.ArrowNotImplementedError as error:
            words, cause = shown(error)
            raise TableError(
                f"pyarrow cannot read a type in this {format_name} file ({words}). If a column is Polars' "
                "Int128, cast it to Int64 or String, and write the file again"
            ) from cause


def field_at(values: Values, column: Wanted) -> Values:
    """The field that a column's dotted name leads to. It is null where a struct around it is."""
    path = column.name.split(".")
    for depth, name in enumerate(path[1:], 1):
        values = _opened(values)
        if isinstance(values, list):
            values = _in_dicts(values, name)
        elif not pa.types.is_null(values.type):
            fields = [field.name for field in values.type] if pa.types.is_struct(values.type) else []
            if fields.count(name) != 1:
                outer = ".".join(path[:depth])
                raise column.absent([f"{outer}.{field}" for field in fields] or [outer])
            values = values.flatten()[fields.index(name)]
    return values


def _opened(values: Values) -> Values:
    """Maps, unions and runs in a form that shows their values. Arrow has no text for these types."""
    kind = "objects" if isinstance(values, list) else _kind(values.type)
    if kind == "run_end_encoded":
        return _opened(pc.run_end_decode(values))
    if kind == "map":
        return [dict(pairs or ()) for pairs in values.to_pylist()]
    return values.to_pylist() if kind.endswith("_union") else values


def _in_dicts(values: list[Any], name: Any) -> list[Any]:
    return [value.get(name) if isinstance(value, Mapping) else None for value in values]


def leaves(name: str, values: Values, used: list[str]) -> Iterator[tuple[str, Values]]:
    """A column, or its fields at any depth under their dotted names, except the `used` ones."""
    if name in used:
        return
    values = _opened(values)
    if isinstance(values, list):
        yield name, values
        for field in {field: None for value in values if isinstance(value, Mapping) for field in value}:
            yield from leaves(f"{name}.{field}", _in_dicts(values, field), used)
    elif pa.types.is_struct(values.type):
        for field, inner in zip(values.type, values.flatten(), strict=True):
            yield from leaves(f"{name}.{field.name}", inner, used)
    else:
        yield name, values


def _kind(arrow_type: Any) -> str:
    """The name of a type without its parameters."""
    return str(arrow_type).replace("<", "[").replace("(", "[").partition("[")[0]


def cells_of(values: Values, column: Wanted) -> Cells:
    """Text and bytes as they are, and other values, where the column takes them, as text."""
    if column.holds >= Holds.NAMES:  # not in the others, where one huge value could fill a run
        values = _opened(values)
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
        return _lists_of_bytes(values, column)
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


def _lists_of_bytes(array: Values, column: Wanted) -> Cells:
    items = pc.list_flatten(array)
    least, most = (bound or 0 for bound in pc.min_max(items).as_py().values())
    if items.null_count or least < LEAST_BYTE or most > 255:
        return cells_of_objects(array.to_pylist(), column)  # which refuses just those rows
    return Cells(arrow_run(array.cast(pa.large_list(pa.uint8()), safe=False)), is_binary=True)
