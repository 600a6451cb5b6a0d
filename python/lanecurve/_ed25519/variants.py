"""The variants of RFC 8032: what is hashed before R and A, and whether the message is hashed first."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import _columns, _native
from .._checks import one_of
from .._columns import MessageColumn, Spans
from .._engine import Chunk, Worker

_VARIANTS = ("pure", "ctx", "ph", "ph-digest")
PURE_NAME, NO_CONTEXT = "pure", b""  # the very objects that are the defaults, so that `is` finds them


class Variant(NamedTuple):
    name: str
    domain: bytes
    signs_any_message: bool  # whether messages are signed as they are, whatever their length

    @classmethod
    def of(cls, variant: object, context: object) -> "Variant":
        if variant is PURE_NAME and context is NO_CONTEXT:
            return _PURE
        name = one_of("variant", variant, _VARIANTS)
        if not isinstance(context, bytes | bytearray | memoryview) or isinstance(context, np.bytes_):
            raise TypeError(f"context must be bytes, got {type(context).__name__}")
        label = bytes(context)
        if name == "pure":
            if label:
                raise ValueError('variant "pure" takes no context: use variant="ctx" or "ph"')
            return _PURE
        least = int(name == "ctx")
        if not least <= len(label) <= 255:
            raise ValueError(
                f"context must have {least} to 255 bytes under variant {name!r}, got {len(label)}"
            )
        domain = b"SigEd25519 no Ed25519 collisions" + bytes([name != "ctx", len(label)]) + label
        return cls(name, domain, name == "ctx")

    def column(self, messages: object, *, required: bool = False) -> MessageColumn:
        width = 64 if self.name == "ph-digest" else None
        return _columns.messages("messages", messages, required=required, width=width)

    def pieces(
        self, chunk: Chunk, messages: MessageColumn, *, private: bool = False
    ) -> Iterator[tuple[slice, Spans]]:
        """Yield the bytes that are signed, and their place among the rows of the chunk."""
        start, stop = chunk.start, chunk.stop
        prehash = self.name == "ph"  # which reads each message once, so it needs no copy
        for first, last, spans in messages.spans(start, stop, private=private and not prehash):
            yield slice(first - start, last - start), _digests(chunk, spans) if prehash else spans


_PURE = Variant("pure", b"", True)


def _digests(worker: Worker, spans: Spans) -> Spans:
    count = len(spans.starts)
    digests = _native.hashes.sha512(worker, spans).reshape(-1)
    return Spans(digests, 64 * np.arange(count, dtype=np.int64), np.full(count, 64, np.int64), spans.present)
