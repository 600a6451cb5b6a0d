"""The short path: single values or a few rows go to C in one step, with no columns or chunks.

It takes only the commonest forms, and only if they are well-formed. For all else it gives None, and the
caller takes the general path, which raises any errors. The results are the same either way.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._native import short
from .._native.exchange import fresh_seed
from .._native.short_kernels import MOST_ROWS, Kernel
from .._types import Bytes
from .backends import for_one_row
from .settings import current_backend, current_progress

_ALL_OK = np.ones(MOST_ROWS, np.bool_)


def call(kernel: Kernel, values: Sequence[object], *options: object) -> Any:
    """Run a kernel of `_native.short_kernels` on a value for each of its columns, or return None."""
    rows = short.read(kernel, values)
    if rows is None:
        return None
    count, backend = rows[0], current_backend()
    if count and (count > kernel.most_rows or current_progress() is not False):  # only chunks report progress
        return None
    return short.run(backend if count and count > 1 else for_one_row(backend), kernel, rows, options)


def all_ok(rows: Bytes) -> Any:
    """The flags for the rows of a kernel that declines unless all are good."""
    return _ALL_OK[: len(rows)].copy() if rows.ndim == 2 else np.True_


def public_keys(kernel: Kernel, secrets: object) -> Any:
    if type(secrets) is bytes:
        return short.public_key_bytes(for_one_row(current_backend()), kernel, secrets)
    return call(kernel, (secrets,))


def sign(kernel: Kernel, secrets: object, messages: object, domain: bytes) -> Any:
    if type(messages) is bytes:
        found = short.sign_bytes(for_one_row(current_backend()), kernel, secrets, messages, domain)
        if found is not None:
            return found
    return call(kernel, (secrets, messages), domain, len(domain))


def exchange(kernel: Kernel, secrets: object, peers: object) -> Any:
    if type(secrets) is bytes and type(peers) is bytes:
        return short.exchange_bytes(for_one_row(current_backend()), kernel, secrets, peers, fresh_seed())
    seed = fresh_seed()
    if current_progress() is False:
        found = short.exchange_rows(current_backend(), kernel, secrets, peers, seed)
        if found is not None:
            return found
    return call(kernel, (secrets, peers), seed)
