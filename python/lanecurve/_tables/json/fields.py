"""The wanted fields of JSON objects. Their names match as loosely as a header's, row by row."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lanecurve._columns import MISSING, Run
from lanecurve._text import json
from lanecurve._types import Flags, Integers
from lanecurve.ballots._reasons import Reason, Role

from ..blocks import Block
from ..wanted import LONGEST_NAME, Schema, WantedColumn, fold_name

_Kind = json.Kind
_FAULTS = {
    json.Fault.NOT_JSON: Reason.LINE_NOT_JSON,
    json.Fault.NOT_UTF8: Reason.LINE_NOT_UTF8,
    json.Fault.REPEATS_FIELD: Reason.LINE_REPEATS_FIELD,
    json.Fault.TOO_DEEP: Reason.LINE_TOO_DEEP,
    json.Fault.TOO_LARGE: Reason.TOO_LARGE,
}
_REASON_OF_FAULT = np.array([0, *(_FAULTS[fault] for fault in json.Fault if fault)], np.uint8)
_MOST_FOLLOWED = 32  # names that the scanner is told of; a row with another has its names read one by one
_MOST_REMEMBERED = 1000  # names, for an error to show
_NAMES_AT_ONCE = 1 << 14  # as Python objects, since one row can have millions


class _Found(NamedTuple):
    """A column's values in some rows. A row comes once for each of its spellings of the name."""

    rows: Integers
    values: json.Values
    is_exact: bool  # whether this is the very name that the user gave


class FieldReader:
    """Reads one file. It follows the names in use, so that the scanner can show that a row has no others."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._folded = {fold_name(column.name) for column in schema.columns}
        self._followed: list[str] = []
        self._names: dict[str, None] = {}
        self._unseen = set(schema.required)
        self._saw_object = False

    def read(self, texts: Run, lines: Integers, too_large: Flags) -> Block:
        followed, columns = self._followed, self._schema.columns
        dotted = [column.name for column in columns if "." in column.name]
        paths = [*((name,) for name in followed), *(tuple(name.split(".")) for name in dotted)]
        scanned = json.scan(texts, paths, allow_nan=True)
        top = dict(zip(followed, scanned.fields, strict=False))
        nested = dict(zip(dotted, scanned.fields[len(followed) :], strict=True))
        has_others = scanned.sizes > sum(values.kinds != 0 for values in top.values())

        found: dict[WantedColumn, list[_Found]] = {column: [] for column in columns}
        uses: Counter[str] = Counter()
        for name, values in top.items():
            rows = np.flatnonzero((values.kinds != 0) & ~has_others)
            uses[name] = len(rows)
            for column, is_exact in self._meanings(name):
                found[column].append(_Found(rows, values.part(rows), is_exact))
        if has_others.any():
            self._read_names(scanned.roots, np.flatnonzero(has_others), found, uses)
            self._followed = sorted(name for name, _ in uses.most_common(_MOST_FOLLOWED))
        if self._schema.trusted:  # a weight may be nested
            has_objects = sum((values.kinds == _Kind.OBJECT for values in top.values()), has_others)
            self._names |= dict.fromkeys(_nested_names(scanned.roots.part(has_objects)))

        reasons = np.where(too_large, np.uint8(Reason.TOO_LARGE), _REASON_OF_FAULT[scanned.faults])
        block = Block({}, lines, reasons, np.zeros(len(lines), np.int64), names=tuple(self._names))
        for column in columns:
            values = _chosen(block, found[column], nested.get(column.name) or _absent(texts))
            if values.kinds.any():
                self._unseen.discard(column)
            if values.kinds.any() or not column.optional:
                block.cells[column.key] = _cells(block, column, values)
        self._saw_object |= not scanned.faults.all()
        return block

    def check_columns(self) -> None:
        """A field that no row has is a wrong option, not a fault of every row."""
        for column in self._schema.columns:
            if self._saw_object and column in self._unseen:
                raise column.absent(list(self._names))

    def _meanings(self, name: str) -> list[tuple[WantedColumn, bool]]:
        """The columns that a name could be, and whether it is their very name."""
        if fold_name(name) not in self._folded:
            return []
        return [(c, name == c.chosen) for c in self._schema.columns if c.matches([name])]

    def _read_names(
        self, roots: json.Values, rows: Integers, found: dict[WantedColumn, list[_Found]], uses: Counter[str]
    ) -> None:
        """Add the wanted fields of these rows to `found`, and some of their names to `uses`."""
        members = json.members(roots.part(rows))
        owners, names = rows[members.rows], members.names or members.values
        for first in range(0, len(owners), _NAMES_AT_ONCE):
            meant: dict[tuple[WantedColumn, bool], list[int]] = {}
            for name, places in _places(names.part(slice(first, first + _NAMES_AT_ONCE)), first).items():
                if not first:
                    uses[name] += len(places)
                if len(self._names) < _MOST_REMEMBERED:
                    self._names[name] = None
                for meaning in self._meanings(name):
                    meant.setdefault(meaning, []).extend(places)
            for (column, is_exact), places in meant.items():
                found[column].append(_Found(owners[places], members.values.part(places), is_exact))


def _places(names: json.Values, first: int = 0) -> dict[str, list[int]]:
    """Where each name stands, counting from `first`. One that is too long for a column's is left out."""
    texts = json.strings(names, packed=True)
    data, places = texts.data.tobytes(), defaultdict(list)
    spans = zip(texts.starts.tolist(), texts.lengths.tolist(), strict=True)
    for place, (start, size) in enumerate(spans, first):
        if size <= LONGEST_NAME:
            places[data[start : start + size]].append(place)
    return {name.decode(errors="surrogatepass"): where for name, where in places.items()}


