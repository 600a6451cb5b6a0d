"""Judge many ballots' answers to one question: each is blank, spoiled, or a list of the options it names."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._text import json
from lanecurve._types import Flags, Integers

from .._texts import indices_in
from .questions import Question

BLANK = 0
SPOILED = -1


@dataclass(frozen=True)
class Answers:
    """In the narrowest integers that fit, so that an answer takes less memory than its text."""

    sizes: NDArray[np.signedinteger[Any]]  # for each vote: BLANK, SPOILED, or the number of options named
    options: NDArray[np.signedinteger[Any]]  # their indices, vote after vote, in the order written
    scores: NDArray[np.signedinteger[Any]] | None  # one for each of those, in a score question


def read_answers(question: Question, values: json.Values) -> Answers:
    """`values` has each vote's field for this question."""
    count, option_count = values.count, len(question.options)
    is_blank = (values.kinds == json.Kind.ABSENT) | (values.kinds == json.Kind.NULL)
    is_blank |= values.only(json.Kind.STRING).lengths == len('""')

    # A good answer is taken apart into items. `owners` has the vote of each, and `names` its option.
    scores = None
    if question.type == "single":
        is_blank |= _is_empty(values)
        sizes, owners, names = np.ones(count, np.int64), np.arange(count), values
        is_good = np.ones(count, bool)
    elif question.type == "score":
        items = json.members(values, most=option_count)
        sizes, owners, names = items.counts, items.rows, items.names or items.values
        is_good = (sizes >= 1) & (sizes <= option_count)
        scores, is_integer = json.integers(items.values)
        is_good[owners[~is_integer | (scores < question.least) | (scores > question.most)]] = False
    else:
        most = min(question.most, option_count)
        items = json.elements(values, most=most)
        sizes, owners, names = items.counts, items.rows, items.values
        is_good = (sizes >= max(question.least, 1)) & (sizes <= most)
    if question.type != "single":
        is_blank |= (sizes == 0) | _is_empty(values, among=sizes < 0)

    known = [option.encode(errors="surrogatepass") for option in question.options]
    options = indices_in(known, json.strings(names, integers=True))
    is_good[owners[options == option_count]] = False
    if question.type in ("approval", "ranked"):  # the scanner has refused objects that repeat a name
        is_good[_repeaters(owners, options, option_count + 1)] = False

    kept, narrow = is_good[owners], _narrowest(option_count)
    return Answers(
        np.where(is_good, sizes, np.where(is_blank, BLANK, SPOILED)).astype(narrow),
        options[kept].astype(narrow),
        None if scores is None else scores[kept].astype(_narrowest(max(-question.least, question.most))),
    )


def _is_empty(values: json.Values, among: Flags | bool = True) -> Flags:
    """Which values are [] or {}, with any white space inside."""
    is_empty = np.zeros(values.count, bool)
    for kind, items_of in ((json.Kind.ARRAY, json.elements), (json.Kind.OBJECT, json.members)):
        rows = np.flatnonzero((values.kinds == kind) & among)
        if len(rows):
            is_empty[rows] = items_of(values.part(rows), most=0).counts == 0
    return is_empty


def _repeaters(owners: Integers, options: Integers, base: int) -> Integers:
    """The votes that name an option twice."""
    pairs = np.sort(owners * base + options)
    repeaters: Integers = pairs[1:][pairs[1:] == pairs[:-1]] // base
    return repeaters


def _narrowest(largest: int) -> np.dtype[Any]:
    """The smallest signed type that holds `largest` and its negative."""
    return np.min_scalar_type(-largest - 1)
