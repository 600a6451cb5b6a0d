"""Columns of text to columns of bytes."""

import operator
from collections.abc import Callable

import numpy as np

from .. import _columns
from .._columns import MISSING, Reading, Run, Source, fitted, pieces
from .._messages import Messages
from .._types import Checked, ColumnLike, EncodingName
from .codecs import checked_encoding, decode_fixed, decode_unlimited

_WIDEST_QUICK = 1 << 15  # the base58 of a row this wide is within the limit of `decode_fixed`


def decode(texts: ColumnLike, encoding: EncodingName, *, width: int | None = None) -> Checked:
    """Decode a column of text from "hex", "base64", "base64url", "base58", "multibase", "bech32" or "utf8".

    Returns `Checked(value, ok)`. With `width`, `value` is a uint8 array (n, width); without, it is
    `Messages`. A row fails if it is missing, is not in the encoding or has another width. It is then 0xFF
    bytes, or a missing message, and False in `ok`. One `str` or `bytes` gives one array (width,), or `bytes`
    (None if it failed). An unknown encoding raises ValueError, and a row that is not text TypeError.

    Hex may have either case and a `0x`; base64 may lack its padding. Multibase has the prefix z, f, m or u.
    Bech32 may have any prefix, which is dropped. White space around a row is ignored, except in "utf8".

    >>> keys = decode(["0xC0FFEE", " c0ffee\\n", "coffee", None], "hex", width=3)
    >>> keys.ok.tolist(), keys.value[0].tobytes()
    ([True, True, False, False], b'\\xc0\\xff\\xee')
    >>> list(decode(["eWVz", "", "?"], "base64").value)
    [b'yes', b'', None]
    """
    checked_encoding(encoding)
    if width is not None:
        if isinstance(width, bool) or not hasattr(width, "__index__"):
            raise TypeError(f"width must be an integer or None, got {type(width).__name__}")
        if (width := operator.index(width)) < 0:
            raise ValueError(f"width must not be negative, got {width}")
    source = _columns.texts("texts", texts, Reading())
    if width is None:
        return _as_messages(source, encoding)
    return as_rows(source, lambda run: _fixed(run, encoding, width), width)


def _fixed(texts: Run, encoding: str, width: int) -> Checked:
    if width <= _WIDEST_QUICK:
        return decode_fixed(texts, encoding, width)
    decoded = decode_unlimited(texts, encoding)
    return Checked(fitted(decoded, width), decoded.lengths == width)


def as_rows(source: Source, read: Callable[[Run], Checked], width: int) -> Checked:
    """Put all of `source` through `read`, which gives rows of this width."""
    count = 1 if source.count is None else source.count
    value, ok = np.empty((count, width), np.uint8), np.zeros(count, np.bool_)
    for rows, run in pieces(source):
        value[rows], ok[rows] = read(run)
    return Checked(value[0], ok[0]) if source.count is None else Checked(value, ok)


def _as_messages(source: Source, encoding: str) -> Checked:
    count = 1 if source.count is None else source.count
    data = bytearray()  # grows in place, where joining pieces would need twice the memory
    starts, lengths = np.zeros(count, np.int64), np.full(count, MISSING, np.int64)
    for rows, texts in pieces(source):
        run = decode_unlimited(texts, encoding)
        starts[rows], lengths[rows] = run.starts + len(data), run.lengths
        data += run.data.data
    value = Messages._of(Run(np.frombuffer(data, np.uint8), starts, lengths, True))
    ok = lengths != MISSING
    return Checked(value[0], ok[0]) if source.count is None else Checked(value, ok)
