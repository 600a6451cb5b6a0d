"""Proves one claim on one back end: for each constant, overlap of operands, magnitude and lane.

The magnitudes are not written down a second time. The checked build is run on each combination, and whatever
it accepts is proved of the build that ships, with the magnitude that it records for the result.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from types import SimpleNamespace
from typing import Any

from .backend import Backend
from .calling import Call, Place, call, places
from .claim import Claim, Constant, Form
from .prover import Case, Circuit, Polynomial, Refused, Unproved, circuit_of, evaluate, for_every_case

Magnitudes = dict[str, int]
# The magnitudes of the operands that are read, and those of the results.
Contract = tuple[Magnitudes, Magnitudes]

# Lanes, overlaps and back ends often lead to the very same problem, which is then proved once.
_proved: set[object] = set()


def prove(backend: Backend, claim: Claim) -> int:
    """Returns how many combinations were proved, or raises Unproved."""
    count = 0
    for choice in product(*(each.choices for each in claim.constants.values())):
        constants = dict(zip(claim.constants, choice, strict=True))
        where = dict[str, object](constants)
        try:
            contracts = _accepted(backend, claim, constants)
            for same in _overlaps(backend, claim) if contracts else ():
                where = {**constants, **{name: first for name, first in same.items() if name != first}}
                circuits = _circuits(claim, call(backend.shipped, claim, constants, same))
                for contract in _widest(contracts, same):
                    where |= {f"magnitude of {name}": size for name, size in contract[0].items() if size}
                    overlapping = len(set(same.values())) < len(same)
                    if overlapping and _promised(backend, claim, constants, contract[0], same) != contract[1]:
                        raise Unproved("the checked build records another magnitude when operands overlap")
                    for circuit in circuits:
                        _prove_circuit(claim, constants, circuit, contract)
                    count += 1
        except Unproved as error:
            details = ", ".join(f"{name} = {value}" for name, value in where.items())
            raise Unproved(f"{error} ({details})" if details else str(error)) from None
    if not count:
        raise Unproved("the checked build accepts no input")
    return count


def _promised(
    backend: Backend,
    claim: Claim,
    constants: Mapping[str, Constant],
    magnitudes: Magnitudes,
    same: Mapping[str, str] | None = None,
) -> Magnitudes | None:
    """The magnitudes that the checked build records for the results, or None if it refuses the inputs."""
    try:
        done = call(backend.checked, claim, constants, same or {x: x for x in claim.operands}, magnitudes)
    except Refused:
        return None
    for name, magnitude in done.magnitudes.items():
        if magnitude not in claim.operands[name].form.magnitudes:
            raise Unproved(f"a result has the magnitude {magnitude}, which no proof takes as an input")
    return done.magnitudes


def _accepted(backend: Backend, claim: Claim, constants: Mapping[str, Constant]) -> list[Contract]:
    """Every combination of magnitudes that the checked build accepts."""
    forms = {name: operand.form for name, operand in claim.operands.items() if operand.is_read}
    promised = partial(_promised, backend, claim, constants)
    contracts = []
    for choice in product(*(form.magnitudes for form in forms.values())):
        magnitudes = dict(zip(forms, choice, strict=True))
        if (results := promised(magnitudes)) is None:
            continue
        for name in (name for name, form in forms.items() if form.is_factor):
            for bit in reversed(range(forms[name].width)):  # finds the largest value that is accepted
                larger = {**magnitudes, name: magnitudes[name] | 1 << bit}
                if (answer := promised(larger)) is not None:
                    magnitudes, results = larger, answer
        contracts.append((magnitudes, results))
    return contracts


def _widest(contracts: list[Contract], same: Mapping[str, str]) -> list[Contract]:
    """Leaves out a contract if another promises the same of larger inputs. One object has one magnitude."""
    possible = [
        (inputs, results)
        for inputs, results in contracts
        if all(inputs[a] == inputs[b] for a in inputs for b in inputs if same[a] == same[b])
    ]
    widest: list[Contract] = []
    for inputs, results in sorted(possible, key=lambda contract: -sum(contract[0].values())):
        if not any(
            results == theirs and all(inputs[x] <= wider[x] for x in inputs) for wider, theirs in widest
        ):
            widest.append((inputs, results))
    return widest


def _overlaps(backend: Backend, claim: Claim) -> list[dict[str, str]]:
    """Each way in which operands may be the same object. It maps each to the first that it is the same as."""
    declared = backend.shipped.module.functions[claim.function].parameters
    restricted = {
        name for name, x in zip(claim.parameters, declared, strict=False) if "noalias" in x.attributes
    }

    def may_share(a: str, b: str) -> bool:
        first, second = claim.operands[a], claim.operands[b]
        written = first.is_written + second.is_written
        return (
            first.form == second.form
            and not first.form.by_value
            and not {a, b} & restricted
            and written <= (0 if claim.apart else 1)
        )

    ways: list[dict[str, str]] = [{}]
    for name in claim.operands:
        ways = [
            {**way, name: first}
            for way in ways
            for first in [name, *dict.fromkeys(way.values())]
            if all(may_share(name, other) for other in way if way[other] == first)
        ]
    return ways


def _lane_places(claim: Claim, form: Form, lane: int) -> list[Place]:
    """The words that a statement about this lane sees. All lanes share an operand that has only one."""
    return [place for place in places(form) if claim.across_lanes or place[1] == lane % form.lanes]


def _circuits(claim: Claim, done: Call) -> set[Circuit]:
    def words(side: Mapping[str, Mapping[Place, Any]], lane: int) -> list[Any]:
        return [side[x][place] for x in side for place in _lane_places(claim, claim.operands[x].form, lane)]

    lanes = 1 if claim.across_lanes else max(operand.form.lanes for operand in claim.operands.values())
    return {circuit_of(words(done.before, lane), words(done.after, lane)) for lane in range(lanes)}


def _prove_circuit(
    claim: Claim, constants: Mapping[str, Constant], circuit: Circuit, contract: Contract
) -> None:
    magnitudes, promised = contract
    reads = [(name, x.form, magnitudes[name]) for name, x in claim.operands.items() if x.is_read]
    writes = [(name, x.form, promised.get(name, 0)) for name, x in claim.operands.items() if x.is_written]
    bounds = tuple((form.shifts, tuple(form.most(size)), form.below) for _, form, size in reads + writes)
    problem = claim.function, claim.statement.__code__, tuple(constants.values()), circuit, bounds
    if problem in _proved:
        return

    def prove_case(case: Case) -> None:
        values: dict[str, Any] = dict(constants)
        inputs: dict[int, Polynomial] = {}
        steps = iter(circuit.inputs)
        for name, form, magnitude in reads:
            numbers = [_assume(case, form, magnitude, steps, inputs) for _ in range(_count(claim, form))]
            values[f"old_{name}" if claim.operands[name].is_written else name] = _shaped(
                case, claim, form, numbers
            )
        outputs = iter(evaluate(case, circuit, inputs))
        results = []
        for name, form, magnitude in writes:
            limbs = [[next(outputs) for _ in form.shifts] for _ in range(_count(claim, form))]
            results += [(name, form, magnitude, own) for own in limbs]
            values[name] = _shaped(case, claim, form, [_number(form, own) for own in limbs])
        claim.statement(case, SimpleNamespace(**values))
        for name, form, magnitude, own in results:
            for index, most in enumerate(form.most(magnitude)):
                case.at_most(own[index], most, f"limb {index} of {name}")
            if form.below:
                case.at_most(_number(form, own), form.below - 1, name)

    for_every_case(prove_case)
    _proved.add(problem)


def _count(claim: Claim, form: Form) -> int:
    """How many numbers of this operand a statement sees."""
    return (form.count or 1) * (form.lanes if claim.across_lanes else 1)


def _number(form: Form, limbs: list[Polynomial]) -> Polynomial:
    return sum((limb * 2**shift for limb, shift in zip(limbs, form.shifts, strict=True)), Polynomial())


def _assume(
    case: Case, form: Form, magnitude: int, steps: Iterator[int], inputs: dict[int, Polynomial]
) -> Polynomial:
    """Gives the next input steps their unknowns, unless an operand at the same address already has."""
    limbs = []
    for most in form.most(magnitude):
        step = next(steps)
        if step not in inputs:
            inputs[step] = _any_limb(case, form, min(most, 2**form.width - 1))
        limbs.append(inputs[step])
    number = _number(form, limbs)
    if form.below:
        case.assume(number, 0, form.below - 1)
    return number


def _any_limb(case: Case, form: Form, most: int) -> Polynomial:
    if form.is_mask:
        return Polynomial.of(case.choose(case.unknown(1)) * most)
    if form.by_bits:
        return sum((case.unknown(1) * 2**bit for bit in range(most.bit_length())), Polynomial())
    return case.unknown(most)


def _shaped(case: Case, claim: Claim, form: Form, numbers: list[Polynomial]) -> Any:
    """An operand as a statement gets it."""
    values: list[Any] = [_is_set(case, number) for number in numbers] if form.is_mask else numbers
    if claim.across_lanes:
        values = [values[first : first + form.lanes] for first in range(0, len(values), form.lanes)]
    return values if form.count else values[0]


def _is_set(case: Case, mask: Polynomial) -> bool:
    value = case.choose(mask)
    if value not in (0, 2**64 - 1):
        raise Unproved("a mask is neither all ones nor zero")
    return value != 0
