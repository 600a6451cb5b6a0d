"""Hashing messages to points and scalars, by RFC 9380 with SHA-512."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import _columns, _native
from .._checks import byte_view, describe
from .._engine import Chunk, Worker, chunked
from .._types import Bytes, Flags
from .operands import ROOT_CHUNK, flags_if_any


class Suite(NamedTuple):
    """How many uniform bytes a message is expanded to, and the kernel that makes a result of them."""

    size: int
    finish: Callable[[Worker, Bytes], Bytes]


TO_GROUP = {
    "edwards25519": Suite(96, _native.points.points_by_elligator),
    "ristretto255": Suite(64, _native.points.points_from_uniform),
}
NONUNIFORM_TO_EDWARDS = Suite(48, _native.points.points_by_elligator)
TO_SCALAR = Suite(64, _native.scalars.reduce_scalars)


def _tag(dst: object) -> bytes:
    """Check a domain separation tag, and shorten a long one as section 5.3.3 of the standard says."""
    view = byte_view(dst)
    if view is None:
        raise TypeError(f'dst must be bytes, such as b"my-protocol-v1", got {describe(dst)}')
    tag = view.tobytes()
    if not tag:
        raise ValueError("dst must not be empty: name the protocol, its version and this use of the hash")
    if len(tag) > _native.constant("LC_LONGEST_TAG"):
        return hashlib.sha512(b"H2C-OVERSIZE-DST-" + tag).digest()
    return tag


@chunked(2 * ROOT_CHUNK, rows_per_thread=ROOT_CHUNK // 2)
def _hash(chunk: Chunk, suite: Suite, messages: _columns.MessageColumn, tag: bytes) -> tuple[Bytes, Flags]:
    seeds, ok = np.zeros((chunk.size, suite.size), np.uint8), np.zeros(chunk.size, np.bool_)
    for first, last, spans in messages.spans(chunk.start, chunk.stop):
        piece = slice(first - chunk.start, last - chunk.start)
        seeds[piece] = _native.points.expand_messages(chunk, spans, tag, suite.size)
        ok[piece] = True if spans.present is None else spans.present
    return suite.finish(chunk, seeds), ok


def hash_rows(suite: Suite, messages: object, dst: object) -> tuple[int | None, Bytes, Flags | None]:
    """Return the count, the rows and the failed rows of the result. A missing message fails."""
    tag, column = _tag(dst), _columns.messages("messages", messages)
    rows, ok = _hash(column.count, suite, column, tag)
    return column.count, rows, flags_if_any(~ok)
