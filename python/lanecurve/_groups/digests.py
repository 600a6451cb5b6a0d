"""The work behind `hashes`: columns of any lengths in, a digest for each row out."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from .. import _columns, _native
from .._checks import one_of, whole_number
from .._columns import MessageColumn, Spans
from .._engine import Chunk, chunked, fill_failed, result, short
from .._native import cpu_features
from .._native.hashes import BLAKE2B_MOST_BYTES, DIGEST_SIZES, HKDF_MOST_BLOCKS
from .._native.short_kernels import BLAKE2B, HKDF, HMAC, SHA2
from .._types import Bytes, Checked, Flags, holds_scalars

# It is called as (worker, the spans of each column), and gives a digest for each row.
_Kernel: TypeAlias = Callable[..., Bytes]

_CHUNK_ROWS = 16384
_CHUNK_OUTPUT_BYTES = 2**20
_BYTES_PER_THREAD = 2**21  # about a millisecond of hashing
_ROW_OVERHEAD = 32  # the padding and bookkeeping of a row cost about as much as this many bytes


def sha2(name: str, messages: object) -> Bytes | Checked:
    found: Bytes | None = short.call(SHA2, (messages,), DIGEST_SIZES[name], cpu_features())
    if found is not None:
        return found
    return _as_given(_sha2(name, _column("messages", messages)), messages)


def blake2b(messages: object, size: int, key: object) -> Bytes | Checked:
    size = _size("size", size, BLAKE2B_MOST_BYTES)
    found: Bytes | None = short.call(BLAKE2B, (key, messages), size)
    if found is not None:
        return found
    keys = _key_column("key", key)
    for rows, run in _columns.pieces(keys.source):
        at = int(run.lengths.argmax())
        if run.lengths[at] > BLAKE2B_MOST_BYTES:
            where = "key" if keys.count is None else f"key: row {rows.start + at}"
            raise ValueError(f"{where} has {run.lengths[at]} bytes, expected at most {BLAKE2B_MOST_BYTES}")
    kernel = functools.partial(_native.hashes.blake2b, size=size)
    return _as_given(_digests(kernel, size, keys, _column("messages", messages)), messages, key)


def hmac(name: str, keys: object, messages: object) -> Bytes | Checked:
    one_of("hash", name, DIGEST_SIZES)
    found: Bytes | None = short.call(HMAC, (keys, messages), DIGEST_SIZES[name], cpu_features())
    if found is not None:
        return found
    return _as_given(_hmac(name, _key_column("keys", keys), _column("messages", messages)), keys, messages)


def hkdf(name: str, secrets: object, length: int, salt: object, info: object) -> Bytes | Checked:
    length = _size("length", length, HKDF_MOST_BLOCKS * DIGEST_SIZES[one_of("hash", name, DIGEST_SIZES)])
    found: Bytes | None = short.call(HKDF, (secrets, salt, info), length, DIGEST_SIZES[name], cpu_features())
    if found is not None:
        return found
    inputs, salts, infos = _key_column("secrets", secrets), _key_column("salt", salt), _column("info", info)
    _columns.common_count(inputs, salts, infos)
    extracted = _column("secrets", _hmac(name, salts, inputs))
    kernel = functools.partial(_native.hashes.hkdf_expand, name=name, length=length)
    return _as_given(_digests(kernel, length, extracted, infos), secrets, salt, info)


def _sha2(name: str, messages: MessageColumn) -> Checked:
    return _digests(getattr(_native.hashes, name), DIGEST_SIZES[name], messages)


def _hmac(name: str, keys: MessageColumn, messages: MessageColumn) -> Checked:
    size = DIGEST_SIZES[name]
    # HMAC replaces a key of more than a block by its digest. If all rows share the key, do that only once.
    if keys.count is None and keys.source.first_length() > 2 * size:
        keys = _column(keys.name, _sha2(name, keys))
    return _digests(functools.partial(_native.hashes.hmac, name=name), size, keys, messages)


def _size(name: str, value: object, most: int) -> int:
    size = whole_number(name, value, least=1)
    if size > most:
        raise ValueError(f"{name} must be at most {most}, got {size}")
    return size


def _carries_failures(value: object) -> bool:
    """`Scalars` count only if a row has failed. Otherwise they give an array, as any array does."""
    return isinstance(value, Checked) or (holds_scalars(value) and not value.ok.all())


def _column(name: str, value: object) -> MessageColumn:
    return _columns.messages(name, value, required=not _carries_failures(value))


def _key_column(name: str, value: object) -> MessageColumn:
    return long_values(name, value, required=not _carries_failures(value))


def long_values(name: str, value: object, *, required: bool) -> MessageColumn:
    """Read keys or boxes of any lengths. Unlike a message, a 1-D uint8 array can only mean one of them."""
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype == np.uint8:
        return MessageColumn(name, _columns.binary(name, value), required)
    return _columns.messages(name, value, required=required)


def _as_given(digests: Checked, *arguments: object) -> Bytes | Checked:
    """Return a `Checked` if any argument carries failures. Otherwise the digests go bare."""
    return digests if any(map(_carries_failures, arguments)) else digests.value


def _digests(kernel: _Kernel, size: int, *columns: MessageColumn) -> Checked:
    count = _columns.common_count(*columns)
    # Judge from the first row how many threads the work is worth.
    lengths = [max(column.source.first_length(), 0) for column in columns] if count else []
    rows_per_thread = max(_BYTES_PER_THREAD // (_ROW_OVERHEAD + size + sum(lengths)), 1)
    in_chunks = chunked(min(_CHUNK_ROWS, _CHUNK_OUTPUT_BYTES // size), rows_per_thread=rows_per_thread)
    digests, ok = in_chunks(_digest_chunk)(count, kernel, size, columns)
    fill_failed(digests, ok)
    return Checked(result(count, digests), result(count, ok))


def _digest_chunk(
    chunk: Chunk, kernel: _Kernel, size: int, columns: Sequence[MessageColumn]
) -> tuple[Bytes, Flags]:
    parts, ok = [], np.ones(chunk.size, np.bool_)
    for first, last, pieces in _shared_pieces(columns, chunk.start, chunk.stop):
        parts.append(kernel(chunk, *pieces))
        for piece in pieces:
            if piece.present is not None:
                ok[first - chunk.start : last - chunk.start] &= piece.present
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty((0, size), np.uint8), *parts]), ok


def _shared_pieces(
    columns: Sequence[MessageColumn], start: int, stop: int
) -> Iterator[tuple[int, int, list[Spans]]]:
    """Cover start..stop with (first, last, the spans of each column), cut wherever any column is cut."""
    column, *others = columns
    for first, last, spans in column.spans(start, stop):
        if not others:
            yield first, last, [spans]
            continue
        for low, high, pieces in _shared_pieces(others, first, last):
            rows = slice(low - first, high - first)
            present = None if spans.present is None else spans.present[rows]
            yield low, high, [Spans(spans.data, spans.starts[rows], spans.lengths[rows], present), *pieces]
