"""Prove lines of delimited text to be whole records of the right width, which pyarrow reads as we would."""

import numpy as np

from lanecurve._types import Flags

from ..._arrow import Array, literal, mask, pc
from .layout import Layout

_QUOTE, _CR, _LF = b'"\r\n'
_MARK = 0xEF  # pyarrow drops what looks like a byte-order mark


def whole_records(text: bytes, lines: Array, newline: bytes, layout: Layout) -> Flags:
    """Flag the whole records among `lines`, which `text` holds end to end. The delimiter is one byte."""
    if newline == b"\n" and _all_by_the_book(text, len(lines), layout):
        return np.ones(len(lines), bool)
    return _matching(lines, layout)


def _matching(lines: Array, layout: Layout) -> Flags:
    """The definition. It leaves out zero bytes, which some versions of pyarrow misread."""
    delimiter = literal(layout.delimiter)
    field = rf'(?:"(?:[^"\x00]|"")*"|[^"{delimiter}\r\n\x00\x{_MARK:x}][^{delimiter}\r\n\x00]*|)'
    record = rf"^{field}(?:{delimiter}{field}){{{layout.width - 1}}}\r*\n?$"
    return mask(pc.match_substring_regex(lines, record))


def _all_by_the_book(text: bytes, lines: int, layout: Layout) -> bool:
    """Whether every line is a record of RFC 4180. That implies the pattern, and is quicker to show."""
    if not text.endswith(b"\n") or b"\0" in text:
        return False
    data, delimiter = np.frombuffer(text, np.uint8), layout.delimiter[0]
    if b"\r" in text and (data[np.flatnonzero(data == _CR) + 1] != _LF).any():
        return False
    places = np.flatnonzero((data == _QUOTE) | (data == delimiter) | (data == _LF))
    is_quote = data.take(places) == _QUOTE
    quotes = places.compress(is_quote)
    ends = places.compress(~(is_quote | np.logical_xor.accumulate(is_quote)))  # of fields, outside quotes
    if len(quotes) % 2 or len(ends) != lines * layout.width:
        return False
    # A quote opens a field or follows the one it doubles; the next closes the field or is doubled itself.
    before, after = data.take(quotes[::2] - 1), data.take(quotes[1::2] + 1)  # the text starts after a LF
    return bool(
        ((before == delimiter) | (before == _LF) | (before == _QUOTE)).all()
        and ((after == delimiter) | (after == _LF) | (after == _QUOTE) | (after == _CR)).all()
        and (data.take(ends[layout.width - 1 :: layout.width]) == _LF).all()
        and (data.take(ends + 1, mode="wrap") != _MARK).all()
    )
