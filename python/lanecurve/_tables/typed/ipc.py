"""Read Arrow IPC: a file (which is Feather 2) or a stream. Each record batch is held whole."""

import os
import struct
from collections.abc import Iterator
from typing import IO

from ..arrow import Array, pa
from ..blocks import Block
from ..packing import check_unpacked
from ..stored import Meter
from ..wanted import Schema
from .arrays import damage_named, paths_in
from .tables import read_table

_MAGIC = b"ARROW1"
_DICTIONARY_BATCH, _RECORD_BATCH = 2, 3


def read_ipc(file: IO[bytes], schema: Schema, meter: Meter) -> Iterator[Block]:
    with damage_named("Arrow", struct.error, EOFError):
        size = file.seek(0, os.SEEK_END)
        is_file = _read_at(file, 0, len(_MAGIC)) == _MAGIC
        places = _places_in_file(file, size) if is_file else _places_in_stream(file, size)
        check_unpacked(sum(_unpacked_size(file, place) for place in places), meter.size)
        file.seek(0)
        reader = (pa.ipc.open_file if is_file else pa.ipc.open_stream)(file)
        paths = paths_in(reader.schema.names, schema)
        for batch in map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader:
            batch.validate()
            for place, *_ in paths.values():  # pyarrow trusts the offsets in a file
                _validate(batch.column(place))
            share = file.tell() / size
            for block in read_table(batch, schema, meter):
                meter.share = share
                yield block


def _validate(array: Array) -> None:
    """Text is checked as bytes, since a row that is not UTF-8 is only malformed."""
    as_bytes = {pa.string(): pa.binary(), pa.large_string(): pa.large_binary()}
    (array.view(as_bytes[array.type]) if array.type in as_bytes else array).validate(full=True)


# pyarrow unpacks a batch to whatever size it states, and cannot be asked for that size first. So it is read
# here from the metadata, which are FlatBuffers laid out by Arrow's File.fbs and Message.fbs.


class _Table:
    """A FlatBuffers table, whose place is stored at `pointer`."""

    def __init__(self, data: bytes, pointer: int = 0) -> None:
        self._data = data
        self._start = pointer + self._number("I", pointer)
        self._index = self._start - self._number("i", self._start)

    def _number(self, code: str, at: int) -> int:
        return int(struct.unpack_from("<" + code, self._data, at)[0])

    def place(self, field: int) -> int:
        """0 if the field is absent."""
        entry = 4 + 2 * field
        offset = self._number("H", self._index + entry) if entry < self._number("H", self._index) else 0
        return offset and self._start + offset

    def number(self, field: int, code: str) -> int:
        return self._number(code, self.place(field)) if self.place(field) else 0

    def table(self, field: int) -> "_Table":
        return _Table(self._data, self.place(field))

    def first_numbers(self, field: int, size: int) -> list[tuple[int, int]]:
        """The first two 64-bit words of each struct in a vector."""
        start = self.place(field) + self.number(field, "I")
        count = self._number("I", start) if self.place(field) else 0
        return [struct.unpack_from("<qq", self._data, start + 4 + i * size) for i in range(count)]


def _read_at(file: IO[bytes], place: int, size: int) -> bytes:
    if not 0 <= place <= place + size <= file.seek(0, os.SEEK_END):
        raise EOFError("a part lies outside the file")
    file.seek(place)
    return file.read(size)


def _message(file: IO[bytes], place: int) -> tuple[_Table | None, int]:
    """The metadata of a message, None for the end of a stream; and where its body starts."""
    place += 4 * (_read_at(file, place, 4) == b"\xff" * 4)
    (size,) = struct.unpack("<I", _read_at(file, place, 4))
    return _Table(_read_at(file, place + 4, size)) if size else None, place + 4 + size


def _places_in_file(file: IO[bytes], size: int) -> list[int]:
    footer_size, magic = struct.unpack("<I6s", _read_at(file, size - 10, 10))
    if magic != _MAGIC:
        raise EOFError("it has no footer")
    footer = _Table(_read_at(file, size - 10 - footer_size, footer_size))
    return [place for field in (2, 3) for place, _ in footer.first_numbers(field, 24)]


def _places_in_stream(file: IO[bytes], size: int) -> Iterator[int]:
    """pyarrow would take a stream that is cut off between messages, or has more after its end."""
    place = 0
    while True:
        message, body = _message(file, place)
        if message is None:
            break
        yield place
        place = body + message.number(3, "Q")
    if body != size:
        raise EOFError("more follows the end of its stream")


def _unpacked_size(file: IO[bytes], place: int) -> int:
    message, body = _message(file, place)
    if message is None or (kind := message.number(1, "B")) not in (_DICTIONARY_BATCH, _RECORD_BATCH):
        return 0
    batch = message.table(2) if kind == _RECORD_BATCH else message.table(2).table(1)
    buffers = batch.first_numbers(2, 16) if batch.place(3) else []  # each compressed one starts with its size
    return sum(max(struct.unpack("<q", _read_at(file, body + at, 8))[0], 0) for at, size in buffers if size)
