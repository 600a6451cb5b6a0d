"""The rows that were not accepted, kept on disk once they are many."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from lanecurve._jobs import Spool
from lanecurve._types import Bytes, Integers

from .._reasons import REASONS, explain
from .._row_index import RowIndex

FORMAT_VERSION = 1
_RECORD = np.dtype([("position", "i8"), ("line", "i8"), ("reason", "u1"), ("detail", "i8")])

Reject = dict[str, Any]


def reject_records(
    positions: Integers, lines: Integers, reasons: Bytes, details: Integers
) -> NDArray[np.void]:
    """Rejected rows in their compact form."""
    records = np.empty(len(positions), _RECORD)
    records["position"], records["line"] = positions, lines
    records["reason"], records["detail"] = reasons, details
    return records


class Rejects(Sequence[Reject]):
    """A read-only list, in file order, of dicts with `file`, `row`, `line`, `category` and `reason`."""

    def __init__(self, rows: RowIndex) -> None:
        self._rows = rows
        self._spool = Spool(_RECORD, "rejects")
        self._counts: Counter[str] = Counter()

    def _append(self, records: NDArray[np.void]) -> None:
        self._spool.append(records)
        for code, count in enumerate(np.bincount(records["reason"]).tolist()):
            if count:
                self._counts[REASONS[code].category] += count

    def _merged(self, others: NDArray[np.void]) -> "Rejects":
        """These rejects and `others`, which are in order too."""
        merged = Rejects(self._rows)
        positions = others["position"].copy()
        taken = 0
        for records in self._spool.steps():
            end = int(positions.searchsorted(records["position"][-1]))
            both = np.concatenate([records, others[taken:end]])
            merged._append(both[both["position"].argsort()])
            taken = end
        merged._append(others[taken:])
        return merged

    def _reject(self, position: int, line: int, code: int, detail: int) -> Reject:
        reason = REASONS[code]
        file, row = self._rows.locate(position)
        other = self._rows.name(detail) if "{other}" in reason.wording else ""
        return {
            "format_version": FORMAT_VERSION,
            "file": file,
            "row": row,
            "line": line or None,
            "category": reason.category,
            "reason": explain(reason, detail, other),
        }

    def __len__(self) -> int:
        return len(self._spool)

    def __iter__(self) -> Iterator[Reject]:
        for records in self._spool.steps():
            for record in records.tolist():
                yield self._reject(*record)

    @overload
    def __getitem__(self, index: int) -> Reject: ...
    @overload
    def __getitem__(self, index: slice) -> list[Reject]: ...
    def __getitem__(self, index: int | slice) -> Reject | list[Reject]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[i] for i in chosen]
        return self._reject(*self._spool.read(chosen, 1).tolist()[0])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | Rejects):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)

    def __repr__(self) -> str:
        return f"<{len(self):,} rejects>" if len(self) > 5 else repr(list(self))
