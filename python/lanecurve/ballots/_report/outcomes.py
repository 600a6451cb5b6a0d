"""What became of each row, with its key and its voter: for --outcomes and --find."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._checks import require
from lanecurve._jobs import BallotError, Content, Output, Spool
from lanecurve._types import Bytes, Flags, Integers

from .._reasons import REASONS
from .._row_index import RowIndex

FORMAT_VERSION = 1

_RECORD = np.dtype(
    [
        ("position", "i8"),
        ("line", "i8"),
        ("reason", "u1"),
        ("has_key", "?"),
        ("key", "u1", 32),
        ("voter", "i8"),
    ]
)
_FIELD_TYPES = {
    "format_version": "int64",
    "file": "string",
    "row": "int64",
    "line": "int64",
    "category": "string",
    "public_key": "string",
    "voter": "string",
}
_IS_PARQUET = {".jsonl": False, ".ndjson": False, ".parquet": True, ".pq": True}

Columns = dict[str, list[Any]]


def outcome_records(
    positions: Integers, lines: Integers, reasons: Bytes, has_key: Flags, keys: Bytes, voters: Integers
) -> NDArray[np.void]:
    """Rows in their compact form."""
    records = np.empty(len(positions), _RECORD)
    for name, column in zip(
        _RECORD.names or (), (positions, lines, reasons, has_key, keys, voters), strict=True
    ):
        records[name] = column
    return records


def is_parquet(output: Output) -> bool:
    """The format of an outcomes file, by its name. A pipe gets JSON Lines."""
    suffix = os.path.splitext(output.path)[1].lower()
    if suffix not in _IS_PARQUET and not output.is_stream:
        raise BallotError(f"{output}: the name must end in .jsonl or .parquet")
    return _IS_PARQUET.get(suffix, False)


def is_outcomes_parquet(path: str) -> bool:
    """Whether a file is Parquet with the fields of outcomes."""
    pa, parquet = require("pyarrow", "tables"), require("pyarrow.parquet", "tables")
    try:
        with open(path, "rb") as file:
            return set(_FIELD_TYPES) == set(parquet.read_schema(file).names)
    except (OSError, pa.ArrowException):
        return False


class Outcomes:
    """The rows that a run follows, in file order.

    `accepted` is the category of a row without a reason. `names_of` gives the names of voters on the roll.
    """

    def __init__(
        self, rows: RowIndex, accepted: str, names_of: Callable[[Integers], Sequence[str | None]] | None
    ) -> None:
        self._rows, self._names_of = rows, names_of
        self._categories = {0: accepted} | {code: reason.category for code, reason in REASONS.items()}
        self._spool = Spool(_RECORD, "outcomes")
        self._displaced: tuple[Integers, Bytes] = np.empty(0, np.int64), np.empty(0, np.uint8)
        self._stand_ins: Mapping[str, str] = {}

    def append(self, records: NDArray[np.void]) -> None:
        self._spool.append(records)

    def displace(self, positions: Integers, reasons: Bytes) -> None:
        """Give the reasons that are known only once all ballots are in. `positions` are in order."""
        self._displaced = positions, reasons

    def hide(self, stand_ins: Mapping[str, str]) -> None:
        """From now on, a key whose hex is among `stand_ins` is given as its stand-in."""
        self._stand_ins = stand_ins

    def found(self, sought: Mapping[str, Sequence[bytes]]) -> dict[str, list[dict[str, Any]]]:
        """For each name in `sought`, the records of the rows that have one of its keys."""
        seekers: dict[str, list[str]] = {}
        for name, keys in sought.items():
            for key in keys:
                seekers.setdefault(key.hex(), []).append(name)
        wanted = np.frombuffer(bytes.fromhex("".join(seekers)), "S32")
        found: dict[str, list[dict[str, Any]]] = {name: [] for name in sought}
        for records in self._spool.steps():
            has_one = np.isin(np.ascontiguousarray(records["key"]).view("S32")[:, 0], wanted)
            for values in zip(*self._columns(records[has_one & records["has_key"]]).values(), strict=True):
                record = dict(zip(_FIELD_TYPES, values, strict=True))
                for name in seekers[record["public_key"]]:
                    found[name].append(record)
        return found

    def table(self) -> Any:
        pa = require("pyarrow", "tables")
        return pa.Table.from_batches(self._batches(pa), pa.schema(_FIELD_TYPES))

    def content(self, output: Output) -> Content:
        return self._write_parquet if is_parquet(output) else self._json_lines()

    def _columns(self, records: NDArray[np.void]) -> Columns:
        count, positions, reasons = len(records), records["position"], records["reason"].copy()
        displaced, late_reasons = self._displaced
        if len(displaced):
            at = np.minimum(displaced.searchsorted(positions), len(displaced) - 1)
            reasons = np.where(displaced[at] == positions, late_reasons[at], reasons)
        files, rows = self._rows.locate_all(positions)
        digits = records["key"].tobytes().hex()
        has_keys = enumerate(records["has_key"].tolist())
        keys = [digits[64 * i : 64 * i + 64] if has_key else None for i, has_key in has_keys]
        if self._stand_ins:
            keys = [key and self._stand_ins.get(key, key) for key in keys]
        return {
            "format_version": [FORMAT_VERSION] * count,
            "file": files,
            "row": rows,
            "line": [line or None for line in records["line"].tolist()],
            "category": [self._categories[code] for code in reasons.tolist()],
            "public_key": keys,
            "voter": list(self._names_of(records["voter"])) if self._names_of else [None] * count,
        }

    def _json_lines(self) -> Iterator[str]:
        """The same as `json.dumps` of each record. Encoding a column at a time is several times faster."""
        line = "{" + ", ".join(f'"{name}": %s' for name in _FIELD_TYPES) + "}\n"
        for records in self._spool.steps():
            # JSON escapes the line breaks inside strings, so a line break can separate the values.
            texts = (json.dumps(c, separators=("\n", ""))[1:-1] for c in self._columns(records).values())
            yield "".join(map(line.__mod__, zip(*(text.split("\n") for text in texts), strict=True)))

    def _batches(self, pa: Any) -> Iterator[Any]:
        for records in self._spool.steps():
            columns = self._columns(records)
            # A file's name need not be Unicode, but Arrow's strings must.
            names = {name: name.encode(errors="backslashreplace").decode() for name in set(columns["file"])}
            columns["file"] = [names[name] for name in columns["file"]]
            yield pa.RecordBatch.from_pydict(columns, pa.schema(_FIELD_TYPES))

    def _write_parquet(self, file: IO[bytes]) -> None:
        pa, parquet = require("pyarrow", "tables"), require("pyarrow.parquet", "tables")
        with parquet.ParquetWriter(file, pa.schema(_FIELD_TYPES)) as writer:
            for batch in self._batches(pa):
                writer.write_batch(batch)
