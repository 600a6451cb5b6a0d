"""Limb-sliced arithmetic modulo p = 2^255 - 19, on NumPy lanes. **Not constant time**: use no real secret.

A 255-bit number fits no register, so it is cut into *limbs*. *Limb-slicing* puts limb i of several unrelated
numbers side by side in one vector, a number to each *lane*. Here a vector is a row of an array, so every
NumPy operation on a row stands for one SIMD instruction, and no lane ever looks at another.

Limbs are narrower than their words, and the spare bits let sums skip their carries. Whether a word can
overflow must be known for all inputs, not just those tried, so each limb also has a worst-case *bound*.

| radix | limbs | multiplier    | suits                                                            |
|-------|-------|---------------|------------------------------------------------------------------|
| 51    | 5     | 64 to 128 bit | a CPU's serial multiplier: 25 products                           |
| 25.5  | 10    | 32 to 64 bit  | a vector multiplier: 100 products, with room to spare            |
| 29    | 9     | 32 to 64 bit  | a vector multiplier: 81 products, but more carries               |

A product has three stages, which can be taken one at a time:

>>> a = Limbs.from_ints([2**200 + 1, 3], radix=29)
>>> a.values.shape
(9, 2)
>>> columns = a.columns(a)
>>> len(columns.values), round(min(columns.headroom), 1)
(17, 2.8)
>>> columns.fold().carry().to_ints() == [(2**200 + 1) ** 2 % (2**255 - 19), 9]
True

This models the method, not the compiled code, which is free to place its carries elsewhere.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lanecurve.reference import _bytes, _curve, _field

__all__ = ["Limbs", "ladder_step", "swap", "x25519"]

_LIMB_COUNTS = {51: 5, 25.5: 10, 29: 9}


def _position(radix: float, index: int) -> int:
    """Limb `index` counts units of 2 to this power. Radix 25.5 alternates limbs of 26 and 25 bits."""
    return math.ceil(radix * index)


def _width(radix: float, index: int) -> int:
    return _position(radix, index + 1) - _position(radix, index)


def _cut(radix: float, n: int) -> list[int]:
    return [(n >> _position(radix, i)) % 2 ** _width(radix, i) for i in range(_LIMB_COUNTS[radix])]


def _wrap(radix: float) -> int:
    """What one unit just past the top limb is worth: 2^255 is 19, and in radix 29, 2^261 is 1216."""
    return pow(2, _position(radix, _LIMB_COUNTS[radix]), _field.P)


@dataclass(frozen=True, eq=False, repr=False)
class Limbs:
    """One number modulo p in each lane. Make it with `from_ints`; every operation gives a new one.

    `values[i, lane]` is limb i, and `bounds[i]` the most that it could be, whatever the lanes started with.
    `a + b`, `a - b` and `a * 121665` leave their carries for later, and `a * b` carries. An operation raises
    OverflowError if it *could* overflow a word, and ValueError if the radixes or numbers of lanes differ.

    >>> a = Limbs.from_ints([5, 7], radix=51)
    >>> (a * a - a).to_ints()
    [20, 42]
    """

    radix: float
    values: NDArray[Any]  # uint64, but Python integers in radix 51, since NumPy has no 128-bit type
    bounds: tuple[int, ...]

    def __post_init__(self) -> None:
        self._require_room(self.word_bits, "word")

    def __eq__(self, other: object) -> bool:
        """Whether every lane holds the same number modulo p, however it is cut into limbs and carried.

        >>> Limbs.from_ints([2**28, 1]) * 2 == Limbs.from_ints([2**29, 2], radix=51)
        True
        """
        return self.to_ints() == other.to_ints() if isinstance(other, Limbs) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self.to_ints()))

    def __repr__(self) -> str:
        count, lanes = self.values.shape
        room = min(self.headroom)
        return f"<{count} limbs x {lanes} lanes, radix 2^{self.radix}, {room:.1f} bits of headroom>"

    @classmethod
    def from_ints(cls, numbers: Iterable[int], *, radix: float = 29) -> Limbs:
        """One lane for each integer, reduced modulo p. Raises ValueError unless `radix` is 51, 25.5 or 29.

        >>> Limbs.from_ints([2**51 + 7], radix=51).values[:, 0].tolist()
        [7, 1, 0, 0, 0]
        """
        if radix not in _LIMB_COUNTS:
            raise ValueError(f"radix must be 51, 25.5 or 29, got {radix!r}")
        count = _LIMB_COUNTS[radix]
        lanes = [_cut(radix, operator.index(n) % _field.P) for n in numbers]
        values = np.array(lanes, object if radix == 51 else np.uint64).reshape(-1, count).T.copy()
        return cls(radix, values, tuple(2 ** _width(radix, i) - 1 for i in range(count)))

    def to_ints(self) -> list[int]:
        """Each lane's number, from 0 to p - 1, whether or not its limbs have been carried.

        >>> Limbs.from_ints([-1]).to_ints() == [2**255 - 20]
        True
        """
        return [self._join(lane) % _field.P for lane in self.values.T.tolist()]

    @property
    def positions(self) -> tuple[int, ...]:
        """Limb i counts units of 2^positions[i]."""
        return tuple(_position(self.radix, i) for i in range(len(self.bounds)))

    @property
    def word_bits(self) -> int:
        """The size of the word that holds a limb or a column sum. The multiplier reads half as many bits."""
        return 128 if self.radix == 51 else 64

    @property
    def headroom(self) -> tuple[float, ...]:
        """For each limb, the bits of its word that are free even in the worst case."""
        return tuple(self.word_bits - math.log2(bound + 1) for bound in self.bounds)

    def __add__(self, other: Limbs) -> Limbs:
        self._require_like(other)
        return Limbs(
            self.radix, self.values + other.values, tuple(map(operator.add, self.bounds, other.bounds))
        )

    def __sub__(self, other: Limbs) -> Limbs:
        """Words are unsigned, so first add a multiple of p whose every limb is at least the other's bound."""
        self._require_like(other)
        padding = list(other.bounds)
        for i, limb in enumerate(_cut(self.radix, -self._join(padding) % _field.P)):
            padding[i] += limb
        # Checked before the words are made, since the padding itself may not fit one.
        result = Limbs(self.radix, self.values.copy(), tuple(map(operator.add, self.bounds, padding)))
        result.values[:] += self._words(padding)[:, None] - other.values
        return result

    def __mul__(self, other: Limbs | int) -> Limbs:
        if isinstance(other, Limbs):
            return self.columns(other).fold().carry()
        factor, half = operator.index(other), self.word_bits // 2
        if not 0 <= factor < 2**half:
            raise ValueError(f"a constant must be from 0 to 2^{half} - 1; use Limbs.from_ints for others")
        self._require_room(half, "multiplier")
        return Limbs(self.radix, self.values * self._words([factor]), tuple(b * factor for b in self.bounds))

    def columns(self, other: Limbs) -> Limbs:
        """The schoolbook product, with no carries: of its 2n - 1 limbs, limb k sums a[i] b[j] for i + j = k.

        Raises OverflowError if a limb could be too wide for the multiplier, or a column for its word.

        >>> a = Limbs.from_ints([2 + (3 << 51)], radix=51)
        >>> a.columns(a).values[:4, 0].tolist()
        [4, 12, 9, 0]
        """
        self._require_like(other)
        for factor in (self, other):
            factor._require_folded()
            factor._require_room(self.word_bits // 2, "multiplier")
        count = len(self.bounds)
        values = np.zeros((2 * count - 1, self.values.shape[1]), self.values.dtype)
        bounds = [0] * len(values)
        at = [_position(self.radix, k) for k in range(len(values))]
        for i in range(count):
            # In radix 25.5 two odd limbs each sit half a bit high, so their product counts double.
            scales = [2 ** (at[i] + at[j] - at[i + j]) for j in range(count)]
            values[i : i + count] += self.values[i] * other.values * self._words(scales)[:, None]
            for j in range(count):
                bounds[i + j] += self.bounds[i] * other.bounds[j] * scales[j]
        return Limbs(self.radix, values, tuple(bounds))

    def fold(self) -> Limbs:
        """Bring 2n - 1 columns down to n: as 2^255 = 19, add a multiple of the upper half to the lower.

        In radix 29 the multiple is 1216, for which the columns have no room until the upper ones are carried.
        Raises OverflowError if a sum could overflow.

        >>> a = Limbs.from_ints([2**204], radix=51)
        >>> a.columns(Limbs.from_ints([2**51], radix=51)).fold().values[:, 0].tolist()
        [19, 0, 0, 0, 0]
        """
        count, wrap = _LIMB_COUNTS[self.radix], _wrap(self.radix)
        if len(self.bounds) == count:
            return self
        wide = Limbs(self.radix, np.vstack([self.values, np.zeros_like(self.values[:1])]), (*self.bounds, 0))
        if self.radix == 29:
            for index in range(count, 2 * count - 1):
                wide = wide._carry_from(index)
        values = wide.values[:count] + self._words([wrap]) * wide.values[count:]
        bounds = (wide.bounds[i] + wrap * wide.bounds[count + i] for i in range(count))
        return Limbs(self.radix, values, tuple(bounds))

    def carry_steps(self) -> Iterator[Limbs]:
        """Yield the same numbers after each of the n + 1 steps of `carry`.

        Each limb in turn hands its excess bits to the next. The top limb's go round to the bottom one, which
        is then carried once more. Raises ValueError for columns that have not been folded.

        >>> sums = Limbs.from_ints([2**51 - 1], radix=51) * 2
        >>> sums.values[:2, 0].tolist(), next(sums.carry_steps()).values[:2, 0].tolist()
        ([4503599627370494, 0], [2251799813685246, 1])
        """
        self._require_folded()
        current = self
        for index in (*range(len(self.bounds)), 0):
            current = current._carry_from(index)
            yield current

    def carry(self) -> Limbs:
        """The same numbers, with each limb back to its own width; limb 1 may stay a little over.

        >>> a = Limbs.from_ints([1]) * 1000
        >>> round(min(a.headroom)), round(min(a.carry().headroom))
        (25, 35)
        """
        *_, last = self.carry_steps()
        return last

    def _carry_from(self, index: int) -> Limbs:
        values, bounds = self.values.copy(), list(self.bounds)
        width = _width(self.radix, index)
        mask = 2**width - 1
        target, worth = (index + 1, 1) if index + 1 < len(bounds) else (0, _wrap(self.radix))
        values[target] += (values[index] >> width) * worth
        values[index] &= mask
        bounds[target] += (bounds[index] >> width) * worth
        bounds[index] = min(bounds[index], mask)
        return Limbs(self.radix, values, tuple(bounds))

    def _join(self, limbs: Sequence[int]) -> int:
        return sum(limb << position for limb, position in zip(limbs, self.positions, strict=True))

    def _words(self, numbers: Sequence[int]) -> NDArray[Any]:
        return np.array(numbers, self.values.dtype)

    def _require_room(self, bits: int, place: str) -> None:
        if (worst := max(self.bounds)) >> bits:
            raise OverflowError(
                f"limb {self.bounds.index(worst)} could need {worst.bit_length()} bits, "
                f"but the {place} has {bits}: carry earlier"
            )

    def _require_folded(self) -> None:
        if len(self.bounds) != _LIMB_COUNTS[self.radix]:
            raise ValueError("these are the columns of a product: fold them first")

    def _require_like(self, other: Limbs) -> None:
        if not isinstance(other, Limbs):
            raise TypeError(f"expected Limbs, got {type(other).__name__}")
        if (self.radix, self.values.shape) != (other.radix, other.values.shape):
            raise ValueError(f"cannot combine {self!r} with {other!r}")


def swap(bits: ArrayLike, a: Limbs, b: Limbs) -> tuple[Limbs, Limbs]:
    """Exchange a and b in the lanes whose bit is 1. Lanes cannot branch apart, so this masks.

    Raises ValueError unless `bits` has a 0 or 1 for each lane.

    >>> [x.to_ints() for x in swap([0, 1], Limbs.from_ints([1, 2]), Limbs.from_ints([3, 4]))]
    [[1, 4], [3, 2]]
    """
    a._require_like(b)
    flags = np.asarray(bits)
    if flags.shape != a.values.shape[1:] or not ((flags == 0) | (flags == 1)).all():
        raise ValueError(f"bits must hold a 0 or 1 for each of {a.values.shape[1]} lanes")
    mask = a._words([0, 2**a.word_bits - 1])[flags.astype(int)]
    difference = (a.values ^ b.values) & mask
    bounds = tuple(map(max, a.bounds, b.bounds))
    return Limbs(a.radix, a.values ^ difference, bounds), Limbs(a.radix, b.values ^ difference, bounds)


def ladder_step(u: Limbs, x2: Limbs, z2: Limbs, x3: Limbs, z3: Limbs) -> tuple[Limbs, Limbs, Limbs, Limbs]:
    """One step of X25519: from P = x2/z2 and Q = x3/z3, whose difference is u, the x and z of 2P and P + Q.

    The arguments must be carried, as the results are, or this may raise OverflowError.

    >>> nine, one, zero = (Limbs.from_ints([n]) for n in (9, 1, 0))
    >>> [x.to_ints() for x in ladder_step(nine, one, zero, nine, one)]  # the identity, and 324/36 = 9
    [[1], [0], [324], [36]]
    """

    def minus(a: Limbs, b: Limbs) -> Limbs:
        # A difference grows by its padding, and only radix 29 has no room to square that.
        return (a - b).carry() if a.radix == 29 else a - b

    p_plus, p_minus = x2 + z2, minus(x2, z2)
    plus_squared, minus_squared = p_plus * p_plus, p_minus * p_minus
    gap = minus(plus_squared, minus_squared)
    left, right = minus(x3, z3) * p_plus, (x3 + z3) * p_minus
    total, difference = left + right, minus(left, right)
    return (
        plus_squared * minus_squared,
        gap * (plus_squared + gap * 121665).carry(),
        total * total,
        u * (difference * difference),
    )


def x25519(scalars: Iterable[bytes], points: Iterable[bytes], *, radix: float = 29) -> list[bytes]:
    """X25519 of each 32-byte scalar and point, one pair to a lane; the last division uses plain integers.

    A hundred lanes need no more array operations than one does, which is why lanes win. Raises ValueError for
    a value of another length, or for unequal numbers of scalars and points.

    >>> nine = bytes([9]) + bytes(31)
    >>> x25519([nine], [nine], radix=51)[0].hex()[:16]
    '422c8e7a6227d7bc'
    """
    secrets = [_curve.clamp(_bytes.as_bytes("each scalar", scalar, 32)) for scalar in scalars]
    us = [_bytes.to_int(_bytes.as_bytes("each point", point, 32)) % 2**255 for point in points]
    if len(secrets) != len(us):
        raise ValueError(f"got {len(secrets)} scalars but {len(us)} points")
    u, one, zero = (Limbs.from_ints(lanes, radix=radix) for lanes in (us, [1] * len(us), [0] * len(us)))

    x2, z2, x3, z3 = one, zero, u, one
    for position in reversed(range(255)):
        # Undoing the last exchange and making the next are one exchange. Clamping cleared bit 0, so the
        # final step leaves none to undo.
        bits = [((n >> position) ^ (n >> (position + 1))) & 1 for n in secrets]
        (x2, x3), (z2, z3) = swap(bits, x2, x3), swap(bits, z2, z3)
        x2, z2, x3, z3 = ladder_step(u, x2, z2, x3, z3)
    fractions = zip(x2.to_ints(), z2.to_ints(), strict=True)
    return [_bytes.from_int(x * _field.invert(z) % _field.P) for x, z in fractions]
