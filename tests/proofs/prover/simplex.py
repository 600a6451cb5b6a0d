"""Searches for a weighted sum of facts that cannot hold. `Case` checks the answer, so this is not trusted.

It is the simplex method for feasibility, as Dutertre and de Moura give it, in whole numbers. Each product of
unknowns counts as a variable of its own.
"""

from collections.abc import Callable, Sequence
from math import gcd

from .polynomial import Monomial, Polynomial

# A polynomial, with its least and its greatest value.
Fact = tuple[Polynomial, int, int]

_MOST_PIVOTS = 3000
# Greedy pivots are quick but may go round in a circle. After this many, Bland's rule takes over.
_GREEDY_PIVOTS = 300


def contradiction(facts: Sequence[Fact], span: Callable[[Monomial], tuple[int, int]]) -> list[int] | None:
    """A weight for each fact, or None if no contradiction was found."""
    # Variable i is the value of fact i, and the monomials follow. The terms of a row add up to zero.
    monomials = sorted({monomial for polynomial, _, _ in facts for monomial in polynomial.terms})
    number = {monomial: len(facts) + i for i, monomial in enumerate(monomials)}
    bounds = [(low, high) for _, low, high in facts] + [span(monomial) for monomial in monomials]
    rows = {
        i: {i: 1, **{number[monomial]: -a for monomial, a in polynomial.terms.items()}}
        for i, (polynomial, _, _) in enumerate(facts)
    }
    # A row is filed under the variable that it determines. Every other variable sits at one of its bounds.
    values = [low for low, _ in bounds]
    for pivots in range(_MOST_PIVOTS):
        for basic in sorted(rows):
            row = rows[basic]
            scaled = -sum(a * values[other] for other, a in row.items() if other != basic)
            low, high = bounds[basic]
            if not low * row[basic] <= scaled <= high * row[basic]:
                break
        else:
            return None
        must_rise = scaled < low * row[basic]
        room = {
            other: abs(a * (bounds[other][(a < 0) == must_rise] - values[other]))
            for other, a in row.items()
            if other != basic
        }
        helpful = [other for other in room if room[other]]
        if not helpful:
            return [row.get(i, 0) for i in range(len(facts))]
        values[basic] = low if must_rise else high
        _pivot(rows, basic, max(helpful, key=room.__getitem__) if pivots < _GREEDY_PIVOTS else min(helpful))
    return None


def _pivot(rows: dict[int, dict[int, int]], leaving: int, entering: int) -> None:
    """Makes the row of `leaving` determine `entering`, and removes that from the other rows."""
    row = rows.pop(leaving)
    if row[entering] < 0:
        row = {variable: -a for variable, a in row.items()}
    for basic, other in rows.items():
        if entering in other:
            combined = {variable: a * row[entering] for variable, a in other.items()}
            for variable, a in row.items():
                combined[variable] = combined.get(variable, 0) - a * other[entering]
            divisor = gcd(*combined.values())
            rows[basic] = {variable: a // divisor for variable, a in combined.items() if a}
    rows[entering] = row
