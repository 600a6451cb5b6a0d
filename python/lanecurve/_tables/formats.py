"""Tell an input's format, and hand it to the right reader.

`typed` is imported only when needed: pyarrow takes longer to import than a small text file takes to count.
"""

import re
import tempfile
from collections.abc import Generator, Iterator
from functools import partial
from typing import IO, NamedTuple

import numpy as np

from lanecurve._columns import cuts
from lanecurve._text import utf8_chunks

from .blocks import Block
from .csv import read_csv
from .errors import TableError, naming
from .folders import with_folder_columns
from .inputs import Input, format_by_name, packing_by_name, unpacked_name
from .json import read_json
from .packing import check_unpacked, decompressed, member_chunks, only_member, open_zip, peeked
from .stages import in_stages
from .stored import Meter, chunks_of, opened, version_of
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
_OPENS_AS_JSON = re.compile(rb'\s*(?:(?:\[\s*)?\{\s*"|\[\s*\])')
_EVERY_OTHER_BYTE_ZERO = re.compile(rb"\0?(?:[^\0]\0){4}")

_matching_copies: set[tuple[object, ...]] = set()  # so that a worker hashes a file once, not for each part


class Split(NamedTuple):
    """A Parquet file in parts, which `read_part` can read on other machines."""

    sha256: str
    parts: list[range]  # of row groups


def read(source: Input, schema: Schema, meter: Meter) -> Generator[Block, None, None]:
    """Every data row of one input. `meter` has seen the whole file by the end. Close it to stop early."""
    if source.table is not None:
        from .typed import read_table

        with naming(source.name):
            yield from read_table(source.table, schema, meter)
        return
    with opened(source) as file:
        yield from with_folder_columns(source, schema, partial(_read_file, file, source, meter))


def split_parquet(source: Input, schema: Schema, rows: int) -> Split | None:
    """Parts of at most `rows`, or of one larger row group. None unless the input is a plain Parquet file."""
    with opened(source) as file:
        if _kind(file.read(_HEAD_BYTES), source.name, schema) != "parquet":
            return None
        from .typed import group_sizes

        parts = [range(part.start, part.stop) for part in cuts(np.array(group_sizes(file)), rows)]
        return Split(Meter(source).hash_whole(file), parts or [range(0)])


def read_part(source: Input, schema: Schema, groups: range, sha256: str) -> Iterator[Block]:
    """One part of a `Split`. This machine's copy of the file must have the hash that the report will give."""
    from .typed import read_parquet

    with opened(source) as file:
        copy = source.path, sha256, version_of(file)
        if copy not in _matching_copies and Meter(source).hash_whole(file) != sha256:
            raise TableError("the file changed while it was being read, or a worker has another copy of it")
        _matching_copies.add(copy)
        reader = partial(read_parquet, file, meter=Meter(source), groups=groups)
        yield from with_folder_columns(source, schema, reader)


def _kind(head: bytes, name: str, schema: Schema) -> str | None:
    """The compression or the format of some bytes; None for text of an unknown format."""
    magic = next((kind for kind, pattern in _MAGIC.items() if re.match(pattern, head)), None)
    packing, named = packing_by_name(name), schema.format or format_by_name(name)
    if magic and not schema.header and not packing and named in ("csv", "tsv") and head[:4].isascii():
        magic = magic if magic == "gzip" else None  # a first cell may start with such letters
    if packing and len(head) < 10 and not magic:
        raise TableError("the compressed file is cut off")
    if named == "xlsx" and not schema.format and len(head) >= _HEAD_BYTES:
        named = None  # a real workbook starts as a zip archive; some programs export text under this suffix
    if magic == "xls":
        raise TableError("this is an old or an encrypted Excel workbook: save it as .xlsx or CSV")
    return magic if magic in (*_COMPRESSIONS, "zip") else schema.format or magic or named


def _read_file(file: IO[bytes], source: Input, meter: Meter, schema: Schema) -> Iterator[Block]:
    if source.size is not None:
        kind = _kind(file.read(_HEAD_BYTES), source.name, schema)
        file.seek(0)
        if kind in _READ_IN_ANY_ORDER:
            yield from _read_seekable(file, kind, schema, meter, 0)
            meter.hash_whole(file)
            return
    parse = partial(_read_stream, name=source.name, schema=schema, meter=meter, layers=0)
    yield from in_stages(source, chunks_of(file), meter.hashed, parse)


def _read_stream(
    chunks: Iterator[bytes], name: str, schema: Schema, meter: Meter, layers: int
) -> Iterator[Block]:
    if layers > _MOST_LAYERS:
        raise TableError(f"the file is packed more than the limit of {_MOST_LAYERS} times: unpack it first")
    head, chunks = peeked(chunks)
    if not head:
        raise TableError(
            "the file has no bytes, so it may be cut off: if it is meant to be empty, leave it out"
        )
    kind = _kind(head, name, schema)
    if kind in _COMPRESSIONS:
        unpacked = decompressed(kind, chunks, meter)
        yield from _read_stream(unpacked, unpacked_name(name), schema, meter, layers + 1)
    elif kind in _READ_IN_ANY_ORDER:
        with tempfile.TemporaryFile() as copy:  # these formats have their index at the end
            copy.writelines(chunks)
            yield from _read_seekable(copy, kind, schema, meter, layers)
    else:
        try:
            head, chunks = peeked(utf8_chunks(chunks, schema.encoding or "utf-8"))
        except UnicodeError as error:
            raise TableError(
                f"the file is not in {schema.encoding}: check the encoding that was given"
            ) from error
        yield from _read_text(head, chunks, kind, schema)


def _read_text(head: bytes, chunks: Iterator[bytes], kind: str | None, schema: Schema) -> Iterator[Block]:
    if schema.header and _EVERY_OTHER_BYTE_ZERO.match(head):
        raise TableError("the file looks like UTF-16 without a byte-order mark: save it as UTF-8")
    if kind == "json" and not schema.format and not re.search(rb"[\[{]|^[/#]", head.lstrip()[:_HEAD_BYTES]):
        kind = None  # it starts with neither a bracket nor a comment, so it is only named .json
    if kind is None and schema.header and _OPENS_AS_JSON.match(head):
        kind = None if schema.bare and schema.bare.is_json_values(head) else "json"
    if kind in ("json", "jsonl"):
        return read_json(head, chunks, schema, may_be_array=kind == "json" or schema.trusted)
    return read_csv(chunks, schema, kind)


def _read_seekable(file: IO[bytes], kind: str, schema: Schema, meter: Meter, layers: int) -> Iterator[Block]:
    if kind in ("parquet", "arrow"):
        from .typed import read_ipc, read_parquet

        yield from (read_parquet if kind == "parquet" else read_ipc)(file, schema, meter)
    else:
        with open_zip(file) as archive:
            if "xl/workbook.xml" in archive.namelist():
                check_unpacked(sum(member.file_size for member in archive.infolist()), meter.size)
                yield from read_workbook(file, archive, schema, meter.size)
            else:
                member = only_member(archive)
                chunks = member_chunks(archive, member, meter.size)
                yield from _read_stream(chunks, member.filename, schema, meter, layers + 1)
