"""Proves bounds and congruences of polynomials, in unknowns that are whole numbers within known ranges.

Carries are the heart of it. To split x at bit k is to add two unknowns, with x = low + 2^k high and low below
2^k. Their ranges give the bounds. For a congruence each low part is replaced by x - 2^k high, and then every
carry that went to the right place cancels.

Some steps need the value of a single bit, such as whether to subtract p. The proof then goes case by case.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import gcd, log2, prod

from .errors import Unproved
from .polynomial import Monomial, Polynomial
from .simplex import Fact, contradiction

# An unknown with more values than this is not taken case by case.
_MOST_VALUES = 4
_MOST_CASES = 500


class _Impossible(Exception):
    """No input leads to this case."""


def for_every_case(prove: Callable[[Case], None]) -> None:
    """Runs the proof afresh for each combination of the values that it chooses."""
    waiting: list[list[int]] = [[]]
    possible = False
    for _ in range(_MOST_CASES):
        try:
            prove(Case(waiting.pop(), waiting))
            possible = True
        except _Impossible:
            pass
        if not waiting:
            if not possible:
                raise Unproved("the assumptions contradict each other")
            return
    raise Unproved("there are too many cases")


class Case:
    def __init__(self, choices: list[int], other_cases: list[list[int]]) -> None:
        self._choices, self._other_cases = choices, other_cases
        self._choices_used = 0
        self._ranges: list[tuple[int, int]] = []  # of each unknown; none is negative
        self._definitions: dict[int, Polynomial] = {}  # each in earlier unknowns
        self._facts: list[Fact] = []
        self._splits: dict[Polynomial, tuple[int, Polynomial, Polynomial]] = {}

    def unknown(self, most: int) -> Polynomial:
        """Any whole number from 0 to `most`."""
        self._ranges.append((0, most))
        return Polynomial([((len(self._ranges) - 1,), 1)])

    def assume(self, value: Polynomial, least: int, most: int) -> None:
        self._facts.append((value, least, most))

    def name(self, value: Polynomial, most: int) -> Polynomial:
        """An unknown that equals the value, which the caller knows to be from 0 to `most`."""
        self._definitions[len(self._ranges)] = value
        named = self.unknown(most)
        self.assume(value - named, 0, 0)
        return named

    def span(self, value: Polynomial) -> tuple[int, int]:
        """Bounds from the ranges of the unknowns alone."""
        least = most = 0
        for monomial, coefficient in value.terms.items():
            low, high = self._monomial_span(monomial)
            least += coefficient * (low if coefficient > 0 else high)
            most += coefficient * (high if coefficient > 0 else low)
        return least, most

    def _monomial_span(self, monomial: Monomial) -> tuple[int, int]:
        return prod(self._ranges[x][0] for x in monomial), prod(self._ranges[x][1] for x in monomial)

    def _count_values(self, unknown: int) -> int:
        low, high = self._ranges[unknown]
        return high - low + 1

    def _simplified(self, value: Polynomial) -> Polynomial:
        """Puts in the values of the unknowns that have only one."""
        for unknown in value.unknowns():
            if self._count_values(unknown) == 1:
                value = value.substitute(unknown, self._ranges[unknown][0])
        return value

    def depends_on_one_bit(self, value: Polynomial) -> bool:
        return [self._count_values(unknown) for unknown in self._simplified(value).unknowns()] == [2]

    # Splitting

    def split(self, value: Polynomial, k: int) -> tuple[Polynomial, Polynomial]:
        """(low, high), with value = low + 2^k high and 0 <= low < 2^k.

        New unknowns are the last resort. Each rule before that keeps a link that they would hide."""
        least, most = self.span(value)
        if least >> k == most >> k:
            return value - (least >> k << k), Polynomial.of(least >> k)
        if value not in self._splits:
            self._splits[value] = k, *self._split_first(value, k)
        return self._split_again(value, k)

    def _split_first(self, value: Polynomial, k: int) -> tuple[Polynomial, Polynomial]:
        if self.depends_on_one_bit(value):
            return self._split_two_values(self._simplified(value), k)
        multiples = Polynomial((x, a >> k) for x, a in value.terms.items() if a % 2**k == 0)
        if multiples.terms:
            low, high = self.split(value - multiples * 2**k, k)
            return low, high + multiples
        if zeros := trailing_zeros(value):  # fewer than k, as 2^k divides no coefficient
            low, high = self.split(Polynomial((x, a >> zeros) for x, a in value.terms.items()), k - zeros)
            return low * 2**zeros, high
        least, most = self.span(value)
        high = self.unknown((most >> k) - (least >> k)) + (least >> k)
        return self.name(value - high * 2**k, 2**k - 1), high

    def _split_again(self, value: Polynomial, k: int) -> tuple[Polynomial, Polynomial]:
        """Splits one of the two parts that the value already has."""
        earlier, low, high = self._splits[value]
        if k == earlier:
            return low, high
        if k < earlier:
            bottom, middle = self.split(low, k)
            return bottom, middle + high * 2 ** (earlier - k)
        middle, top = self.split(high, k - earlier)
        return low + middle * 2**earlier, top

    def _split_two_values(self, value: Polynomial, k: int) -> tuple[Polynomial, Polynomial]:
        """Any function of one bit is a straight line through its two values."""
        (unknown,) = value.unknowns()
        first, second = self._ranges[unknown]
        bit = Polynomial([((unknown,), 1)]) - first
        clear, set_ = (value.substitute(unknown, x).constant_term() for x in (first, second))
        low = clear % 2**k + bit * (set_ % 2**k - clear % 2**k)
        return low, (clear >> k) + bit * ((set_ >> k) - (clear >> k))

    # Going case by case

    def choose(self, value: Polynomial) -> int:
        """What the value is in this case. Each other possibility becomes a case of its own."""
        for unknown in sorted(value.unknowns()):
            if self._count_values(unknown) > _MOST_VALUES:
                raise Unproved("a mask or a flag may have many values")
            self._fix(unknown)
        return self.span(value)[0]

    def _fix(self, unknown: int) -> None:
        low, high = self._ranges[unknown]
        if low == high:
            return
        is_new = self._choices_used == len(self._choices)
        if is_new:
            self._other_cases += [[*self._choices, other] for other in range(low + 1, high + 1)]
            self._choices.append(low)
        chosen = self._choices[self._choices_used]
        self._choices_used += 1
        self._ranges[unknown] = chosen, chosen
        # An earlier run has already tried every choice but the last.
        if self._choices_used == len(self._choices) and self._contradictory(self._facts):
            raise _Impossible

    def _few_valued(self, unknowns: Iterable[int]) -> list[int]:
        return sorted(unknown for unknown in unknowns if 1 < self._count_values(unknown) <= _MOST_VALUES)

    def _contradictory(self, facts: list[Fact]) -> bool:
        """Whether some weighted sum of the facts says that a value lies outside its own span."""
        weights = contradiction(facts, self._monomial_span)
        if weights is None:
            return False
        total, least, most = Polynomial(), 0, 0
        for weight, (value, low, high) in zip(weights, facts, strict=True):
            if weight:
                total += value * weight
                least += min(weight * low, weight * high)
                most += max(weight * low, weight * high)
        low, high = self.span(total)
        return high < least or most < low

    # Proving

    def at_most(self, value: Polynomial, limit: int, what: str = "a value") -> None:
        while (most := self.span(value)[1]) > limit:
            if self._contradictory([*self._facts, (value, limit + 1, most)]):
                return
            bits = self._few_valued(range(len(self._ranges)))
            if not bits:
                raise Unproved(f"{what} may exceed its bound: {_size(most)} is above {_size(limit)}")
            self._fix(bits[-1])

    def at_least(self, value: Polynomial, limit: int) -> None:
        self.at_most(-value, -limit)

    def equal(self, a: Polynomial, b: Polynomial | int) -> None:
        if self._expanded(a - b).terms:
            try:
                self.at_most(a - b, 0)
                self.at_least(a - b, 0)
            except Unproved:
                raise Unproved("the result may differ from the right value") from None

    def congruent(self, a: Polynomial, b: Polynomial | int, modulus: int) -> None:
        difference = self._expanded(a - b)
        while (rest := self._simplified(difference) % modulus).terms:
            # Any other bit may still show that this case is impossible.
            carries = self._few_valued(rest.unknowns()) or self._few_valued(range(len(self._ranges)))
            if not carries:
                raise Unproved("the result may differ from the right residue")
            self._fix(carries[0])

    def _expanded(self, value: Polynomial) -> Polynomial:
        """The same value in inputs and high parts alone."""
        while defined := value.unknowns() & self._definitions.keys():
            value = value.substitute(max(defined), self._definitions[max(defined)])
        return value


def trailing_zeros(value: Polynomial) -> int:
    """How many low bits are zero in every coefficient. The value must not be 0."""
    common = gcd(*value.terms.values())
    return (common & -common).bit_length() - 1


def _size(number: int) -> str:
    return f"2^{log2(number):.3f}" if number > 1000 else str(number)
