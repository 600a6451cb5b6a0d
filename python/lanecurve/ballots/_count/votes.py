"""Read the vote in each valid, eligible ballot. Everything here comes from signed bytes."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve import Messages, hashes
from lanecurve._columns import MISSING, Run, cuts
from lanecurve._text import json
from lanecurve._types import Bytes, Integers

from .._reasons import Reason
from .._roll import NOT_ON_ROLL, KeyIndex, as_strings
from .._settings import VoteSettings
from .._texts import bytes_of, distinct, indices_in
from .._verify import Ballots
from .answers import Answers, read_answers
from .questions import Question

_REASON_OF_FAULT = np.zeros(len(json.Fault), np.uint8)
_REASON_OF_FAULT[1:] = Reason.VOTE_NOT_JSON
_REASON_OF_FAULT[json.Fault.NOT_UTF8] = Reason.VOTE_NOT_UTF8
_REASON_OF_FAULT[json.Fault.REPEATS_FIELD] = Reason.VOTE_REPEATS_FIELD
_REASON_OF_FAULT[json.Fault.TOO_DEEP] = Reason.VOTE_TOO_DEEP

# Messages are read so many bytes at a time. That bounds the work arrays, and keeps them in the cache.
_STEP_BYTES = 2 << 20
_BYTES_PER_FIELD = 8  # each field that is sought makes a row count as this much longer


@dataclass(frozen=True)
class Counting:
    """What it takes to turn ballots into votes. The workers of a cluster get a copy."""

    settings: VoteSettings
    keys: KeyIndex | None  # None if there is no roll
    questions: tuple[Question, ...] = ()


class Choices(NamedTuple):
    """Vote i chose `names[codes[i]]`. The names stay UTF-8 until they are known to count."""

    names: list[bytes]
    codes: NDArray[np.unsignedinteger[Any]]


class Orders(NamedTuple):
    """The order field of each vote."""

    small: Integers
    huge: dict[int, int]  # by the vote's index: those that do not fit `small`


class Abstentions(NamedTuple):
    """The ballots that would be votes but for a choice of null."""

    rows: Integers
    lines: Integers
    voters: NDArray[Any]
    orders: Orders | None


@dataclass(frozen=True)
class Votes:
    """The votes among some consecutive rows, as columns."""

    rows: Integers  # counted from the start of the batch
    lines: Integers
    voters: NDArray[Any]  # the roll's numbers, or keys if there is no roll
    digests: NDArray[np.bytes_]  # of the messages
    orders: Orders | None
    marks: Choices | list[Answers]  # with questions, the answers to each
    elections: dict[bytes, int]  # the first two that are named, and the index of the first vote for each
    abstentions: Abstentions | None


def read_votes(ballots: Ballots, counting: Counting) -> list[Votes]:
    """Give a reason to the valid rows that are no votes in this election, and return the others."""
    voters: NDArray[Any]
    if counting.keys is None:
        voters = as_strings(ballots.keys)
    else:
        voters = counting.keys.voters_of(ballots.keys)
        ballots.reasons[(voters == NOT_ON_ROLL) & (ballots.reasons == 0)] = Reason.NOT_ON_ROLL
    rows = np.flatnonzero(ballots.reasons == 0)
    sizes = ballots.messages.lengths[rows] + _BYTES_PER_FIELD * len(counting.questions)
    return [_read_step(ballots, rows[step], voters, counting) for step in cuts(sizes, _STEP_BYTES)]


def _read_step(ballots: Ballots, rows: Integers, voters: NDArray[Any], counting: Counting) -> Votes:
    settings, questions = counting.settings, counting.questions
    # The fields of the options are exact names. Only a question's field is a dotted path.
    names = [None if questions else settings.choice_field, settings.election_field, settings.order_field]
    paths: list[json.Path] = [(name,) for name in names if name is not None]
    scanned = json.scan(ballots.messages.part(rows), paths + [question.field for question in questions])
    found = iter(scanned.fields)
    choices, elections, orders = (None if name is None else next(found) for name in names)

    reasons = _judge(scanned.faults, elections, orders, settings)
    abstentions = None
    if choices is not None:
        nulls = np.flatnonzero((choices.kinds == json.Kind.NULL) & (reasons == 0))
        if len(nulls):
            at = rows[nulls]
            abstentions = Abstentions(at, ballots.lines[at], voters[at], _orders(orders, nulls))
        is_name = (choices.kinds == json.Kind.STRING) | (choices.kinds == json.Kind.INTEGER)
        reasons[~is_name & (scanned.faults == 0)] = Reason.NO_CHOICE
    ballots.reasons[rows] = reasons

    good = np.flatnonzero(reasons == 0) if reasons.any() else slice(None)
    rows = rows[good]
    marks: Choices | list[Answers]
    if choices is None:
        marks = [read_answers(q, values.part(good)) for q, values in zip(questions, found, strict=True)]
    else:
        marks = _choices(choices.part(good))
    return Votes(
        rows,
        ballots.lines[rows],
        voters[rows],
        as_strings(hashes.sha256(Messages._of(ballots.messages.part(rows)))),
        _orders(orders, good),
        marks,
        {} if elections is None or settings.election is not None else _first_elections(elections.part(good)),
        abstentions,
    )


def _judge(
    faults: Bytes, elections: json.Values | None, orders: json.Values | None, settings: VoteSettings
) -> Bytes:
    """Why each message is no vote, its choice aside. Later lines overwrite, so the first category wins."""
    reasons = np.zeros(len(faults), np.uint8)
    if elections is not None and settings.election is not None:
        wanted = str(settings.election).encode(errors="surrogatepass")
        reasons[indices_in([wanted], json.strings(elections, integers=True)) != 0] = Reason.OTHER_ELECTION
        reasons[elections.kinds <= json.Kind.NULL] = Reason.NO_ELECTION
    if orders is not None:
        reasons[orders.kinds != json.Kind.INTEGER] = Reason.NO_ORDER
    return np.where(faults, _REASON_OF_FAULT[faults], reasons)


def _choices(values: json.Values) -> Choices:
    names = json.strings(values, integers=True)
    firsts, codes = distinct(names)
    return Choices(bytes_of(names.part(firsts)), codes.astype(np.min_scalar_type(len(firsts))))


def _orders(values: json.Values | None, which: Integers | slice) -> Orders | None:
    if values is None:
        return None
    values = values.part(which)
    small, fits = json.integers(values)
    return Orders(small, {i: json.exact_integer(values.text(i)) for i in np.flatnonzero(~fits).tolist()})


def _first_elections(values: json.Values) -> dict[bytes, int]:
    """A value that is neither a string nor an integer is compared as it is written."""
    named = np.flatnonzero(values.kinds > json.Kind.NULL)
    values = values.part(named)
    texts = json.strings(values, integers=True)
    is_plain = texts.lengths != MISSING
    found: list[tuple[int, bytes]] = []
    for run, which in ((texts, is_plain), (values.run, ~is_plain)):
        found += _first_two(run.part(which), named[which])
    return {name: index for index, name in sorted(found, reverse=True)}


def _first_two(texts: Run, indices: Integers) -> list[tuple[int, bytes]]:
    if not len(indices):
        return []
    firsts = distinct(texts)[0][:2]
    return list(zip(indices[firsts].tolist(), bytes_of(texts.part(firsts)), strict=True))
