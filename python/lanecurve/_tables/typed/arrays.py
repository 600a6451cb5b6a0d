"""Arrow arrays as cells. Text and bytes are taken from their buffers: `pa.array` would import pandas."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lanecurve._columns import MISSING, Run
from lanecurve._text import quoted
from lanecurve._types import Flags
from lanecurve.ballots._reasons import MAX_ROW_BYTES, Reason, Role

from .. import blocks
from ..arrow import Array, pa
from ..blocks import Block, repeated
from ..errors import TableError
from ..objects import Cells, cells_of_objects
from ..wanted import Schema, WantedColumn

_OFFSETS = {"string": np.int32, "binary": np.int32, "large_string": np.int64, "large_binary": np.int64}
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
    except (pa.ArrowException, OSError, UnicodeError, *errors) as error:
        raise TableError(f"the {format_name} file is cut off or damaged ({str(error).strip()})") from error


def paths_in(names: Sequence[str], schema: Schema) -> dict[WantedColumn, Path]:
    """Where each wanted column may be. Only `field_at` can tell whether a nested one is there."""
    paths: dict[WantedColumn, Path] = {}
    for column in schema.columns:
        outer, *inner = column.name.split(".")
        if (place := column.place(names)) is not None:
            paths[column] = Path(place)
        elif inner and names.count(outer) == 1:
            paths[column] = Path(names.index(outer), tuple(inner))
        elif not column.optional:
            raise column.absent(names)
    if not paths:
        raise schema.columns[0].absent(names)
    return paths


def nested_names(fields: Iterable[Any], prefix: str = "") -> Iterator[str]:
    """The dotted names inside the structs among Arrow's `fields`."""
    for field in fields:
        if prefix:
            yield prefix + field.name
        if pa.types.is_struct(field.type):
            yield from nested_names(field.type, f"{prefix}{field.name}.")


def field_at(array: Array, column: WantedColumn, path: Path) -> Array:
    """The field that `path` names inside a table's column. It is null where a struct around it is."""
    for depth, name in enumerate(path.fields, 1):
        if pa.types.is_null(array.type):
            break
        fields = [field.name for field in array.type] if pa.types.is_struct(array.type) else []
        if fields.count(name) != 1:
            outer = ".".join(column.name.split(".")[:depth])
            raise column.absent([f"{outer}.{field}" for field in fields] or [outer])
        array = array.flatten()[fields.index(name)]
    return array


def blocks_of(columns: dict[WantedColumn, Cells], names: Sequence[str]) -> Iterator[Block]:
    """Columns as blocks, which are of bounded size even where a dictionary repeats a huge value."""
    whole = Block.of(
        {column.key: cells.run for column, cells in columns.items()},
        frozenset(column.key for column, cells in columns.items() if cells.is_binary),
    )
    whole.names = tuple(names)
    binary = [cells for column, cells in columns.items() if column.role is Role.MESSAGE and cells.is_binary]
    mixed = [cells.textual for cells in binary if cells.textual is not None]
    if mixed and len(mixed) == len(binary):
        whole.textual = np.all(mixed, axis=0)
    sizes = np.sum([np.maximum(run.lengths, 0) for run in whole.cells.values()], axis=0)
    whole.refuse(sizes > MAX_ROW_BYTES, Reason.TOO_LARGE)
    for column, cells in columns.items():
        if cells.wrong is not None:
            whole.refuse(
                cells.wrong, Reason.TEMPLATE_VALUE if column.in_template else Reason.WRONG_TYPE, column.role
            )
    for run in whole.cells.values():
        run.lengths[sizes > MAX_ROW_BYTES] = MISSING
    pieces = sizes.cumsum() // (8 * blocks.BLOCK_BYTES)
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(pieces)) + 1).tolist(), len(whole)]):
        yield whole.part(slice(start, end))


