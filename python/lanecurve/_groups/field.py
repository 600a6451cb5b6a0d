"""`Elements`, a column of integers modulo p = 2^255 - 19, and the functions of `lanecurve.field`."""

import operator
from typing import Any, NoReturn, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import _columns, _native
from .._checks import chosen_rows, describe
from .._columns import common_count
from .._engine import Chunk, chunked, current_backend, random_rows, result
from .._types import Bytes, Checked, Flags
from .constants import FIELD_PRIME
from .field_lanes import ElementOperand, Lanes, computed, from_bytes, run
from .immutable import ImmutableColumn
from .integers import ints_of_rows, is_one_integer, rows_of_ints
from .operands import LIGHT_CHUNK, Mask, failed_in_any, flags_if_any, with_failed_rows_of

E = TypeVar("E", bound="Elements")
ElementsLike: TypeAlias = "Elements | Checked | int | np.integer[Any]"

# The time that a row takes, in products.
_INVERSION_COST = 4
_ROOT_COST = 256


class Elements(ImmutableColumn):
    """The base of `field.Elements`."""

    __slots__ = ("_lanes",)

    _noun = "element"
    _lanes: Lanes

    def __init__(self, *arguments: object) -> None:
        raise TypeError("Elements cannot be made directly: use field.from_ints, decode or random")

    @classmethod
    def _of(cls: type[E], count: int | None, lanes: Lanes, failed: Flags | None = None) -> E:
        """A count of None makes a single element."""
        elements = cls.__new__(cls)
        elements._count, elements._lanes = count, lanes
        elements._failed = None if failed is None else flags_if_any(failed)
        return elements

    @classmethod
    def _from_rows(cls: type[E], count: int | None, rows: Bytes, failed: Flags | None = None) -> E:
        """Read rows of 32 bytes, without their top bits."""
        return cls._of(count, from_bytes(rows)[0], failed)

    @classmethod
    def _decode(cls, encodings: object) -> Checked:
        column = _columns.untrusted("rows", encodings, 32)
        lanes, ok = from_bytes(_rows_of(column.count, column))
        return Checked(cls._of(column.count, lanes, ~ok), result(column.count, ok))

    def _encodings(self) -> Bytes:
        return self._lanes.encodings()

    @property
    def limbs(self) -> NDArray[np.uint64]:
        """A copy of the limbs as the current back end holds them, uint64 (vectors, limbs, lanes).

        Row r is `limbs[r // lanes, :, r % lanes]`, lowest limb first. The lanes past the last row repeat it.
        Limbs are not fully reduced, so equal elements may have different ones.
        """
        return self._lanes.sliced_for(current_backend()).limbs()

    def encode(self) -> Bytes:
        """Return each element's one encoding: 32 little-endian bytes, below p, as uint8 (n, 32).

        Raises ValueError, naming the rows, if any has failed.
        """
        operand("x", self).refuse_failed("encode")
        return result(self._count, self._encodings())

    def is_negative(self) -> Flags:
        """Return whether each element, taken from 0 to p - 1, is odd (RFC 9496). A failed row gives False."""
        odd = run(current_backend(), self._count, _native.field.are_negative, self._lanes)
        return _verdicts(self._count, odd, self._failed)

    @classmethod
    def _combine(cls: type[E], operation: _native.field.Operation, left: object, right: object) -> E:
        count, a, b = _pair(left, right)
        out, _ = computed(count, _native.field.combine, a.lanes, b.lanes, operation)
        return cls._of(count, out, failed_in_any(count, a, b))

    @classmethod
    def _inverse(cls: type[E], x: ElementOperand) -> E:
        out, invertible = computed(x.count, _native.field.invert, x.lanes, cost=_INVERSION_COST)
        return cls._of(x.count, out, ~invertible if x.failed is None else ~invertible | x.failed)

    def __add__(self: E, other: ElementsLike) -> E:
        return self._combine("add", self, other)

    def __radd__(self: E, other: ElementsLike) -> E:
        return self._combine("add", other, self)

    def __sub__(self: E, other: ElementsLike) -> E:
        return self._combine("subtract", self, other)

    def __rsub__(self: E, other: ElementsLike) -> E:
        return self._combine("subtract", other, self)

    def __mul__(self: E, other: ElementsLike) -> E:
        return self._combine("multiply", self, other)

    def __rmul__(self: E, other: ElementsLike) -> E:
        return self._combine("multiply", other, self)

    def __truediv__(self: E, other: ElementsLike) -> E:
        """A row whose divisor is 0 fails."""
        return self * self._inverse(operand("the right operand", other))

    def __rtruediv__(self: E, other: ElementsLike) -> E:
        return other * self**-1

    def __neg__(self: E) -> E:
        return 0 - self

    def __pow__(self: E, exponent: "int | np.integer[Any]") -> E:
        """One exponent for all rows, which is not kept secret. If it is negative, a row of 0 fails."""
        if not is_one_integer(exponent):
            raise TypeError(f"the exponent must be one integer, got {describe(exponent)}")
        k = operator.index(exponent)
        if k == 0:
            return self * 0 + 1
        base = self if k > 0 else self._inverse(operand("x", self))
        k = (abs(k) - 1) % (FIELD_PRIME - 1) + 1  # by Fermat; never 0, since a power of 0 must stay 0
        if k == 1:
            return base
        out, _ = computed(self._count, _native.field.power, base._lanes, k, cost=k.bit_length())
        return self._of(self._count, out, base._failed)

    def __eq__(self, other: object) -> Flags:  # type: ignore[override]
        """A flag for each row. A failed row equals nothing, not even itself."""
        # Any other value goes on to raise TypeError, as a plain False would look like a comparison's result.
        if other is None:
            return NotImplemented
        count, a, b = _pair(self, other)
        same = run(current_backend(), count, _native.field.are_equal, a.lanes, b.lanes)
        return _verdicts(count, same, failed_in_any(count, a, b))

    def __bool__(self) -> NoReturn:
        raise TypeError("Elements are neither true nor false: test len(x), or x == 0")

    def __getitem__(self: E, index: Any) -> E:
        """A single element for an integer; rows for a slice, a mask or an array of integers."""
        chosen, column = self._selection(index), self._lanes.sliced_for(current_backend())
        rows = chosen_rows(chosen, column.count)
        failed = None if self._failed is None else self._failed[rows]
        return self._of(None if isinstance(chosen, list) else len(rows), Lanes(column.take(rows)), failed)

    def __repr__(self) -> str:
        return f"<field.Elements: {self._summary('failed')}>"

    def __setstate__(self, state: object) -> None:
        self._lanes = self._unpickled(state, "field Elements")._lanes


