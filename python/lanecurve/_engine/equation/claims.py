"""What the equation needs to know of a scheme."""

from abc import ABC, abstractmethod

import numpy as np

from ... import _native
from ..._types import Bytes, Flags, Integers


class Claims(ABC):
    """Some rows of a chunk, each of which claims that a point is a sum of products. They cannot change."""

    def __init__(self, worker: _native.Worker, verdicts: Bytes, places: Integers) -> None:
        self.worker = worker
        self.verdicts = verdicts  # a `Verdict` for each row of the chunk, failed until a method accepts it
        self.places = places  # where each of these rows' verdicts goes
        self.size = len(places)

    @abstractmethod
    def take(self, indices: Integers) -> "Claims":
        """Return the rows with these rising indices."""

    @abstractmethod
    def decide_each(self) -> None:
        """Write each row's verdict by computing that row, with no randomness."""

    @abstractmethod
    def terms(self, purpose: str | None = None) -> _native.equation.Terms:
        """Return the rows as the equation's kernels take them, in the work buffer for `purpose` if given."""

    def screened(self) -> "Claims":
        """Refuse the rows that fail for a reason that the equation would not see, and return the others."""
        return self

    def where(self, chosen: Flags) -> "Claims":
        return self if chosen.all() else self.take(np.flatnonzero(chosen))
