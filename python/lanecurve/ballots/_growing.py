"""An array that grows in place, where joining pieces would need twice the memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class GrowingArray:
    """All pieces have one type. It cannot grow while what `array` gave is still in use."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._dtype: Any = np.int64

    def extend(self, values: NDArray[Any]) -> None:
        self._data += np.ascontiguousarray(values).view(np.uint8).data
        self._dtype = values.dtype

    def array(self) -> NDArray[Any]:
        return np.frombuffer(self._data, self._dtype)