def operand(name: str, value: object) -> ElementOperand:
    """Read an argument that must be elements, a `Checked` that holds some, or one integer."""
    elements = value.value if isinstance(value, Checked) else value
    if not isinstance(elements, Elements):
        if not is_one_integer(value):
            raise TypeError(
                f"{name} must be field Elements or one integer, got {describe(elements)}: "
                "field.from_ints reads columns of integers, and field.decode reads bytes"
            )
        elements = from_ints(Elements, value)
    failed = with_failed_rows_of(name, value, elements._count, elements._failed)
    return ElementOperand(name, elements._count, elements._lanes, failed)


def _pair(left: object, right: object) -> tuple[int | None, ElementOperand, ElementOperand]:
    a, b = operand("the left operand", left), operand("the right operand", right)
    return common_count(a, b), a, b


def _verdicts(count: int | None, flags: Flags, failed: Flags | None) -> Flags:
    return result(count, flags if failed is None else flags & ~failed)


def from_ints(cls: type[E], ints: object) -> E:
    return cls._from_rows(*rows_of_ints(ints, FIELD_PRIME))


def to_ints(value: object) -> list[int | None] | int | None:
    x = operand("x", value)
    return ints_of_rows(x.count, x.lanes.encodings(), x.failed)


def random(cls: type[E], count: int) -> E:
    """Of the 2^255 values drawn, 19 are p or more. That bias is below 2^-250."""
    return cls._from_rows(count, random_rows(count, 32))


@chunked(LIGHT_CHUNK, rows_per_thread=LIGHT_CHUNK)
def _rows_of(chunk: Chunk, column: _columns.Column) -> Bytes:
    """A missing row becomes 0xFF bytes, which are no encoding."""
    given = column.rows(chunk.start, chunk.stop)
    if given.present is None:
        return given.data
    return np.where(given.present[:, None], given.data, np.uint8(0xFF))


def sqrt_ratio(cls: type[E], top: object, bottom: object) -> tuple[Flags, E]:
    u, v = operand("u", top), operand("v", bottom)
    count = common_count(u, v)
    out, was_square = computed(count, _native.field.sqrt_ratio, u.lanes, v.lanes, cost=_ROOT_COST)
    failed = failed_in_any(count, u, v)
    return _verdicts(count, was_square, failed), cls._of(count, out, failed)


def where(cls: type[E], mask: object, if_true: object, if_false: object) -> E:
    chosen, x, y = Mask(mask), operand("x", if_true), operand("y", if_false)
    count = common_count(chosen, x, y)
    out, _ = computed(count, _native.field.select, x.lanes, y.lanes, chosen.flags)
    return cls._of(count, out, chosen.failed_among(count, x, y))
