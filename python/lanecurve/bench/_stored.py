"""The document that `lanecurve bench --json` prints, and a run beside a stored one."""

import json
import math
from pathlib import Path
from typing import Any

from .._jobs import Table, as_text, shown_name
from ._operations import OPERATIONS
from ._tables import label, number, overlap, rows_a_call
from ._timing import Record

FORMAT_VERSION = 1
_MOST_BYTES = 1 << 26
_MOST_REPEATED_ROWS = 10_000_000  # a file alone should not be able to ask for all memory

# What every release has stored of a record, and a comparison reads.
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("operation", "library", "version", "cpu"), str),
    **dict.fromkeys(("backend", "method"), str | None),
    **dict.fromkeys(("threads", "rows"), int),
    **dict.fromkeys(("microseconds", "fastest", "slowest"), int | float),
}
_ADDED_LATER = {"clock": "wall", "disturbed": None}  # as they were before 0.3.0


def document(records: list[Record], machine: dict[str, Any]) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "machine": machine, "records": records}


def _is_record(record: object) -> bool:
    return (
        isinstance(record, dict)
        and all(name in record and isinstance(record[name], kind) for name, kind in _TYPES.items())
        and 0 < record["microseconds"] < math.inf
    )


def read(path: Path) -> list[Record]:
    """The records that any release has stored. A file that holds anything else is a ValueError."""
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise ValueError(f"{path} is too large for stored timings: the limit is {_MOST_BYTES >> 20} MiB")
    refusal = f"{path} is not what `lanecurve bench --json` prints"
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError):
        raise ValueError(f"{refusal}: it is not JSON") from None
    if not isinstance(stored, dict) or not isinstance(stored.get("format_version"), int):
        raise ValueError(f"{refusal}: it has no format_version")
    if stored["format_version"] > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format_version {stored['format_version']}: upgrade lanecurve to read it"
        )
    records = stored.get("records")
    if not (isinstance(records, list) and records and all(map(_is_record, records))):
        raise ValueError(f"{refusal}: it has no list of timings")
    return [_ADDED_LATER | record for record in records]


def operations_and_sizes(stored: list[Record]) -> tuple[list[str] | None, list[int] | None]:
    """The arguments of `run` that repeat the stored run. None stands for the default."""
    timed = [record for record in stored if record["backend"] and record["operation"] in OPERATIONS]
    found = {(record["operation"], record["rows"]) for record in timed}
    if any(rows > _MOST_REPEATED_ROWS for _, rows in found):
        raise ValueError(f"the stored run has calls of over {_MOST_REPEATED_ROWS:,} rows: give --sizes")
    operations = [record["operation"] for record in timed]
    default = {(name, rows) for name in operations for rows in OPERATIONS[name].default_sizes}
    return operations or None, None if found == default else sorted({rows for _, rows in found})


def _job(record: Record) -> str:
    """What must be equal for two times to compare. The back end need not be: machines differ in theirs."""
    return repr(
        [record["operation"], record["library"], record["method"], record["threads"], rows_a_call(record)]
    )


def _pairs(records: list[Record], stored: list[Record]) -> list[tuple[Record, Record]]:
    """Each record with the stored one of its job: on the same back end if there is one, else the fastest."""
    pairs = []
    for now in records:
        alike = [old for old in stored if _job(old) == _job(now)]
        same_backend = [old for old in alike if old["backend"] == now["backend"]]
        if alike:
            pairs.append((now, min(same_backend or alike, key=lambda old: old["microseconds"])))
    return pairs


def comparison(records: list[Record], stored: list[Record]) -> str:
    versions = dict.fromkeys(f"{record['library']} {record['version']}" for record in stored)
    heading = (
        f"Against the stored run: {shown_name(stored[0]['cpu'])}; {shown_name(', '.join(versions), 200)}"
    )
    pairs = _pairs(records, stored)
    if not pairs:
        sizes = sorted({record["rows"] for record in stored if record["backend"]})
        operations = ", ".join(dict.fromkeys(record["operation"] for record in stored))
        return (
            f"{heading}\nIt has no record with the same operation, method, threads and rows as one here. "
            f"It timed {shown_name(operations, 400)} at the sizes {shown_name(str(sizes), 200)}."
        )
    lines = [["operation", "library", "rows a call", "us now", "us stored", "stored on", "times as fast", ""]]
    for now, old in pairs:
        remark = "within the spread" if overlap(now, old) else ""
        lines.append(
            [
                now["operation"],
                label(now),
                f"{rows_a_call(now):,}",
                number(now["microseconds"]),
                number(old["microseconds"]),
                shown_name(old["backend"]) if old["backend"] else "",
                f"{old['microseconds'] / now['microseconds']:.2f}",
                "disturbed" if now["disturbed"] or old["disturbed"] else remark,
            ]
        )
    footer = "The two runs did not take turns, so a ratio includes any drift in a machine's speed."
    if len(pairs) < len(records):
        footer += f"\nThe stored run has no match for {len(records) - len(pairs)} of the records here."
    return f"{heading}\n\n{as_text([Table('<<>>><><', lines, footer)])}"
