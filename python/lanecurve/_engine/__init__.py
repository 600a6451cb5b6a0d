"""The way to the C core.

`kernels` has one typed function for each C kernel. `chunked` turns a function of one chunk of rows into a
function of whole columns, on the back end and the threads that `options` chose. `single` is the short way
for calls too small to need chunks.
"""

from . import kernels, single, thresholds
from .backends import backends
from .kernels import Worker
from .machine import cpu_name, usable_cores
from .randomness import random_rows
from .run import Chunk, chunked, pinned_worker, result
from .settings import _SETTINGS as SETTINGS
from .settings import Progress, current, current_progress, options

__all__ = [
    "SETTINGS",
    "Chunk",
    "Progress",
    "Worker",
    "backends",
    "chunked",
    "cpu_name",
    "current",
    "current_progress",
    "kernels",
    "options",
    "pinned_worker",
    "random_rows",
    "result",
    "single",
    "thresholds",
    "usable_cores",
]
