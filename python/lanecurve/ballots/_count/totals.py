"""Add up the votes that count, in exact integers, for the whole election and for each group."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import Run
from lanecurve._types import Flags, Integers

from .._texts import bytes_of, distinct
from .answers import SPOILED, Answers
from .questions import Question
from .votes import Choices

Weights = NDArray[Any]  # int64, or Python's integers where a sum could overflow


class Winners(NamedTuple):
    """Which of some votes count, and for each of those its voter's weight and group."""

    flags: Flags
    weights: Weights
    groups: Integers


def sums_by(codes: NDArray[Any], weights: Weights, size: int) -> Weights:
    sums = np.zeros(size, weights.dtype)
    np.add.at(sums, codes, weights)
    return sums


class ChoiceTotals:
    """The totals of a free choice. Voters make up the names, so only those that count are kept."""

    def __init__(self, by_group: bool) -> None:
        self._by_group = by_group
        self._whole: Counter[str] = Counter()
        self._groups: dict[int, Counter[str]] = defaultdict(Counter)

    def add(self, choices: Choices, winners: Winners) -> None:
        width = len(choices.names)
        pairs, codes = np.unique(winners.groups * width + choices.codes[winners.flags], return_inverse=True)
        for pair, weight in zip(
            pairs.tolist(), sums_by(codes, winners.weights, len(pairs)).tolist(), strict=True
        ):
            group, code = divmod(pair, width)
            name = choices.names[code].decode(errors="surrogatepass")
            self._whole[name] += weight
            if self._by_group:
                self._groups[group][name] += weight

    def result(self, group: int | None = None) -> dict[str, int]:
        """The totals of one group or of all, largest first."""
        totals = self._whole if group is None else self._groups[group]
        names = sorted(totals)
        names.sort(key=totals.__getitem__, reverse=True)  # equal totals stay in the order of their names
        return {name: totals[name] for name in names}


class QuestionTotals:
    """The totals of one question. `total_weight` bounds the weight of all votes together."""

    def __init__(self, question: Question, group_count: int, total_weight: int) -> None:
        self._question = question
        largest_score = max(-question.least, question.most, 1) if question.type == "score" else 1
        self._type = np.int64 if total_weight * largest_score < 1 << 63 else object
        options = len(question.options)
        self._states = np.zeros((group_count, 3), self._type)  # spoiled, blank and answered
        self._totals = np.zeros((group_count, options), self._type)
        self._rankings = _Rankings(question.options, self._type) if question.type == "ranked" else None

    def add(self, answers: Answers, winners: Winners) -> None:
        weights = winners.weights.astype(self._type, copy=False)
        sizes = answers.sizes[winners.flags].astype(np.int64)
        np.add.at(self._states.ravel(), 3 * winners.groups + np.sign(sizes) - SPOILED, weights)

        kept = np.repeat(winners.flags, np.maximum(answers.sizes, 0))
        options, answered = answers.options[kept], sizes > 0
        sizes, weights, groups = sizes[answered], weights[answered], winners.groups[answered]
        if self._rankings is not None:
            self._rankings.add(options, sizes, weights)
            options = options[sizes.cumsum() - sizes]
        else:
            weights, groups = np.repeat(weights, sizes), np.repeat(groups, sizes)
        if answers.scores is not None:
            weights = weights * answers.scores[kept].astype(self._type)
        np.add.at(self._totals.ravel(), groups * len(self._question.options) + options, weights)

    def result(self, group: int | None = None) -> dict[str, Any]:
        """The entry in the report, for one group or for all. Ties keep the order of the options."""
        rows = slice(None) if group is None else slice(group, group + 1)
        spoiled, blank, answered = self._states[rows].sum(axis=0).tolist()
        totals = zip(self._question.options, self._totals[rows].sum(axis=0).tolist(), strict=True)
        return {
            "answered": answered,
            "blank": blank,
            "spoiled": spoiled,
            "totals": dict(sorted(totals, key=lambda item: -item[1])),
            **(self._rankings.result() if self._rankings is not None and group is None else {}),
        }


class _Rankings:
    """The weight of each distinct ranking, and of each option over each other."""

    _INDEX = np.dtype(">u2")  # big-endian, so that the bytes of rankings sort as the options do

    def __init__(self, options: tuple[str, ...], weight_type: Any) -> None:
        self._options = options
        self._weights: Counter[bytes] = Counter()
        self._ranked = np.zeros(len(options), weight_type)
        self._ranked_above = np.zeros((len(options), len(options)), weight_type)  # where both are ranked

    def add(self, options: NDArray[Any], sizes: Integers, weights: Weights) -> None:
        width, starts = self._INDEX.itemsize, sizes.cumsum() - sizes
        spelt = Run(options.astype(self._INDEX).view(np.uint8), starts * width, sizes * width)
        firsts, codes = distinct(spelt)
        weights = sums_by(codes, weights, len(firsts))
        self._weights.update(dict(zip(bytes_of(spelt.part(firsts)), weights.tolist(), strict=True)))

        # Visit every place of every distinct ranking, and pair it with each later place in turn.
        starts, sizes = starts[firsts], sizes[firsts]
        ends, weights = np.repeat(starts + sizes, sizes), np.repeat(weights, sizes)
        later = np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(len(ends))
        above = options[later].astype(np.int64)
        np.add.at(self._ranked, above, weights)
        while (left := later + 1 < ends).any():
            later, ends, above, weights = later[left] + 1, ends[left], above[left], weights[left]
            np.add.at(self._ranked_above.ravel(), above * len(self._options) + options[later], weights)

    def result(self) -> Mapping[str, Any]:
        names = self._options
        order = sorted(self._weights)
        order.sort(key=self._weights.__getitem__, reverse=True)
        # A ballot puts a above b if it ranks a, unless it ranks b before a.
        pairwise = (self._ranked[:, None] - self._ranked_above.T).tolist()
        return {
            "rankings": [
                [[names[i] for i in np.frombuffer(ranking, self._INDEX).tolist()], self._weights[ranking]]
                for ranking in order
            ],
            "pairwise": {
                a: {b: weight for b, weight in zip(names, row, strict=True) if b != a}
                for a, row in zip(names, pairwise, strict=True)
            },
        }
