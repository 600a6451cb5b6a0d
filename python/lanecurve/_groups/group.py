"""The functions that both groups have. Each group's module publishes these methods under the same names."""

from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

import numpy as np

from .._checks import one_of
from .._columns import common_count, describe
from .._types import Checked, ColumnLike
from . import products, totals
from .operands import Labels, Scalars, poison_of
from .points import BASE_ROW, IDENTITY_ROW, Points
from .products import StrategyName, Term

G = TypeVar("G", bound=Points)


class Group(Generic[G]):
    def __init__(self, points: type[G]) -> None:
        self._points = points
        self.base = points._of(None, BASE_ROW)
        self.identity = points._of(None, IDENTITY_ROW)

    def __repr__(self) -> str:
        return self._points._group

    def concatenate(self, sequence_of_points: Iterable[G | Checked]) -> G:
        """Return the rows of several `Points`, one after another. A single point gives one row.

        Poisoned rows stay poisoned. Raises TypeError for anything but a sequence of this group's points.

        >>> from lanecurve import ristretto255 as group
        >>> group.concatenate([group.BASE, group.decode([bytes(32), None])])
        <ristretto255.Points: 3 rows, 1 poisoned>
        """
        name, given = "sequence_of_points", sequence_of_points
        if isinstance(given, Points | Checked | Mapping | str | bytes) or not isinstance(given, Iterable):
            raise TypeError(f"{name} must be a sequence of Points, such as [P, Q], got {describe(given)}")
        parts = [self._points._operand(f"{name}[{i}]", part) for i, part in enumerate(given)]
        rows = np.concatenate([IDENTITY_ROW[:0], *(part.all_rows for part in parts)])
        poisoned, start = np.zeros(len(rows), np.bool_), 0
        for part in parts:
            stop = start + len(part.all_rows)
            if part.poisoned is not None:
                poisoned[start:stop] = part.poisoned
            start = stop
        return self._points._of(len(rows), rows, poisoned)

    def mul_base(self, a: ColumnLike) -> G:
        """Return a * BASE for each row, in constant time.

        `a` is a column of scalars: 32 little-endian bytes a row. Raises ValueError, naming the row, for one
        that is missing, has another length, or is not below L.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> (group.mul_base(scalars.from_ints([0, 1])) == group.BASE).tolist()
        [False, True]
        """
        scalars = Scalars("a", a, secret=True)
        return self._points._of(scalars.count, products.mul(scalars.count, scalars, None))

    def mul(self, a: ColumnLike, P: G | Checked) -> G:
        """Return a * P for each row, in constant time. A row is poisoned where P is.

        Scalars are as for `mul_base`. A single point used for many rows gets a table, for the call. Raises
        ValueError for unequal lengths, and TypeError for points of the other group.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> bool(group.mul(scalars.from_ints(2), group.BASE) == group.BASE + group.BASE)
        True
        """
        scalars, points = Scalars("a", a, secret=True), self._points._operand("P", P)
        count = common_count(scalars, points)
        return self._points._of(count, products.mul(count, scalars, points), poison_of(count, points))

    def double_mul_base_vartime(
        self, a: ColumnLike, b: ColumnLike, Q: G | Checked, *, strategy: StrategyName = "auto"
    ) -> G:
        """Return a * BASE + b * Q for each row. **Not constant time**: for public values only.

        Arguments, poison and failures are as for `mul`. `strategy` is "naf", "jsf", "separate", "window" or
        "auto", which also gives a single Q a table. All give the same points.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> a, b = scalars.from_ints([5, 6]), scalars.from_ints(5)
        >>> (group.double_mul_base_vartime(a, b, -group.BASE) == group.IDENTITY).tolist()
        [True, False]
        """
        one_of("strategy", strategy, products.STRATEGIES)
        left, right = Scalars("a", a, secret=False), Scalars("b", b, secret=False)
        points = self._points._operand("Q", Q)
        count = common_count(left, right, points)
        rows = products.double_mul(count, Term(left), Term(right, points), strategy)
        return self._points._of(count, rows, poison_of(count, points))

    def double_mul_vartime(self, a: ColumnLike, P: G | Checked, b: ColumnLike, Q: G | Checked) -> G:
        """Return a * P + b * Q for each row. **Not constant time**: for public values only.

        Arguments, tables, poison and failures are as for `mul`.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> three, two = scalars.from_ints([3, 2])
        >>> bool(group.double_mul_vartime(three, group.BASE, two, -group.BASE) == group.BASE)
        True
        """
        left, right = Scalars("a", a, secret=False), Scalars("b", b, secret=False)
        p, q = self._points._operand("P", P), self._points._operand("Q", Q)
        count = common_count(left, p, right, q)
        rows = products.double_mul(count, Term(left, p), Term(right, q))
        return self._points._of(count, rows, poison_of(count, p, q))

    def msm_vartime(self, a: ColumnLike, P: G | Checked) -> G:
        """Return the single point that is the sum of a[i] * P[i]. **Not constant time**.

        No rows give IDENTITY. Fails as `mul` does, and raises ValueError naming any poisoned rows.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> a = scalars.from_ints([2, 3])
        >>> bool(group.msm_vartime(a, group.mul_base(a)) == group.mul_base(scalars.from_ints(13)))
        True
        """
        scalars, points = Scalars("a", a, secret=False), self._points._operand("P", P)
        count = common_count(scalars, points)
        points.refuse_poison("add up")
        return self._points._of(None, totals.weighted(count, scalars, points))

    def sum(self, P: G | Checked, *, groups: ColumnLike = None) -> G:
        """Return the single point that is the sum of all rows, or a row for each label from 0 to the largest.

        `groups` holds an integer label for each row; labels are not kept secret. A sum of no rows is
        IDENTITY. Raises ValueError for poisoned rows, naming them, for a label that is negative or 2^32 or
        more, and for unequal lengths.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> totals = group.sum(group.mul_base(scalars.from_ints([1, 2, 4])), groups=[2, 0, 2])
        >>> (totals == group.mul_base(scalars.from_ints([2, 0, 5]))).tolist()
        [True, True, True]
        """
        points = self._points._operand("P", P)
        points.refuse_poison("add up")
        if groups is None:
            return self._points._of(None, totals.total(points))
        labels = Labels(groups)
        common_count(points, labels)
        return self._points._of(labels.group_count, totals.by_label(points, labels))
