"""What edwards25519 and ristretto255 share: all but how points are encoded and compared."""

from __future__ import annotations

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Generic, TypeVar

from lanecurve.reference import _bytes, _curve
from lanecurve.reference._results import Checked

E = TypeVar("E", bound="Element")

_STRATEGIES = ("auto", "naf", "jsf", "separate", "window")


class Element(ABC):
    """One group element. It is *poisoned* if it failed to decode, or was computed from one that did."""

    _label = ""  # in the repr, for the two constants alone

    def __init__(self, point: _curve.Point | None) -> None:
        self._point = point

    @staticmethod
    @abstractmethod
    def _encode(point: _curve.Point) -> bytes: ...

    @property
    def ok(self) -> bool:
        """False if the element is poisoned."""
        return self._point is not None

    def encode(self) -> bytes:
        """The element's one 32-byte encoding. Raises ValueError if it is poisoned."""
        if self._point is None:
            raise ValueError("cannot encode a point that comes from a failed decoding")
        return self._encode(self._point)

    def __add__(self: E, other: E) -> E:
        if type(other) is not type(self):
            return NotImplemented
        if self._point is None or other._point is None:
            return type(self)(None)
        return type(self)(_curve.add(self._point, other._point))

    def __neg__(self: E) -> E:
        return type(self)(None if self._point is None else _curve.negate(self._point))

    def __sub__(self: E, other: E) -> E:
        return self + -other if type(other) is type(self) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._point is not None and other._point is not None and self.encode() == other.encode()

    def __repr__(self) -> str:
        group = type(self).__module__.rpartition(".")[2]
        return f"<{group} point{', poisoned' if self._point is None else self._label}>"


def _scalar(name: str, value: bytes) -> int:
    n = _bytes.to_int(_bytes.as_bytes(name, value, 32))
    if n >= _curve.L:  # reducing it silently would give every proof a second valid encoding
        raise ValueError(f"{name} must be below the group order L")
    return n


