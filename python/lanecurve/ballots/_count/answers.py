"""Judge many ballots' answers to one question: each is blank, spoiled, or a list of the options it names."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import MISSING, Run, end_to_end
from lanecurve._text import json
from lanecurve._text.json import Kind
from lanecurve._types import Bytes, Flags, Integers

from .._texts import bytes_of, distinct, indices_in
from .marks import Marks, State, marks_of
from .questions import Question
from .sums import Weights, exact_type, sums_by
from .unicode import nfc

_NFC_SHRINKS_BY = 4  # at most this factor, in bytes
_UNKNOWN_NAMES_KEPT = 8
_UNKNOWN_NAME_BYTES = 200


@dataclass(frozen=True)
class Answers:
    """Answers that are written alike are kept once, and in the narrowest integers that fit."""

    codes: NDArray[np.unsignedinteger[Any]]  # for each vote: which answer it gave
    sizes: NDArray[np.signedinteger[Any]]  # for each answer: the number of options named, or minus its State
    options: NDArray[np.signedinteger[Any]]  # their indices, answer after answer, best first in a ranking
    scores: NDArray[np.signedinteger[Any]] | None  # one for each of those, in a score question
    is_equal: Flags | None  # with equal ranks: whether each shares the rank of the one before it
    unknown: dict[bytes, Integers]  # the commonest names that are no option, and the answers that they spoil

    def marks_of(self, codes: Integers) -> tuple[Integers, Integers]:
        """How many options each of these answers names, and the places of them all in `options`."""
        every_size = np.maximum(self.sizes, 0).astype(np.int64)
        sizes = every_size[codes]
        starts, total = end_to_end(sizes)
        return sizes, np.repeat(end_to_end(every_size)[0][codes] - starts, sizes) + np.arange(total)


def read_answers(question: Question, values: json.Values) -> Answers:
    """`values` has each vote's field for this question."""
    firsts, codes = distinct(values.run)
    values = values.part(firsts)  # from here on, one vote stands for all that are written like it
    marks, states = marks_of(question, values)
    names = json.strings(marks.names, integers=True)
    options = _options_named(question, names)
    scores, mistakes = _judge_marks(question, marks, options)

    # The first mistake of a vote is the cause of its being spoiled, if the rules leave it no mark.
    wrong = np.flatnonzero(mistakes)
    first_wrong = wrong[np.diff(marks.votes[wrong], prepend=-1) > 0]
    states[marks.votes[first_wrong]] = mistakes[first_wrong]
    is_kept = _kept_marks(question, marks, mistakes, first_wrong, values.count)

    sizes = np.bincount(marks.votes[is_kept], minlength=values.count)
    states[sizes > 0] = State.TOO_FEW
    states[sizes >= question.sizes.start] = State.ANSWERED
    states[sizes >= question.sizes.stop] = State.TOO_MANY
    if scores is not None and question.max_sum is not None:
        points: Weights = scores[is_kept].astype(exact_type(question.largest_score * len(question.options)))
        sums = sums_by(marks.votes[is_kept], points, values.count)
        states[(states == State.ANSWERED) & (sums > question.max_sum)] = State.TOO_MANY_POINTS

    is_answered = states == State.ANSWERED
    is_kept &= is_answered[marks.votes]
    options, is_equal = options[is_kept], None
    if question.equal_ranks:
        ranks = marks.ranks[is_kept]
        options = options[np.lexsort((options, ranks))]  # so that [A, B] and [B, A] are one equal rank
        is_equal = np.diff(ranks, prepend=-1) == 0
    narrow = _narrowest(len(question.options))
    unknown = first_wrong[mistakes[first_wrong] == State.UNKNOWN_OPTION]
    return Answers(
        codes.astype(np.min_scalar_type(values.count)),
        np.where(is_answered, sizes, -states.astype(np.int8)).astype(narrow),
        options.astype(narrow),
        None if scores is None else scores[is_kept].astype(_narrowest(question.largest_score)),
        is_equal,
        {} if question.mistakes else _commonest(names.part(unknown), marks.votes[unknown], codes),
    )


