"""Read Arrow IPC: a file (which is Feather 2) or a stream. Each record batch is held whole.

pyarrow unpacks a batch to whatever size it states, and has no call that gives that size. So the stated sizes
are added up first, with the library `flatbuffers`. The slots are those of Arrow's File.fbs and Message.fbs.
"""

import os
import struct
from collections.abc import Iterator
from typing import IO, Any

from lanecurve._checks import require

from ..blocks import Block
from ..packing import check_unpacked
from ..stored import Meter
from ..wanted import Schema
from .arrays import Values, arrow_errors_named, pa
from .tables import Table

_MAGIC = b"ARROW1"
_END_OF_STREAM_BYTES = 8
_FOOTER_DICTIONARIES, _FOOTER_BATCHES, _MESSAGE_HEADER, _DICTIONARY_BATCH = 8, 10, 8, 6
_BATCH_ROWS, _BATCH_BUFFERS, _BATCH_COMPRESSION = 4, 8, 10


def read_ipc(file: IO[bytes], schema: Schema, meter: Meter) -> Iterator[Block]:
    with arrow_errors_named("Arrow", struct.error):
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        is_file = file.read(len(_MAGIC)) == _MAGIC
        sizes = list(map(_stated_size, (_messages_in_file if is_file else _messages_in_stream)(file, size)))
        check_unpacked(sum(unpacked for _, unpacked in sizes), meter.size)
        file.seek(0)
        reader = (pa.ipc.open_file if is_file else pa.ipc.open_stream)(file)
        table = Table(reader.schema.names, sum(rows for rows, _ in sizes), schema, meter, reader.schema)
        for batch in map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader:
            batch.validate()
            yield from table.blocks(len(batch), {place: _valid(batch[place]) for place in table.places})


def _valid(array: Values) -> Values:
    """pyarrow trusts a file's offsets. Text is checked as bytes, since bad UTF-8 must cost only its row."""
    as_bytes = {pa.string(): pa.binary(), pa.large_string(): pa.large_binary()}
    (array.view(as_bytes[array.type]) if array.type in as_bytes else array).validate(full=True)
    return array


def _messages_in_file(file: IO[bytes], size: int) -> Iterator[Any]:
    file.seek(0)
    pa.ipc.open_file(file)  # which checks the footer
    file.seek(size - 4 - len(_MAGIC))
    file.seek(-4 - int.from_bytes(file.read(4), "little"), os.SEEK_CUR)
    footer = _root(file.read())
    for slot in _FOOTER_DICTIONARIES, _FOOTER_BATCHES:
        for (place,) in _structs(footer, slot, "<q16x"):
            file.seek(max(place, 0))
            # Left to guess, pyarrow takes a temporary file of Python 3.15 for one that is only written.
            yield pa.ipc.read_message(pa.PythonFile(file, "r"))


def _messages_in_stream(file: IO[bytes], size: int) -> Iterator[Any]:
    """pyarrow would take a stream that is cut off between messages, or has more after its end."""
    end = file.seek(0)
    for message in pa.ipc.MessageReader.open_stream(file):
        end = file.tell()
        yield message
    if size - end != _END_OF_STREAM_BYTES:
        raise EOFError("its stream has no end, or more follows the end")


def _stated_size(message: Any) -> tuple[int, int]:
    """The rows of a message, and the bytes that it unpacks to. Each packed buffer starts with its size."""
    if message.type not in ("record batch", "dictionary"):
        return 0, 0
    header = _inner(_root(message.metadata.to_pybytes()), _MESSAGE_HEADER)
    batch = _inner(header, _DICTIONARY_BATCH) if message.type == "dictionary" else header
    buffers = _structs(batch, _BATCH_BUFFERS, "<qq") if batch.Offset(_BATCH_COMPRESSION) else []
    unpacked = sum(max(struct.unpack_from("<q", message.body, at)[0], 0) for at, size in buffers if size)
    if message.type == "dictionary" or not batch.Offset(_BATCH_ROWS):
        return 0, unpacked
    return struct.unpack_from("<q", batch.Bytes, batch.Pos + batch.Offset(_BATCH_ROWS))[0], unpacked


def _root(data: bytes) -> Any:
    return require("flatbuffers.table", "tables").Table(data, int.from_bytes(data[:4], "little"))


def _inner(table: Any, slot: int) -> Any:
    return type(table)(table.Bytes, table.Indirect(table.Pos + table.Offset(slot)))


def _structs(table: Any, slot: int, layout: str) -> list[tuple[int, ...]]:
    if not (offset := table.Offset(slot)):
        return []
    size = table.VectorLen(offset) * struct.calcsize(layout)
    return list(struct.iter_unpack(layout, table.Bytes[table.Vector(offset) :][:size]))
