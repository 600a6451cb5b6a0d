"""Sources whose rows may be `str`, which stands for its UTF-8. Only the decoders read these."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._runs import MISSING, PIECE_BYTES, Run, cuts, end_to_end
from ._sources import Items, Objects, Source, lengths_of
from ._values import is_missing


class Reading(NamedTuple):
    """How a decoder wants its column read."""

    convert: Callable[[Any], Any] | None = None  # applied to each Python object but `bytes`
    binary: tuple[int, ...] = ()  # S arrays of these widths hold binary rows, not text padded with zeros


class Texts(Objects):
    """Python objects, one a row: `str` or bytes. A `str` that has no UTF-8 is missing."""

    expected = "str, bytes or None"

    def __init__(self, name: str, items: Items, reading: Reading) -> None:
        super().__init__(name, items)
        self.convert = reading.convert

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        items = self._slice(start, stop)
        if self.convert is not None:
            items = [item if type(item) is bytes else self.convert(item) for item in items]
        kinds = list(map(type, items))
        if kinds.count(bytes) == len(items):
            return self._joined(items, start)
        odd = [] if kinds.count(str) == len(items) else [i for i, kind in enumerate(kinds) if kind is not str]
        if all(is_missing(items[i]) for i in odd):
            return self._strings(items, odd)
        return self._joined(list(map(_utf8, items)), start)

    def _strings(self, items: list[Any], missing: list[int]) -> Iterator[Run]:
        for i in missing:
            items[i] = ""
        lengths = lengths_of(items)
        lengths[missing] = MISSING
        for cut in cuts(lengths):
            part, sizes = items[cut], lengths[cut]
            for i in [] if (text := "".join(part)).isascii() else _not_ascii(part):
                # One character for each byte, so that the rows can still be joined as text.
                encoded = _utf8(part[i])
                part[i] = "" if encoded is None else encoded.decode("latin-1")
                sizes[i] = MISSING if encoded is None else len(encoded)
            data = (text if text.isascii() else "".join(part)).encode("latin-1")
            yield Run(np.frombuffer(data, np.uint8), end_to_end(sizes)[0], sizes, True)

    rows = Source.rows


def _not_ascii(items: list[str]) -> list[int]:
    return list(np.flatnonzero(~np.frombuffer(bytes(map(str.isascii, items)), np.bool_)).tolist())


def _utf8(item: Any) -> Any:
    if isinstance(item, np.bytes_):
        return bytes(item)  # harmless in text, which does not end in zero bytes
    try:
        return str.encode(item) if isinstance(item, str) else item
    except UnicodeEncodeError:  # a lone surrogate
        return None


class Padded(Source):
    """Text in a U or S array, which ends where the trailing zeros start."""

    textual = True

    def __init__(self, name: str, array: NDArray[Any]) -> None:
        self.count = len(array)
        self.name = name
        self.array = array

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        dtype = self.array.dtype.newbyteorder("=")
        step = max(PIECE_BYTES // max(dtype.itemsize, 1), 1)
        for first in range(start, stop, step):
            block = np.ascontiguousarray(self.array[first : min(first + step, stop)], dtype)
            units = block.view(np.uint32 if dtype.kind == "U" else np.uint8)
            if dtype.kind == "U" and units.max(initial=0) > 127:
                yield from Texts(self.name, block, Reading()).runs(0, len(block))
                continue
            starts = np.arange(len(block), dtype=np.int64) * (len(units) // len(block))
            yield Run(units.astype(np.uint8), starts, np.char.str_len(block).astype(np.int64), True)
