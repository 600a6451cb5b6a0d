"""Read a roll. It decides who may vote, so the run stops at any entry that is bad or in doubt."""

import re
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import Run, end_to_end
from lanecurve._jobs import BallotError, quoted, thread_map
from lanecurve._tables import Block, Holds, Input, Meter, Schema, Wanted, fold_name, read
from lanecurve._types import Flags, Integers

from .._growing import GrowingArray
from .._reasons import REASONS, Reason, Role, explain
from .._row_index import RowIndex
from .._settings import RollSettings, TableSettings
from .._texts import bytes_of, distinct, matches
from .._verify import trusted_keys
from .assembly import Entries, assemble
from .faults import BadCellError, bad_entry
from .key_list import KEY_LIST
from .likeness import GrowingLikeness, Likeness, likeness_of
from .names import group_names, split_lines, voter_names
from .roll import Roll, as_strings
from .unused import Sample, UnusedColumns
from .weights import NO_WEIGHT, Example, Spelling, check_spellings, weights_of

_DATA_ROW = re.compile(rb"[A-Za-z0-9+/_=-]{43}")  # any spelling of a key has so many digits in a row
_MOST_BLOCKS_AT_ONCE = 4  # one thread reads, and cannot feed more


class _Part(NamedTuple):
    """The entries of one block."""

    file: int  # an index into the inputs
    roles: frozenset[Any]  # the used columns that the block has
    lines: Integers
    has_key: Flags
    keys: NDArray[np.bytes_]
    names: Run
    likeness: Likeness
    weights: NDArray[Any]
    spellings: dict[Spelling, Example]
    group_names: list[bytes]
    groups: Integers  # indices into those
    samples: list[tuple[str, Sample]]


def read_roll(inputs: Sequence[Input], settings: RollSettings, table: TableSettings) -> Roll:
    """The roll, with everything checked except that its keys are points: see `Roll.check_keys`."""
    reader = _Reader(inputs, settings, table)
    with closing(reader.tasks()) as tasks, closing(thread_map(None, tasks, _MOST_BLOCKS_AT_ONCE)) as parts:
        for part in parts:
            reader.add(part)
    entries = reader.entries()
    del reader  # what it kept of the unused columns is not needed for what follows
    return assemble(entries, settings)


def _schema(settings: RollSettings, table: TableSettings) -> Schema:
    """A column that an option names, or that --weight-decimals describes, must be there."""
    key, voter, weight = settings.roll_key_column, settings.voter_column, settings.weight_column
    columns = [Wanted(Role.PUBLIC_KEY, "public_key", key, "--roll-key-column", holds=Holds.ENCODED)]
    each_key_is_a_voter = voter is not None and (voter == key if key else fold_name(voter) == "publickey")
    if not each_key_is_a_voter:
        optional = voter is None
        columns.append(Wanted(Role.VOTER, "voter", voter, "--voter-column", optional, Holds.NAMES))
    if not settings.no_weights:
        optional = weight is None and not settings.weight_decimals
        advice = ", or give --no-weights"
        columns.append(
            Wanted(Role.WEIGHT, "weight", weight, "--weight-column", optional, Holds.NUMBERS, advice)
        )
    if settings.by is not None:
        columns.append(Wanted(Role.GROUP, "group", settings.by, "--by", holds=Holds.LABELS))
    return Schema(
        tuple(columns),
        _DATA_ROW,
        bare=KEY_LIST,
        # "never" gives up a damaged row to save the others, and a roll may lose none.
        line_breaks=None if table.line_breaks == "never" else table.line_breaks,
        encoding=settings.roll_encoding,
        trusted=True,
        unused_without=frozenset(column.key for column in columns if column.optional),
    )


