"""Read the vote in each valid, eligible ballot. Everything here comes from signed bytes."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Bytes, Flags, Integers

from .._arrow import only
from .._read.json import Fault
from .._reasons import Reason
from .._settings import VoteSettings
from .._verify.decoding import Batch
from .fields import Field, read_fields
from .roll import Roll, as_strings

_REASONS = {
    Fault.NOT_UTF8: Reason.VOTE_NOT_UTF8,
    Fault.NOT_JSON: Reason.VOTE_NOT_JSON,
    Fault.REPEATS_FIELD: Reason.VOTE_REPEATS_FIELD,
    Fault.TOO_DEEP: Reason.VOTE_TOO_DEEP,
}
_STEP_ROWS = 8192
_DIGEST_BYTES = 16


@dataclass(frozen=True)
class Counting:
    """What it takes to turn ballots into votes."""

    settings: VoteSettings
    roll: Roll | None
    salt: bytes  # drawn for each run, so nobody can prepare two messages with one short digest


@dataclass
class Votes:
    """The votes among some consecutive rows, as columns."""

    rows: Integers  # counted from the start of the batch
    lines: Integers
    voters: NDArray[Any]  # the roll's numbers, or keys if there is no roll
    digests: NDArray[np.bytes_]
    choices: NDArray[np.int32]  # indices into `names`
    orders: Integers  # empty without --order-field
    names: list[str]
    huge_orders: dict[int, int]  # by index: those that do not fit `orders`
    elections: dict[str, int]  # the first two that are named, and the index of the first vote for each


def read_votes(batch: Batch, counting: Counting) -> list[Votes]:
    """Refuse the rows of a verified batch that are no votes in this election, and return the others."""
    voters: NDArray[Any] = as_strings(batch.keys)
    if counting.roll:
        voters, on_roll = counting.roll.find(batch.keys)
        batch.reasons[~on_roll & (batch.reasons == 0)] = Reason.NOT_ON_ROLL
    starts = range(0, len(batch), _STEP_ROWS)
    return [_read_step(batch, start, voters, counting) for start in starts]


def _read_step(batch: Batch, start: int, voters: NDArray[Any], counting: Counting) -> Votes:
    settings = counting.settings
    eligible = batch.reasons[start : start + _STEP_ROWS] == 0
    rows = np.flatnonzero(eligible) + start
    messages = only(batch.messages.slice(start, _STEP_ROWS), eligible).combine_chunks()
    wanted = [settings.choice_field, settings.election_field, settings.order_field]
    faults, fields = read_fields(messages, [name for name in wanted if name is not None])
    batch.reasons[rows] = reasons = _judge(faults, fields, settings)

    good = reasons == 0
    rows, fields = rows[good], {name: field.where(good) for name, field in fields.items()}
    salt, sha256 = counting.salt, hashlib.sha256
    digests = b"".join([sha256(salt + message).digest() for message in only(messages, good).to_numpy(False)])
    names: dict[str, int] = {}
    values, codes = fields[settings.choice_field]
    choices = np.array([names.setdefault(str(choice), len(names)) for choice in values], np.int32)[codes]
    orders = []
    if settings.order_field is not None:
        values, codes = fields[settings.order_field]
        orders = [values[code] for code in codes.tolist()]
    huge_orders = {index: order for index, order in enumerate(orders) if order.bit_length() > 63}
    for index in huge_orders:
        orders[index] = 0
    return Votes(
        rows,
        batch.lines[rows],
        voters[rows],
        np.frombuffer(digests, f"S{_DIGEST_BYTES}")[:: 32 // _DIGEST_BYTES].copy(),
        choices,
        np.array(orders, np.int64),
        list(names),
        huge_orders,
        {} if settings.election_field is None else _first_elections(fields[settings.election_field]),
    )


def _judge(faults: dict[int, Fault], fields: dict[str, Field], settings: VoteSettings) -> Bytes:
    """Why each message is no vote in this election. Later lines overwrite, so the first category wins."""
    choices = fields[settings.choice_field]
    reasons = np.zeros(len(choices.codes), np.uint8)
    if settings.election is not None and settings.election_field is not None:
        elections = fields[settings.election_field]
        reasons[:] = np.where(_has_type(elections, type(None)), Reason.NO_ELECTION, Reason.OTHER_ELECTION)
        reasons[elections.flags(lambda name: type(name) in (str, int) and str(name) == settings.election)] = 0
    if settings.order_field is not None:
        reasons[~_has_type(fields[settings.order_field], int)] = Reason.NO_ORDER
    reasons[~_has_type(choices, str, int)] = Reason.NO_CHOICE
    reasons[list(faults)] = [_REASONS[fault] for fault in faults.values()]
    return reasons


def _has_type(field: Field, *types: type) -> Flags:
    """By exact type, so that a boolean is no integer."""
    return field.flags(lambda value: type(value) in types)


def _first_elections(elections: Field) -> dict[str, int]:
    found: dict[str, int] = {}
    for index in np.sort(np.unique(elections.codes, return_index=True)[1]).tolist():
        election = elections.values[elections.codes[index]]
        name = election if election is None or type(election) is str else json.dumps(election, sort_keys=True)
        if name is not None and name not in found:
            found[name] = index
            if len(found) == 2:
                break
    return found
