"""Read the vote in each valid, eligible ballot. Everything here comes from signed bytes."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve import Messages, hashes
from lanecurve._columns import MISSING, Run, cuts
from lanecurve._jobs import BallotError
from lanecurve._text import json
from lanecurve._types import Bytes, Flags, Integers

from .._reasons import Reason
from .._roll import NOT_ON_ROLL, KeyIndex, as_strings
from .._settings import VoteSettings
from .._texts import bytes_of, distinct, indices_in
from .answers import Answers, read_answers
from .questions import Question, Questionnaire

_REASON_OF_FAULT = np.zeros(len(json.Fault), np.uint8)
_REASON_OF_FAULT[1:] = Reason.VOTE_NOT_JSON
_REASON_OF_FAULT[json.Fault.NOT_UTF8] = Reason.VOTE_NOT_UTF8
_REASON_OF_FAULT[json.Fault.REPEATS_FIELD] = Reason.VOTE_REPEATS_FIELD
_REASON_OF_FAULT[json.Fault.TOO_DEEP] = Reason.VOTE_TOO_DEEP

_IS_CHOICE = np.isin(list(json.Kind), [json.Kind.STRING, json.Kind.INTEGER, json.Kind.NULL])

# An answer can have a mark in every other byte. Reading so many bytes at a time bounds the work arrays.
_STEP_BYTES = 2 << 20
_BYTES_PER_FIELD = 8  # each field that is sought makes a row count as this much longer


@dataclass(frozen=True)
class Counting:
    """What it takes to turn ballots into votes. The workers of a cluster get a copy."""

    settings: VoteSettings
    keys: KeyIndex | None  # None if there is no roll
    asked: Questionnaire | None = None  # None if a ballot holds one free choice

    def __post_init__(self) -> None:
        if self.keys is None and self.asked and self.asked.quorum is not None:
            raise BallotError("a quorum is a share of the roll, so these --questions need a --roll")

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.asked.questions if self.asked else ()

    @functools.cached_property
    def tells_keys_apart(self) -> bool:
        """Whether two keys of one voter could both vote, and that would stop the run."""
        if self.keys is None or self.settings.duplicates != "error":
            return False
        return bool(np.bincount(self.keys.voters).max(initial=0) > 1)


class Choices(NamedTuple):
    """Vote i chose `names[codes[i]]`. The names may repeat, and stay UTF-8 until they are known to count."""

    names: list[bytes | None]  # None for a blank ballot
    codes: NDArray[np.unsignedinteger[Any]]


class Orders(NamedTuple):
    """The order field of each vote."""

    small: Integers
    huge: dict[int, int]  # by the vote's index: those that do not fit `small`


@dataclass(frozen=True)
class Votes:
    """The votes among some consecutive rows, as columns."""

    rows: Integers  # counted from the start of the batch
    lines: Integers
    voters: NDArray[Any]  # the roll's numbers, or keys if there is no roll
    key_places: Integers | None  # each key's place in the roll's index, if the count tells keys apart
    digests: NDArray[np.bytes_]  # of the messages
    orders: Orders | None
    marks: Choices | list[Answers]  # with questions, the answers to each
    elections: dict[bytes, int]  # the first two that are named, and the index of the first vote for each
    has_election_field: Flags
    refused_without_election: bool  # whether one of the rows is no vote only because it names no election


class _Batch(NamedTuple):
    keys: Bytes
    messages: Run
    lines: Integers
    voters: NDArray[Any]
    reasons: Bytes  # filled in step by step


def read_votes(
    counting: Counting, keys: Bytes, messages: Run, valid: Flags, lines: Integers
) -> tuple[Bytes, list[Votes]]:
    """For each `valid` row that is no vote in this election the Reason, else 0; and the votes of the others.

    `lines` has each row's line in its file, or 0.
    """
    reasons = np.zeros(len(valid), np.uint8)
    voters: NDArray[Any]
    if counting.keys is None:
        voters = as_strings(keys)
    else:
        voters = counting.keys.voters_of(keys)
        reasons[valid & (voters == NOT_ON_ROLL)] = Reason.NOT_ON_ROLL
    batch = _Batch(keys, messages, lines, voters, reasons)
    rows = np.flatnonzero(valid & (reasons == 0))
    # A free choice has no marks, so its work arrays do not grow with the message.
    sizes = messages.lengths[rows] * bool(counting.questions) + _BYTES_PER_FIELD * len(counting.questions)
    return reasons, [_read_step(batch, rows[step], counting) for step in cuts(sizes, _STEP_BYTES)]


def _read_step(batch: _Batch, rows: Integers, counting: Counting) -> Votes:
    settings, questions = counting.settings, counting.questions
    # --choice-field and its like are exact names. Only a question's field is a dotted path.
    names = [None if questions else settings.choice_field, settings.election_field, settings.order_field]
    paths: list[json.Path] = [(name,) for name in names if name is not None]
    scanned = json.scan(batch.messages.part(rows), paths + [question.field for question in questions])
    found = iter(scanned.fields)
    choices, elections, orders = (None if name is None else next(found) for name in names)

    reasons = _judge(scanned.faults, choices, elections, orders, settings)
    batch.reasons[rows] = reasons
    good = np.flatnonzero(reasons == 0) if reasons.any() else slice(None)
    rows = rows[good]
    marks: Choices | list[Answers]
    if choices is None:
        marks = [read_answers(q, values.part(good)) for q, values in zip(questions, found, strict=True)]
    else:
        marks = _choices(choices.part(good))
    elections = None if elections is None else elections.part(good)
    return Votes(
        rows=rows,
        lines=batch.lines[rows],
        voters=batch.voters[rows],
        key_places=(
            counting.keys.places_of(batch.keys[rows]) if counting.keys and counting.tells_keys_apart else None
        ),
        digests=as_strings(hashes.sha256(Messages._of(batch.messages.part(rows)))),
        orders=None if orders is None else _orders(orders.part(good)),
        marks=marks,
        elections={} if elections is None or settings.election is not None else _first_elections(elections),
        has_election_field=np.zeros(len(rows), bool) if elections is None else elections.kinds != 0,
        refused_without_election=bool((reasons == Reason.NO_ELECTION).any()),
    )


def _judge(
    faults: Bytes,
    choices: json.Values | None,
    elections: json.Values | None,
    orders: json.Values | None,
    settings: VoteSettings,
) -> Bytes:
    """Why each message is no vote, or 0. The reasons that take precedence come last, and overwrite."""
    reasons = np.zeros(len(faults), np.uint8)
    if elections is not None and settings.election is not None:
        wanted = str(settings.election).encode(errors="surrogatepass")
        reasons[indices_in([wanted], json.strings(elections, integers=True)) != 0] = Reason.OTHER_ELECTION
        reasons[elections.kinds <= json.Kind.NULL] = Reason.NO_ELECTION
    if orders is not None:
        reasons[orders.kinds != json.Kind.INTEGER] = Reason.NO_ORDER
    if choices is not None:
        reasons[~_IS_CHOICE[choices.kinds]] = Reason.NO_CHOICE
    return np.where(faults, _REASON_OF_FAULT[faults], reasons)


def _choices(values: json.Values) -> Choices:
    firsts, codes = distinct(values.run)
    names: list[bytes | None] = [*bytes_of(json.strings(values.part(firsts), integers=True))]
    for blank in np.flatnonzero(values.kinds[firsts] == json.Kind.NULL).tolist():
        names[blank] = None
    return Choices(names, codes.astype(np.min_scalar_type(len(firsts))))


def _orders(values: json.Values) -> Orders:
    small, fits = json.integers(values)
    return Orders(small, {i: json.exact_integer(values.text(i)) for i in np.flatnonzero(~fits).tolist()})


def _first_elections(values: json.Values) -> dict[bytes, int]:
    """A value that is neither a string nor an integer is compared as it is written."""
    firsts = distinct(values.run)[0]
    named = firsts[values.kinds[firsts] > json.Kind.NULL]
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
