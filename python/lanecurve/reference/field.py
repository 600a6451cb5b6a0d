"""Integers modulo p = 2^255 - 19 in plain Python, one at a time. **Not constant time**: use no real secret.

A formula written for `lanecurve.field` runs here unchanged on a single value. Flags are Python's bools, so
combine them with `&`, `|` and `^`, never with `~`.

>>> x = from_ints(3)
>>> to_ints((x**2 - 1) / (x + 1))
2
"""

from __future__ import annotations

import operator
import secrets
from collections.abc import Callable
from typing import NoReturn

from lanecurve.reference import _bytes, _field
from lanecurve.reference._field import P
from lanecurve.reference._results import Checked

__all__ = ["Elements", "decode", "from_ints", "random", "sqrt_ratio", "to_ints", "where"]


class Elements:
    """One element, with `+`, `-`, `*`, `/`, `**` and `==`. An operand may also be an integer.

    It has *failed* if it could not be decoded, was divided by 0, or was computed from one that failed.
    """

    def __init__(self, value: int | None) -> None:
        self._value = None if value is None else value % P

    @property
    def ok(self) -> bool:
        """False if the element has failed."""
        return self._value is not None

    def encode(self) -> bytes:
        """The element's one encoding: 32 little-endian bytes. Raises ValueError if it has failed."""
        if self._value is None:
            raise ValueError("cannot encode an element that comes from a failed decoding or a division by 0")
        return _bytes.from_int(self._value)

    def is_negative(self) -> bool:
        """Whether the element, taken from 0 to p - 1, is odd. False if it has failed."""
        return self._value is not None and _field.is_negative(self._value)

    def _combine(self, operation: Callable[[int, int], int], other: Elements | int) -> Elements:
        a, b = self._value, to_ints(other)
        return Elements(None if a is None or b is None else operation(a, b))

    def __add__(self, other: Elements | int) -> Elements:
        return self._combine(operator.add, other)

    def __sub__(self, other: Elements | int) -> Elements:
        return self._combine(operator.sub, other)

    def __mul__(self, other: Elements | int) -> Elements:
        return self._combine(operator.mul, other)

    def __truediv__(self, other: Elements | int) -> Elements:
        return self * Elements(to_ints(other)) ** -1

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: int) -> Elements:
        return -self + other

    def __rtruediv__(self, other: int) -> Elements:
        return self**-1 * other

    def __neg__(self) -> Elements:
        return self * -1

    def __pow__(self, exponent: int) -> Elements:
        k = operator.index(exponent)
        if self._value is None or (self._value == 0 and k < 0):
            return Elements(None)
        return Elements(pow(self._value, k, P))

    def __eq__(self, other: object) -> bool:
        """A failed element equals nothing, not even itself."""
        if not isinstance(other, Elements | int):
            return NotImplemented
        return self.ok and self._value == to_ints(other)

    def __bool__(self) -> NoReturn:
        raise TypeError("an element is neither true nor false: test x == 0")

    def __repr__(self) -> str:
        return f"<field element{'' if self.ok else ', failed'}>"


def from_ints(integer: int) -> Elements:
    """An integer of any size and sign, modulo p.

    >>> to_ints(from_ints(2**255))
    19
    """
    return Elements(operator.index(integer))


def to_ints(x: Elements | int) -> int | None:
    """The element as an integer from 0 to p - 1, or None if it has failed.

    >>> to_ints(1 / from_ints(0)) is None
    True
    """
    return (x if isinstance(x, Elements) else from_ints(x))._value


def random() -> Elements:
    """A uniform element from the operating system's randomness.

    >>> random().ok
    True
    """
    return Elements(secrets.randbelow(P))


def decode(encoding: bytes | None) -> Checked:
    """`Checked(value, ok)` for 32 little-endian bytes. None, another length or a value from p up fails.

    >>> decode(bytes(32)).ok, decode(b"\\xff" * 32).ok
    (True, False)
    """
    data = _bytes.untrusted("encoding", encoding, 32)
    element = Elements(None if data is None or _bytes.to_int(data) >= P else _bytes.to_int(data))
    return Checked(element, element.ok)


def sqrt_ratio(u: Elements | int, v: Elements | int) -> tuple[bool, Elements]:
    """Whether u / v is a square, and the root that is not negative: of u / v, or else of sqrt(-1) * u / v.

    If u is 0 the result is (True, 0), and if only v is, (False, 0).

    >>> was_square, root = sqrt_ratio(36, 9)
    >>> was_square, to_ints(root)
    (True, 2)
    """
    top, bottom = to_ints(u), to_ints(v)
    if top is None or bottom is None:
        return False, Elements(None)
    was_square, root = _field.sqrt_ratio(top, bottom)
    return was_square, Elements(root)


def where(mask: bool, x: Elements | int, y: Elements | int) -> Elements:
    """x if `mask` is True, and y if it is False. Anything else, such as `~True`, raises TypeError.

    >>> to_ints(where(False, 1, 2))
    2
    """
    if mask not in (True, False):
        raise TypeError(f"mask must be True or False, got {type(mask).__name__}")
    return Elements(to_ints(x if mask else y))
