"""Read a roll. It is trusted, so the run stops at any entry that is bad, doubtful or at odds with another."""

import difflib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import MISSING, Run
from lanecurve._types import Flags, Integers

from .._arrow import Array, pa, pc
from .._errors import BallotError, naming, quoted
from .._read import Block, Input, Meter, Schema, WantedColumn, fold_name, read
from .._reasons import REASONS, Reason, Role, explain
from .._row_index import RowIndex
from .._settings import RollSettings, TableSettings
from .._verify import trusted_keys
from .roll import Groups, KeyIndex, Roll, as_strings, bad_entry, key_heads
from .roll_cells import BadCellError, doubtful_names, group_names, no_name, voter_names, weights_of
from .texts import as_array, distinct, first_rows, numbers

_NO_WEIGHT = -1
_LIKE_WEIGHT = 0.8  # difflib's ratio for one slip in six letters is 0.83


class _Entries(NamedTuple):
    """Some of the roll's rows. What the roll leaves out is an empty name, or _NO_WEIGHT."""

    keys: NDArray[np.bytes_]
    names: Array
    weights: NDArray[Any]
    groups: Array
    lines: Integers


def read_roll(inputs: Sequence[Input], settings: RollSettings, table: TableSettings) -> Roll:
    """The roll, with everything checked but that its keys are points: see `Roll.check_keys`."""
    schema, rows = _schema(settings, table), RowIndex()
    parts: list[_Entries] = []
    notes: dict[str, None] = {}
    weighted = False
    for source in inputs:
        meter, names = Meter(source), None
        rows.begin(source.name)
        for block in read(source, schema, meter):
            if block.names != names:
                with naming(source.name):
                    notes |= dict.fromkeys(_check_unused(names := block.names, schema, settings))
            try:
                parts.append(_entries(block, table.key_encoding))
            except BadCellError as bad:
                place = rows.name(rows.count + bad.index, block.lines[bad.index])
                raise bad_entry(place, bad.fault) from None
            weighted |= Role.WEIGHT in block.cells
            rows.count += len(block)
        rows.finish(meter.digest())
    if not rows.count:
        raise BallotError("the roll has no entries")
    entries = _Entries(*map(_joined, zip(*parts, strict=True)))
    parts.clear()
    return _assemble(entries, rows, settings, weighted, list(notes))


def _schema(settings: RollSettings, table: TableSettings) -> Schema:
    """A column that an option names must be there."""
    voter, weight = settings.voter_column, settings.weight_column
    columns = [
        WantedColumn(Role.PUBLIC_KEY, settings.roll_key_column, "--roll-key-column"),
        WantedColumn(Role.VOTER, voter, "--voter-column", optional=voter is None, integers=True),
    ]
    if not settings.no_weights:
        columns.append(
            WantedColumn(Role.WEIGHT, weight, "--weight-column", optional=weight is None, integers=True)
        )
    if settings.by is not None:
        columns.append(WantedColumn(Role.GROUP, settings.by, "--by", integers=True))
    return Schema(
        tuple(columns),
        bare=True,
        line_breaks=table.line_breaks,
        encoding=settings.roll_encoding,
        trusted=True,
    )


def _check_unused(names: Sequence[str], schema: Schema, settings: RollSettings) -> Iterator[str]:
    """Stop at an unused column that may hold the weights, and warn of one that may hold the voters."""
    used = {column.role: column.matches(names) for column in schema.columns}
    for place, name in enumerate(names):
        if any(place in places for places in used.values()):
            continue
        folded = fold_name(name)
        if settings.weight_column is None and not settings.no_weights and _may_be_weights(folded):
            raise BallotError(
                f"the roll's column {quoted(name)} may hold weights, and is not used: "
                "name the right one with --weight-column, or give --no-weights"
            )
        if "voter" in folded and not used[Role.VOTER]:
            yield f"The roll's column {quoted(name)} is not used, so each key is a voter: see --voter-column"


def _may_be_weights(name: str) -> bool:
    is_misspelt = name.startswith("w") and difflib.get_close_matches(
        name[:9], ["weight", "weights"], 1, _LIKE_WEIGHT
    )
    return "weight" in name or bool(is_misspelt)


