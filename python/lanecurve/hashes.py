"""SHA-256 and SHA-512 of whole columns of messages, several at a time. See docs/hashes.md.

Columns are as in docs/inputs.md, and their rows may have any lengths. The bytes of a message may be secret:
only the lengths affect the time taken.
"""

import typing as _typing
from collections.abc import Callable as _Callable

import numpy as _np

from . import _columns, _engine, _native, _types

__all__ = ["sha256", "sha512"]

_Kernel: _typing.TypeAlias = _Callable[[_engine.Worker, _columns.Spans], _types.Bytes]

_NO_SPANS = _columns.Spans(_np.empty(0, _np.uint8), _np.empty(0, _np.int64), _np.empty(0, _np.int64), None)
_CHUNK = 16384
_BYTES_PER_THREAD = 2**21  # about a millisecond of hashing
_ROW_OVERHEAD = 64  # the padding and bookkeeping of a row cost about as much as this many bytes


@_typing.overload
def sha256(messages: _types.Checked) -> _types.Checked: ...  # type: ignore[overload-overlap]
@_typing.overload
def sha256(messages: _types.ColumnLike) -> _types.Bytes: ...
def sha256(messages: _types.ColumnLike) -> _types.Bytes | _types.Checked:
    """Return the SHA-256 of each row, uint8 (n, 32), or (32,) for a single value.

    A `Checked` gives a `Checked`, in which failed rows stay failed and hold 0xFF bytes. In any other column,
    a missing row raises ValueError, naming it. Text raises TypeError: `lanecurve.decode` makes bytes of it.

    >>> [digest.tobytes().hex()[:16] for digest in sha256([b"", b"abc"])]
    ['e3b0c44298fc1c14', 'ba7816bf8f01cfea']
    """
    return _hash(_native.hashes.sha256, messages)


@_typing.overload
def sha512(messages: _types.Checked) -> _types.Checked: ...  # type: ignore[overload-overlap]
@_typing.overload
def sha512(messages: _types.ColumnLike) -> _types.Bytes: ...
def sha512(messages: _types.ColumnLike) -> _types.Bytes | _types.Checked:
    """Return the SHA-512 of each row, uint8 (n, 64), or (64,) for a single value. Otherwise as `sha256`.

    >>> import lanecurve
    >>> digests, ok = sha512(lanecurve.decode(["616263", "oops"], "hex"))
    >>> digests[0].tobytes().hex()[:16], ok.tolist()
    ('ddaf35a193617aba', [True, False])
    """
    return _hash(_native.hashes.sha512, messages)


def _hash(kernel: _Kernel, messages: object) -> _types.Bytes | _types.Checked:
    checked = isinstance(messages, _types.Checked)
    column = _columns.messages("messages", messages, required=not checked)
    count = column.count
    # The first row stands in for all in judging how many threads the work repays.
    row_bytes = _ROW_OVERHEAD + (max(column.source.first_length(), 0) if count else 0)
    in_chunks = _engine.chunked(_CHUNK, rows_per_thread=max(_BYTES_PER_THREAD // row_bytes, 1))
    digests, ok = in_chunks(_hash_chunk)(count, kernel, column)
    if not checked:
        return _engine.result(count, digests)
    digests[~ok] = 0xFF
    return _types.Checked(_engine.result(count, digests), _engine.result(count, ok))


def _hash_chunk(
    chunk: _engine.Chunk, kernel: _Kernel, column: _columns.MessageColumn
) -> tuple[_types.Bytes, _types.Flags]:
    pieces, ok = [], _np.zeros(chunk.size, _np.bool_)
    for first, last, spans in column.spans(chunk.start, chunk.stop):
        pieces.append(kernel(chunk, spans))
        ok[first - chunk.start : last - chunk.start] = True if spans.present is None else spans.present
    return pieces[0] if len(pieces) == 1 else _np.concatenate(pieces or [kernel(chunk, _NO_SPANS)]), ok
