"""The fields of JSON objects as columns. Their names match as loosely as a header's, row by row."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lanecurve._columns import MISSING, Run
from lanecurve._text import json
from lanecurve._types import Integers

from ..blocks import LEAST_BYTE, Block, Fault, overlaid
from ..wanted import LONGEST_NAME, Holds, Schema, Wanted, fold_name

_Kind = json.Kind
_FAULTS = {
    json.Fault.NOT_JSON: Fault.LINE_NOT_JSON,
    json.Fault.NOT_UTF8: Fault.LINE_NOT_UTF8,
    json.Fault.REPEATS_FIELD: Fault.LINE_REPEATS_FIELD,
    json.Fault.TOO_DEEP: Fault.LINE_TOO_DEEP,
    json.Fault.TOO_LARGE: Fault.TOO_LARGE,
}
_ROW_FAULTS = np.array([0, *(_FAULTS[fault] for fault in json.Fault if fault)], np.uint8)
_SCALARS = [_Kind.INTEGER, _Kind.FLOAT, _Kind.TRUE, _Kind.FALSE]
_TAKEN_AS_WRITTEN = {
    Holds.ENCODED: [_Kind.OBJECT],
    Holds.BYTES: [],
    Holds.DIGITS: [_Kind.INTEGER],
    Holds.NAMES: [_Kind.INTEGER],
    Holds.NUMBERS: [_Kind.INTEGER, _Kind.FLOAT],
    Holds.LABELS: _SCALARS,
    Holds.ANYTHING: _SCALARS,
}
_MOST_FOLLOWED = 32  # names that the scanner is told of; a row with another has its names read one by one
_MOST_NAMES = 1000  # different names that are counted in one block
_NAMES_AT_ONCE = 1 << 14  # names that become Python objects at a time; one row can have millions
_LONGEST_BYTE_LIST = 1024


class _Field(NamedTuple):
    """The values under one name, in some of the rows that have it."""

    name: str
    rows: Integers
    values: json.Values


class _Column:
    """Each row's value. The exact name that was chosen wins, then another spelling, then `nested`."""

    def __init__(self, nested: json.Values) -> None:
        self.values = nested.part(np.arange(nested.count))  # a copy
        self.is_exact = np.zeros(nested.count, bool)
        self.spellings = np.zeros(nested.count, np.int64)

    def add(self, field: _Field, is_exact: bool = False) -> None:
        rows, given = field.rows, field.values
        if (taken := self.is_exact[rows]).any():
            rows, given = rows[~taken], given.part(~taken)
        self.values.starts[rows], self.values.lengths[rows], self.values.kinds[rows] = given[1:]
        self.is_exact[rows] = is_exact
        self.spellings[rows] += 1


