"""Open an input, tell its format and hand it to the right reader."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any

from .._errors import BallotError, naming
from .._reasons import Role
from .blocks import Block, repeated, run_of, values_of
from .csv import read_csv
from .inputs import Input, format_by_name, gather, identity, is_bookkeeping
from .jsonl import read_jsonl
from .lines import Lines
from .parquet import MAGIC, group_sizes, read_parquet
from .schema import BLOCK_BYTES, Column, Rows
from .schema import Schema as _Schema
from .stream import Meter, as_utf8, decompressed, first_block
from .tables import read_table
from .wanted import Schema, WantedColumn, fold_name

__all__ = [
    "Block",
    "Input",
    "Meter",
    "Schema",
    "WantedColumn",
    "fold_name",
    "gather",
    "identity",
    "is_bookkeeping",
    "read",
    "repeated",
    "run_of",
    "values_of",
]


@contextmanager
def opened(source: Input) -> Iterator[IO[bytes]]:
    """The input's bytes. Errors name it, and it must stay as it was, or its hash would prove nothing."""
    with (
        naming(source.name),
        open(source.path, "rb") if source.path else nullcontext(sys.stdin.buffer) as file,
    ):
        before = os.fstat(file.fileno()) if source.size is not None else None
        yield file
        if before:
            after = os.fstat(file.fileno())
            if (after.st_size, after.st_mtime_ns) != (source.size, before.st_mtime_ns):
                raise BallotError("the file changed while it was being read")


def is_plain_parquet(source: Input, schema: _Schema) -> bool:
    """Whether the input is a Parquet file whose row groups can be read where they lie."""
    if source.size is None or schema.format not in (None, "parquet"):
        return False
    with opened(source) as file:
        return file.read(len(MAGIC)) == MAGIC


def read(source: Input, schema: Any, meter: Meter) -> Iterator[Any]:
    if isinstance(schema, _Schema):
        yield from _read(source, schema, meter)
        return
    columns = [
        Column(c.role, c.chosen, c.option, b"\0" if c.optional else None, c.integers) for c in schema.columns
    ]
    marker = Role.PUBLIC_KEY if schema.bare else Role.SIGNATURE
    old = _Schema(tuple(columns), marker, schema.format, schema.delimiter, schema.header, schema.bare)
    for rows in _read(source, old, meter):
        lists = {
            role: [None if v == b"\0" else v for v in cells.to_pylist()] for role, cells in rows.cells.items()
        }
        cells: Any = {
            role: run_of(v) for role, v in lists.items() if set(rows.cells[role].to_pylist()) != {b"\0"}
        }
        names = tuple(role.name.lower() for role in cells)
        yield Block(cells, rows.lines, rows.reasons, rows.details, frozenset(rows.binary), names)


def _read(source: Input, schema: _Schema, meter: Meter) -> Iterator[Rows]:
    """Every data row of one input. `meter` has seen the whole file by the end."""
    if source.table is not None:
        with naming(source.name):
            yield from meter.counted(read_table(source.table, schema), len(source.table))
        return
    seekable_parquet = is_plain_parquet(source, schema)
    with opened(source) as file:
        if seekable_parquet:
            yield from meter.counted(read_parquet(file, schema), sum(group_sizes(file)))
            meter.read_all(file)
        else:
            yield from _read_stream(decompressed(meter.blocks(file), source.name), source.name, schema)


def _read_stream(blocks: Iterator[bytes], name: str, schema: _Schema) -> Iterator[Rows]:
    head, blocks = first_block(blocks)
    kind = schema.format or ("parquet" if head.startswith(MAGIC) else format_by_name(name))
    if kind == "parquet":
        with tempfile.TemporaryFile() as copy:  # its index is at its end
            copy.writelines(blocks)
            yield from read_parquet(copy, schema)
        return
    lines = Lines(as_utf8(blocks))
    if kind is None and schema.header and re.match(rb'\s*(?:\[\s*)?\{\s*"', lines.peek(BLOCK_BYTES)):
        kind = "jsonl"
    yield from (read_jsonl if kind == "jsonl" else read_csv)(lines, schema)
