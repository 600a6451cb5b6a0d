"""An array that grows in place, where joining pieces would need twice the memory."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class GrowingArray:
    """Pieces are converted to `dtype`. Without one, the array takes the type of its first piece.

    It cannot grow while what `array` gave is still in use.
    """

    def __init__(self, dtype: DTypeLike | None = None) -> None:
        self._data = bytearray()
        self._dtype = dtype

    def extend(self, values: NDArray[Any]) -> None:
        values = np.ascontiguousarray(values, self._dtype)
        self._data += values.view(np.uint8).data
        self._dtype = values.dtype

    def array(self) -> NDArray[Any]:
        return np.frombuffer(self._data, np.int64 if self._dtype is None else self._dtype)