def _nested_names(objects: json.Values, prefix: str = "") -> Iterator[str]:
    """The dotted name of every field of these objects, at any depth."""
    members = json.members(objects)
    for name, places in _places(members.names or members.values).items():
        yield prefix + name
        if (members.values.kinds[places] == _Kind.OBJECT).any():
            yield from _nested_names(members.values.part(places), f"{prefix}{name}.")


def _absent(texts: Run) -> json.Values:
    n = len(texts.starts)
    return json.Values(
        texts.data, np.zeros(n, np.int64), np.full(n, MISSING, np.int64), np.zeros(n, np.uint8)
    )


def _chosen(block: Block, found: list[_Found], nested: json.Values) -> json.Values:
    """Each row's value: under the very name that was given, or its one other spelling, or else nested."""
    values = nested.part(np.arange(len(block)))  # a copy
    spellings = np.zeros(len(block), np.int64)
    for rows, given, is_exact in sorted(found, key=lambda each: each.is_exact):
        values.starts[rows], values.lengths[rows], values.kinds[rows] = given[1:]
        if is_exact:
            spellings[rows] = 1
        else:
            spellings += np.bincount(rows, minlength=len(block))
    block.refuse(spellings > 1, Reason.LINE_REPEATS_FIELD)
    return values


def _cells(block: Block, column: WantedColumn, values: json.Values) -> Run:
    """Strings, and the text of the other values that the column takes as they are written."""
    is_other = values.kinds != int(_Kind.STRING)
    if is_other.any():
        as_written = np.isin(values.kinds, _kinds_as_written(column))
        is_wrong = is_other & ~as_written & (values.kinds > int(_Kind.NULL))
        block.refuse(
            is_wrong, Reason.TEMPLATE_VALUE if column.in_template else Reason.WRONG_TYPE, column.role
        )
        # The bytes on both sides of such a value stand in for the quotes of a string.
        kinds = np.where(as_written, np.uint8(_Kind.STRING), values.kinds)
        values = json.Values(values.data, values.starts - as_written, values.lengths + 2 * as_written, kinds)
    return json.strings(values)


def _kinds_as_written(column: WantedColumn) -> list[json.Kind]:
    more = {
        Role.PUBLIC_KEY: [_Kind.OBJECT],  # a JWK
        Role.WEIGHT: [_Kind.FLOAT],
        Role.GROUP: [_Kind.FLOAT, _Kind.TRUE, _Kind.FALSE],
    }
    return [_Kind.INTEGER] * (column.integers or column.in_template) + more.get(column.role, [])
