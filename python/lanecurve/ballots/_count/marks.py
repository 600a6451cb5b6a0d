"""Take many ballots' answers to one question apart into marks. A mark is one naming of an option."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lanecurve._text import json
from lanecurve._text.json import Kind
from lanecurve._types import Bytes, Flags, Integers

from .questions import Question

# An answer with so many more entries than there are options is spoiled unread. That bounds the work arrays.
_MOST_SPARE_ENTRIES = 1000


class State(IntEnum):
    """What became of an answer. From WRONG_TYPE on it is spoiled, and the name is its cause in the result."""

    ANSWERED = 0
    BLANK = 1
    ABSENT = 2  # blank, because the message lacks the question's field
    WRONG_TYPE = 3
    UNKNOWN_OPTION = 4
    REPEATED_OPTION = 5
    SKIPPED_RANK = 6
    EQUAL_RANK = 7
    BAD_SCORE = 8
    TOO_FEW = 9
    TOO_MANY = 10
    TOO_MANY_POINTS = 11


class Marks(NamedTuple):
    """Vote after vote, in the order written. The only null marks are the ranks that a ranking skips."""

    votes: Integers
    names: json.Values
    ranks: Integers  # rising; only the marks of one equal rank share a number
    scores: json.Values | None = None

    def part(self, which: Flags | Integers) -> "Marks":
        scores = None if self.scores is None else self.scores.part(which)
        return Marks(self.votes[which], self.names.part(which), self.ranks[which], scores)


def marks_of(question: Question, values: json.Values) -> tuple[Marks, Bytes]:
    """The marks in `values`, and the State that each vote has if none of the marks is its own."""
    is_blank = (values.kinds <= Kind.NULL) | (values.only(Kind.STRING).lengths == len('""'))
    states = np.full(values.count, State.BLANK, np.uint8)
    states[values.kinds == Kind.ABSENT] = State.ABSENT
    if question.type == "single":
        votes = np.flatnonzero(~(is_blank | _is_empty(values, among=~is_blank)))
        return Marks(votes, values.part(votes), votes), states

    most = len(question.options) + _MOST_SPARE_ENTRIES
    items = (json.members if question.type == "score" else json.elements)(values, most=most)
    is_other_type = (items.counts < 0) & ~is_blank
    states[is_other_type & ~_is_empty(values, among=is_other_type)] = State.WRONG_TYPE
    states[items.counts > most] = State.TOO_MANY
    ranks = np.arange(items.values.count)
    if items.names is None:
        marks = Marks(items.rows, items.values, ranks)
    else:
        marks = Marks(items.rows, items.names, ranks, items.values)

    if question.equal_ranks:
        marks, overfull = _with_equal_ranks(marks, most)
        states[overfull] = State.TOO_MANY
    is_null = (marks.names if marks.scores is None else marks.scores).kinds == Kind.NULL
    if is_null.any():
        marks = marks.part(_up_to_last(marks.votes, ~is_null) if question.type == "ranked" else ~is_null)
    return marks, states


def _is_empty(values: json.Values, among: Flags) -> Flags:
    """Which values are [] or {}, with any white space inside."""
    is_empty = np.zeros(values.count, bool)
    for kind, items_of in ((Kind.ARRAY, json.elements), (Kind.OBJECT, json.members)):
        rows = np.flatnonzero((values.kinds == kind) & among)
        if len(rows):
            is_empty[rows] = items_of(values.part(rows), most=0).counts == 0
    return is_empty


def _with_equal_ranks(marks: Marks, most: int) -> tuple[Marks, Integers]:
    """Replace each nested array by its marks. Also gives the votes with over `most`, which keep none."""
    sizes = np.maximum(json.elements(marks.names, most=0).counts, 1)
    is_overfull = np.bincount(marks.votes, sizes) > most
    marks = marks.part(~is_overfull[marks.votes])

    nested = json.elements(marks.names)
    is_mark = nested.values.kinds != Kind.NULL
    inner, parents = nested.values.part(is_mark), nested.rows[is_mark]
    stays = np.ones(len(marks.votes), bool)
    stays[parents] = False
    # An array that stays held no mark, so it is an empty rank like a null.
    kinds = np.where(marks.names.kinds == Kind.ARRAY, np.uint8(Kind.NULL), marks.names.kinds)
    outer = marks.names._replace(kinds=kinds).part(stays)

    names = json.Values(
        outer.data,
        np.concatenate([outer.starts, inner.starts]),
        np.concatenate([outer.lengths, inner.lengths]),
        np.concatenate([outer.kinds, inner.kinds]),
    )
    origins = np.concatenate([np.flatnonzero(stays), parents])
    joined = Marks(marks.votes[origins], names, marks.ranks[origins])
    return joined.part(origins.argsort(kind="stable")), np.flatnonzero(is_overfull)


def _up_to_last(votes: Integers, is_filled: Flags) -> Flags:
    """Which marks come no later than the last filled one of their vote."""
    places = np.arange(len(votes))
    last = np.full(votes[-1] + 1, -1)
    np.maximum.at(last, votes[is_filled], places[is_filled])
    is_kept: Flags = places <= last[votes]
    return is_kept
