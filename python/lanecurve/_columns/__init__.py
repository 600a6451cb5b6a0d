"""Any input in, any output out.

A column passes forward through three stages:

    forms.py        recognises what was passed, and chooses a source: sources.py, strings.py or arrow.py
    a source        reads any range of rows as a `Run`: one buffer, with a start and a length for each row
    arguments.py    judges the rows, and hands them to C as `Rows` (one width) or `Spans` (any lengths)
    or output.py    hands them back to the user, as a list or an Arrow array

runs.py cuts and copies runs for all of them. mistakes.py and lookalikes.py word the errors.
"""

from .._checks import describe, is_masked_array
from .._messages import MISSING, Run
from .._native import Spans, copy_rows, end_to_end
from .arguments import (
    Column,
    Counted,
    MessageColumn,
    Rows,
    binary,
    common_count,
    malformed_hint,
    messages,
    texts,
    trusted,
    untrusted,
)
from .forms import arrow_run
from .lookalikes import looks_like
from .mistakes import not_bytes
from .output import Collector, arrow_array, pieces, to_bytes
from .runs import cuts, fitted, packed, rows_with, run_of, take_rows
from .sources import Source
from .strings import Reading

__all__ = [
    "MISSING",
    "Collector",
    "Column",
    "Counted",
    "MessageColumn",
    "Reading",
    "Rows",
    "Run",
    "Source",
    "Spans",
    "arrow_array",
    "arrow_run",
    "binary",
    "common_count",
    "copy_rows",
    "cuts",
    "describe",
    "end_to_end",
    "fitted",
    "is_masked_array",
    "looks_like",
    "malformed_hint",
    "messages",
    "not_bytes",
    "packed",
    "pieces",
    "rows_with",
    "run_of",
    "take_rows",
    "texts",
    "to_bytes",
    "trusted",
    "untrusted",
]