class FieldReader:
    """Reads one file. It tells the scanner the names in use, so that most rows need only one scan."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._folded = {fold_name(column.name) for column in schema.columns}
        self._dotted = [column.name for column in schema.columns if "." in column.name]
        self._followed: list[str] = []
        self._unused_names: set[str] = set()
        self._unseen = set(schema.required)
        self._saw_object = False

    def read(self, texts: Run, lines: Integers) -> Block:
        """A text is missing if it was too large to hold."""
        paths = [*((name,) for name in self._followed), *(tuple(name.split(".")) for name in self._dotted)]
        scanned = json.scan(texts, paths, allow_nan=True)
        self._saw_object |= not scanned.faults.all()
        nested = dict(zip(self._dotted, scanned.fields[len(self._followed) :], strict=True))
        columns = {c: _Column(nested.get(c.name) or _absent(texts)) for c in self._schema.columns}
        unused = []
        for field in self._top_fields(scanned):
            may_be_wanted = fold_name(field.name) in self._folded
            meanings = [column for column in columns if column.matches([field.name])] if may_be_wanted else []
            for column in meanings:
                columns[column].add(field, field.name == column.chosen)
            if self._schema.unused_without and not meanings:
                unused.append(field)

        reasons = np.where(texts.lengths == MISSING, np.uint8(Fault.TOO_LARGE), _ROW_FAULTS[scanned.faults])
        block = Block({}, lines, reasons, np.zeros(len(lines), np.int64))
        for column, found in columns.items():
            block.refuse((found.spellings > 1) & ~found.is_exact, Fault.LINE_REPEATS_FIELD)
            if is_there := found.values.kinds.any():
                self._unseen.discard(column)
            if is_there or not column.optional:
                block.cells[column.key] = _wanted_cells(block, column, found.values)
        if self._schema.wants_unused(block):
            block.unused = self._unused_cells(unused, texts)
        return block

    def check_columns(self) -> None:
        """Stop if no row has a required field: the option is wrong, not the rows."""
        for column in self._schema.columns:
            if self._saw_object and column in self._unseen:
                raise column.absent(self._followed)

    def _top_fields(self, scanned: json.Scanned) -> Iterator[_Field]:
        """Every field of every row. The commonest names are followed from here on."""
        followed = dict(zip(self._followed, scanned.fields, strict=False))
        has_others = scanned.sizes > sum(values.kinds != 0 for values in followed.values())
        present = {
            name: np.flatnonzero((values.kinds != 0) & ~has_others) for name, values in followed.items()
        }
        fields = (_Field(name, rows, followed[name].part(rows)) for name, rows in present.items())
        others = np.flatnonzero(has_others)
        uses: Counter[str] = Counter()
        for field in itertools.chain(fields, _fields_of(scanned.roots.part(others), others)):
            if len(uses) < _MOST_NAMES:
                uses[field.name] += len(field.rows)
            yield field
        self._followed = [name for name, _ in uses.most_common(_MOST_FOLLOWED)] or self._followed

    def _unused_cells(self, fields: list[_Field], texts: Run) -> dict[str, Run]:
        columns: dict[str, _Column] = defaultdict(lambda: _Column(_absent(texts)))
        for field in _leaves(fields, self._dotted):
            self._unused_names.add(field.name)
            self._schema.check_field_count(len(self._unused_names))
            columns[field.name].add(field)
        return {name: _as_text(column.values, Holds.ANYTHING) for name, column in columns.items()}


def _fields_of(objects: json.Values, rows: Integers, prefix: str = "") -> Iterator[_Field]:
    """The fields of some objects, which stand in `rows`. One name may come several times, with other rows."""
    if not len(rows):
        return
    members = json.members(objects)
    owners, names = rows[members.rows], members.names or members.values
    for first in range(0, len(owners), _NAMES_AT_ONCE):
        texts = json.strings(names.part(slice(first, first + _NAMES_AT_ONCE)), packed=True)
        ends = texts.starts + np.minimum(texts.lengths, LONGEST_NAME)
        data, places = texts.data.tobytes(), defaultdict(list)
        for place, start, end in zip(itertools.count(first), texts.starts.tolist(), ends.tolist()):
            places[data[start:end]].append(place)
        for name, where in places.items():
            at = np.array(where)
            yield _Field(prefix + name.decode(errors="replace"), owners[at], members.values.part(at))


def _leaves(fields: Iterable[_Field], used: list[str]) -> Iterator[_Field]:
    """The strings, numbers and booleans at any depth, under their dotted names, except the `used` ones."""
    for name, rows, values in fields:
        if name not in used:
            is_object, is_leaf = (
                values.kinds == _Kind.OBJECT,
                np.isin(values.kinds, [_Kind.STRING, *_SCALARS]),
            )
            yield from _leaves(_fields_of(values.part(is_object), rows[is_object], f"{name}."), used)
            if is_leaf.any():
                yield _Field(name, rows[is_leaf], values.part(is_leaf))


def _absent(texts: Run) -> json.Values:
    n = len(texts.starts)
    starts, lengths = np.zeros(n, np.int64), np.full(n, MISSING, np.int64)
    return json.Values(texts.data, starts, lengths, np.zeros(n, np.uint8))


def _as_text(values: json.Values, holds: Holds) -> Run:
    """Strings, and the other values that such a column takes, as they are written."""
    if (values.kinds != int(_Kind.STRING)).any():
        as_written = np.isin(values.kinds, _TAKEN_AS_WRITTEN[holds])
        # `json.strings` drops a string's first and last byte, so such a value is widened by one on each side.
        kinds = np.where(as_written, np.uint8(_Kind.STRING), values.kinds)
        values = json.Values(values.data, values.starts - as_written, values.lengths + 2 * as_written, kinds)
    return json.strings(values)


def _wanted_cells(block: Block, column: Wanted, values: json.Values) -> Run:
    """Also refuses the rows whose value is of the wrong type."""
    cells = _as_text(values, column.holds)
    if column.holds == Holds.ENCODED and (is_array := values.kinds == int(_Kind.ARRAY)).any():
        cells = overlaid(cells, is_array, _byte_lists_in_hex(values))
    if column.holds != Holds.DIGITS:
        is_wrong = (cells.lengths == MISSING) & (values.kinds > int(_Kind.NULL))
        block.refuse(is_wrong, Fault.WRONG_TYPE, int(column.key))
    return cells


def _byte_lists_in_hex(values: json.Values) -> Run:
    """Arrays of bytes. Any other value is missing."""
    items = json.elements(values, most=_LONGEST_BYTE_LIST)
    numbers, is_integer = json.integers(items.values)
    digits = numbers.astype(np.uint8).tobytes().hex().encode()
    lengths = 2 * np.diff(items.offsets)
    lengths[lengths == 0] = MISSING
    lengths[items.rows[~is_integer | (numbers < LEAST_BYTE) | (numbers > 255)]] = MISSING
    return Run(np.frombuffer(digits, np.uint8), 2 * items.offsets[:-1], lengths)
