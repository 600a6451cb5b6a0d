"""Folder names such as year=2026/ as columns, which is how Spark, pyarrow and others store a partition."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import unquote, unquote_to_bytes

from lanecurve._columns import MISSING
from lanecurve._text import quoted

from .blocks import Block, overlaid, repeated, values_of
from .errors import TableError
from .inputs import Input
from .wanted import Schema, Wanted

_NULL = "__HIVE_DEFAULT_PARTITION__"


def with_folder_columns(
    source: Input, schema: Schema, reader: Callable[[Schema], Iterator[Block]]
) -> Iterator[Block]:
    """What `reader` gives, and the columns that the input's folders stand for."""
    pairs = [folder.split("=", 1) for folder in source.folders if "=" in folder[1:] and schema.header]
    names = [unquote(name) for name, _ in pairs]
    values = [None if value == _NULL else unquote_to_bytes(os.fsencode(value)) for _, value in pairs]
    places = {column: place for column in schema.columns if (place := column.place(names)) is not None}
    unused = schema.unused_places(names, places.values())
    columns = tuple(replace(c, optional=True) if c in places else c for c in schema.columns)
    lacking = schema.unused_without - {column.key for column, place in places.items() if values[place]}
    for block in reader(replace(schema, columns=columns, unused_without=lacking)):
        for column, place in places.items():
            _add_column(block, column, values[place], schema.trusted)
        for name, place in unused.items():
            block.unused.setdefault(name, repeated(values[place], len(block)))
        yield block


def _add_column(block: Block, column: Wanted, value: bytes | None, must_agree: bool) -> None:
    own, from_folder = block.cells.get(column.key), repeated(value, len(block))
    if own is None:
        block.cells[column.key] = from_folder
    elif must_agree:  # Polars writes the column in both places, and a float 5 as "5.0" in the folder's name
        for other in set(values_of(own)):
            if (other or b"").removesuffix(b".0") != (value or b"").removesuffix(b".0"):
                raise TableError(
                    f"the folder's name gives {quoted(column.name)} as {quoted(value or '')}, but the file "
                    f"has {quoted(other or '')}: rename the folder"
                )
    elif (is_missing := own.lengths == MISSING).any():  # in JSON, only some rows may have the field
        block.cells[column.key] = overlaid(own, is_missing, from_folder)
