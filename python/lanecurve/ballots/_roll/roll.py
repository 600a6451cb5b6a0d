"""The roll: which keys may vote, whose they are, with what weight and in which group."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lanecurve import options
from lanecurve._columns import Run, run_of
from lanecurve._jobs import quoted
from lanecurve._native import RowTable, find_rows
from lanecurve._types import Bytes, Integers
from lanecurve.ed25519 import Verdict, diagnose

from .._row_index import RowIndex
from .._texts import bytes_of, indices_in
from .faults import bad_entry
from .names import join_lines, split_lines, tidied

NOT_ON_ROLL = -1

_KEY_FAULTS = {
    Verdict.BAD_PUBLIC_KEY: "the public key is off the curve or not canonical",
    Verdict.WEAK_PUBLIC_KEY: "the public key has small order, so anyone could sign for it",
}


@dataclass(frozen=True)
class KeyIndex:
    """Whose each key is. A voter is known by the number of their first entry on the roll."""

    table: RowTable  # of the keys, each once
    voters: Integers

    @property
    def keys(self) -> Bytes:
        return cast(Bytes, self.table.known)

    def voters_of(self, keys: Bytes) -> Integers:
        """The voter of each key, or NOT_ON_ROLL."""
        places = self.places_of(keys)
        return np.where(places < len(self.voters), self.voters.take(places, mode="clip"), NOT_ON_ROLL)

    def places_of(self, keys: Bytes) -> Integers:
        """Where each key stands in the index. One that is not there gets the number of those that are."""
        return find_rows(keys, self.table)


@dataclass(frozen=True)
class Groups:
    """The values of the column that --by names."""

    names: list[str]  # sorted
    codes: Integers  # for each entry, an index into `names`


@dataclass(frozen=True)
class Roll:
    """An entry is a row of the roll. A voter has the name, the weight and the group of their first entry."""

    index: KeyIndex
    entries: Integers  # the first entry of each of the index's keys
    voters: Integers  # all of them, those without a key included
    names: Run  # for each entry, in UTF-8; empty for a key that is its own voter
    # For each entry, in units of the last decimal. Python's integers where a total could overflow int64.
    weights: NDArray[Any]
    weighted: bool  # False if the roll gave no weights, so that all are 1
    groups: Groups | None
    rows: RowIndex
    lines: Integers
    notes: list[str]  # worth saying, though they cannot change the count

    @functools.cached_property
    def total_weight(self) -> int:
        return int(self.weights[self.voters].sum())

    def summary(self) -> dict[str, Any]:
        """The roll's entry in the report."""
        summary: dict[str, Any] = {
            "inputs": self.rows.inputs(),
            "keys": len(self.index.keys),
            "voters": len(self.voters),
            "total_weight": self.total_weight,
        }
        if self.groups is not None:
            codes, weights = (
                self.groups.codes[self.voters],
                np.zeros(len(self.groups.names), self.weights.dtype),
            )
            np.add.at(weights, codes, self.weights[self.voters])
            columns = zip(self.groups.names, np.bincount(codes).tolist(), weights.tolist(), strict=True)
            summary["groups"] = {name: {"voters": n, "total_weight": weight} for name, n, weight in columns}
        return summary

    def names_of(self, voters: Integers) -> list[str | None]:
        """None stands for a voter without a name, and for NOT_ON_ROLL."""
        names = bytes_of(self.names.part(voters))
        return [
            name.decode() if name and voter != NOT_ON_ROLL else None
            for name, voter in zip(names, voters.tolist(), strict=True)
        ]

    def keys_of(self, names: Sequence[str]) -> list[list[bytes]]:
        """The keys of the voter who has each name, if there is one."""
        typed = run_of([name.encode(errors="replace") for name in names])
        tidy = bytes_of(split_lines(tidied(join_lines(typed))))
        owned: dict[bytes, list[bytes]] = {name: [] for name in tidy if name}
        known = list(owned)
        owners = indices_in(known, self.names)[self.index.voters]
        for at in np.flatnonzero(owners < len(known)).tolist():
            owned[known[owners[at]]].append(self.index.keys[at].tobytes())
        return [owned.get(name, []) for name in tidy]

    def describe(self, voter: int) -> str:
        """A voter as a message names them."""
        name = bytes_of(self.names.part([voter]))[0]
        return f"voter {quoted(name)}" if name else describe_key(self.index.keys[self.index.voters == voter])

    def check_keys(self, signers: Integers | None = None, *, ed25519: bool = True) -> None:
        """Stop at a key that is not a usable point.

        `signers` are voters with a ballot that is valid under the strict rules. Such a ballot shows that its
        key is usable, so a signer who has only one key is skipped. If `ed25519` is false, the keys may
        belong to another scheme, and only those of small order are refused.
        """
        is_proved = np.zeros(len(self.weights), bool)
        if signers is not None:
            is_proved[signers] = True
            is_proved &= np.bincount(self.index.voters, minlength=len(is_proved)) == 1
        unproved = np.flatnonzero(~is_proved[self.index.voters])
        keys = self.index.keys[unproved]
        # A dummy signature serves: the strict rules report a bad key before they look at R.
        with options(progress=False):
            verdicts = diagnose(keys, b"", bytes(64), rules="strict")
        bad = np.isin(verdicts, list(_KEY_FAULTS) if ed25519 else [Verdict.WEAK_PUBLIC_KEY])
        if bad.any():
            entries = self.entries[unproved[bad]]
            fault = _KEY_FAULTS[verdicts[bad][entries.argmin()]]
            raise bad_entry(self.rows.name(entries.min(), self.lines[entries.min()]), fault)


def as_strings(rows: Bytes) -> NDArray[np.bytes_]:
    """Rows as byte strings, which NumPy can sort. It ignores zeros at their ends: harmless at one width."""
    return np.ascontiguousarray(rows).view(f"S{rows.shape[1]}")[:, 0]


def describe_key(keys: NDArray[Any]) -> str:
    return f"key {keys[:1].tobytes().hex()}"
