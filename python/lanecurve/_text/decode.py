"""Columns of text to columns of bytes."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .. import _columns
from .._columns.runs import MISSING, Run, cuts, fitted
from .._columns.sources import Source
from .._columns.texts import Reading
from .._messages import Messages
from .._types import Checked
from .codecs import CODECS

_STEP_ROWS = 16384
_STEP_BYTES = 1 << 20  # a codec passes over its rows many times, so they should stay in a cache


def decode(texts: Any, encoding: str, *, width: int | None = None) -> Checked:
    """Decode a column of `str` or bytes from "hex", "base64", "base64url", "base58" or "utf8".

    Returns `Checked(value, ok)`. With `width`, `value` is a uint8 array (n, width); without, it is
    `Messages`. A row fails if it is missing, is not in the encoding or has another width. It is then 0xFF
    bytes, or a missing message, and False in `ok`. One `str` or `bytes` gives one array (width,), or `bytes`
    (None if it failed). An unknown encoding raises ValueError, and a row that is not text TypeError.

    Hex may have either case and a `0x`; base64 may lack its padding. White space around a row is ignored,
    except in "utf8".

    >>> keys = decode(["0xC0FFEE", " c0ffee\\n", "coffee", None], "hex", width=3)
    >>> keys.ok.tolist(), keys.value[0].tobytes()
    ([True, True, False, False], b'\\xc0\\xff\\xee')
    >>> list(decode(["eWVz", "", "?"], "base64").value)
    [b'yes', b'', None]
    """
    if not isinstance(encoding, str) or encoding not in CODECS:
        # Only a short word is repeated: with the arguments swapped, this could be a secret key.
        shown = (
            repr(encoding) if isinstance(encoding, str) and len(encoding) < 16 else type(encoding).__name__
        )
        raise ValueError(f"encoding must be one of {', '.join(map(repr, CODECS))}, got {shown}")
    if width is not None:
        if isinstance(width, bool) or not hasattr(width, "__index__"):
            raise TypeError(f"width must be an integer or None, got {type(width).__name__}")
        if (width := operator.index(width)) < 0:
            raise ValueError(f"width must not be negative, got {width}")
    source = _columns.texts("texts", texts, Reading())

    def codec(run: Run) -> Run:
        return CODECS[encoding](run, width)

    return _as_messages(source, codec) if width is None else as_rows(source, codec, width)


def _decoded(source: Source, count: int, codec: Callable[[Run], Run]) -> Iterator[tuple[slice, Run]]:
    first = 0
    for start in range(0, count, _STEP_ROWS):
        for run in source.runs(start, min(start + _STEP_ROWS, count)):
            for cut in cuts(run.lengths, _STEP_BYTES):
                last = first + cut.stop - cut.start
                yield slice(first, last), codec(run.part(cut))
                first = last


def as_rows(source: Source, codec: Callable[[Run], Run], width: int) -> Checked:
    """Put every row of `source` through `codec`. Rows that do not come out at `width` fail."""
    count = 1 if source.count is None else source.count
    value, ok = np.empty((count, width), np.uint8), np.empty(count, np.bool_)
    for rows, run in _decoded(source, count, codec):
        value[rows], ok[rows] = fitted(run, width), run.lengths == width
    return Checked(value[0], ok[0]) if source.count is None else Checked(value, ok)


def _as_messages(source: Source, codec: Callable[[Run], Run]) -> Checked:
    count = 1 if source.count is None else source.count
    data = bytearray()  # grows in place, where joining pieces would need twice the memory
    starts, lengths = np.empty(count, np.int64), np.empty(count, np.int64)
    for rows, run in _decoded(source, count, codec):
        starts[rows], lengths[rows] = run.starts + len(data), run.lengths
        data += run.data.data
    value = Messages._of(Run(np.frombuffer(data, np.uint8), starts, lengths, True))
    ok = lengths != MISSING
    return Checked(value[0], ok[0]) if source.count is None else Checked(value, ok)
