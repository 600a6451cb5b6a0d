"""From the entries of a roll to its voters. Entries that contradict each other stop the run."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import Run, run_of
from lanecurve._jobs import BallotError, quoted, thread_map
from lanecurve._native import RowTable, index_rows
from lanecurve._types import Flags, Integers

from .._row_index import RowIndex
from .._settings import RollSettings
from .._texts import bytes_of, distinct
from .faults import bad_entry, conflict
from .likeness import Likeness, first_alike, likeness_of, repeats
from .names import join_lines, may_stand_for_empty, no_name
from .roll import Groups, KeyIndex, Roll
from .weights import NO_WEIGHT

_NO_NAME = -1


class Entries(NamedTuple):
    """The roll's rows, as columns. An entry is known by its position in them."""

    has_key: Flags
    keys: NDArray[np.bytes_]  # only of the entries that have one
    names: Run
    likeness: Likeness  # of the names
    weights: NDArray[Any] | None  # NO_WEIGHT where one is missing; None if there is no such column
    group_names: list[str]
    groups: NDArray[np.int32]  # indices into those
    rows: RowIndex
    lines: Integers

    def place(self, entry: int) -> str:
        return self.rows.name(entry, self.lines[entry])

    def name(self, entry: int) -> bytes:
        return bytes_of(self.names.part([entry]))[0]

    def refuse(self, is_wrong: Flags, others: Integers, fault: str) -> None:
        """Stop at the first wrong entry, naming also the one in `others` that it conflicts with."""
        if is_wrong.any():
            entry = int(is_wrong.argmax())
            raise conflict(self.place(others[entry]), self.place(entry), fault)


def assemble(entries: Entries, settings: RollSettings) -> Roll:
    """A voter is numbered by the first entry that has their name or, if they have none, their key."""
    searches: list[Callable[[Entries], Any]] = [_indexed_keys, _same_name]
    (keys, key_entries, same_key), (same_name, twins) = thread_map(entries, searches)
    entries.refuse(same_name != same_name[same_key], same_key, "one key belongs to two voters")
    voters = np.where(same_name == _NO_NAME, same_key, same_name)
    _check_shared_names(entries, np.flatnonzero(voters != same_key))
    if twins and not settings.exact_names:
        raise _nearly_one(entries, "voters", twins, [entries.name(entry) for entry in twins])
    del same_name

    weights = np.broadcast_to(np.int64(1), len(voters))
    if entries.weights is not None:
        weights = _summable_weights(entries, entries.weights)
        _check_totals(entries, weights)
        _check_repeats(entries, same_key, voters)
        entries.refuse(weights != weights[voters], voters, "one voter has two weights")
    groups = None
    if settings.by is not None:
        fault = f"one voter has two values of {quoted(settings.by)}"
        entries.refuse(entries.groups != entries.groups[voters], voters, fault)
        groups = _sorted_groups(entries, settings.exact_names)

    index = KeyIndex(keys, voters[key_entries])
    everyone = np.flatnonzero(voters == np.arange(len(voters)))
    return Roll(
        index=index,
        entries=key_entries,
        voters=everyone,
        names=entries.names,
        weights=weights,
        weighted=entries.weights is not None,
        groups=groups,
        rows=entries.rows,
        lines=entries.lines,
        notes=[*_note_on_keyless(entries, everyone, index), *_note_on_nameless_group(entries, settings.by)],
    )


def _indexed_keys(entries: Entries) -> tuple[RowTable, Integers, Integers]:
    """A table of the distinct keys, the first entry of each, and for each entry the first that has its key.

    An entry without a key is its own first.
    """
    keys = entries.keys.view(np.uint8).reshape(-1, 32)
    table, same_key = index_rows(keys)
    firsts = np.flatnonzero(same_key == np.arange(len(keys)))
    if len(firsts) < len(keys):
        table, _ = index_rows(keys[firsts])
    if entries.has_key.all():
        return table, firsts, same_key
    keyed, same_entry = np.flatnonzero(entries.has_key), np.arange(len(entries.has_key))
    same_entry[keyed] = keyed[same_key]
    return table, keyed[firsts], same_entry


def _same_name(entries: Entries) -> tuple[Integers, tuple[int, int] | None]:
    """For each entry the first that has its name; and two entries whose names are nearly one, if any."""
    same_name = np.where(entries.names.lengths > 0, np.arange(len(entries.lines)), _NO_NAME)
    alike = repeats(entries.likeness)
    is_rival = np.zeros(len(same_name), bool)
    is_rival[alike.rows] = True
    rivals = np.flatnonzero(is_rival)  # only these names need to be compared in full
    firsts, codes = distinct(entries.names.part(rivals))
    same_name[rivals] = rivals[firsts][codes]
    is_first = same_name[alike.rows] == alike.rows
    return same_name, first_alike(Likeness(alike.rows[is_first], alike.hashes[is_first]))


def _check_shared_names(entries: Entries, shared: Integers) -> None:
    """`shared` are the entries whose name an earlier entry has under another key."""
    doubtful = shared[may_stand_for_empty(entries.names.part(shared))]
    if len(doubtful):
        raise bad_entry(entries.place(doubtful[0]), no_name(entries.name(doubtful[0])))


