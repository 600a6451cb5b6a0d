"""Tell an input's format, and hand it to the right reader."""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import IO, Any

from .blocks import Block
from .csv import read_csv
from .errors import TableError, naming
from .folders import with_folder_columns
from .inputs import Input, format_by_name, packing_by_name, unpacked_name
from .json import read_json
from .packing import decompressed, only_member, peeked, zip_archive
from .stored import Meter, Witness, opened
from .text import as_utf8
from .wanted import Schema
from .workbook import read_workbook

_MAGIC = {
    "gzip": rb"\x1f\x8b",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # a frame, or a skippable one
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",  # a block, or the end of an empty stream
    "xz": rb"\xfd7zXZ\x00",
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "parquet": rb"PAR1",
    "arrow": rb"ARROW1\x00|\xff\xff\xff\xff",  # a file, or a stream
    "xls": rb"\xd0\xcf\x11\xe0",
}
_HEAD_BYTES = 16
_COMPRESSIONS = ("gzip", "zstd", "bzip2", "xz")
_READ_IN_ANY_ORDER = ("zip", "xlsx", "parquet", "arrow")
_MOST_LAYERS = 3


def read(source: Input, schema: Schema, meter: Meter) -> Iterator[Block]:
    """Every data row of one input. `meter` has seen the whole file by the end."""
    if source.table is not None:
        with naming(source.name):
            yield from _typed().read_table(source.table, schema, meter)
        return
    with opened(source) as file:
        yield from with_folder_columns(source, schema, partial(_read_file, file, source, meter))


def split_row_groups(source: Input, schema: Schema, least_rows: int, witness: Witness) -> list[range] | None:
    """Runs of row groups that `read_row_groups` can read apart; None unless the input is plain Parquet."""
    with opened(source) as file:
        if _kind(file.read(_HEAD_BYTES), source.name, schema) != "parquet":
            return None
        sizes = _typed().group_sizes(witness.watch(file, source))
    runs, start, rows = [], 0, 0
    for end, size in enumerate(sizes[:-1], 1):
        rows += size
        if rows >= least_rows:
            runs.append(range(start, end))
            start, rows = end, 0
    return [*runs, range(start, len(sizes))]


def read_row_groups(source: Input, schema: Schema, groups: range, witness: Witness) -> Iterator[Block]:
    with opened(source) as file:
        reader = partial(
            _typed().read_parquet, witness.watch(file, source), meter=Meter(source), groups=groups
        )
        yield from with_folder_columns(source, schema, reader)


def _typed() -> Any:
    """The readers that need pyarrow, which takes longer to import than a small text file takes to count."""
    return import_module(".typed", __package__)


def _kind(head: bytes, name: str, schema: Schema) -> str | None:
    """The compression or the format of some bytes; None for text of an unknown format."""
    magic = next((kind for kind, pattern in _MAGIC.items() if re.match(pattern, head)), None)
    packing, named = packing_by_name(name), schema.format or format_by_name(name)
    if magic and not schema.header and not packing and named in ("csv", "tsv") and head[:4].isascii():
        magic = magic if magic == "gzip" else None  # these are the first bytes of a sender's cell
    if packing and len(head) < 10 and not magic:
        raise TableError("the compressed file is cut off")
    if named == "xlsx" and not schema.format and len(head) >= _HEAD_BYTES:
        named = None  # without a zip's first bytes, it is an export that only has the name
    if magic == "xls":
        raise TableError("this is an old or an encrypted Excel workbook: save it as .xlsx or CSV")
    return magic if magic in (*_COMPRESSIONS, "zip") else schema.format or magic or named


def _read_file(file: IO[bytes], source: Input, meter: Meter, schema: Schema) -> Iterator[Block]:
    if source.size is not None:
        kind = _kind(file.read(_HEAD_BYTES), source.name, schema)
        file.seek(0)
        if kind in _READ_IN_ANY_ORDER:
            with meter.witnessed(file) as watched:
                yield from _read_seekable(watched, kind, schema, meter, 0)
            return
    yield from _read_stream(meter.chunks(file), source.name, schema, meter, 0)


def _read_stream(
    chunks: Iterator[bytes], name: str, schema: Schema, meter: Meter, layers: int
) -> Iterator[Block]:
    if layers > _MOST_LAYERS:
        raise TableError(f"the file is packed more than the limit of {_MOST_LAYERS} times: unpack it first")
    head, chunks = peeked(chunks)
    kind = _kind(head, name, schema)
    if kind in _COMPRESSIONS:
        yield from _read_stream(
            decompressed(kind, chunks, meter), unpacked_name(name), schema, meter, layers + 1
        )
    elif kind in _READ_IN_ANY_ORDER:
        with tempfile.TemporaryFile() as copy:  # its index is at its end
            copy.writelines(chunks)
            yield from _read_seekable(copy, kind, schema, meter, layers)
    else:
        head, chunks = peeked(as_utf8(head, chunks, schema))
        if kind == "json" and not schema.format and not re.search(rb"[\[{]", head.lstrip()[:_HEAD_BYTES]):
            kind = None  # it only has the name
        kind = kind or ("json" if schema.header and _opens_json(head, schema) else None)
        if kind in ("json", "jsonl"):
            yield from read_json(head, chunks, schema, may_be_array=kind == "json" or schema.trusted)
        else:
            yield from read_csv(chunks, schema, kind)


def _opens_json(head: bytes, schema: Schema) -> bool:
    is_list_of_jwks = schema.bare and re.match(rb'\s*\{[^{\n]*"kty"', head) and b"public_key" not in head
    return bool(re.match(rb'\s*(?:(?:\[\s*)?\{\s*"|\[\s*\])', head)) and not is_list_of_jwks


def _read_seekable(file: IO[bytes], kind: str, schema: Schema, meter: Meter, layers: int) -> Iterator[Block]:
    if kind == "parquet":
        yield from _typed().read_parquet(file, schema, meter)
    elif kind == "arrow":
        yield from _typed().read_ipc(file, schema, meter)
    else:
        with zip_archive(file, meter) as archive:
            if "xl/workbook.xml" in archive.namelist():
                yield from read_workbook(file, schema)
            else:
                name, content = only_member(archive)
                reader = partial(_read_stream, content, name, meter=meter, layers=layers + 1)
                yield from with_folder_columns(Input(name), schema, reader)