def _entries(block: Block, key_encoding: str | None) -> _Entries:
    block.refuse_missing(Role.PUBLIC_KEY)
    keys, ok = trusted_keys(block, key_encoding)
    block.refuse(~ok, Reason.KEY_ENCODING)
    for index in np.flatnonzero(block.reasons)[:1].tolist():
        fault = explain(REASONS[block.reasons[index]], block.details[index])
        if block.reasons[index] == Reason.KEY_ENCODING:
            fault += "; a roll is a bare list of keys, or a table whose header names public_key"
        raise BadCellError(index, fault)
    absent = Run(
        np.empty(0, np.uint8), np.zeros(len(block), np.int64), np.full(len(block), MISSING, np.int64)
    )
    names, groups = as_array(absent), as_array(absent)
    if Role.VOTER in block.cells:
        names = voter_names(as_array(block.cells[Role.VOTER]), Role.VOTER in block.binary)
    if Role.GROUP in block.cells:
        groups = group_names(as_array(block.cells[Role.GROUP]), Role.GROUP in block.binary)
    return _Entries(
        as_strings(keys), names, _weights(block.cells.get(Role.WEIGHT, absent)), groups, block.lines
    )


def _weights(cells: Run) -> NDArray[Any]:
    given = np.flatnonzero(cells.lengths != MISSING)
    try:
        found = weights_of(as_array(cells.part(given)))
    except BadCellError as bad:
        raise BadCellError(given[bad.index], bad.fault) from None
    weights = np.full(len(cells.lengths), _NO_WEIGHT, found.dtype)
    weights[given] = found
    return weights


def _joined(parts: Sequence[Any]) -> Any:
    return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else pa.concat_arrays(parts)


def _distinct_keys(keys: NDArray[np.bytes_]) -> tuple[Integers, Integers]:
    """The first entry of each key, in the keys' order, and for each entry the first that has its key."""
    heads = key_heads(keys)
    order = heads.argsort()
    if np.diff(heads[order]).all():  # the usual case, and far quicker than sorting strings
        return order, np.arange(len(keys))
    _, firsts, of_entry = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, firsts[of_entry]


def _assemble(
    entries: _Entries, rows: RowIndex, settings: RollSettings, weighted: bool, notes: list[str]
) -> Roll:
    keys, names, weights, group_cells, lines = entries

    def place(entry: int) -> str:
        return rows.name(entry, lines[entry])

    def refuse(conflict: Flags, others: Integers, fault: str) -> None:
        for entry in np.flatnonzero(conflict)[:1].tolist():
            raise BallotError(
                f"the roll's entries at {place(others[entry])} and {place(entry)} conflict: {fault}"
            )

    firsts, same_key = _distinct_keys(keys)
    voters, is_named = same_key, numbers(pc.binary_length(names)) > 0
    if is_named.any():
        spellings, codes = distinct(names)
        refuse(codes != codes[same_key], same_key, "one key belongs to two voters")
        voters = np.where(is_named, first_rows(codes)[codes], same_key)
        for entry in np.flatnonzero((voters != same_key) & doubtful_names(spellings)[codes])[:1].tolist():
            raise bad_entry(place(entry), no_name(names[entry].as_py()))
        notes += _look_alikes(spellings, "voters")

    lacking = weights == _NO_WEIGHT
    if not weighted:
        weights = np.ones(len(keys), np.int64)
    elif lacking.any():
        fault = "the weight is missing; give every entry one, or give --no-weights"
        raise bad_entry(place(int(lacking.argmax())), fault)
    refuse(weights != weights[voters], voters, "one voter has two weights")
    weights = weights.astype(object if int(weights.max()) * len(weights) >= 1 << 63 else np.int64, copy=False)

    groups = None
    if settings.by is not None:
        spellings, codes = distinct(group_cells)
        refuse(
            codes != codes[voters], voters, f"one voter has two values of {quoted(settings.by)} (see --by)"
        )
        notes += _look_alikes(spellings, "groups")
        labels = [label.decode() for label in spellings.to_pylist()]
        order = sorted(range(len(labels)), key=lambda code: _in_natural_order(labels[code]))
        groups = Groups([labels[code] for code in order], np.argsort(order)[codes])
    index = KeyIndex(keys[firsts], voters[firsts])
    return Roll(index, firsts, names, weights, weighted, groups, rows, lines, notes)


def _in_natural_order(label: str) -> tuple[str, int, str]:
    """Sorts "ward 2" before "ward 10"."""
    stem = label.rstrip("0123456789")
    return stem, len(label), label


def _look_alikes(spellings: Array, kind: str) -> list[str]:
    """A warning if two differ only in case. Some identifiers do so by design, so the run goes on."""
    lowered, codes = distinct(pc.utf8_lower(spellings.view(pa.large_string())))
    if len(lowered) == len(spellings):
        return []
    second = int(np.flatnonzero(codes != np.arange(len(codes)))[0])
    one, other = (quoted(spellings[index].as_py()) for index in (int(codes[second]), second))
    return [f"The {kind} {one} and {other} on the roll differ only in case, and are counted as two."]
