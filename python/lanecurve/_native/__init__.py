"""One typed function for each C kernel, in a module for each scheme or scanner. Nothing else touches cffi.

C trusts its arguments blindly, so each function checks shapes and sizes first, and makes the outputs itself.
Verdicts and flags start as failed, and other outputs as zeros: a row that a kernel skipped cannot pass. Rows
are contiguous uint8 arrays (n, width). Where a function takes several columns, one of a single row stretches.
Kernels run without the GIL, and a call should take no more than about 50 ms, so that Ctrl-C is heard.
"""

from . import (
    bench,
    buffers,
    csv,
    ed25519,
    equation,
    exchange,
    field,
    hashes,
    json,
    points,
    scalars,
    short,
    short_kernels,
    text,
)
from .extension import (
    Backend,
    Spans,
    Stopped,
    Worker,
    constant,
    cpu_features,
    offset_of,
    size_of,
    supported_backends,
    wait_for,
)
from .rows import RowTable, copy_rows, end_to_end, find_byte, find_rows, index_rows

__all__ = [
    "Backend",
    "RowTable",
    "Spans",
    "Stopped",
    "Worker",
    "bench",
    "buffers",
    "constant",
    "copy_rows",
    "cpu_features",
    "csv",
    "ed25519",
    "end_to_end",
    "equation",
    "exchange",
    "field",
    "find_byte",
    "find_rows",
    "hashes",
    "index_rows",
    "json",
    "offset_of",
    "points",
    "scalars",
    "short",
    "short_kernels",
    "size_of",
    "supported_backends",
    "text",
    "wait_for",
]
