"""Cut a stream of text into pieces, in bounded memory however long a piece is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from lanecurve._columns import Run
from lanecurve._types import Bytes, Flags, Integers

from ..blocks import MAX_ROW_BYTES

_LONGEST_LINE_END = 8
_CR_BETWEEN_OBJECTS = re.compile(rb"\}\r+(?=\{)")
_MOST_PIECES = 1 << 15  # at a time, since each wanted field takes some bytes for each


@dataclass
class Pieces:
    """Lines, or elements of an array, each with the line end, comma or bracket that ends it."""

    texts: Run  # empty where too large
    too_large: Flags
    last_bytes: Bytes
    lines: Integers  # of each piece's first byte that is not white space, if they were asked for
    is_tail: bool  # the one piece is what follows the last such end

    def __len__(self) -> int:
        return len(self.too_large)


def pieces_of(
    chunks: Iterator[bytes], ends_in: Callable[[bytes], Integers], numbered: bool = False
) -> Iterator[Pieces]:
    """`ends_in` gives the offsets in a chunk at which pieces end. With `numbered`, lines are counted."""
    held: list[bytes] = []  # the start of a piece
    size, line, dropped_lines = 0, 1, 0
    for chunk in chunks:
        ends = ends_in(chunk)
        if len(ends):
            text = b"".join([*held, memoryview(chunk)[: ends[-1]]])
            yield from _cut(text, ends + size, (line, dropped_lines) if numbered else None, False)
            line += text.count(b"\n") + dropped_lines if numbered else 0
            held, size, dropped_lines, chunk = [], 0, 0, chunk[ends[-1] :]
        if size <= MAX_ROW_BYTES + _LONGEST_LINE_END:
            held.append(chunk)
            size += len(chunk)
        else:  # what is held is past the limit already
            dropped_lines += chunk.count(b"\n")
    if size:
        yield from _cut(b"".join(held), np.array([size]), (line, 0) if numbered else None, True)


def _cut(text: bytes, ends: Integers, lines: tuple[int, int] | None, is_tail: bool) -> Iterator[Pieces]:
    """`lines` is the number of the first line, and how many were dropped from the first piece."""
    data = np.frombuffer(text, np.uint8)
    starts = np.concatenate([[0], ends[:-1]]).astype(np.int64)
    too_large = ends - starts > MAX_ROW_BYTES + _LONGEST_LINE_END
    for row in np.flatnonzero((ends - starts > MAX_ROW_BYTES) & ~too_large):
        too_large[row] = len(text[starts[row] : ends[row]].rstrip(b",]\r\n")) > MAX_ROW_BYTES
    numbers = np.zeros(len(starts), np.int64)
    if lines:
        numbers += (
            np.flatnonzero(data == ord("\n")).searchsorted(_past_white_space(data, starts, ends)) + lines[0]
        )
        numbers[1:] += lines[1]
    texts = Run(data, starts, np.where(too_large, 0, ends - starts), True)
    for first in range(0, len(starts), _MOST_PIECES):
        some = slice(first, first + _MOST_PIECES)
        yield Pieces(texts.part(some), too_large[some], data[ends[some] - 1], numbers[some], is_tail)


def _past_white_space(data: Bytes, starts: Integers, ends: Integers) -> Integers:
    places, rows = starts.copy(), np.arange(len(starts))
    for _ in range(256):  # enough for any indentation; more only makes a line number too low
        rows = rows[(places[rows] + 1 < ends[rows]) & (data[places[rows]] <= ord(" "))]
        if not len(rows):
            break
        places[rows] += 1
    return places


class LineSplitter:
    """Lines end at LF. A lone CR is white space in JSON, so it ends a line only between } and {.

    A file that has no LF at all has CR as its line end.
    """

    def __init__(self, head: bytes) -> None:
        self._newline = ord("\r") if b"\r" in head.rstrip() and b"\n" not in head.rstrip() else ord("\n")
        self._before = b""

    def feed(self, chunk: bytes) -> Integers:
        ends = np.flatnonzero(np.frombuffer(chunk, np.uint8) == self._newline) + 1
        if self._newline == ord("\n") and (b"\r" in chunk or b"\r" in self._before):
            text, offset = self._before + chunk, len(self._before)
            if b"\r{" in text:
                more = [match.end() - offset for match in _CR_BETWEEN_OBJECTS.finditer(text)]
                ends = np.union1d(ends, np.array([end for end in more if end >= 0], np.int64))
        self._before = chunk[-_LONGEST_LINE_END:]
        return ends
