"""A few fields from each of many JSON objects, exactly as `read_object` would give them.

The ballots of one election are mostly written by one program. So one of them serves as a template, a pattern
proves which others have the same names in the same places, and pyarrow parses those in bulk. Nothing that
parsers disagree on fits a template: such a message is read on its own.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from lanecurve._checks import require
from lanecurve._types import Flags, Integers

from .._arrow import Array, concatenated, is_utf8, joined, literal, mask, only, pa, pc
from .._read.json import Fault, read_object

_FEWEST_ROWS = 64  # for which a template pays
_MOST_TEMPLATES = 3
_LONGEST_PATTERN = 20_000

_SPACE = r"[ \t\r\n]*"
_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u(?:[0-9a-cA-CefEF][0-9a-fA-F]|[dD][0-7])[0-9a-fA-F]{2})*"'
_INTEGER = r"(?:0|-?[1-9][0-9]{0,17})"
_SCALAR = rf"(?:{_STRING}|{_INTEGER}(?:\.[0-9]+)?|true|false|null)"
_WANTED = {str: (_STRING, pa.large_string()), int: (_INTEGER, pa.int64())}


class Field(NamedTuple):
    """Row i has `values[codes[i]]`, so a value that many rows share is looked at once. Absent is None."""

    values: list[Any]
    codes: Integers

    def put(self, rows: Integers, field: "Field") -> None:
        self.codes[rows] = field.codes + len(self.values)
        self.values.extend(field.values)

    def flags(self, test: Callable[[Any], bool]) -> Flags:
        return np.fromiter(map(test, self.values), bool, len(self.values))[self.codes]

    def where(self, chosen: Flags) -> "Field":
        """Some rows, and only their values."""
        used, codes = np.unique(self.codes[chosen], return_inverse=True)
        return Field([self.values[code] for code in used.tolist()], codes)


def read_fields(messages: Array, names: Sequence[str]) -> tuple[dict[int, Fault], dict[str, Field]]:
    """The messages that are no JSON objects, and the field of each name."""
    columns = {name: Field([None], np.zeros(len(messages), np.int64)) for name in names}
    left = np.arange(len(messages))
    for attempt in range(_MOST_TEMPLATES):
        if len(left) < _FEWEST_ROWS:
            break
        some = messages.take(left) if attempt else messages
        example = read_object(some[len(left) * attempt // _MOST_TEMPLATES].as_py())
        if isinstance(example, dict) and (pattern := _template(example, names)):
            alike = mask(pc.match_substring_regex(some, pattern)) & is_utf8(some)
            if alike.any():
                for name, field in _in_bulk(only(some, alike), example, names).items():
                    columns[name].put(left[alike], field)
                left = left[~alike]
    faults = {}
    for row, message in zip(left.tolist(), messages.take(left).to_pylist(), strict=True):
        fields = read_object(message)
        if isinstance(fields, dict):
            for name, column in columns.items():
                column.codes[row] = len(column.values)
                column.values.append(fields.get(name))
        else:
            faults[row] = fields
    return faults, columns


def _template(example: dict[str, Any], names: Sequence[str]) -> str | None:
    """A pattern for objects like `example`, whose wanted fields keep their type."""
    if any(type(example[name]) not in _WANTED or not name.isprintable() for name in names if name in example):
        return None
    try:
        return f"^{_SPACE}{_pattern(example, names)}{_SPACE}$"
    except (OverflowError, UnicodeError):
        return None


def _pattern(value: Any, names: Sequence[str] = ()) -> str:
    if isinstance(value, dict):
        pattern = rf"\{{{_SPACE}"
        for number, (name, item) in enumerate(value.items()):
            spelt = literal(json.dumps(name, ensure_ascii=False).encode())
            inner = _WANTED[type(item)][0] if name in names else _pattern(item)
            pattern = _bounded(
                f"{pattern}{',' + _SPACE if number else ''}{spelt}{_SPACE}:{_SPACE}{inner}{_SPACE}"
            )
        return pattern + r"\}"
    if isinstance(value, list):
        item = _pattern(value[0] if value else None) + _SPACE
        return _bounded(rf"\[{_SPACE}(?:{item}(?:,{_SPACE}{item})*)?\]")
    return _SCALAR


def _bounded(pattern: str) -> str:
    if len(pattern) > _LONGEST_PATTERN:
        raise OverflowError
    return pattern


def _in_bulk(messages: Array, example: dict[str, Any], names: Sequence[str]) -> dict[str, Field]:
    types = {name: _WANTED[type(example[name])][1] for name in names if name in example}
    if not types:
        return {}
    arrow_json = require("pyarrow.json", "tables")
    data = concatenated(messages)
    table = arrow_json.read_json(
        pa.BufferReader(data),
        arrow_json.ReadOptions(use_threads=False, block_size=data.size + 1),
        arrow_json.ParseOptions(
            pa.schema(types), newlines_in_values=True, unexpected_field_behavior="ignore"
        ),
    )
    if len(table) != len(messages):
        raise RuntimeError(f"pyarrow read {len(table)} objects from {len(messages)} messages")
    coded = {name: joined(table[name]).dictionary_encode() for name in types}
    return {
        name: Field(array.dictionary.to_numpy(False).tolist(), array.indices.to_numpy().astype(np.int64))
        for name, array in coded.items()
    }
