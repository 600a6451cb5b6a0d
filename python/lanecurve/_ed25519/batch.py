"""Hashed rows, grouped by key, as every method of verification takes them."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .. import _engine
from .._types import Bytes, Flags, Integers
from .raw import Struct, Worker

_DECODED_SIZE = 65  # lc_decoded
_DECODE_STEP = 4096
_FEW_ROWS = 8  # too few for grouping to pay

_RULE_SETS = {
    "strict": ("REFUSE_NONCANONICAL_KEY", "REFUSE_NONCANONICAL_COMMITMENT", "REFUSE_SMALL_ORDER"),
    "openssl": ("REFUSE_NONCANONICAL_COMMITMENT",),
    "rfc8032": ("REFUSE_NONCANONICAL_KEY", "REFUSE_NONCANONICAL_COMMITMENT", "COFACTORED"),
    "zip215": ("COFACTORED",),
}
RULE_NAMES = tuple(_RULE_SETS)


class Rules(NamedTuple):
    flags: int
    cofactored: bool


@functools.cache
def rules_named(name: str) -> Rules:
    parts = _RULE_SETS[name]
    return Rules(sum(_engine.kernels.constant(f"LC_{part}") for part in parts), "COFACTORED" in parts)


def steps(count: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def decode(worker: Worker, encodings: Bytes) -> Bytes:
    """Decode the first 32 bytes of each row."""
    points = np.empty((len(encodings), _DECODED_SIZE), np.uint8)
    for step in steps(len(points), _DECODE_STEP):
        part = points[step]
        worker.call(worker.c.ed25519.decode_vartime, part, encodings[step], encodings.shape[1], len(part))
    return points


def group(keys: Bytes) -> tuple[Integers, Flags]:
    """Return an order that puts equal keys side by side, and flags for the rows in it that start a new key.

    Rows are sorted by a fresh universal hash, so nobody can choose keys that sort slowly, or choose a row's
    neighbours. Keys are then compared whole: a collision can split a group, but never merges two keys.
    """
    count = len(keys)
    starts = np.ones(count, np.bool_)
    if count < _FEW_ROWS:
        return np.arange(count, dtype=np.int64), starts
    order = np.argsort(_fingerprints(keys)).astype(np.int64, copy=False)
    words = keys.take(order, axis=0).view(np.uint64)
    starts[1:] = (words[1:] != words[:-1]).view(np.uint32)[:, 0]
    return order, starts


def _fingerprints(keys: Bytes) -> Any:
    return keys.view(np.uint32) @ _engine.random_rows(1, 64).view(np.uint64)[0]


class Batch(NamedTuple):
    """Rows in the order of their keys. Every key has at least one row."""

    places: Integers  # where each row's verdict goes
    signatures: Bytes
    challenges: Bytes
    key_index: Integers  # from 0, rising by 0 or 1
    keys: Bytes  # decoded
    commitments: Bytes | None = None  # decoded, once some method has needed them

    @property
    def size(self) -> int:
        return len(self.places)

    def repeats(self) -> Integers:
        """The number of rows of each key."""
        return np.bincount(self.key_index).astype(np.int64, copy=False)

    def where(self, chosen: Flags) -> "Batch":
        return self if chosen.all() else self.take(np.flatnonzero(chosen))

    def take(self, rows: Integers) -> "Batch":
        """The rows with these rising indices."""
        old_index = self.key_index[rows]
        starts = np.diff(old_index, prepend=-1) != 0
        return Batch(
            self.places[rows],
            self.signatures.take(rows, axis=0),
            self.challenges.take(rows, axis=0),
            np.cumsum(starts, dtype=np.int64) - 1,
            self.keys.take(old_index[starts], axis=0),
            None if self.commitments is None else self.commitments.take(rows, axis=0),
        )

    def with_commitments(self, worker: Worker) -> "Batch":
        return (
            self._replace(commitments=decode(worker, self.signatures)) if self.commitments is None else self
        )

    def struct(self, rows: slice, *, points: bool = True) -> Struct:
        """These rows as an lc_signed, with or without their decoded points."""
        fields = {
            "signatures": self.signatures[rows],
            "signature_stride": 64,
            "challenges": self.challenges[rows],
        }
        if points:
            assert self.commitments is not None
            fields["key_points"] = self.keys.take(self.key_index[rows], axis=0)
            fields["commitments"] = self.commitments[rows]
        return Struct("lc_signed *", fields)


class Job(NamedTuple):
    """What the methods share while they decide one chunk."""

    worker: Worker
    rules: Rules
    verdicts: Bytes

    def screen(self, batch: Batch) -> Bytes:
        """The verdicts that the rows would get if their equations held."""
        reasons = np.empty(batch.size, np.uint8)
        kernel = self.worker.c.ed25519.screen_vartime
        self.worker.call(kernel, reasons, batch.struct(slice(None)), batch.size, self.rules.flags)
        return reasons