def _nearly_one(entries: Entries, kind: str, pair: tuple[int, int], names: list[bytes]) -> BallotError:
    one, other = (
        f"{quoted(name)} at {entries.place(entry)}" for name, entry in zip(names, pair, strict=True)
    )
    return BallotError(
        f"the roll's {kind} {one} and {other} differ only in case, width, punctuation or leading zeros: "
        "spell them alike if they are one, or give --exact-names if they are two"
    )


def _summable_weights(entries: Entries, weights: NDArray[Any]) -> NDArray[Any]:
    """As Python's integers if a total could overflow int64. Stops at a missing weight."""
    is_missing = weights == NO_WEIGHT
    if is_missing.any():
        fault = "the weight is missing; give every entry one, or give --no-weights"
        raise bad_entry(entries.place(int(is_missing.argmax())), fault)
    return weights.astype(object if int(weights.max()) * len(weights) >= 1 << 63 else np.int64, copy=False)


def _check_totals(entries: Entries, weights: NDArray[Any]) -> None:
    """Stop at an entry without a key that adds up others, in its own file or in the whole roll."""
    if entries.has_key.all():
        return
    edges = np.cumsum([0, *(file["rows"] for file in entries.rows.inputs())]).tolist()
    for start, end in dict.fromkeys([*pairwise(edges), (0, len(weights))]):
        some, keyless = weights[start:end], np.flatnonzero(~entries.has_key[start:end])
        if totals := _totals(some, keyless) or _subtotals(some, keyless):
            entry = start + totals[0]
            raise bad_entry(
                entries.place(entry),
                f"{quoted(entries.name(entry))} has no key and its weight is the sum of other entries', "
                "so it may be a spreadsheet's total: delete the rows of totals or, if it is a member, give "
                "it a new public key",
            )


def _totals(weights: NDArray[Any], keyless: Integers) -> list[int]:
    """Those of the `keyless` entries that weigh as much as all the others, if there are several others."""
    is_total = weights[keyless] == weights.sum() - weights[keyless]
    return [int(entry) for entry in keyless[is_total]] if len(weights) > 2 else []


def _subtotals(weights: NDArray[Any], keyless: Integers) -> list[int]:
    """The entries that close each section, if the whole list is sections that each end in their own sum.

    A grand total may follow. Anything less regular is too likely to be chance.
    """
    above = weights.cumsum() - weights
    closing, start = [], 0
    for entry in keyless.tolist():
        if entry > start and weights[entry] == above[entry] - above[start]:
            closing.append(entry)
            start = entry + 1
    ends_in_total = start == len(weights) - 1 and start in keyless and weights[-1] == above[-1] - weights[-1]
    sums_several = start > 2 * len(closing)
    return closing if sums_several and (start == len(weights) or ends_in_total) else []


def _check_repeats(entries: Entries, same_key: Integers, voters: Integers) -> None:
    """With weights, an entry that is listed twice may be a copy, or a second holding that should add up."""
    advice = "and the weights may be meant to add up; keep one entry, with the whole weight"
    entries.refuse(same_key != np.arange(len(voters)), same_key, f"one key is listed twice, {advice}")
    keyless = np.flatnonzero(~entries.has_key)
    if pair := first_alike(Likeness(keyless, voters[keyless].astype(np.uint64))):
        one, other = map(entries.place, pair)
        raise conflict(one, other, f"one voter without a key is listed twice, {advice}")


def _sorted_groups(entries: Entries, exact_names: bool) -> Groups:
    """The order puts "ward 2" before "ward 10". Stops at two names that are nearly one."""
    names = entries.group_names
    lines = join_lines(run_of([name.encode() for name in names]))
    if not exact_names and (twins := first_alike(likeness_of(lines, exact=False))):
        one, other = (int((entries.groups == group).argmax()) for group in twins)
        raise _nearly_one(entries, "groups", (one, other), [names[group].encode() for group in twins])
    order = sorted(range(len(names)), key=lambda i: (names[i].rstrip("0123456789"), len(names[i]), names[i]))
    return Groups([names[i] for i in order], np.argsort(order)[entries.groups])


def _note_on_keyless(entries: Entries, voters: Integers, index: KeyIndex) -> list[str]:
    if entries.has_key.all():
        return []
    keyless = voters[np.isin(voters, index.voters, invert=True)]
    if not len(keyless):
        return []
    return [
        f"The roll has no key for {len(keyless):,} of its voters, the first at {entries.place(keyless[0])}. "
        "They cannot vote, but count for turnout and the quorum."
    ]


def _note_on_nameless_group(entries: Entries, by: str | None) -> list[str]:
    if by is None or "" not in entries.group_names:
        return []
    blanks = np.flatnonzero(entries.groups == entries.group_names.index(""))
    return [
        f"{quoted(by)} is empty in {len(blanks):,} of the roll's entries, the first at "
        f"{entries.place(blanks[0])}. They form a group without a name."
    ]
