"""The distinct rankings of a ranked question with their weights, which are all that a voting method needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import Run, end_to_end, packed
from lanecurve._types import Flags, Integers

from .._texts import distinct, sorting_order
from .sums import Weights, sums_by

_MARK = np.dtype(">u2")  # big-endian, so that the bytes of rankings sort as their options do
_BLOCK_MARKS = 1 << 16  # keeps the work arrays in the cache


@dataclass(frozen=True)
class Rankings:
    """Rankings end to end. A mark is twice an option's index, plus 1 if it shares the previous one's rank."""

    marks: NDArray[np.uint16]
    sizes: Integers
    weights: Weights

    @staticmethod
    def of(options: NDArray[Any], is_equal: Flags | None, sizes: Integers, weights: Weights) -> "Rankings":
        """Rankings that are the same become one, with the sum of their weights."""
        marks = 2 * options.astype(np.uint16) + (False if is_equal is None else is_equal)
        return Rankings(marks, sizes, weights)._distinct()

    @staticmethod
    def joined(parts: Sequence["Rankings"]) -> "Rankings":
        """The distinct rankings of all parts, heaviest first, and then in the order of the options."""
        columns = zip(*((part.marks, part.sizes, part.weights) for part in parts), strict=True)
        whole = Rankings(*map(np.concatenate, columns))._distinct()
        order = sorting_order(whole._as_texts())
        return whole._part(order[(-whole.weights[order]).argsort(kind="stable")])

    @property
    def options(self) -> NDArray[np.uint16]:
        return self.marks >> np.uint16(1)

    @property
    def starts(self) -> Integers:
        return end_to_end(self.sizes)[0]

    def pairwise(self, option_count: int) -> Weights:
        """The weight that ranks each row's option above each column's. Any ranked is above any unranked."""
        ranked = np.zeros(option_count, self.weights.dtype)
        no_lower = np.zeros(option_count**2, self.weights.dtype)  # both ranked, and the row's option no lower
        for rows, marks in self._blocks():
            options, is_equal = (marks.T >> 1).astype(np.int64, order="C"), marks.T & 1
            weights = np.tile(self.weights[rows], (len(options), 1))
            np.add.at(ranked, options.ravel(), weights.ravel())
            ranks = (1 - is_equal).cumsum(axis=0) if is_equal.any() else None
            for gap in range(1, len(options)):
                earlier, later = options[:-gap].ravel(), options[gap:].ravel()
                np.add.at(no_lower, earlier * option_count + later, weights[gap:].ravel())
                if ranks is not None:
                    equal = (ranks[:-gap] == ranks[gap:]).ravel()
                    np.add.at(no_lower, (later * option_count + earlier)[equal], weights[gap:].ravel()[equal])
        # A ballot that ranks a puts it above b, unless it ranks b no lower than a.
        above: Weights = ranked[:, None] - no_lower.reshape(option_count, option_count).T
        np.fill_diagonal(above, 0)
        return above

    def as_lists(self, names: Sequence[str]) -> list[list[Any]]:
        """Each ranking and its weight. An equal rank is a nested list."""
        name_of = np.array(names, object)
        listed: list[Any] = [None] * len(self.sizes)
        for rows, marks in self._blocks():
            rankings = name_of[marks >> 1].tolist()
            for row in np.flatnonzero((marks & 1).any(axis=1)).tolist():
                rankings[row] = _nested(rankings[row], (1 - (marks[row] & 1)).cumsum().tolist())
            for row, ranking, weight in zip(
                rows.tolist(), rankings, self.weights[rows].tolist(), strict=True
            ):
                listed[row] = [ranking, weight]
        return listed

    def _blocks(self) -> Iterator[tuple[Integers, NDArray[np.uint16]]]:
        """Some rankings of one length at a time: their indices, and a row of marks for each."""
        starts = self.starts
        for size in np.flatnonzero(np.bincount(self.sizes)).tolist():
            all_rows, step = np.flatnonzero(self.sizes == size), _BLOCK_MARKS // size
            for first in range(0, len(all_rows), step):
                rows = all_rows[first : first + step]
                yield rows, self.marks[starts[rows, None] + np.arange(size)]

    def _as_texts(self) -> Run:
        data = self.marks.astype(_MARK).view(np.uint8)
        return Run(data, self.starts * _MARK.itemsize, self.sizes * _MARK.itemsize)

    def _part(self, rows: Integers) -> "Rankings":
        marks = packed(self._as_texts().part(rows)).data.view(_MARK).astype(np.uint16)
        return Rankings(marks, self.sizes[rows], self.weights[rows])

    def _distinct(self) -> "Rankings":
        firsts, codes = distinct(self._as_texts())
        return replace(self._part(firsts), weights=sums_by(codes, self.weights, len(firsts)))


def _nested(names: list[str], ranks: list[int]) -> list[str | list[str]]:
    by_rank = groupby(zip(ranks, names, strict=True), key=lambda pair: pair[0])
    equals = ([name for _, name in pairs] for _, pairs in by_rank)
    return [names if len(names) > 1 else names[0] for names in equals]
