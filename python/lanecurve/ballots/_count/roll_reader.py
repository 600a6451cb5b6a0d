"""Read a roll, and stop the run at any entry that is bad or conflicts with another."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve import ed25519
from lanecurve._types import Flags, Integers

from .._arrow import Array, lengths, mask, pa, pc
from .._errors import BallotError, quoted
from .._places import Places
from .._read import read
from .._read.inputs import Input
from .._read.schema import Column, Rows, Schema
from .._read.stream import Meter
from .._reasons import REASONS, Reason, Role, explain
from .._verify.decoding import trusted_keys
from .roll import Roll, as_strings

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
class RollFiles:
    """Where a roll came from, which only its errors and the report need."""

    places: Places
    lines: Integers
    entries: Integers  # of each of the roll's keys

    def check_keys(self, roll: Roll, which: Flags) -> None:
        """Refuse keys that are no usable points."""
        indices = np.flatnonzero(which)
        keys = roll.keys[indices].view(np.uint8).reshape(-1, 32)
        # Under these rules the verdict on any signature with S = 0 is about the key, if that is at fault.
        verdicts = ed25519.diagnose(keys, b"", bytes(64), rules="strict")
        bad = np.isin(verdicts, list(_KEY_FAULTS))
        if bad.any():
            entries = self.entries[indices[bad]]
            fault = _KEY_FAULTS[verdicts[bad][entries.argmin()]]
            raise _bad_entry(self.places.name(entries.min(), self.lines[entries.min()]), fault)


def _bad_entry(place: str, fault: str) -> BallotError:
    return BallotError(f"bad entry on the roll at {place}: {fault}")


class _BadEntryError(Exception):
    """Its arguments are the entry's index in its rows, and what is wrong."""


def read_roll(inputs: Sequence[Input], key_encoding: str | None) -> tuple[Roll, RollFiles]:
    """The roll, with everything checked but that its keys are points: see `RollFiles.check_keys`."""
    places = Places()
    columns: tuple[list[Any], ...] = [], [], [], []
    for source in inputs:
        meter = Meter(source)
        places.begin(source.name)
        for rows in read(source, _SCHEMA, meter):
            try:
                for column, part in zip(columns, (*_entries(rows, key_encoding), rows.lines), strict=True):
                    column.append(part)
            except _BadEntryError as error:
                index, fault = error.args
                raise _bad_entry(places.name(places.count + index, rows.lines[index]), fault) from None
            places.count += len(rows)
        places.finish(meter.digest())
    if not places.count:
        raise BallotError("the roll has no entries")
    keys, names, weights, lines = map(_joined, columns)
    return _assemble(keys, names, weights, lines, places)


def _joined(parts: list[Any]) -> Any:
    whole = np.concatenate(parts) if isinstance(parts[0], np.ndarray) else pa.concat_arrays(parts)
    parts.clear()
    return whole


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
    names = rows.cells[Role.VOTER].fill_null(b"")
    return (
        as_strings(keys),
        names if Role.VOTER in rows.binary else _tidy(names),
        _weights(rows.cells[Role.WEIGHT]),
    )


def _tidy(names: Array) -> Array:
    """Names that look the same must be the same, or a no-break space would give someone two votes."""
    if mask(pc.match_substring_regex(names, "^(?:[!-~]+(?: [!-~]+)*)?$")).all():
        return names
    tidied = []
    for name in names.to_pylist():
        text = " ".join(name.decode(errors="surrogateescape").split())
        if not text.isprintable():
            text = " ".join("".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf")).split())
        tidied.append(unicodedata.normalize("NFC", text).encode(errors="surrogateescape"))
    return pa.array(tidied, pa.large_binary())


def _weights(cells: Array) -> NDArray[Any]:
    if mask(pc.match_substring_regex(cells, "^[0-9]{1,18}$")).all():
        return np.asarray(cells.cast(pa.large_string()).cast(pa.int64()))
    texts = [text.strip() for text in cells.to_pylist()]
    for index, text in enumerate(texts):
        if not re.fullmatch(rb"[+-]?[0-9]{1,1000}", text):
            raise _BadEntryError(index, f"the weight {quoted(text)} is not an integer in plain digits")
        if int(text) < 0:
            raise _BadEntryError(index, f"the weight {quoted(text)} is negative")
    return np.array([int(text) for text in texts], object)


def _distinct(keys: NDArray[np.bytes_]) -> tuple[Integers, Integers]:
    """The first entry of each key, in the keys' order, and for each entry the first that has its key."""
    heads = keys.view(">u8")[::4].astype(np.uint64)
    order = heads.argsort()
    if np.diff(heads[order]).all():  # the usual case, and far quicker than sorting strings
        return order, np.arange(len(keys))
    _, firsts, of_entry = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, firsts[of_entry]


def _assemble(
    keys: NDArray[np.bytes_], names: Array, weights: NDArray[Any], lines: Integers, places: Places
) -> tuple[Roll, RollFiles]:
    def refuse(conflict: Flags, others: Integers, fault: str) -> None:
        for entry in np.flatnonzero(conflict)[:1]:
            first, second = (places.name(i, lines[i]) for i in (others[entry], entry))
            raise BallotError(f"the roll's entries at {first} and {second} conflict: {fault}")

    firsts, same_key = _distinct(keys)
    codes = np.asarray(names.dictionary_encode().indices)
    refuse(codes != codes[same_key], same_key, "one key belongs to two voters")
    same_name = np.unique(codes, return_index=True)[1][codes]
    voters = np.where(lengths(names) > 0, same_name, same_key)
    refuse(weights != weights[voters], voters, "one voter has two weights")
    if int(weights.max()) * len(weights) >= 1 << 63:
        weights = weights.astype(object)
    return Roll(keys[firsts], voters[firsts], weights, names), RollFiles(places, lines, firsts)
