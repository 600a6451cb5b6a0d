"""The ballot box: a few dozen bytes for each vote, kept until all are in and can be counted."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Integers

from .._errors import BallotError, quoted
from .._places import Places
from .._reasons import Reason
from .._report.rejects import reject_records
from .duplicates import UndecidableError, resolve
from .roll import describe_key
from .votes import Counting, Votes


class _Column:
    """An array that grows in place, where joining pieces would need twice the memory."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._dtype: Any = np.int64

    def extend(self, values: NDArray[Any]) -> None:
        self._data += values.tobytes()
        self._dtype = values.dtype

    def array(self) -> NDArray[Any]:
        return np.frombuffer(self._data, self._dtype)


class Box:
    """Takes each batch's votes, in file order."""

    def __init__(self, counting: Counting, places: Places) -> None:
        self._settings, self._roll, self._places = counting.settings, counting.roll, places
        self._columns: dict[str, _Column] = defaultdict(_Column)
        self.size = 0
        self._names: dict[str, int] = {}
        self._huge_orders: dict[int, int] = {}
        self._elections: dict[str, int] = {}

    def add(self, votes: Votes, first_position: int) -> None:
        codes = np.array([self._names.setdefault(name, len(self._names)) for name in votes.names], np.int32)
        self._columns["positions"].extend(votes.rows + first_position)
        self._columns["choices"].extend(codes[votes.choices])
        for name in ("lines", "voters", "digests", "orders"):
            self._columns[name].extend(getattr(votes, name))
        self._huge_orders.update((self.size + index, order) for index, order in votes.huge_orders.items())
        for name, index in votes.elections.items():
            self._elections.setdefault(name, self.size + index)
        self.size += len(votes.rows)
        if len(self._elections) > 1:
            one, other, *_ = (f"{quoted(name)} at {self._place(i)}" for name, i in self._elections.items())
            raise BallotError(f"the ballots name different elections, {one} and {other}: give --election")

    @property
    def voters(self) -> NDArray[Any]:
        return self._columns["voters"].array()

    def count(self) -> tuple[dict[str, int], NDArray[np.void]]:
        """The totals, largest first, and the records of the replayed and superseded rows, in order."""
        voters = self.voters
        try:
            replayed, superseded = resolve(
                voters, self._columns.pop("digests").array(), self._orders(), self._settings.duplicates
            )
        except UndecidableError as clash:
            voter = voters[clash.first :]
            who = self._roll.describe(int(voter[0])) if self._roll else describe_key(voter)
            raise BallotError(
                f"cannot choose between the ballots of {who} at {self._place(clash.first)} and "
                f"{self._place(clash.second)}: {clash.why}"
            ) from None
        positions = self._columns["positions"].array()
        reasons, by = np.zeros(self.size, np.uint8), np.zeros(self.size, np.int64)
        for reason, displaced in ((Reason.REPLAYED, replayed), (Reason.SUPERSEDED, superseded)):
            reasons[displaced.votes], by[displaced.votes] = reason, positions[displaced.by]
        lost = reasons != 0
        records = reject_records(
            positions[lost], self._columns["lines"].array()[lost], reasons[lost], by[lost]
        )
        weights = self._roll.weights[voters[~lost]] if self._roll else np.ones(1, np.int64)
        return self._totals(self._columns["choices"].array()[~lost], weights), records

    def _totals(self, choices: NDArray[np.int32], weights: NDArray[Any]) -> dict[str, int]:
        sums = np.zeros(len(self._names), weights.dtype)
        np.add.at(sums, choices, weights)
        chosen = np.bincount(choices, minlength=len(sums)) > 0
        totals = [(name, int(sums[code])) for name, code in self._names.items() if chosen[code]]
        return dict(sorted(totals, key=lambda item: (-item[1], item[0])))

    def _orders(self) -> Integers | None:
        """Integers that compare as the order fields do."""
        if self._settings.order_field is None:
            return None
        orders = self._columns.pop("orders").array()
        if self._huge_orders:
            orders = np.unique(orders, return_inverse=True)[1]
            huge = sorted(set(self._huge_orders.values()))
            ranks = {order: i + (self.size if order > 0 else -len(huge)) for i, order in enumerate(huge)}
            orders[list(self._huge_orders)] = [ranks[order] for order in self._huge_orders.values()]
        return orders

    def _place(self, vote: int) -> str:
        position, line = (int(self._columns[name].array()[vote]) for name in ("positions", "lines"))
        return self._places.name(position, line)
