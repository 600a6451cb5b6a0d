"""Read JSON Lines, each line on its own, so that a damaged one costs no other."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._arrow import pa
from .._errors import BallotError
from .._reasons import Reason
from .json import Fault, read_object
from .lines import Lines, is_too_large
from .schema import BLOCK_BYTES, Column, Rows, Schema

_REASONS = {
    Fault.NOT_UTF8: Reason.LINE_NOT_UTF8,
    Fault.NOT_JSON: Reason.LINE_NOT_JSON,
    Fault.REPEATS_FIELD: Reason.LINE_REPEATS_FIELD,
    Fault.TOO_DEEP: Reason.LINE_TOO_DEEP,
}
# A list of objects, or a brace on a line of its own above a field.
_ONE_DOCUMENT = re.compile(rb'\s*(?:\[\s*\{|\{[ \t]*[\r\n]\s*")')


def read_jsonl(lines: Lines, schema: Schema) -> Iterator[Rows]:
    if not schema.header:
        raise BallotError("JSON Lines names its fields, so --no-header does not apply")
    if _ONE_DOCUMENT.match(lines.peek(BLOCK_BYTES)):
        raise BallotError(
            "this is one JSON document, not JSON Lines: write each row as an object on one line"
        )
    reader = _Reader(schema.columns)
    while text := lines.peek(BLOCK_BYTES):
        yield reader.read(text.split(lines.newline), lines.number)
        lines.skip(len(text))
    reader.check_columns()


class _Reader:
    def __init__(self, columns: tuple[Column, ...]) -> None:
        self._columns = columns
        self._unseen = [column for column in columns if column.default is None]
        self._names: list[str] | None = None  # of the last object; the next one mostly has the same
        self._matches: list[list[int]] = []

    def read(self, texts: list[bytes], first_line: int) -> Rows:
        kept = [i for i, text in enumerate(texts) if text.strip() or is_too_large(text, 0, len(text))]
        reasons, details = np.zeros(len(kept), np.uint8), np.zeros(len(kept), np.int64)
        cells: list[list[bytes | None]] = [[None] * len(kept) for _ in self._columns]
        for row, i in enumerate(kept):
            if is_too_large(texts[i], 0, len(texts[i])):
                reasons[row] = Reason.TOO_LARGE
            elif isinstance(fields := read_object(texts[i]), Fault):
                reasons[row] = _REASONS[fields]
            else:
                for column, cell, out in zip(self._columns, self._cells(fields), cells, strict=True):
                    if isinstance(cell, Reason):
                        reasons[row], details[row] = cell, column.role
                    else:
                        out[row] = cell
        arrays = {
            c.role: pa.array(out, pa.large_binary()) for c, out in zip(self._columns, cells, strict=True)
        }
        return Rows(arrays, np.array(kept, np.int64) + first_line, reasons, details)

    def _cells(self, fields: dict[str, Any]) -> Iterator[bytes | Reason | None]:
        names = list(fields)
        if names != self._names:
            self._names, self._matches = names, [column.matches(names) for column in self._columns]
            self._unseen = [column for column in self._unseen if not column.matches(names)]
        for column, places in zip(self._columns, self._matches, strict=True):
            if len(places) != 1:
                yield Reason.LINE_REPEATS_FIELD if places else column.default
            elif type(value := fields[names[places[0]]]) is str:
                yield value.encode(errors="surrogatepass")
            elif type(value) is int and column.integers:
                yield b"%d" % value
            else:
                yield None if value is None else Reason.WRONG_TYPE

    def check_columns(self) -> None:
        """A field that no line has is a wrong option, not a fault of every row."""
        if self._names is not None and self._unseen:
            raise self._unseen[0].absent(self._names)