def _options_named(question: Question, names: Run) -> Integers:
    """The index of the option that each name is, or the number of options if it is none."""
    known = [option.encode(errors="surrogatepass") for option in question.options]
    options = indices_in(known, names)
    # Only the few names that did not match as they are written need to be put into NFC.
    rest = np.flatnonzero(options == len(known))
    lengths = names.lengths[rest]
    rest = rest[(lengths != MISSING) & (lengths <= _NFC_SHRINKS_BY * max(map(len, known)))]
    if len(rest):
        firsts, codes = distinct(names.part(rest))
        texts = (name.decode(errors="surrogatepass") for name in bytes_of(names.part(rest[firsts])))
        index_of = {option: index for index, option in enumerate(question.options)}
        options[rest] = np.array([index_of.get(nfc(text), len(known)) for text in texts])[codes]
    return options


def _judge_marks(question: Question, marks: Marks, options: Integers) -> tuple[Integers | None, Bytes]:
    """Each mark's score, and the State that says what is wrong with it, or 0. Later lines overwrite."""
    mistakes, scores = np.zeros(len(options), np.uint8), None
    if marks.scores is not None:
        scores, is_integer = json.integers(marks.scores)
        is_allowed = is_integer & (scores >= question.scores.start) & (scores < question.scores.stop)
        mistakes[~is_allowed] = State.BAD_SCORE
    if question.type != "single":
        mistakes[_repeats(marks.votes * (len(question.options) + 1) + options)] = State.REPEATED_OPTION

    unmatched = np.flatnonzero(options == len(question.options))
    kinds = marks.names.kinds[unmatched]
    mistakes[unmatched] = State.WRONG_TYPE
    mistakes[unmatched[(kinds == Kind.STRING) | (kinds == Kind.INTEGER)]] = State.UNKNOWN_OPTION
    mistakes[unmatched[kinds == Kind.NULL]] = State.SKIPPED_RANK
    if question.type == "ranked" and not question.equal_ranks:
        mistakes[unmatched[kinds == Kind.ARRAY]] = State.EQUAL_RANK
    return scores, mistakes


def _repeats(values: Integers) -> Integers:
    """The places of the values that an earlier place has too."""
    order = values.argsort(kind="stable")
    repeats: Integers = order[1:][np.diff(values[order]) == 0]
    return repeats


def _kept_marks(
    question: Question, marks: Marks, mistakes: Bytes, first_wrong: Integers, count: int
) -> Flags:
    """Apply the question's rule for mistakes. `first_wrong` has each vote's first wrong mark, if any."""
    is_kept: Flags = mistakes == 0
    if len(first_wrong) and question.mistakes != "skip":
        lost_from = np.full(count, marks.ranks[-1] + 1)  # each vote's first rank that does not count
        lost_from[marks.votes[first_wrong]] = (
            marks.ranks[first_wrong] if question.mistakes == "truncate" else 0
        )
        is_kept = marks.ranks < lost_from[marks.votes]
    return is_kept


def _commonest(names: Run, answers: Integers, answer_of_vote: Integers) -> dict[bytes, Integers]:
    """`names` has one name for each of the `answers`."""
    if not len(answers):
        return {}
    names = names._replace(lengths=np.minimum(names.lengths, _UNKNOWN_NAME_BYTES))
    firsts, codes = distinct(names)
    votes = sums_by(codes, np.bincount(answer_of_vote)[answers], len(firsts))
    commonest = (-votes).argsort(kind="stable")[:_UNKNOWN_NAMES_KEPT]
    texts = bytes_of(names.part(firsts[commonest]))
    return {text: answers[codes == code] for text, code in zip(texts, commonest, strict=True)}


def _narrowest(largest: int) -> np.dtype[Any]:
    """The smallest signed type that holds `largest` and its negative."""
    return np.min_scalar_type(-largest - 1)
