"""Rows of any lengths in one buffer, as C takes and gives them."""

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
