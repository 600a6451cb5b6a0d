"""A list of fixed-size records that moves to a temporary file once it is long."""

import tempfile
import threading
import weakref
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .errors import naming

_IN_MEMORY_BYTES = 8 << 20
_STEP = 1 << 15


class Spool:
    """One thread appends all the records. After that, any thread may read them."""

    def __init__(self, record: np.dtype[np.void], purpose: str) -> None:
        self._record, self._purpose = record, purpose
        self._count = 0
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return self._count

    def append(self, records: NDArray[np.void]) -> None:
        with naming(f"the temporary list of {self._purpose}"):
            self._file.write(records.tobytes())
            self._file.flush()
        self._count += len(records)

    def read(self, start: int, count: int) -> NDArray[np.void]:
        with self._lock:
            self._file.seek(start * self._record.itemsize)
            return np.frombuffer(self._file.read(count * self._record.itemsize), self._record)

    def steps(self) -> Iterator[NDArray[np.void]]:
        """All records, some at a time."""
        return (self.read(start, _STEP) for start in range(0, self._count, _STEP))
