"""Building messages from columns of their parts."""

from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from .._checks import byte_view, describe
from .._columns import MISSING, Piece, Run, binary, common_count, end_to_end, lengths_of, messages, pieces
from .._engine import kernels
from .._messages import Messages
from .._types import Checked, ColumnLike, OneValue

_NotChecked: TypeAlias = OneValue | list[Any] | NDArray[Any] | Messages


@overload
def join(*parts: OneValue, separator: OneValue = b"") -> bytes: ...  # type: ignore[overload-overlap]
@overload
def join(*parts: _NotChecked, separator: OneValue = b"") -> Messages: ...  # type: ignore[overload-overlap]
@overload
def join(*parts: _NotChecked | Checked, separator: OneValue = b"") -> Checked: ...
@overload
def join(*parts: ColumnLike, separator: OneValue = b"") -> Any: ...
def join(*parts: ColumnLike, separator: OneValue = b"") -> Messages | Checked | bytes | None:
    """Join columns of bytes row by row into `Messages`, with `separator` between the parts.

    A single value goes into every row; if all parts are such, the result is `bytes`. A row that is missing
    in any part is missing. If any part is a `Checked`, so is the result, and its missing rows have failed.
    Parts are read as messages are, so text raises TypeError and columns of unequal lengths ValueError.

    >>> list(join(b"vote", [b"1", b"2", None], [b"yes", b"", b"no"], separator=b":"))
    [b'vote:1:yes', b'vote:2:', None]
    """
    if not parts:
        raise TypeError("join needs at least one part")
    between = byte_view(separator)
    if between is None:
        raise TypeError(f"separator must be bytes, got {describe(separator)}")
    named = [messages(f"parts[{at}]", part) for at, part in enumerate(parts)]
    count = common_count(*named)
    rows = 1 if count is None else count
    gap = [list(pieces(binary("separator", between), rows))] if len(between) else []
    columns = [column for part in named for column in (*gap, list(pieces(part.source, rows)))]
    run = _joined(columns[len(gap) :], rows)
    result = Messages._of(run)
    if not any(isinstance(part, Checked) for part in parts):
        return result[0] if count is None else result
    ok = run.lengths != MISSING
    return Checked(result[0], ok[0]) if count is None else Checked(result, ok)


def _joined(columns: list[list[Piece]], count: int) -> Run:
    """Return each row's parts end to end, in a new buffer. A row that is missing in any column is missing."""
    sizes = [lengths_of(column) for column in columns]
    lengths, missing = np.zeros(count, np.int64), np.zeros(count, np.bool_)
    for size in sizes:
        lengths += size
        missing |= size == MISSING
    lengths[missing] = MISSING
    starts, total = end_to_end(lengths)
    data, places = np.empty(total, np.uint8), starts.copy()
    for column, size in zip(columns, sizes, strict=True):
        size[missing] = 0
        for rows, run in column:
            kernels.copy_rows(data, places[rows], Run(run.data, run.starts, size[rows]))
        places += size
    return Run(data, starts, lengths, True)
