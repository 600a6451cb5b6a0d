"""Folder names such as weight=5/ as columns, which is how Spark, pyarrow and others store a partition."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import unquote, unquote_to_bytes

from lanecurve._columns import MISSING, Run
from lanecurve._text import quoted

from .blocks import Block, overlaid, repeated, values_of
from .errors import TableError
from .inputs import Input
from .wanted import Schema

_NULL = "__HIVE_DEFAULT_PARTITION__"


def with_folder_columns(
    source: Input, schema: Schema, reader: Callable[[Schema], Iterator[Block]]
) -> Iterator[Block]:
    """What `reader` gives, and the columns in the input's path as it was named."""
    values = _folder_values(source.name) if schema.header else {}
    names = list(values)
    given = {c: values[names[place]] for c in schema.columns if (place := c.place(names)) is not None}
    columns = tuple(
        replace(column, optional=True) if column in given else column for column in schema.columns
    )
    for block in reader(replace(schema, columns=columns)):
        for column, value in given.items():
            if column.key not in block.cells:
                block.cells[column.key] = repeated(value, len(block))
            elif schema.trusted:  # Polars writes the column in both places
                for other in set(values_of(block.cells[column.key])):
                    if _plain(other) != _plain(value):
                        raise TableError(
                            f"the folder's name gives {quoted(column.name)} as {quoted(value or '')}, but "
                            f"the file has {quoted(other or '')}: rename the folder"
                        )
            else:  # in JSON, one sender's field must not take the value from the other rows
                block.cells[column.key] = _filled(block.cells[column.key], value)
        block.names += tuple(name for name in names if name not in block.names)
        yield block


def _filled(cells: Run, value: bytes | None) -> Run:
    if (cells.lengths != MISSING).all():
        return cells
    return overlaid(cells, cells.lengths == MISSING, repeated(value, len(cells.lengths)))


def _folder_values(path: str) -> dict[str, bytes | None]:
    folders = os.path.dirname(os.path.normpath(path)).split(os.sep)
    pairs = [folder.split("=", 1) for folder in folders if "=" in folder[1:]]
    return {unquote(k): None if v == _NULL else unquote_to_bytes(os.fsencode(v)) for k, v in pairs}


def _plain(value: bytes | None) -> bytes:
    return re.sub(rb"^([0-9]+)\.0$", rb"\1", value or b"")
