"""Work buffers that outlive a call. Fresh pages cost a fault each, which would show beside the kernels."""

import collections
import contextlib
from collections.abc import Iterator

import numpy as np

from .._types import Bytes

_ALIGNMENT = 64  # the widest vector
_MOST_IDLE = 4  # sets kept between calls; verification, the largest user, grows one to about 25 MB


def aligned(size: int) -> Bytes:
    """Uninitialised bytes, aligned as the kernels need."""
    raw = np.empty(size + _ALIGNMENT - 1, np.uint8)
    skip = -raw.__array_interface__["data"][0] % _ALIGNMENT
    return raw[skip : skip + size]


class Buffers:
    """One thread's buffers, one for each purpose."""

    def __init__(self) -> None:
        self._held: dict[str, Bytes] = {}

    def get(self, purpose: str, size: int) -> Bytes:
        """Aligned bytes with any content. They are the caller's until `purpose` is asked for again."""
        held = self._held.get(purpose)
        if held is None or len(held) < size:
            held = self._held[purpose] = aligned(size)
        return held[:size]


# A deque needs no lock, which a fork could leave held.
_IDLE: collections.deque[Buffers] = collections.deque(maxlen=_MOST_IDLE)


@contextlib.contextmanager
def borrowed() -> Iterator[Buffers]:
    """After an error the buffers are not given back, since an abandoned kernel may still write to them."""
    try:
        buffers = _IDLE.pop()
    except IndexError:
        buffers = Buffers()
    yield buffers
    _IDLE.append(buffers)
