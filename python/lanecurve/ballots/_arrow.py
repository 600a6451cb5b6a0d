"""pyarrow, and the few conversions to and from it that the readers share."""

from typing import Any

import numpy as np

from lanecurve import decode
from lanecurve._checks import require
from lanecurve._columns import MISSING, Run, packed
from lanecurve._types import Flags, Integers

pa = require("pyarrow", "tables")
pc = require("pyarrow.compute", "tables")

Array = Any  # a pyarrow array; pyarrow has no type annotations


def mask(array: Array) -> Flags:
    """A boolean array as a writable NumPy mask, in which a null is False."""
    return np.array(array.fill_null(False).to_numpy(zero_copy_only=False), dtype=bool)


def lengths(cells: Array) -> Integers:
    """The size of each cell in bytes; 0 for a null."""
    sizes = pc.binary_length(cells)
    return np.asarray((sizes.fill_null(0) if sizes.null_count else sizes).to_numpy(), dtype=np.int64)


def joined(chunked: Array) -> Array:
    """A chunked array as one array, without a copy if it has one chunk."""
    return chunked.chunk(0) if chunked.num_chunks == 1 else chunked.combine_chunks()


def cut(data: Any, offsets: Integers) -> Array:
    """The cells between `offsets` in the buffer `data`, without a copy."""
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)


def as_arrow(cells: Run) -> Array:
    """Cells as a large_binary array. Unlike `pa.array`, this does not make pyarrow import pandas."""
    cells = packed(cells)
    present = np.packbits(cells.lengths != MISSING, bitorder="little")
    buffers = [present, np.append(cells.starts, len(cells.data)), cells.data]
    return pa.Array.from_buffers(pa.large_binary(), len(cells.starts), list(map(pa.py_buffer, buffers)))


def concatenated(cells: Array) -> Any:
    """The buffer of a large_binary array's cells, end to end, without a copy."""
    _, offsets, data = cells.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[cells.offset, cells.offset + len(cells)]].tolist()
    return data[start:end]


def only(cells: Array, chosen: Flags) -> Array:
    """The chosen cells, without a copy if that is all of them."""
    return cells if chosen.all() else cells.filter(pa.array(chosen))


def is_utf8(cells: Array) -> Flags:
    """Which cells of a large_binary array are sound text. A null is not."""
    if not cells.null_count and np.frombuffer(concatenated(cells), np.uint8).max(initial=0) < 0x80:
        return np.ones(len(cells), bool)
    sound: Flags = decode(cells, "utf8").ok
    return sound


def literal(text: bytes) -> str:
    """A pattern that matches just `text` in a binary array."""
    return "".join(f"\\x{byte:02x}" for byte in text)
