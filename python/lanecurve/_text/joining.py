"""Building messages from columns of their parts."""

from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._checks import byte_view, describe
from .._columns import MISSING, Collector, Run, Source, binary, common_count, messages
from .._messages import Messages
from .._types import Checked, ColumnLike, OneValue

_STEP_ROWS = 4096  # few enough that what is read from lists is still in a cache when it is copied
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
    gap = [binary("separator", between)] if len(between) else []
    sources = [source for part in named for source in (*gap, part.source)][len(gap) :]
    rows = 1 if count is None else count
    collector = Collector(rows)
    for start in range(0, rows, _STEP_ROWS):
        _append(collector, sources, start, min(start + _STEP_ROWS, rows))
    run = collector.finished()
    result = Messages._of(run)
    if not any(isinstance(part, Checked) for part in parts):
        return result[0] if count is None else result
    ok = run.lengths != MISSING
    return Checked(result[0], ok[0]) if count is None else Checked(result, ok)


def _append(collector: Collector, sources: list[Source], start: int, stop: int) -> None:
    """Write each row's parts end to end. A row that is missing from any source is missing."""
    columns = [list(source.runs(start, stop)) for source in sources]
    sizes = np.concatenate([run.lengths for runs in columns for run in runs]).reshape(len(sources), -1)
    missing = np.flatnonzero(sizes.min(axis=0) == MISSING)
    lengths = sizes.sum(axis=0)
    lengths[missing], sizes[:, missing] = MISSING, 0
    data, places = collector.room_for(lengths)
    for runs, size in zip(columns, sizes, strict=True):
        first = 0
        for run in runs:
            rows = slice(first, first + len(run.starts))
            _native.copy_rows(data, places[rows], Run(run.data, run.starts, size[rows]))
            first = rows.stop
        places += size
