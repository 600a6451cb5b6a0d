"""The functions that both groups have. Each group's module publishes these methods under the same names."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, TypeVar

import numpy as np

from .. import _native
from .._checks import one_of, whole_number
from .._columns import common_count, describe
from .._engine import Chunk, chunked, fill_failed, result, short
from .._native import short_kernels as kernels
from .._types import Bytes, Checked, ColumnLike, Flags, OneValue
from . import hashing, logarithms, products, relations, totals
from .constants import BASE_ROW, IDENTITY_ROW
from .integers import integer_as_scalar
from .operands import LIGHT_CHUNK, Mask, PointOperand, ScalarOperand, failed_in_any, ok_of
from .points import Points
from .products import StrategyName, Term

G = TypeVar("G", bound=Points)


@chunked(LIGHT_CHUNK, rows_per_thread=LIGHT_CHUNK)
def _select(chunk: Chunk, mask: Mask, p: PointOperand, q: PointOperand) -> Bytes:
    return _native.points.select_points(chunk, mask.rows(chunk), p.rows(chunk), q.rows(chunk))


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
            if part.failed is not None:
                poisoned[start:stop] = part.failed
            start = stop
        return self._points._of(len(rows), rows, poisoned)

    def encode(self, P: G | Checked) -> Checked:
        """Return `Checked(encodings, ok)`, with uint8 (n, 32): the inverse of `decode`.

        A poisoned row fails, and holds random bytes of which the last is 0xFF.

        >>> from lanecurve import ristretto255 as group
        >>> encodings, ok = group.encode(group.decode([bytes(32), None]))
        >>> encodings[0].tobytes() == bytes(32), ok.tolist()
        (True, [True, False])
        """
        if (found := self._points._short(kernels.ENCODE[self._points._group], P)) is not None:
            return Checked(found, short.all_ok(found))
        points = self._points._operand("P", P)
        encodings = self._points._of(points.count, points.all_rows)._encodings()
        ok = ok_of(points.count, points.failed)
        fill_failed(encodings, ok)
        return Checked(result(points.count, encodings), result(points.count, ok))

    def where(self, mask: ColumnLike, P: G | Checked, Q: G | Checked) -> G:
        """Return each row of P where `mask` is True, and of Q where it is False, in constant time.

        A row is poisoned only if the one chosen is. Raises TypeError unless `mask` is a bool or a column of
        bools, and ValueError for unequal lengths.

        >>> from lanecurve import ristretto255 as group
        >>> points = group.decode([bytes(32), None]).value
        >>> group.where(points.ok, points, group.BASE)
        <ristretto255.Points: 2 rows>
        """
        chosen = Mask(mask)
        flags = result(chosen.count, chosen.flags.view(np.uint8)[:, None])
        if (found := self._points._short(kernels.SELECT_POINTS, flags, P, Q)) is not None:
            return self._points._of_short(found)
        p, q = self._points._operand("P", P), self._points._operand("Q", Q)
        count = common_count(chosen, p, q)
        return self._points._of(count, _select(count, chosen, p, q), chosen.failed_among(count, p, q))

    def hash_to_group(self, messages: ColumnLike, *, dst: OneValue) -> G:
        """Hash each message to a point whose logarithm nobody knows, by RFC 9380 with SHA-512.

        The suites are edwards25519_XMD:SHA-512_ELL2_RO_ and ristretto255_XMD:SHA-512_R255MAP_RO_. `dst` is
        bytes that name the protocol and this use of the hash; an empty one raises ValueError. A missing or
        failed message gives a poisoned row. Only the lengths of the messages affect the time taken.

        >>> from lanecurve import ristretto255 as group
        >>> group.hash_to_group([b"yes", b"no", None], dst=b"example-v1")
        <ristretto255.Points: 3 rows, 1 poisoned>
        """
        return self._points._of(*hashing.hash_rows(hashing.TO_GROUP[self._points._group], messages, dst))

    def mul_base(self, a: ColumnLike) -> G:
        """Return a * BASE for each row, in constant time.

        `a` is a column of scalars: 32 little-endian bytes a row. A failed row of `Scalars` or of a `Checked`
        gives a poisoned row. Any other that is missing, has another length or is not below L raises
        ValueError, naming the row.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> (group.mul_base(scalars.from_ints([0, 1])) == group.BASE).tolist()
        [False, True]
        """
        if (found := self._points._short(kernels.MUL_BASE, a)) is not None:
            return self._points._of_short(found)
        scalars = ScalarOperand("a", a, secret=True)
        return self._points._of(scalars.count, products.mul(scalars.count, scalars, None), scalars.failed)

    def mul(self, a: ColumnLike, P: G | Checked) -> G:
        """Return a * P for each row, in constant time. A row is poisoned where a or P has failed.

        Scalars are as for `mul_base`. A single point used for many rows gets a table, for the call. Raises
        ValueError for unequal lengths, and TypeError for points of the other group.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> bool(group.mul(scalars.from_ints(2), group.BASE) == group.BASE + group.BASE)
        True
        """
        return self._points._times(a, P, ("a", "P"))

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
        if (
            strategy == "auto"
            and (found := self._points._short(kernels.DOUBLE_MUL_BASE, a, b, Q)) is not None
        ):
            return self._points._of_short(found)
        left, right = ScalarOperand("a", a, secret=False), ScalarOperand("b", b, secret=False)
        points = self._points._operand("Q", Q)
        count = common_count(left, right, points)
        rows = products.double_mul(count, Term(left), Term(right, points), strategy)
        return self._points._of(count, rows, failed_in_any(count, left, right, points))

    def double_mul_vartime(self, a: ColumnLike, P: G | Checked, b: ColumnLike, Q: G | Checked) -> G:
        """Return a * P + b * Q for each row. **Not constant time**: for public values only.

        Arguments, tables, poison and failures are as for `mul`.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> three, two = scalars.from_ints([3, 2])
        >>> bool(group.double_mul_vartime(three, group.BASE, two, -group.BASE) == group.BASE)
        True
        """
        has_table = P is self.base or Q is self.base  # which the general path uses
        if not has_table and (found := self._points._short(kernels.DOUBLE_MUL, a, b, Q, P)) is not None:
            return self._points._of_short(found)
        left, right = ScalarOperand("a", a, secret=False), ScalarOperand("b", b, secret=False)
        p, q = self._points._operand("P", P), self._points._operand("Q", Q)
        count = common_count(left, p, right, q)
        rows = products.double_mul(count, Term.of(left, p), Term.of(right, q))
        return self._points._of(count, rows, failed_in_any(count, left, p, right, q))

    def msm_vartime(self, a: ColumnLike, P: G | Checked) -> G:
        """Return the single point that is the sum of a[i] * P[i]. **Not constant time**.

        No rows give IDENTITY. Fails as `mul` does, and raises ValueError naming any failed rows.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> a = scalars.from_ints([2, 3])
        >>> bool(group.msm_vartime(a, group.mul_base(a)) == group.mul_base(scalars.from_ints(13)))
        True
        """
        scalars, points = ScalarOperand("a", a, secret=False), self._points._operand("P", P)
        return self._points._of(None, totals.weighted(scalars, points))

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
        if groups is None and (found := self._points._short(kernels.SUM_POINTS, P)) is not None:
            return self._points._of(None, np.atleast_2d(found)[:1])
        return self._points._of(*totals.add_up(totals.OF_POINTS, self._points._operand("P", P), groups))

    def equals_vartime(self, Q: G | Checked, terms: Iterable[tuple[ColumnLike, G | Checked]]) -> Flags:
        """Return whether Q = a * P + b * R + ... in each row, for terms [(a, P), (b, R), ...], as bool (n,).

        **Not constant time**. The verdicts are those of computing each row, torsion included, but one
        randomised equation finds them several times faster: see docs/verification.md. A scalar may also be
        an integer, and a row that has failed in any argument gives False. Raises as `mul` does.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> points = scalars.from_ints([7, 8]) * group.BASE
        >>> group.equals_vartime(points, [(1, group.BASE), (scalars.from_ints([6, 6]), group.BASE)]).tolist()
        [True, False]
        """
        left = self._points._operand("Q", Q)
        pairs = list(self._pairs(terms))
        count = common_count(left, *(operand for pair in pairs for operand in pair))
        right = [Term.of(*pair) for pair in pairs]
        return result(count, relations.are_true(self._points._group, count, left, right))

    def _pairs(self, terms: object) -> Iterator[tuple[ScalarOperand, PointOperand]]:
        expected = "terms must be a list of pairs (scalars, points), such as [(a, P)]"
        if isinstance(terms, Points | Checked | Mapping | np.ndarray) or not isinstance(terms, Iterable):
            raise TypeError(f"{expected}, got {describe(terms)}")
        for i, term in enumerate(terms):
            if isinstance(term, Checked) or not isinstance(term, tuple | list) or len(term) != 2:
                raise TypeError(f"{expected}, but terms[{i}] is {describe(term)}")
            points = self._points._operand(f"terms[{i}][1]", term[1])
            yield ScalarOperand(f"terms[{i}][0]", integer_as_scalar(term[0]), secret=False), points

    def small_log_vartime(self, P: G | Checked, *, below: int) -> Checked:
        """Find k with P = k * BASE and 0 <= k < `below`: `Checked(k, ok)`, with k int64 (n,).

        **Not constant time**. A row that has no such k, or is poisoned, fails and holds -1. Time and memory
        grow with the square root of `below`, and the rows of one call share much of the work. Raises
        ValueError unless `below` is from 1 to 2^48.

        >>> from lanecurve import ristretto255 as group, scalars
        >>> k, ok = group.small_log_vartime(scalars.from_ints([0, 999, 1000]) * group.BASE, below=1000)
        >>> k.tolist(), ok.tolist()
        ([0, 999, -1], [True, True, False])
        """
        points, bound = self._points._operand("P", P), whole_number("below", below, least=1)
        if bound > logarithms.LARGEST_BOUND:
            raise ValueError("below must be at most 2^48, since a larger search would take too long")
        logs = logarithms.small_logs(self._points._group, points, bound)
        return Checked(result(points.count, logs), result(points.count, logs != logarithms.NOT_FOUND))
