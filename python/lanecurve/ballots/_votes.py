"""Read the vote in each valid, eligible ballot. Everything here comes from signed bytes."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Integers

from ._decoding import Batch
from ._json import Fault, read_object
from ._reasons import Reason
from ._roll import Roll, as_strings
from ._settings import VoteSettings

_REASONS = {
    Fault.NOT_UTF8: Reason.VOTE_NOT_UTF8,
    Fault.NOT_JSON: Reason.VOTE_NOT_JSON,
    Fault.REPEATS_FIELD: Reason.VOTE_REPEATS_FIELD,
    Fault.TOO_DEEP: Reason.VOTE_TOO_DEEP,
}
_STEP_ROWS = 4096
_DIGEST_BYTES = 16


@dataclass(frozen=True)
class Counting:
    """What it takes to turn ballots into votes."""

    settings: VoteSettings
    roll: Roll | None
    salt: bytes  # drawn for each run, so nobody can prepare two messages with one short digest


@dataclass
class Votes:
    """The votes of one batch, as columns."""

    rows: Integers
    lines: Integers
    voters: NDArray[Any]  # the roll's numbers, or keys if there is no roll
    digests: NDArray[np.bytes_]
    choices: NDArray[np.int32]  # indices into `names`
    orders: Integers  # empty without --order-field
    names: list[str]
    huge_orders: dict[int, int]  # by index: those that do not fit `orders`
    elections: dict[str, int]  # the first two that are named, and the index of the first vote for each


def read_votes(batch: Batch, counting: Counting) -> Votes:
    """Refuse the rows of a verified batch that are no votes in this election, and return the others."""
    voters: NDArray[Any] = as_strings(batch.keys)
    if counting.roll:
        voters, on_roll = counting.roll.find(batch.keys)
        batch.reasons[~on_roll & (batch.reasons == 0)] = Reason.NOT_ON_ROLL
    reader = _Reader(counting.settings, counting.salt)
    for start in range(0, len(batch), _STEP_ROWS):
        reasons = batch.reasons[start : start + _STEP_ROWS]
        messages = batch.messages.slice(start, _STEP_ROWS).filter(reasons == 0).to_pylist()
        reasons[reasons == 0] = [reader.read(message) for message in messages]
    rows = np.flatnonzero(batch.reasons == 0)
    return Votes(
        rows,
        batch.lines[rows],
        voters[rows],
        np.frombuffer(b"".join(reader.digests), f"S{_DIGEST_BYTES}"),
        np.array(reader.choices, np.int32),
        np.array(reader.orders, np.int64),
        list(reader.names),
        reader.huge_orders,
        reader.elections,
    )


@dataclass
class _Reader:
    settings: VoteSettings
    salt: bytes
    digests: list[bytes] = field(default_factory=list)
    choices: list[int] = field(default_factory=list)
    orders: list[int] = field(default_factory=list)
    names: dict[str, int] = field(default_factory=dict)
    huge_orders: dict[int, int] = field(default_factory=dict)
    elections: dict[str, int] = field(default_factory=dict)

    def read(self, message: bytes) -> int:
        """Record a vote and return 0, or return why the message is none. `type` keeps booleans out."""
        settings = self.settings
        fields = read_object(message)
        if not isinstance(fields, dict):
            return _REASONS[fields]
        choice = fields.get(settings.choice_field)
        if type(choice) is not str and type(choice) is not int:
            return Reason.NO_CHOICE
        order = None
        if settings.order_field is not None and type(order := fields.get(settings.order_field)) is not int:
            return Reason.NO_ORDER
        election = fields.get(settings.election_field)
        if settings.election is not None:
            if type(election) not in (str, int) or str(election) != settings.election:
                return Reason.NO_ELECTION if election is None else Reason.OTHER_ELECTION
        elif election is not None and len(self.elections) < 2:
            name = election if type(election) is str else json.dumps(election, sort_keys=True)
            self.elections.setdefault(name, len(self.choices))

        if order is not None:
            if order.bit_length() > 63:
                self.huge_orders[len(self.orders)], order = order, 0
            self.orders.append(order)
        self.choices.append(self.names.setdefault(str(choice), len(self.names)))
        self.digests.append(hashlib.sha256(self.salt + message).digest()[:_DIGEST_BYTES])
        return 0