class _Reader:
    """Each of the `tasks` decodes one block, on any thread. `add` takes their parts, in file order."""

    def __init__(self, inputs: Sequence[Input], settings: RollSettings, table: TableSettings) -> None:
        self._inputs, self._settings, self._key_encoding = inputs, settings, table.key_encoding
        self._schema = _schema(settings, table)
        self._rows, self._unused = RowIndex(), UnusedColumns(settings)
        self._count = 0
        self._lines, self._has_key, self._keys = GrowingArray(), GrowingArray(bool), GrowingArray("S32")
        self._names, self._name_lengths = GrowingArray(np.uint8), GrowingArray()
        self._likeness = GrowingLikeness()
        self._weights: list[NDArray[Any]] = []
        self._group_codes: dict[bytes, int] = {}
        self._groups = GrowingArray(np.int32)
        # For each file that has rows:
        self._roles: dict[int, set[Any]] = {}
        self._spellings: dict[int, dict[Spelling, Example]] = {}

    def tasks(self) -> Generator[Callable[[None], _Part], None, None]:
        for file, source in enumerate(self._inputs):
            meter = Meter(source)
            self._rows.begin(source.name)
            with closing(read(source, self._schema, meter)) as blocks:
                for block in blocks:
                    self._rows.count += len(block)
                    yield partial(self._task, block, file, self._rows.count - len(block))
            self._rows.finish(meter.digest())

    def _task(self, block: Block, file: int, first_entry: int, _: None) -> _Part:
        try:
            return self._decoded(block, file)
        except BadCellError as bad:
            place = self._rows.name(first_entry + bad.index, block.lines[bad.index])
            raise bad_entry(place, bad.fault) from None

    def _decoded(self, block: Block, file: int) -> _Part:
        cells, settings = block.cells, self._settings
        keys, has_key = _keys(block, self._key_encoding)
        names = split_lines(b"\n" * len(block))
        if Role.VOTER in cells:
            names = voter_names(cells[Role.VOTER], Role.VOTER in block.binary)
        _check_keyless(has_key, names, has_voters=Role.VOTER in cells)
        likeness = likeness_of(names.data.tobytes(), settings.exact_names)

        weights = np.full(len(block), NO_WEIGHT)
        spellings: dict[Spelling, Example] = {}
        if Role.WEIGHT in cells:
            weights, spellings = weights_of(cells[Role.WEIGHT], settings.weight_decimals)
        distinct_groups, groups = [], np.empty(0, np.int64)
        if Role.GROUP in cells:
            values = group_names(cells[Role.GROUP], Role.GROUP in block.binary)
            firsts, groups = distinct(values)
            distinct_groups = bytes_of(values.part(firsts))

        lacks_weights = Role.WEIGHT in self._schema.unused_without and Role.WEIGHT not in cells
        lacks_voters = Role.VOTER in self._schema.unused_without and not names.lengths.any()
        samples = []
        if lacks_weights or lacks_voters:
            samples = list(self._unused.samples(block.unused, lacks_weights, keys if lacks_voters else None))
        return _Part(
            file,
            frozenset(cells),
            block.lines,
            has_key,
            keys,
            names,
            likeness,
            weights,
            spellings,
            distinct_groups,
            groups,
            samples,
        )

    def add(self, part: _Part) -> None:
        first_entry = self._count
        self._count += len(part.lines)
        self._roles.setdefault(part.file, set()).update(part.roles)
        self._lines.extend(part.lines)
        self._has_key.extend(part.has_key)
        self._keys.extend(part.keys)
        self._names.extend(part.names.data)
        self._name_lengths.extend(part.names.lengths)
        self._likeness.extend(part.likeness, first_entry)
        self._weights.append(part.weights)
        spellings = self._spellings.setdefault(part.file, {})
        for spelling, (index, text) in part.spellings.items():
            spellings.setdefault(spelling, Example(first_entry + index, text))
        codes = [self._group_codes.setdefault(name, len(self._group_codes)) for name in part.group_names]
        self._groups.extend(np.array(codes, np.int32)[part.groups])
        for column, sample in part.samples:
            self._unused.add(column, sample, first_entry)

    def entries(self) -> Entries:
        """All that was read. Stops at the doubts that concern whole files and columns."""
        if not self._count:
            raise BallotError("the roll has no entries")
        if not len(self._keys.array()):
            raise BallotError("no entry of the roll has a key: see --roll-key-column")
        self._check_same_columns()
        weighted = any(Role.WEIGHT in roles for roles in self._roles.values())
        lengths = self._name_lengths.array()
        entries = Entries(
            has_key=self._has_key.array(),
            keys=self._keys.array(),
            names=Run(self._names.array(), end_to_end(lengths + 1)[0], lengths),  # each has its line end
            likeness=self._likeness.whole(),
            weights=np.concatenate(self._weights) if weighted else None,
            group_names=[name.decode() for name in self._group_codes],
            groups=self._groups.array(),
            rows=self._rows,
            lines=self._lines.array(),
        )
        check_spellings(list(self._spellings.values()), self._settings.weight_decimals, entries.place)
        self._unused.check(self._count, weighted, None if lengths.any() else entries.keys, entries.place)
        return entries

    def _check_same_columns(self) -> None:
        for column in self._schema.columns:
            files = {column.key in roles: file for file, roles in reversed(self._roles.items())}
            if len(files) > 1:
                having, lacking = (self._inputs[files[has_it]].name for has_it in (True, False))
                raise BallotError(
                    f"the roll's file {having} has the column {quoted(column.name)}, but {lacking} has not: "
                    "give each file that column, under one heading, or name only the files that are the roll"
                    + column.advice
                )


def _keys(block: Block, encoding: str | None) -> tuple[NDArray[np.bytes_], Flags]:
    """The keys, and which rows have one. Stops at a bad key, and at a row that could not be read."""
    was_read = block.reasons == 0
    keys, has_key = trusted_keys(block, encoding)
    if not has_key.all():
        failed = np.flatnonzero(was_read & ~has_key)
        is_empty = matches(block.cells[Role.PUBLIC_KEY].part(failed), r"\s*")
        block.reasons[failed[is_empty]] = 0  # a member without a key
        keys = keys[has_key]
    if block.reasons.any():
        index = int(np.flatnonzero(block.reasons)[0])
        fault = explain(REASONS[block.reasons[index]], block.details[index])
        if block.reasons[index] == Reason.KEY_ENCODING and Role.VOTER in block.cells:
            fault += "; for a member who has no key, leave the cell empty"
        elif block.reasons[index] in (Reason.KEY_ENCODING, Reason.LINE_NOT_JSON):
            fault += "; a roll is a bare list of keys, or a table whose header names public_key"
        raise BadCellError(index, fault)
    return as_strings(keys), has_key


def _check_keyless(has_key: Flags, names: Run, has_voters: bool) -> None:
    is_nobody = ~has_key & (names.lengths == 0)
    if is_nobody.any():
        advice = "give it a name" if has_voters else "give --voter-column with the column of members' names"
        raise BadCellError(
            int(is_nobody.argmax()),
            f"it has neither a public key nor a voter. If it is a member without a key, {advice}, so that it "
            "counts for turnout and the quorum. If it is no member, delete the row",
        )