def cells_of(array: Array, column: WantedColumn) -> Cells:
    """Text and bytes as they are, and numbers, where the column takes them, as their digits."""
    if isinstance(array, pa.ChunkedArray):
        array = _one_chunk(array)
    if isinstance(array, pa.ExtensionArray):
        array = array.storage
    kind = str(array.type).replace("<", "[").replace("(", "[").partition("[")[0]
    if kind == "null" or array.null_count == len(array):
        return Cells(repeated(None, len(array)))
    if kind == "dictionary":
        values = cells_of(array.dictionary, column)
        present = _present(array)
        indices = np.where(present, _numbers(array.indices), 0)
        wrong = None if values.wrong is None else values.wrong[indices] & present
        return Cells(_only(values.run.part(indices), present), values.is_binary, wrong)
    if kind in _OFFSETS:
        offsets = np.frombuffer(array.buffers()[1], _OFFSETS[kind], len(array) + 1 + array.offset)[
            array.offset :
        ]
        return Cells(_spans(array.buffers()[2], offsets, array), "binary" in kind)
    if kind == "fixed_size_binary":
        offsets = (np.arange(len(array) + 1) + array.offset) * array.type.byte_width
        return Cells(_spans(array.buffers()[1], offsets, array), True)
    if (
        kind in _LISTS
        and pa.types.is_integer(array.type.value_type)
        and not (column.integers or column.in_template)
    ):
        return Cells(_lists_of_bytes(array), True)
    takes_integers = column.integers or column.in_template
    if kind in ("string_view", "binary_view") or (takes_integers and pa.types.is_integer(array.type)):
        return _cast(array, pa.large_binary() if kind == "binary_view" else pa.large_string(), column)
    if column.in_template and not (pa.types.is_decimal(array.type) and array.type.scale == 0):
        return Cells(repeated(None, len(array)))
    is_number = kind in ("float", "double") or pa.types.is_decimal(array.type)
    if (takes_integers and is_number) or (column.role is Role.GROUP and kind in ("bool", "date32")):
        return cells_of_objects(array.to_pylist(), column, 24 if kind == "float" else 53)
    wanted = "integers or text" if column.integers else "text or bytes, exactly as they were written"
    raise TableError(f"the column {quoted(column.name)} has type {array.type}, but must hold {wanted}")


def _one_chunk(array: Array) -> Array:
    if array.num_chunks == 1:
        return array.chunk(0)
    if pa.types.is_dictionary(array.type):  # narrow indices may not reach all the chunks' values
        array = array.cast(pa.dictionary(pa.int32(), array.type.value_type))
    return array.combine_chunks()


def _cast(array: Array, target: Any, column: WantedColumn) -> Cells:
    try:
        return cells_of(array.cast(target), column)
    except pa.ArrowNotImplementedError:  # older pyarrow cannot cast views
        return cells_of_objects(array.to_pylist(), column)


def _present(array: Array) -> Flags:
    if not array.null_count:
        return np.ones(len(array), bool)
    first, skipped = divmod(array.offset, 8)
    bits = np.frombuffer(array.buffers()[0], np.uint8)[first:]
    return np.unpackbits(bits, count=skipped + len(array), bitorder="little")[skipped:].view(bool)


def _numbers(array: Array) -> Any:
    """The values of an integer array, with junk for its nulls."""
    return np.frombuffer(array.buffers()[1] or b"", str(array.type), array.offset + len(array))[
        array.offset :
    ]


def _only(run: Run, present: Flags) -> Run:
    return run._replace(lengths=np.where(present, run.lengths, MISSING))


def _spans(data: Any, offsets: Any, array: Array) -> Run:
    offsets = offsets.astype(np.int64)
    run = Run(np.frombuffer(b"" if data is None else data, np.uint8), offsets[:-1], np.diff(offsets))
    return _only(run, _present(array))


def _lists_of_bytes(array: Array) -> Run:
    """Lists of integers from 0 to 255. One that holds any other is missing."""
    if pa.types.is_fixed_size_list(array.type):
        offsets = (np.arange(len(array) + 1) + array.offset) * array.type.list_size
    else:
        offsets = _numbers(array.offsets).astype(np.int64)
    values = array.values.slice(offsets[0], offsets[-1] - offsets[0])
    numbers, offsets = _numbers(values), offsets - offsets[0]
    data = (
        numbers.view(np.uint8) if numbers.itemsize == 1 else numbers.astype(np.uint8)
    )  # Java's bytes are signed
    run = _spans(data, offsets, array)
    is_byte = _present(values) & (True if numbers.itemsize == 1 else numbers == data)
    run.lengths[offsets.searchsorted(np.flatnonzero(~is_byte), "right") - 1] = MISSING
    return run
