"""Hashed rows, grouped by key, as every method of verification takes them."""

import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import _native
from .._engine import Worker
from .._types import Bytes, Flags, Integers
from .rules import Rules


class Job(NamedTuple):
    """What the methods share while they decide one chunk."""

    worker: Worker
    rules: Rules
    verdicts: Bytes  # one for each row of the chunk, failed until a method accepts it


def steps(start: int, stop: int, size: int) -> Iterator[slice]:
    return (slice(first, min(first + size, stop)) for first in range(start, stop, size))


class Batch(NamedTuple):
    """Rows whose equal keys are neighbours. Every key has at least one row."""

    places: Integers  # where each row's verdict goes
    rows: Bytes  # copies of the keys and signatures, with their challenges
    key_index: Integers  # of each row's key in `keys`; it starts at 0 and rises by 0 or 1
    keys: Bytes  # decoded
    commitments: Bytes | None = None  # each row's R, decoded once some method has needed it

    @classmethod
    def of(cls, worker: Worker, places: Integers, rows: Bytes, purpose: str | None = None) -> "Batch":
        """Group hashed rows by key, and decode each key once."""
        seed = os.urandom(_native.constant("LC_KEY_SEED_BYTES"))
        order, key_index, keys = _native.ed25519.group_keys(worker, rows, seed)
        one_of_each_key = rows
        if keys < len(rows):
            if keys > 1:  # otherwise the rows are in order already
                places, rows = places[order], rows.take(order, axis=0)
            one_of_each_key = rows.take(np.searchsorted(key_index, np.arange(keys)), axis=0)
        return cls(
            places, rows, key_index, _native.ed25519.decode_signed(worker, one_of_each_key, "key", purpose)
        )

    @property
    def size(self) -> int:
        return len(self.places)

    def repeats(self) -> Integers:
        """The number of rows of each key."""
        return np.bincount(self.key_index).astype(np.int64, copy=False)

    def where(self, chosen: Flags) -> "Batch":
        return self if chosen.all() else self.take(np.flatnonzero(chosen))

    def take(self, indices: Integers) -> "Batch":
        """The rows with these rising indices."""
        old_index = self.key_index[indices]
        starts_a_key = np.ones(len(indices), np.bool_)
        starts_a_key[1:] = old_index[1:] != old_index[:-1]
        return Batch(
            self.places[indices],
            self.rows.take(indices, axis=0),
            np.cumsum(starts_a_key, dtype=np.int64) - 1,
            self.keys.take(old_index[starts_a_key], axis=0),
            None if self.commitments is None else self.commitments.take(indices, axis=0),
        )

    def with_commitments(self, worker: Worker, purpose: str | None = None) -> "Batch":
        return self._replace(commitments=self.signed(worker, purpose=purpose).commitments)

    def signed(
        self, worker: Worker, part: slice = slice(None), purpose: str | None = None
    ) -> _native.ed25519.Signed:
        """Some of the rows, as the kernels take them."""
        rows = self.rows[part]
        if self.commitments is None:
            commitments = _native.ed25519.decode_signed(worker, rows, "signature", purpose)
        else:
            commitments = self.commitments[part]
        return _native.ed25519.Signed(rows, self.key_index[part], self.keys, commitments)
