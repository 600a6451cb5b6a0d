"""Cut a stream of text into pieces, in bounded memory however long a piece is."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lanecurve._columns import MISSING, Run
from lanecurve._native import find_byte
from lanecurve._types import Bytes, Integers

from ..blocks import MAX_ROW_BYTES

_LONGEST_LINE_END = 8
_CR_BETWEEN_OBJECTS = re.compile(rb"\}\r+(?=\{)")
_MOST_PIECES = 1 << 15  # given at a time, which bounds the memory for very short ones


class Pieces(NamedTuple):
    """Lines, or elements of an array, each with the line end, comma or bracket that ends it."""

    texts: Run  # missing where too large
    last_bytes: Bytes  # 0 for the text that follows the last such end
    lines: Integers  # of each piece's first byte that is not white space, if they were asked for


def pieces_of(
    chunks: Iterator[bytes], ends_in: Callable[[bytes], Integers], numbered: bool = False
) -> Iterator[Pieces]:
    """`ends_in` gives the offsets in a chunk at which pieces end. With `numbered`, lines are counted."""
    held: list[bytes] = []  # the start of a piece
    size, line, dropped_lines = 0, 1, 0
    for chunk in chunks:
        if len(ends := ends_in(chunk)):
            text = b"".join([*held, memoryview(chunk)[: ends[-1]]])
            yield from _cut(text, ends + size, numbered, line, dropped_lines)
            line += text.count(b"\n") + dropped_lines if numbered else 0
            held, size, dropped_lines, chunk = [], 0, 0, chunk[ends[-1] :]
        if size <= MAX_ROW_BYTES + _LONGEST_LINE_END:
            held.append(chunk)
            size += len(chunk)
        else:  # what is held is past the limit already
            dropped_lines += chunk.count(b"\n")
    if (text := b"".join(held)).strip() or size > MAX_ROW_BYTES:
        last = next(_cut(text, np.array([size]), numbered, line, 0))
        yield last._replace(last_bytes=np.zeros(1, np.uint8))


def _cut(text: bytes, ends: Integers, numbered: bool, line: int, dropped_lines: int) -> Iterator[Pieces]:
    """`text` starts on `line`, and `dropped_lines` are missing from its first piece."""
    data = np.frombuffer(text, np.uint8)
    starts = np.concatenate([[0], ends[:-1]]).astype(np.int64)
    too_large = ends - starts > MAX_ROW_BYTES + _LONGEST_LINE_END
    for row in np.flatnonzero((ends - starts > MAX_ROW_BYTES) & ~too_large):
        too_large[row] = len(text[starts[row] : ends[row]].rstrip(b",]\r\n")) > MAX_ROW_BYTES
    lines = np.full(len(starts), line, np.int64)
    if numbered:
        lines += find_byte(data, ord("\n")).searchsorted(_past_white_space(data, starts, ends))
        lines[1:] += dropped_lines
    texts = Run(data, starts, np.where(too_large, MISSING, ends - starts), True)
    for first in range(0, len(starts), _MOST_PIECES):
        some = slice(first, first + _MOST_PIECES)
        yield Pieces(texts.part(some), data[ends[some] - 1], lines[some])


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
        ends = find_byte(np.frombuffer(chunk, np.uint8), self._newline) + 1
        if self._newline == ord("\n") and (b"\r" in chunk or b"\r" in self._before):
            text, offset = self._before + chunk, len(self._before)
            if b"\r{" in text:
                more = [match.end() - offset for match in _CR_BETWEEN_OBJECTS.finditer(text)]
                ends = np.union1d(ends, np.array([end for end in more if end >= 0], np.int64))
        self._before = chunk[-_LONGEST_LINE_END:]
        return ends