class Group(Generic[E]):
    """The functions of one group. Its module publishes these methods under the same names."""

    def __init__(self, element: type[E]) -> None:
        self._element = element
        self.base = element(_curve.BASE)
        self.identity = element(_curve.IDENTITY)
        self.base._label, self.identity._label = ": BASE", ": IDENTITY"

    def _unwrap(self, element: E) -> _curve.Point | None:
        if not isinstance(element, self._element):
            raise TypeError(
                f"expected a point from {self._element.__module__}, "
                f"got {type(element).__module__}.{type(element).__name__}"
            )
        return element._point

    def _unwrap_all(self, elements: Iterable[E]) -> list[_curve.Point]:
        """For totals, where poison must raise: one bad row would spoil the result for all."""
        points = [self._unwrap(element) for element in elements]
        if poisoned := [row for row, point in enumerate(points) if point is None]:
            raise ValueError(f"rows {poisoned} of P come from a failed decoding")
        return [point for point in points if point is not None]

    def _combine(self, *terms: tuple[int, E]) -> E:
        usable = [(n, point) for n, element in terms if (point := self._unwrap(element)) is not None]
        return self._element(_curve.combine(usable) if len(usable) == len(terms) else None)

    def mul_base(self, a: bytes) -> E:
        """a * BASE. A scalar is 32 little-endian bytes, below L; any other raises ValueError.

        >>> from lanecurve.reference.ristretto255 import BASE, mul_base
        >>> mul_base((2).to_bytes(32, "little")) == BASE + BASE
        True
        """
        return self.mul(a, self.base)

    def mul(self, a: bytes, P: E) -> E:
        """a * P, poisoned if P is. The scalar is as for `mul_base`.

        >>> from lanecurve.reference.ristretto255 import BASE, IDENTITY, mul
        >>> mul(bytes(32), BASE) == IDENTITY
        True
        """
        return self._combine((_scalar("a", a), P))

    def double_mul_vartime(self, a: bytes, P: E, b: bytes, Q: E) -> E:
        """a * P + b * Q, poisoned if either point is. Scalars are as for `mul_base`.

        >>> from lanecurve.reference.ristretto255 import BASE, double_mul_vartime
        >>> three, two = (3).to_bytes(32, "little"), (2).to_bytes(32, "little")
        >>> double_mul_vartime(three, BASE, two, -BASE) == BASE
        True
        """
        return self._combine((_scalar("a", a), P), (_scalar("b", b), Q))

    def double_mul_base_vartime(self, a: bytes, b: bytes, Q: E, *, strategy: str = "auto") -> E:
        """a * BASE + b * Q, poisoned if Q is. Scalars are as for `mul_base`.

        `strategy` is "auto", "naf", "jsf", "separate" or "window"; any other raises ValueError. In the fast
        code they are different routes to one point, and here all take the same route.

        >>> from lanecurve.reference.ristretto255 import BASE, IDENTITY, double_mul_base_vartime
        >>> five = (5).to_bytes(32, "little")
        >>> double_mul_base_vartime(five, five, -BASE) == IDENTITY
        True
        """
        _bytes.check_option("strategy", strategy, _STRATEGIES)
        return self.double_mul_vartime(a, self.base, b, Q)

    def msm_vartime(self, a: Iterable[bytes], P: Iterable[E]) -> E:
        """The sum of a[i] * P[i]. Raises ValueError for unequal lengths, a bad scalar or a poisoned point.

        >>> from lanecurve.reference.ristretto255 import BASE, msm_vartime, mul_base
        >>> one, two, three = (n.to_bytes(32, "little") for n in (1, 2, 3))
        >>> msm_vartime([one, two], [BASE, BASE]) == mul_base(three)
        True
        """
        scalars = [_scalar(f"row {row} of a", value) for row, value in enumerate(a)]
        points = self._unwrap_all(P)
        if len(scalars) != len(points):
            raise ValueError(f"a has {len(scalars)} rows but P has {len(points)}")
        return self._element(_curve.combine(zip(scalars, points, strict=True)))

    def sum(self, P: Iterable[E], *, groups: Iterable[int] | None = None) -> E | list[E]:
        """The sum of the points; or, given a label for each, a list of the sums for labels 0 to the largest.

        Raises ValueError for a poisoned point, a label outside 0 to 2^32 - 1, or unequal lengths.

        >>> from lanecurve.reference.ristretto255 import BASE, IDENTITY, sum
        >>> sum([BASE, BASE, BASE], groups=[2, 0, 2]) == [BASE, IDENTITY, BASE + BASE]
        True
        """
        points = self._unwrap_all(P)
        if groups is None:
            return self._element(_curve.combine((1, point) for point in points))
        labels = [operator.index(label) for label in groups]
        if len(labels) != len(points):
            raise ValueError(f"groups has {len(labels)} rows but P has {len(points)}")
        if min(labels, default=0) < 0:
            raise ValueError(f"groups must not be negative, got {min(labels)}")
        if max(labels, default=0) >= 2**32:
            raise ValueError(f"groups must be below 2^32, got {max(labels)}")
        totals = [self.identity] * (max(labels, default=-1) + 1)
        for label, point in zip(labels, points, strict=True):
            totals[label] += self._element(point)
        return totals

    def equals_vartime(self, Q: E, terms: Iterable[tuple[bytes, E]]) -> bool:
        """Whether Q is the sum of a * P over the terms (a, P). False if any point is poisoned.

        >>> from lanecurve.reference.ristretto255 import BASE, equals_vartime
        >>> equals_vartime(BASE + BASE, [((2).to_bytes(32, "little"), BASE)])
        True
        """
        return self._combine((1, Q)) == self._combine(*((_scalar("a", a), P) for a, P in terms))

    def small_log_vartime(self, P: E, *, below: int) -> Checked:
        """`Checked(k, True)` with P = k * BASE and 0 <= k < `below`, or else `Checked(-1, False)`.

        It lists the first m multiples of BASE, and subtracts m * BASE from P until it meets one of them.

        >>> from lanecurve.reference.ristretto255 import BASE, small_log_vartime
        >>> tuple(small_log_vartime(BASE + BASE, below=3)), tuple(small_log_vartime(BASE + BASE, below=2))
        ((2, True), (-1, False))
        """
        if not 1 <= below <= 2**48:
            raise ValueError("below must be from 1 to 2^48")
        if self._unwrap(P) is None:
            return Checked(-1, False)
        m = math.isqrt(below)
        listed, multiple = {}, self.identity
        for j in range(m):
            listed[multiple.encode()] = j
            multiple += self.base
        for start in range(0, below, m):
            if (k := start + listed.get(P.encode(), below)) < below:
                return Checked(k, True)
            P -= multiple
        return Checked(-1, False)
