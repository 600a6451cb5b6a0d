"""Read a roll. It is trusted, so the run stops at any entry that is bad or in doubt."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import MISSING, Run, end_to_end
from lanecurve._jobs import BallotError, naming, quoted, thread_map
from lanecurve._tables import Block, Input, Meter, Schema, WantedColumn, fold_name, read
from lanecurve._types import Integers

from .._growing import GrowingArray
from .._reasons import REASONS, Reason, Role, explain
from .._row_index import RowIndex
from .._settings import RollSettings, TableSettings
from .._texts import bytes_of, distinct
from .._verify import trusted_keys
from .assembly import NO_WEIGHT, Entries, assemble, likeness
from .cells import BadCellError, group_names, voter_names, weights_of
from .roll import Roll, as_strings, bad_entry

_LIKE_WEIGHT = 0.8  # difflib's ratio for one slip in six letters is 0.83
_MOST_BLOCKS_AT_ONCE = 4  # one thread reads, and cannot feed more


def read_roll(inputs: Sequence[Input], settings: RollSettings, table: TableSettings) -> Roll:
    """The roll, with everything checked but that its keys are points: see `Roll.check_keys`."""
    schema, rows, columns = _schema(settings, table), RowIndex(), _Columns()
    notes: dict[str, None] = {}

    def decode(block: Block, first: int, key_encoding: str | None) -> "_Part":
        try:
            return _decoded(block, key_encoding)
        except BadCellError as bad:
            raise bad_entry(rows.name(first + bad.index, block.lines[bad.index]), bad.fault) from None

    def tasks() -> Iterator[Callable[[str | None], "_Part"]]:
        for source in inputs:
            meter, names = Meter(source), None
            rows.begin(source.name)
            for block in read(source, schema, meter):
                if block.names != names:
                    with naming(source.name):
                        notes.update(dict.fromkeys(_check_unused(names := block.names, schema, settings)))
                rows.count += len(block)
                yield partial(decode, block, rows.count - len(block))
            rows.finish(meter.digest())

    with closing(thread_map(table.key_encoding, tasks(), _MOST_BLOCKS_AT_ONCE)) as parts:
        for part in parts:
            columns.add(part)
    if not rows.count:
        raise BallotError("the roll has no entries")
    return assemble(columns.entries(), rows, settings.by, list(notes))


def _schema(settings: RollSettings, table: TableSettings) -> Schema:
    """A column that an option names must be there."""
    voter, weight = settings.voter_column, settings.weight_column
    columns = [
        WantedColumn(Role.PUBLIC_KEY, settings.roll_key_column, "--roll-key-column"),
        WantedColumn(Role.VOTER, voter, "--voter-column", optional=voter is None, integers=True),
    ]
    if not settings.no_weights:
        columns += [
            WantedColumn(Role.WEIGHT, weight, "--weight-column", optional=weight is None, integers=True)
        ]
    if settings.by is not None:
        columns += [WantedColumn(Role.GROUP, settings.by, "--by", integers=True)]
    return Schema(
        tuple(columns),
        bare=True,
        # "never" gives up a damaged row to save the others, and a roll may lose none.
        line_breaks=None if table.line_breaks == "never" else table.line_breaks,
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
        if "voter" in folded and not used[Role.VOTER] and settings.voter_column is None:
            yield f"The roll's column {quoted(name)} is not used, so each key is a voter: see --voter-column"


def _may_be_weights(name: str) -> bool:
    like = difflib.get_close_matches(name[:9], ["weight", "weights"], 1, _LIKE_WEIGHT)
    return "weight" in name or (bool(like) and name.startswith("w"))  # "height" is no slip


class _Part(NamedTuple):
    """The entries of one block."""

    arrays: dict[str, NDArray[Any]]
    weights: NDArray[Any]
    weighted: bool
    group_names: list[bytes]
    groups: Integers  # indices into those


def _decoded(block: Block, key_encoding: str | None) -> _Part:
    keys, count = _keys(block, key_encoding), len(block)
    names = absent = Run(np.empty(0, np.uint8), np.zeros(count, np.int64), np.full(count, MISSING, np.int64))
    if Role.VOTER in block.cells:
        names = voter_names(block.cells[Role.VOTER], Role.VOTER in block.binary)
    weights = weights_of(block.cells.get(Role.WEIGHT, absent), NO_WEIGHT)
    distinct_groups, codes = [b""], np.zeros(count, np.int64)
    if Role.GROUP in block.cells:
        groups = group_names(block.cells[Role.GROUP], Role.GROUP in block.binary)
        firsts, codes = distinct(groups)
        distinct_groups = bytes_of(groups.part(firsts))
    arrays = {
        "keys": keys,
        "lines": block.lines,
        "name_bytes": names.data,
        "name_lengths": np.maximum(names.lengths, 0),
        "likeness": likeness(names.part(names.lengths > 0)),
    }
    return _Part(arrays, weights, Role.WEIGHT in block.cells, distinct_groups[:count], codes)


class _Columns:
    """The entries read so far."""

    def __init__(self) -> None:
        self._arrays: dict[str, GrowingArray] = defaultdict(GrowingArray)
        self._weights: list[NDArray[Any]] = []
        self._weighted = False
        self._groups: dict[bytes, int] = {}

    def add(self, part: _Part) -> None:
        for name, values in part.arrays.items():
            self._arrays[name].extend(values)
        self._weights.append(part.weights)
        self._weighted |= part.weighted
        known = [self._groups.setdefault(name, len(self._groups)) for name in part.group_names]
        self._arrays["groups"].extend(np.array(known, np.int32)[part.groups])

    def entries(self) -> Entries:
        """This empties the columns."""
        arrays = {name: self._arrays.pop(name).array() for name in list(self._arrays)}
        weights = np.concatenate(self._weights) if self._weighted else None
        self._weights.clear()
        lengths = arrays["name_lengths"]
        return Entries(
            arrays["keys"],
            Run(arrays["name_bytes"], end_to_end(lengths)[0], lengths),
            arrays["likeness"],
            weights,
            [name.decode() for name in self._groups],
            arrays["groups"],
            arrays["lines"],
        )


def _keys(block: Block, encoding: str | None) -> NDArray[np.bytes_]:
    """Also stops at a row that could not be read."""
    block.refuse_missing(Role.PUBLIC_KEY)
    keys, ok = trusted_keys(block, encoding)
    block.refuse(~ok, Reason.KEY_ENCODING)
    for index in np.flatnonzero(block.reasons)[:1].tolist():
        fault = explain(REASONS[block.reasons[index]], block.details[index])
        if block.reasons[index] in (Reason.KEY_ENCODING, Reason.LINE_NOT_JSON, Reason.MISSING):
            fault += "; a roll is a bare list of keys, or a table whose header names public_key"
        raise BadCellError(index, fault)
    return as_strings(keys)
