"""The short path: single values or a few rows go to C in one step, with no columns or chunks.

It takes only the commonest forms, and only if they are well-formed. For all else it gives None, and the
caller takes the general path, which raises any errors. The results are the same either way.
"""

from typing import Any

from .._native import short
from .backends import for_one_row
from .settings import current_backend, current_progress


def call(kernel: short.Kernel, values: tuple[object, ...], *options: object) -> Any:
    """Run a kernel of `_native.short` on a value for each of its columns, or return None."""
    rows = short.read(kernel, values)
    if rows is None:
        return None
    count, backend = rows[0], current_backend()
    if count and current_progress() is not False:  # only chunks report progress
        return None
    return short.run(backend if count and count > 1 else for_one_row(backend), kernel, rows, options)
