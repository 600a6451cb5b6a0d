"""Sources whose rows may be `str`, which stands for its UTF-8. Only the decoders read these."""

from collections.abc import Callable, Iterator
from operator import length_hint
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._checks import is_missing
from .._messages import MISSING, Run
from .._native import end_to_end
from .._types import Integers
from .runs import PIECE_BYTES, cuts
from .sources import Items, Objects, Source, all_bytes


class Reading(NamedTuple):
    """How a decoder wants its column read."""

    convert: Callable[[Any], Any] | None = None  # applied to each Python object but `bytes`
    binary: tuple[int, ...] = ()  # S arrays of these widths hold binary rows, not text padded with zeros


class Texts(Objects):
    """Python objects, one a row: `str` or bytes. A lone surrogate gives bytes that are not UTF-8."""

    expected = "str, bytes or None"

    def __init__(self, name: str, items: Items, reading: Reading) -> None:
        super().__init__(name, items)
        self.convert = reading.convert

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        items = self._slice(start, stop)
        if self.convert is not None:
            items = [item if type(item) is bytes else self.convert(item) for item in items]
        if items and type(items[0]) is bytes and all_bytes(items):
            yield from self._joined(items, start)
            return
        try:
            lengths = np.fromiter(map(len, items), np.int64, len(items))
        except TypeError:  # slower, but gives 0 for None and NaN
            lengths = np.fromiter(map(length_hint, items), np.int64, len(items))
        missing = [i for i in np.flatnonzero(lengths == 0).tolist() if is_missing(items[i])]
        lengths[missing] = MISSING
        for i in missing:
            items[i] = ""
        for cut in cuts(lengths, PIECE_BYTES // 4):
            try:
                text = "".join(items[cut])
            except TypeError:  # not all are str
                text = None
            if text is None:
                rows = zip(items[cut], lengths[cut].tolist(), strict=True)
                yield from self._joined(
                    [None if n < 0 else _bytes(item) for item, n in rows], start + cut.start
                )
            else:
                yield _encoded(text, lengths[cut])

    rows = Source.rows


def _bytes(item: Any) -> Any:
    if isinstance(item, str):
        return str.encode(item, "utf-8", "surrogatepass")
    return bytes(item) if isinstance(item, np.bytes_) else item  # text does not end in zero bytes


def _encoded(text: str, lengths: Integers) -> Run:
    """Return the UTF-8 of rows that lie end to end in `text`, given their lengths in characters."""
    data = np.frombuffer(_bytes(text), np.uint8)
    starts, _ = end_to_end(lengths)
    if len(data) != len(text):
        extra = np.flatnonzero(data.view(np.int8) < -64)  # the bytes that continue a character
        characters = extra - np.arange(1, len(extra) + 1)
        lengths = lengths + np.bincount(starts.searchsorted(characters, "right") - 1, minlength=len(lengths))
        starts, _ = end_to_end(lengths)
    return Run(data, starts, lengths, True)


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
