"""Asks the checked build which magnitudes a function accepts, and which it promises for the results.

So the magnitudes are not written down a second time. Whatever the checked build accepts is then proved of the
build that ships.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from .backend import Backend
from .calling import Magnitudes, call, unknown_words
from .claim import Claim, Constant, Form
from .prover import Gate, RangedMachine, Refused, Unproved

Range = tuple[int, int]


@dataclass(frozen=True)
class Contract:
    inputs: Magnitudes
    results: Magnitudes


@dataclass(frozen=True)
class Use:
    """One way to call a function. `same` gives for each operand the first that is the same object."""

    backend: Backend
    claim: Claim
    constants: Mapping[str, Constant]
    same: Mapping[str, str]


def contracts_of(use: Use) -> list[Contract]:
    """The contracts to prove. One is left out if another promises the same of larger inputs."""
    accepted = sorted(_accepted(use), key=lambda contract: -sum(_input_bounds(use, contract)))
    widest: list[Contract] = []
    for contract in accepted:
        if not any(_implies(use, wider, contract) for wider in widest):
            widest.append(contract)
    return widest


def _input_bounds(use: Use, contract: Contract) -> list[int]:
    return [
        most
        for name, magnitudes in contract.inputs.items()
        for magnitude in magnitudes
        for most in use.claim.operands[name].form.most(magnitude)
    ]


def _implies(use: Use, wider: Contract, contract: Contract) -> bool:
    bounds = zip(_input_bounds(use, contract), _input_bounds(use, wider), strict=True)
    return wider.results == contract.results and all(own <= theirs for own, theirs in bounds)


def _accepted(use: Use) -> Iterator[Contract]:
    forms = {name: operand.form for name, operand in use.claim.operands.items() if operand.is_read}
    factors = [name for name, form in forms.items() if form.is_factor]
    objects = {use.same[name]: form for name, form in forms.items() if not form.is_factor}
    limit = None
    for choice in product(*map(_magnitudes_to_try, objects.values())):
        chosen = dict(zip(objects, choice, strict=True))
        inputs = {name: chosen[use.same[name]] for name in forms if name not in factors}
        if factors:
            (factor,) = factors
            if limit is None:  # the first choice has the smallest magnitudes
                limit = _find_limit(use, inputs, factor)
            results = _promised_up_to(use, inputs, factor, limit)
            inputs[factor] = (limit,)
        else:
            results = _promised(use, inputs, {})
        if results is not None:
            yield Contract(inputs, results)


def _magnitudes_to_try(form: Form) -> list[tuple[int, ...]]:
    """The elements of an array all have the same magnitude, or all but one have the smallest. Every mixture
    would be thousands."""
    elements, (smallest, *larger) = range(form.count or 1), form.magnitudes
    alike = [(magnitude,) * len(elements) for magnitude in form.magnitudes]
    one_larger = [
        tuple(magnitude if element == odd else smallest for element in elements)
        for magnitude in larger
        for odd in elements
    ]
    return list(dict.fromkeys(alike + one_larger))


def _factor_lanes(use: Use, factor: str) -> list[Gate]:
    return list(unknown_words(use.claim, factor).values())


def _find_limit(use: Use, inputs: Magnitudes, factor: str) -> int:
    """The largest factor that is accepted, by bisection. `_promised_up_to` shows that it is the limit."""
    limit = 0
    for bit in reversed(range(use.claim.operands[factor].form.width)):
        larger = limit | 1 << bit
        if _promised(use, inputs, dict.fromkeys(_factor_lanes(use, factor), (larger, larger))) is not None:
            limit = larger
    return limit


def _promised_up_to(use: Use, inputs: Magnitudes, factor: str, limit: int) -> Magnitudes | None:
    """The one answer for all factors up to the limit. Any factor above it, in any lane, must be refused."""
    lanes, most = _factor_lanes(use, factor), 2 ** use.claim.operands[factor].form.width - 1
    for lane in lanes if limit < most else []:
        if _promised(use, inputs, {lane: (limit + 1, most)}) is not None:
            raise Unproved(f"the checked build accepts {factor} above {limit}, but not always")
    return _promised(use, inputs, dict.fromkeys(lanes, (0, limit)))


def _promised(use: Use, inputs: Magnitudes, ranges: Mapping[Gate, Range]) -> Magnitudes | None:
    """The magnitudes that the checked build records for the results, or None if it refuses the inputs."""
    machine = RangedMachine(use.backend.checked.module, ranges)
    try:
        results = call(machine, use.claim, use.constants, use.same, inputs).magnitudes
    except Refused:
        return None
    for name, magnitudes in results.items():
        for magnitude in set(magnitudes) - set(use.claim.operands[name].form.magnitudes):
            raise Unproved(f"a result has the magnitude {magnitude}, which no proof takes as an input")
    return results
