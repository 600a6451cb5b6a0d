"""From the entries of a roll to its voters. Entries that are at odds stop the run."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve import Messages, hashes
from lanecurve._columns import Run, run_of
from lanecurve._jobs import BallotError, quoted, thread_map
from lanecurve._types import Flags, Integers

from .._row_index import RowIndex
from .._texts import bytes_of, distinct, folded
from .cells import doubtful_names, no_name
from .roll import Groups, KeyIndex, Roll, as_strings, bad_entry, key_heads

NO_WEIGHT = -1
_NO_NAME = -1
_PUNCTUATION = re.compile(r"[ _.,'\u2019-](?![0-9])|(?<![0-9])[ _.,'\u2019-]")  # but not between digits


class Entries(NamedTuple):
    """The roll's rows, as columns."""

    keys: NDArray[np.bytes_]
    names: Run
    likeness: NDArray[np.uint64]  # of each name that is not empty
    weights: NDArray[Any] | None  # NO_WEIGHT where one is missing; None if there is no such column
    group_names: list[str]
    groups: NDArray[np.int32]  # indices into those
    lines: Integers


def likeness(names: Run) -> NDArray[np.uint64]:
    """A short hash of each folded name. Only the few names that share one need to be compared."""
    if not len(names.starts):
        return np.empty(0, np.uint64)
    return key_heads(as_strings(hashes.sha256(Messages._of(folded(names)))))


def assemble(entries: Entries, rows: RowIndex, by: str | None, notes: list[str]) -> Roll:
    def place(entry: int) -> str:
        return rows.name(entry, entries.lines[entry])

    def refuse(conflict: Flags, others: Integers, fault: str) -> None:
        for entry in np.flatnonzero(conflict)[:1].tolist():
            places = f"{place(others[entry])} and {place(entry)}"
            raise BallotError(f"the roll's entries at {places} conflict: {fault}")

    sorts = [lambda entries: _distinct_keys(entries.keys), _same_name]
    (firsts, same_key), (same_name, alike) = thread_map(entries, sorts)
    refuse(same_name != same_name[same_key], same_key, "one key belongs to two voters")
    voters = np.where(same_name == _NO_NAME, same_key, same_name)
    shared = np.flatnonzero(voters != same_key)
    for entry in shared[doubtful_names(entries.names.part(shared))][:1].tolist():
        raise bad_entry(place(entry), no_name(bytes_of(entries.names.part([entry]))[0]))
    twins = entries.names.part(alike)
    notes = [*notes, *_twin_warning(twins, folded(twins), "voters")]
    del same_key, same_name

    weights = _weights(entries, place)
    refuse(weights != weights[voters], voters, "one voter has two weights")
    groups = None
    if by is not None:
        refuse(entries.groups != entries.groups[voters], voters, f"one voter has two values of {quoted(by)}")
        groups = _sorted_groups(entries)
        notes += _group_warnings(groups, by, place)
    index, weighted = KeyIndex(entries.keys[firsts], voters[firsts]), entries.weights is not None
    return Roll(index, firsts, entries.names, weights, weighted, groups, rows, entries.lines, notes)


def _distinct_keys(keys: NDArray[np.bytes_]) -> tuple[Integers, Integers]:
    """The first entry of each key, in the keys' order, and for each entry the first that has its key."""
    heads = key_heads(keys)
    order = heads.argsort()
    alike = _with_an_equal(heads, order)
    same_key = np.arange(len(keys))
    if alike.any():  # sorting strings is slow, so it is left to those that start alike
        places = np.flatnonzero(alike)
        rivals = np.sort(order[places])
        order[places] = rivals[keys[rivals].argsort(kind="stable")]
        _, first, of_rival = np.unique(keys[rivals], return_index=True, return_inverse=True)
        same_key[rivals] = rivals[first][of_rival]
        order = order[same_key[order] == order]
    return order, same_key


def _with_an_equal(values: NDArray[np.uint64], order: Integers) -> Flags:
    """Which of the values, in the `order` that sorts them, equal a neighbour."""
    values = values[order]
    equal = np.zeros(len(values) + 1, bool)
    equal[1:-1] = values[1:] == values[:-1]
    return equal[1:] | equal[:-1]


def _same_name(entries: Entries) -> tuple[Integers, Integers]:
    """For each entry the first that has its name; and one entry of each name that may have a near twin."""
    named = np.flatnonzero(entries.names.lengths)
    same_name = np.full(len(entries.keys), _NO_NAME)
    same_name[named] = named
    order = entries.likeness.argsort()
    rivals = np.sort(named[order[_with_an_equal(entries.likeness, order)]])
    firsts, codes = distinct(entries.names.part(rivals))
    same_name[rivals] = rivals[firsts][codes]
    return same_name, rivals[firsts]


def _twin_warning(spellings: Run, plain: Run, kind: str) -> list[str]:
    """Name two `spellings` with one `plain` form. Some identifiers are so by design, so the run goes on."""
    firsts, codes = distinct(plain)
    for second in np.flatnonzero(firsts[codes] != np.arange(len(codes)))[:1].tolist():
        one, other = map(quoted, bytes_of(spellings.part([firsts[codes[second]], second])))
        return [
            f"The {kind} {one} and {other} on the roll differ only in case, width or punctuation, "
            "and are counted as two."
        ]
    return []


def _group_warnings(groups: Groups, by: str, place: Callable[[int], str]) -> list[str]:
    """Groups are few, so punctuation inside their names can be ignored too."""
    bare = [_PUNCTUATION.sub("", name).encode() for name in groups.names]
    notes = _twin_warning(run_of([name.encode() for name in groups.names]), folded(run_of(bare)), "groups")
    if "" in groups.names:
        blanks = np.flatnonzero(groups.codes == groups.names.index(""))
        notes.append(
            f"{quoted(by)} is empty in {len(blanks):,} of the roll's entries, the first at "
            f"{place(blanks[0])}. They form a group without a name."
        )
    return notes


def _weights(entries: Entries, place: Callable[[int], str]) -> NDArray[Any]:
    weights = entries.weights
    if weights is None:
        return np.broadcast_to(np.int64(1), len(entries.keys))
    for entry in np.flatnonzero(weights == NO_WEIGHT)[:1].tolist():
        raise bad_entry(place(entry), "the weight is missing; give every entry one, or give --no-weights")
    return weights.astype(object if int(weights.max()) * len(weights) >= 1 << 63 else np.int64, copy=False)


def _sorted_groups(entries: Entries) -> Groups:
    """The order puts "ward 2" before "ward 10"."""
    names = entries.group_names
    order = sorted(range(len(names)), key=lambda i: (names[i].rstrip("0123456789"), len(names[i]), names[i]))
    return Groups([names[i] for i in order], np.argsort(order)[entries.groups])
