"""Rows of any lengths in one buffer, as C takes and gives them."""

import secrets

import numpy as np

from .._messages import Run
from .._types import Bytes, Integers
from .extension import core, invoke
from .structs import c_integers, c_texts, require


def end_to_end(lengths: Integers) -> tuple[Integers, int]:
    """Return the starts of rows laid end to end, and their total size."""
    sizes = np.maximum(lengths, 0)
    ends = sizes.cumsum()
    return ends - sizes, int(ends[-1]) if len(ends) else 0


def run_from(data: Bytes, lengths: Integers) -> Run:
    starts, total = end_to_end(lengths)
    return Run(data[:total], starts, lengths, True)


def copy_rows(target: Bytes, places: Integers, rows: Run) -> None:
    """Copy each row to its place in `target`. An empty or missing row writes nothing."""
    require(target.dtype == np.uint8 and target.flags.writeable, "a writable uint8 target")
    inputs = c_integers(np.ascontiguousarray(places), len(rows.starts)), c_texts(rows), len(rows.starts)
    require(invoke(core().lib.lc_copy_rows, target, target.nbytes, *inputs), "places inside the target")


def find_rows(rows: Run, known: Run) -> Integers:
    """For each row, the index of its first equal in `known`, or else their number. Missing rows have none."""
    count, known_count = len(rows.starts), len(known.starts)
    require(known_count < 1 << 32, "indices of 32 bits")
    indices = np.full(count, known_count, np.int64)
    slots = np.zeros(2 << known_count.bit_length(), np.uint32)  # so that over half stay free
    inputs = c_texts(rows), count, c_texts(known), known_count
    invoke(core().lib.lc_find_rows, indices, *inputs, secrets.randbits(64), slots, len(slots))
    return indices
