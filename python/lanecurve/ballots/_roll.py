"""The roll: which keys may vote, whose they are, and with what weight."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve import ed25519
from lanecurve._types import Bytes, Flags, Integers

from ._arrow import Array, lengths, mask, pa, pc
from ._decoding import trusted_keys
from ._errors import BallotError, quoted
from ._inputs import Input
from ._places import Places
from ._read import read
from ._reasons import REASONS, Reason, Role, explain
from ._schema import Column, Rows, Schema
from ._stream import Meter

_SCHEMA = Schema(
    (
        Column(Role.PUBLIC_KEY),
        Column(Role.VOTER, default=b"", integers=True),
        Column(Role.WEIGHT, default=b"1", integers=True),
    ),
    Role.PUBLIC_KEY,
    bare=True,
)
_KEY_FAULTS = {
    ed25519.Verdict.BAD_PUBLIC_KEY: "the public key is off the curve or not canonical",
    ed25519.Verdict.WEAK_PUBLIC_KEY: "the public key has small order, so anyone could sign for it",
}


@dataclass(frozen=True)
class Roll:
    keys: NDArray[np.bytes_]  # sorted
    voters: Integers  # for each key, its voter: the first entry that has the voter's name
    weights: NDArray[Any]  # for each entry; Python integers where a total could pass 63 bits
    names: Array  # for each entry; empty for a key that is its own voter

    def find(self, keys: Bytes) -> tuple[Integers, Flags]:
        """The voter of each key, and whether it has one."""
        wanted = as_strings(keys)
        at = np.minimum(self.keys.searchsorted(wanted), len(self.keys) - 1)
        return self.voters[at], self.keys[at] == wanted

    def describe(self, voter: int) -> str:
        name = self.names[voter].as_py()
        return f"voter {quoted(name)}" if name else describe_key(self.keys[self.voters == voter])

    def summary(self) -> dict[str, int]:
        voters = np.bincount(self.voters, minlength=len(self.weights)) > 0
        total = self.weights[voters].sum()
        return {"keys": len(self.keys), "voters": int(voters.sum()), "total_weight": int(total)}


def as_strings(rows: Bytes) -> NDArray[np.bytes_]:
    """Rows as items that sort and compare. At one width, NumPy's zero padding loses nothing."""
    return np.ascontiguousarray(rows).view(f"S{rows.shape[1]}")[:, 0]


def describe_key(keys: NDArray[np.bytes_]) -> str:
    return f"key {keys[:1].tobytes().hex()}"


class _BadEntryError(Exception):
    """Its arguments are the entry's index in its rows, and what is wrong."""


def load_roll(inputs: Sequence[Input], key_encoding: str | None) -> tuple[Roll, list[dict[str, Any]]]:
    """Read and check the roll. Also returns each file's entry in the report."""
    places = Places()
    parts = []
    for source in inputs:
        meter = Meter(source)
        places.begin(source.name)
        for rows in read(source, _SCHEMA, meter):
            try:
                parts.append((*_entries(rows, key_encoding), rows.lines))
            except _BadEntryError as error:
                index, fault = error.args
                place = places.name(places.count + index, rows.lines[index])
                raise BallotError(f"bad entry on the roll at {place}: {fault}") from None
            places.count += len(rows)
        places.finish(meter.digest())
    if not places.count:
        raise BallotError("the roll has no entries")
    keys, names, weights, lines = zip(*parts, strict=True)
    del parts
    roll = _assemble(
        np.concatenate(keys), pa.concat_arrays(names), np.concatenate(weights), np.concatenate(lines), places
    )
    return roll, places.inputs()


def _entries(rows: Rows, key_encoding: str | None) -> tuple[NDArray[np.bytes_], Array, NDArray[Any]]:
    rows.refuse_missing()
    keys, ok = trusted_keys(rows, key_encoding)
    rows.refuse(~ok, Reason.KEY_ENCODING)
    if rows.reasons.any():
        index = int(np.flatnonzero(rows.reasons)[0])
        fault = explain(REASONS[rows.reasons[index]], rows.details[index])
        if rows.reasons[index] == Reason.KEY_ENCODING:
            fault += "; a roll is a bare list of keys, or a table whose header names public_key"
        raise _BadEntryError(index, fault)
    # With S = 0 and an R of small order, the verdict is about the key if anything is wrong with it.
    verdicts = ed25519.diagnose(keys, b"", bytes(64), rules="strict")
    for index in np.flatnonzero(np.isin(verdicts, list(_KEY_FAULTS)))[:1]:
        raise _BadEntryError(index, _KEY_FAULTS[verdicts[index]])
    names = _stripped(rows.cells[Role.VOTER].fill_null(b""))
    return as_strings(keys), names, _weights(_stripped(rows.cells[Role.WEIGHT]))


def _stripped(cells: Array) -> Array:
    return pc.ascii_trim_whitespace(cells.view(pa.large_string())).view(pa.large_binary())


def _weights(cells: Array) -> NDArray[Any]:
    if mask(pc.match_substring_regex(cells, "^[0-9]{1,18}$")).all():
        return np.asarray(cells.cast(pa.large_string()).cast(pa.int64()))
    texts = cells.to_pylist()
    for index, text in enumerate(texts):
        if not re.fullmatch(rb"[+-]?[0-9]{1,1000}", text):
            raise _BadEntryError(index, f"the weight {quoted(text)} is not an integer in plain digits")
        if int(text) < 0:
            raise _BadEntryError(index, f"the weight {quoted(text)} is negative")
    return np.array([int(text) for text in texts], object)


def _assemble(
    keys: NDArray[np.bytes_], names: Array, weights: NDArray[Any], lines: Integers, places: Places
) -> Roll:
    def refuse(conflict: Flags, others: Integers, fault: str) -> None:
        for entry in np.flatnonzero(conflict)[:1]:
            first, second = (places.name(i, lines[i]) for i in (others[entry], entry))
            raise BallotError(f"the roll's entries at {first} and {second} conflict: {fault}")

    distinct, firsts, of_entry = np.unique(keys, return_index=True, return_inverse=True)
    same_key = firsts[of_entry]
    codes = np.asarray(names.dictionary_encode().indices)
    refuse(codes != codes[same_key], same_key, "one key belongs to two voters")
    same_name = np.unique(codes, return_index=True)[1][codes]
    voters = np.where(lengths(names) > 0, same_name, same_key)
    refuse(weights != weights[voters], voters, "one voter has two weights")
    if int(weights.max()) * len(weights) >= 1 << 63:
        weights = weights.astype(object)
    return Roll(distinct, voters[firsts], weights, names)
