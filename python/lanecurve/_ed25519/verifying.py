"""Verdicts for a chunk of rows: hash them, set aside the malformed, group by key, and apply a method."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._columns import Column, MessageColumn, Rows
from .._engine import Chunk, chunked, kernels
from .._types import Bytes, Verdict
from .auto import verify_auto
from .batch import Batch, Job, Rules, decode, group
from .each import verify_each
from .raw import Worker
from .variants import Variant

CHUNK = 32768
METHODS = {"auto": verify_auto, "each": verify_each}


def _private(rows: Rows, count: int) -> Bytes:
    """A dense copy. Whoever could change R or A between hashing and decoding could forge any signature."""
    return rows.data.copy() if rows.stride else rows.data.repeat(count, axis=0)


@functools.cache
def _keep_heap() -> None:
    """glibc keeps free heap of twice the largest block it has freed. Chunks then reuse their pages."""
    np.empty(20 << 20, np.uint8)


class Request(NamedTuple):
    keys: Column
    messages: MessageColumn
    signatures: Column
    variant: Variant
    rules: Rules
    method: Callable[[Job, Batch], None]

    def verdicts(self, chunk: Chunk) -> Bytes:
        worker, start, stop = Worker(chunk), chunk.start, chunk.stop
        _keep_heap()
        verdicts = np.full(stop - start, Verdict.MALFORMED, np.uint8)
        batch = self._batch(chunk)
        if batch.size:
            self.method(Job(worker, self.rules, verdicts), batch)
        return verdicts

    def _batch(self, chunk: Chunk) -> Batch:
        worker, start, stop = Worker(chunk), chunk.start, chunk.stop
        count = stop - start
        present = np.ones(count, np.bool_)
        columns = self.keys.rows(start, stop), self.signatures.rows(start, stop)
        for rows in columns:
            if rows.present is not None:
                present &= rows.present
        keys, signatures = (_private(rows, count) for rows in columns)
        challenges = np.empty((count, 32), np.uint8)
        for place, spans in self.variant.pieces(chunk, self.messages):
            signed = {
                "keys": kernels._pointer(keys[place]),
                "key_stride": 32,
                "signatures": kernels._pointer(signatures[place]),
                "signature_stride": 64,
            }
            chunk._hash(
                worker.c.ed25519.challenges,
                spans,
                challenges[place],
                [signed],
                kernels._domain(self.variant.domain),
                kernels._messages(spans),
                len(spans.starts),
                worker.scratch,
            )
            if spans.present is not None:
                present[place] &= spans.present
        places = np.flatnonzero(present)
        order, starts = group(keys.take(places, axis=0))
        places = places[order]
        return Batch(
            places,
            signatures.take(places, axis=0),
            challenges.take(places, axis=0),
            np.cumsum(starts, dtype=np.int64) - 1,
            decode(worker, keys.take(places[starts], axis=0)),
        )


@chunked(CHUNK)
def diagnose(chunk: Chunk, request: Request) -> Bytes:
    return request.verdicts(chunk)
