"""Add up the votes that count, in exact integers, for the whole election and for each group."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Flags, Integers

from .answers import Answers
from .marks import State
from .questions import Question
from .rankings import Rankings
from .sums import Weights, exact_type, sums_by
from .unicode import nfc
from .votes import Choices


class CountedVotes(NamedTuple):
    """Which of some votes count, and for each of those its voter's weight and group."""

    flags: Flags
    weights: Weights
    groups: Integers

    def pooled(self, codes: NDArray[Any], code_count: int) -> tuple[Integers, Integers, Weights]:
        """The codes that counted votes have, each once for each group; those groups; and the weights.

        `codes` has one for each vote, whether or not it counts.
        """
        pairs = self.groups * code_count + codes[self.flags]
        if pairs.max(initial=0) < len(codes):  # few enough for a table, which spares the sort
            used = np.flatnonzero(np.bincount(pairs))
            weights = sums_by(pairs, self.weights, len(codes))[used]
        else:
            used, places = np.unique(pairs, return_inverse=True)
            weights = sums_by(places, self.weights, len(used))
        return used % code_count, used // code_count, weights


class ChoiceTotals:
    """The totals of a free choice. Voters make up the names, so only those that count are kept."""

    def __init__(self, by_group: bool) -> None:
        self._by_group = by_group
        self._whole: Counter[str | None] = Counter()  # None stands for a blank ballot
        self._groups: dict[int, Counter[str | None]] = defaultdict(Counter)

    def add(self, choices: Choices, counted: CountedVotes) -> None:
        pools = (column.tolist() for column in counted.pooled(choices.codes, len(choices.names)))
        for code, group, weight in zip(*pools, strict=True):
            written = choices.names[code]
            name = None if written is None else nfc(written.decode(errors="surrogatepass"))
            self._whole[name] += weight
            if self._by_group:
                self._groups[group][name] += weight

    def result(self, group: int | None = None) -> dict[str, Any]:
        """The totals of one group or of all, largest first, and the weight of the blank ballots."""
        totals = self._whole if group is None else self._groups[group]
        names = sorted(name for name in totals if name is not None)
        names.sort(key=totals.__getitem__, reverse=True)  # equal totals stay in the order of their names
        return {"totals": {name: totals[name] for name in names}, "blank": totals[None]}


class QuestionTotals:
    """The totals of one question. `total_weight` bounds the weight of all votes together."""

    def __init__(self, question: Question, group_count: int, total_weight: int) -> None:
        self.question = question
        self.ballots = np.zeros(len(State), np.int64)  # how many are in each State, whatever their weight
        self.unknown_names: Counter[bytes] = Counter()  # some that are no option, and the ballots they spoil
        self._type = exact_type(total_weight * question.largest_score)
        self._states: Weights = np.zeros((group_count, len(State)), self._type)
        self._totals: Weights = np.zeros((group_count, len(question.options)), self._type)
        self._rankings = [Rankings(np.zeros(0, np.uint16), np.zeros(0, np.int64), np.zeros(0, self._type))]

    def add(self, answers: Answers, counted: CountedVotes) -> None:
        states = np.maximum(-answers.sizes.astype(np.int64), 0)
        ballots = np.bincount(answers.codes[counted.flags], minlength=len(states))
        np.add.at(self.ballots, states, ballots)
        for name, spoiled in answers.unknown.items():
            self.unknown_names[name] += int(ballots[spoiled].sum())
        codes, groups, weights = counted.pooled(answers.codes, len(states))
        weights = weights.astype(self._type, copy=False)
        np.add.at(self._states.ravel(), groups * len(State) + states[codes], weights)

        answered = answers.sizes[codes] > 0
        codes, groups, weights = codes[answered], groups[answered], weights[answered]
        sizes, kept = answers.marks_of(codes)
        options = answers.options[kept]
        if self.question.type == "ranked":
            is_equal = None if answers.is_equal is None else answers.is_equal[kept]
            self._rankings.append(Rankings.of(options, is_equal, sizes, weights))
            firsts = sizes.cumsum() - sizes
            options = options[firsts]
            if is_equal is not None:  # a first place that is shared is nobody's first preference
                weights = np.where(np.append(is_equal, False)[firsts + 1], 0, weights)
        else:
            weights, groups = np.repeat(weights, sizes), np.repeat(groups, sizes)
        if answers.scores is not None:
            weights = weights * answers.scores[kept].astype(self._type)
        np.add.at(self._totals.ravel(), groups * len(self.question.options) + options, weights)

    def result(self, group: int | None = None) -> dict[str, Any]:
        """The entry in the report, for one group or for all. Ties keep the order of the options."""
        rows = slice(None) if group is None else slice(group, group + 1)
        states = self._states[rows].sum(axis=0).tolist()
        causes = {s.name.lower(): states[s] for s in State if s >= State.WRONG_TYPE and states[s]}
        totals = dict(zip(self.question.options, self._totals[rows].sum(axis=0).tolist(), strict=True))
        return {
            "answered": states[State.ANSWERED],
            "blank": states[State.BLANK] + states[State.ABSENT],
            "spoiled": sum(causes.values()),
            "spoiled_by": _largest_first(causes),
            "totals": _largest_first(totals),
        }

    def rankings(self) -> Rankings:
        self._rankings = [Rankings.joined(self._rankings)]
        return self._rankings[0]


def _largest_first(totals: dict[str, int]) -> dict[str, int]:
    return dict(sorted(totals.items(), key=lambda item: -item[1]))
