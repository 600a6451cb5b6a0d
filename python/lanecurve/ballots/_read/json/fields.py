"""The wanted fields of JSON objects. Their names match as loosely as a header's, row by row."""

from typing import TypeAlias

import numpy as np

from lanecurve._columns import MISSING, Run
from lanecurve._text import json
from lanecurve._types import Flags, Integers

from ..._reasons import Reason, Role
from ..blocks import Block, values_of
from ..wanted import Schema, WantedColumn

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
_MOST_REMEMBERED = 1000


_Found: TypeAlias = dict[
    str, tuple[Integers, json.Values]
]  # for a name: the rows that have it, and its values


class FieldReader:
    """Reads one file. It learns the names in use, so that the scanner can show that a row has no others."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._names: dict[str, None] = {}
        self._unseen = set(schema.required)
        self._saw_object = False

    def read(self, texts: Run, lines: Integers, too_large: Flags) -> Block:
        followed = list(self._names)[:_MOST_FOLLOWED]
        dotted = [column.name for column in self._schema.columns if "." in column.name]
        paths = [*((name,) for name in followed), *(tuple(name.split(".")) for name in dotted)]
        scanned = json.scan(texts, paths, allow_nan=True)
        top, nested = (
            scanned.fields[: len(followed)],
            dict(zip(dotted, scanned.fields[len(followed) :], strict=True)),
        )
        found = self._unfollowed(scanned.roots, scanned.sizes > sum(values.kinds != 0 for values in top))
        for name, values in zip(followed, top, strict=True):
            if self._is_wanted(name):
                rows = np.flatnonzero(values.kinds)
                found[name] = rows, values.part(rows)

        reasons = np.where(too_large, np.uint8(Reason.TOO_LARGE), _REASON_OF_FAULT[scanned.faults])
        block = Block({}, lines, reasons, np.zeros(len(lines), np.int64), names=tuple(self._names))
        for column in self._schema.columns:
            values = _chosen(block, column, found, nested.get(column.name) or _absent(texts))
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

    def _is_wanted(self, name: str) -> bool:
        return any(column.matches([name]) for column in self._schema.columns)

    def _unfollowed(self, roots: json.Values, has_others: Flags) -> _Found:
        """Learn the names of these rows, and give the wanted fields among them."""
        rows = np.flatnonzero(has_others)
        if not len(rows):
            return {}
        members = json.members(roots.part(rows))
        places: dict[bytes | None, list[int]] = {}
        for place, spelt in enumerate(values_of(json.strings(members.names or members.values))):
            places.setdefault(spelt, []).append(place)
        owners, found = rows[members.rows], {}
        for spelt, where in places.items():
            name = (spelt or b"").decode(errors="surrogatepass")
            if self._schema.trusted or len(self._names) < _MOST_REMEMBERED:
                self._names[name] = None
            if self._is_wanted(name):
                found[name] = owners[where], members.values.part(where)
        return found


def _absent(texts: Run) -> json.Values:
    n = len(texts.starts)
    return json.Values(
        texts.data, np.zeros(n, np.int64), np.full(n, MISSING, np.int64), np.zeros(n, np.uint8)
    )


def _chosen(block: Block, column: WantedColumn, found: _Found, nested: json.Values) -> json.Values:
    """Each row's value: under the very name that was given, or its one other spelling, or else nested."""
    values = nested.part(np.arange(len(block)))  # a copy
    spellings = np.zeros(len(block), np.int64)
    for name in sorted(
        (name for name in found if column.matches([name])), key=lambda name: name == column.chosen
    ):
        rows, given = found[name]
        values.starts[rows], values.lengths[rows], values.kinds[rows] = given[1:]
        spellings[rows] = 1 if name == column.chosen else spellings[rows] + 1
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
