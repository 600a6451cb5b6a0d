"""The short path: single values or a few rows go to C in one step, with no columns or chunks.

It takes only the commonest forms, and only if they are well-formed. For all else it gives None, and the
caller takes the general path, which raises any errors. The results are the same either way.
"""

from typing import Any

from .._native import short
from .._native.exchange import fresh_seed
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


def sign(kernel: short.Kernel, secrets: object, messages: object, domain: bytes) -> Any:
    found = short.sign_bytes(for_one_row(current_backend()), kernel, secrets, messages, domain)
    return call(kernel, (secrets, messages), domain, len(domain)) if found is None else found


def exchange(kernel: short.Kernel, secrets: object, peers: object) -> Any:
    seed = fresh_seed()
    found = short.exchange_bytes(for_one_row(current_backend()), kernel, secrets, peers, seed)
    return call(kernel, (secrets, peers), seed) if found is None else found
