"""The roll: which keys may vote, whose they are, and with what weight."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Bytes, Flags, Integers

from .._arrow import Array
from .._errors import quoted


@dataclass(frozen=True)
class Roll:
    keys: NDArray[np.bytes_]  # sorted
    voters: Integers  # for each key, its voter: the first entry that has the voter's name
    weights: NDArray[Any]  # for each entry; Python integers where a total could pass 63 bits
    names: Array  # for each entry; empty for a key that is its own voter

    def find(self, keys: Bytes) -> tuple[Integers, Flags]:
        """The voter of each key, and whether it has one."""
        wanted, last = as_strings(keys), len(self.keys) - 1
        heads = _heads(wanted)
        order = heads.argsort()  # in order, searches stay cached
        at = np.empty_like(order)
        at[order] = np.minimum(self._key_heads.searchsorted(heads[order]), last)
        others = np.flatnonzero(self.keys[at] != wanted)  # strangers, and keys that share their head
        at[others] = np.minimum(self.keys.searchsorted(wanted[others]), last)
        return self.voters[at], self.keys[at] == wanted

    @functools.cached_property
    def _key_heads(self) -> NDArray[np.uint64]:
        return _heads(self.keys)

    def describe(self, voter: int) -> str:
        name = self.names[voter].as_py()
        return f"voter {quoted(name)}" if name else describe_key(self.keys[self.voters == voter])

    def proved(self, voters: Integers) -> Flags:
        """Which keys must have signed, given that each of `voters` has."""
        has_voted = np.zeros(len(self.weights), bool)
        has_voted[voters] = True
        proved: Flags = (has_voted & (np.bincount(self.voters, minlength=len(has_voted)) == 1))[self.voters]
        return proved

    def summary(self) -> dict[str, int]:
        voters = np.bincount(self.voters, minlength=len(self.weights)) > 0
        total = self.weights[voters].sum()
        return {"keys": len(self.keys), "voters": int(voters.sum()), "total_weight": int(total)}


def as_strings(rows: Bytes) -> NDArray[np.bytes_]:
    """Rows as items that sort and compare. At one width, NumPy's zero padding loses nothing."""
    return np.ascontiguousarray(rows).view(f"S{rows.shape[1]}")[:, 0]


def _heads(keys: NDArray[np.bytes_]) -> NDArray[np.uint64]:
    """The first eight bytes of each key, as integers that sort as the keys do, and compare sooner."""
    return keys.view(">u8")[::4].astype(np.uint64)


def describe_key(keys: NDArray[np.bytes_]) -> str:
    return f"key {keys[:1].tobytes().hex()}"
