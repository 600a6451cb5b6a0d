"""A window of whole lines over a stream of UTF-8, in bounded memory however long a line is."""

import re
from collections.abc import Iterator

from .._reasons import MAX_ROW_BYTES
from .schema import BLOCK_BYTES


class Lines:
    """The unread text of one file. `number` is that of its first line, counted from 1."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._buffer = bytearray()
        self.number = 1
        self._fill(BLOCK_BYTES)
        # The first line end outside quotes decides, so that no message can change how lines are counted.
        ends = (match[1] for match in re.finditer(rb'"[^"]*"|(\r+\n?|\n)', bytes(self._buffer)))
        self.newline = next(filter(None, ends), b"\n")[-1:]

    def _fill(self, size: int) -> bool:
        while len(self._buffer) < size:
            block = next(self._blocks, None)
            if block is None:
                return False
            self._buffer += block
        return True

    def peek(self, size: int) -> bytes:
        """Whole lines, `size` bytes or more unless the text ends first.

        A line far past the row limit loses its middle, and is still past the limit.
        """
        self._fill(size)
        searched = size - 1
        while (end := self._buffer.find(self.newline, searched)) < 0:
            del self._buffer[size + MAX_ROW_BYTES + 8 :]
            searched = len(self._buffer)
            if not self._fill(searched + 1):
                return bytes(self._buffer)
        return bytes(memoryview(self._buffer)[: end + 1])

    def skip(self, size: int, lines: int | None = None) -> None:
        """Consume `size` bytes that were peeked at. Giving the number of `lines` saves counting them."""
        self.number += self._buffer.count(self.newline, 0, size) if lines is None else lines
        del self._buffer[:size]


def is_too_large(text: bytes, start: int, end: int) -> bool:
    """Whether the row `text[start:end]`, less its line end, is past the limit."""
    if end - start <= MAX_ROW_BYTES:
        return False
    return text[start + MAX_ROW_BYTES : end] not in (b"\n", b"\r", b"\r\n")
