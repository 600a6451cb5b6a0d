"""Runs the kernels of `_native` on whole columns.

`chunked` turns a function of one chunk of rows into a function of whole columns, on the back end and the
threads that `options` chose. `short` is the path for calls too small to need chunks.
"""

from .._native import Worker
from . import short, thresholds
from .abandoning import context_until, stop_if_abandoned
from .backends import backends, for_one_row
from .machine import cpu_name, usable_cores
from .randomness import fill_failed, random_rows
from .run import Chunk, chunked, pinned_worker, result
from .settings import Progress, current, current_backend, current_progress, current_threads, options

__all__ = [
    "Chunk",
    "Progress",
    "Worker",
    "backends",
    "chunked",
    "context_until",
    "cpu_name",
    "current",
    "current_backend",
    "current_progress",
    "current_threads",
    "equation",  # imported when first asked for: it loads the extension, which `reference` must not need
    "fill_failed",
    "for_one_row",
    "options",
    "pinned_worker",
    "random_rows",
    "result",
    "short",
    "stop_if_abandoned",
    "thresholds",
    "usable_cores",
]
