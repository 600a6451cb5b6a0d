"""Proves one claim on one back end: for each constant, overlap of operands, magnitude and lane."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from types import SimpleNamespace
from typing import Any

from .backend import Backend
from .calling import Call, Place, call, places
from .claim import Claim, Constant, Form
from .contracts import Contract, Use, contracts_of
from .prover import Case, Circuit, Polynomial, Unproved, circuit_of, evaluate, for_every_case

# Lanes, overlaps and back ends often lead to the very same problem, which is then proved once.
_proved: set[object] = set()


def prove(backend: Backend, claim: Claim) -> int:
    """Returns how many combinations were proved, or raises Unproved."""
    count = 0
    for choice in product(*(each.choices for each in claim.constants.values())):
        constants = dict(zip(claim.constants, choice, strict=True))
        for same in _overlaps(backend, claim):
            count += _prove_use(Use(backend, claim, constants, same))
    if not count:
        raise Unproved("the checked build accepts no input")
    return count


def _prove_use(use: Use) -> int:
    claim, constants = use.claim, use.constants
    where: dict[str, object] = {**constants, **{x: first for x, first in use.same.items() if x != first}}
    try:
        contracts = contracts_of(use)
        if not contracts:
            return 0
        circuits = _circuits(claim, call(use.backend.shipped, claim, constants, use.same))
        for contract in contracts:
            for name, magnitudes in contract.inputs.items():
                if any(magnitudes):
                    where[f"magnitude of {name}"] = " ".join(map(str, magnitudes))
            for circuit in circuits:
                _prove_circuit(claim, constants, circuit, contract)
    except Unproved as error:
        details = ", ".join(f"{name} = {value}" for name, value in where.items())
        raise Unproved(f"{error} ({details})" if details else str(error)) from None
    return len(contracts)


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
    reads, writes = [], []
    for name, operand in claim.operands.items():
        if operand.is_read:
            reads.append((name, operand.form, _per_number(claim, operand.form, contract.inputs[name])))
        if operand.is_written:
            writes.append((name, operand.form, _per_number(claim, operand.form, contract.results.get(name))))
    bounds = tuple(
        (form.shifts, tuple(form.most(magnitude)), form.below)
        for _, form, magnitudes in reads + writes
        for magnitude in magnitudes
    )
    problem = claim.function, claim.statement.__code__, tuple(constants.values()), circuit, bounds
    if problem in _proved:
        return

    def prove_case(case: Case) -> None:
        values: dict[str, Any] = dict(constants)
        inputs: dict[int, Polynomial] = {}
        steps = iter(circuit.inputs)
        for name, form, magnitudes in reads:
            numbers = [_assume(case, form, magnitude, steps, inputs) for magnitude in magnitudes]
            key = f"old_{name}" if claim.operands[name].is_written else name
            values[key] = _shaped(case, claim, form, numbers)
        outputs = iter(evaluate(case, circuit, inputs))
        results = []
        for name, form, magnitudes in writes:
            limbs = [[next(outputs) for _ in form.shifts] for _ in magnitudes]
            results += [
                (name, form, magnitude, own) for magnitude, own in zip(magnitudes, limbs, strict=True)
            ]
            values[name] = _shaped(case, claim, form, [_number(form, own) for own in limbs])
        claim.statement(case, SimpleNamespace(**values))
        for name, form, magnitude, own in results:
            for index, most in enumerate(form.most(magnitude)):
                case.at_most(own[index], most, f"limb {index} of {name}")
            if form.below:
                case.at_most(_number(form, own), form.below - 1, name)

    for_every_case(prove_case)
    _proved.add(problem)


def _per_number(claim: Claim, form: Form, magnitudes: tuple[int, ...] | None) -> list[int]:
    """A magnitude for each number of this operand that a statement sees. A form that has none uses 0."""
    lanes = range(form.lanes if claim.across_lanes else 1)
    return [magnitude for magnitude in magnitudes or [0] * (form.count or 1) for _ in lanes]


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
