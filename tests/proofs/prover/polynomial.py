"""Polynomials with integer coefficients, in unknowns that are numbered from 0."""

from __future__ import annotations

from collections.abc import Iterable

# The unknowns of a product, in order. The constant term has none.
Monomial = tuple[int, ...]


class Polynomial:
    """Immutable. `terms` holds the coefficients that are not zero."""

    def __init__(self, terms: Iterable[tuple[Monomial, int]] = ()) -> None:
        sums: dict[Monomial, int] = {}
        for monomial, coefficient in terms:
            sums[monomial] = sums.get(monomial, 0) + coefficient
        self.terms = {monomial: coefficient for monomial, coefficient in sums.items() if coefficient}

    @staticmethod
    def of(value: Polynomial | int) -> Polynomial:
        return value if isinstance(value, Polynomial) else Polynomial([((), value)])

    def unknowns(self) -> set[int]:
        return {unknown for monomial in self.terms for unknown in monomial}

    def constant_term(self) -> int:
        return self.terms.get((), 0)

    def substitute(self, unknown: int, value: Polynomial | int) -> Polynomial:
        terms: list[tuple[Monomial, int]] = []
        for monomial, coefficient in self.terms.items():
            if unknown in monomial:
                term = Polynomial([(tuple(other for other in monomial if other != unknown), coefficient)])
                for _ in range(monomial.count(unknown)):
                    term *= value
                terms += term.terms.items()
            else:
                terms.append((monomial, coefficient))
        return Polynomial(terms)

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return Polynomial([*self.terms.items(), *Polynomial.of(other).terms.items()])

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        if isinstance(other, int):
            return Polynomial((monomial, a * other) for monomial, a in self.terms.items())
        return Polynomial(
            (tuple(sorted(left + right)), a * b)
            for left, a in self.terms.items()
            for right, b in other.terms.items()
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Polynomial:
        return self * -1

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self + -other

    def __rsub__(self, other: int) -> Polynomial:
        return -self + other

    def __mod__(self, modulus: int) -> Polynomial:
        """Reduces each coefficient."""
        return Polynomial((monomial, a % modulus) for monomial, a in self.terms.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))
