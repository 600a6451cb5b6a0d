"""Calls a claim's function on unknown words, laid out as C expects them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

from .claim import Claim, Constant, Form
from .prover import Gate, Machine, Pointer, Unproved, Value, Word, allocate, unknown
from .prover.memory import as_known, as_word

# Which element of an array, which lane, and which limb.
Place = tuple[int, int, int]
# For each operand, the magnitude of each of its elements.
Magnitudes = dict[str, tuple[int, ...]]


def places(form: Form) -> list[Place]:
    return list(product(range(form.count or 1), range(form.lanes), range(len(form.shifts))))


def unknown_words(claim: Claim, name: str) -> dict[Place, Gate]:
    """What an operand holds before the call."""
    form, number = claim.operands[name].form, list(claim.parameters).index(name)
    return {place: unknown(form.width, number, *place) for place in places(form)}


@dataclass
class Call:
    """The words that are read and those that are written, by operand, and the magnitudes of the results."""

    before: dict[str, dict[Place, Gate]]
    after: dict[str, dict[Place, Word]]
    magnitudes: Magnitudes


class _Variable:
    """An operand in memory."""

    def __init__(self, form: Form, checked: bool) -> None:
        self._form, self._size = form, form.width // 8
        self._limbs_size = len(form.shifts) * form.lanes * self._size
        self.has_magnitude = checked and form.magnitude_width > 0
        # A structure is padded to a whole number of limbs.
        self._stride = self._limbs_size + self.has_magnitude * form.lanes * self._size
        self._elements = range(form.count or 1)
        self.address = allocate(self._stride * len(self._elements))

    def _at(self, place: Place) -> Pointer:
        element, lane, limb = place
        form = self._form
        index = lane * len(form.shifts) + limb if form.in_rows else limb * form.lanes + lane
        return self.address.plus(element * self._stride + index * self._size)

    def write(self, words: Mapping[Place, Word]) -> None:
        for place, word in words.items():
            self._at(place).store(self._size, word)

    def read(self) -> dict[Place, Word]:
        return {place: as_word(self._at(place).load(self._size)) for place in places(self._form)}

    def _magnitude_addresses(self) -> list[Pointer]:
        return [self.address.plus(element * self._stride + self._limbs_size) for element in self._elements]

    def write_magnitudes(self, magnitudes: tuple[int, ...]) -> None:
        for address, magnitude in zip(self._magnitude_addresses(), magnitudes, strict=True):
            address.store(self._form.magnitude_width // 8, magnitude)

    def read_magnitudes(self) -> tuple[int, ...]:
        size = self._form.magnitude_width // 8
        return tuple(as_known(address.load(size), "a magnitude") for address in self._magnitude_addresses())


def call(
    machine: Machine,
    claim: Claim,
    constants: Mapping[str, Constant],
    same: Mapping[str, str],
    magnitudes: Magnitudes | None = None,
) -> Call:
    """`same` gives for each operand the first that is the same object. Only the checked build has
    `magnitudes`."""
    done = Call({}, {}, {})
    variables: dict[str, _Variable] = {}
    arguments: list[Value] = []
    for name in claim.parameters:
        if name in constants:
            arguments.append(_constant(constants[name]))
            continue
        operand = claim.operands[name]
        form = operand.form
        if operand.is_read:
            done.before[name] = unknown_words(claim, same[name])
        if not form.by_value:
            variable = variables[name] = variables.get(same[name]) or _Variable(form, magnitudes is not None)
            variable.write(done.before.get(name, {}))
            if magnitudes and operand.is_read and variable.has_magnitude:
                variable.write_magnitudes(magnitudes[name])
            arguments.append(variable.address)
        elif operand.is_read:
            lanes: list[Value] = list(done.before[name].values())
            arguments.append(lanes if form.lanes > 1 else lanes[0])

    returned = machine.run(claim.function, arguments)

    overwritten = {same[name] for name, operand in claim.operands.items() if operand.is_written}
    for name, operand in claim.operands.items():
        if operand.is_written and operand.form.by_value:
            lanes = returned if isinstance(returned, list) else [returned]
            done.after[name] = dict(zip(places(operand.form), map(as_word, lanes), strict=True))
        elif operand.is_written:
            done.after[name] = variables[name].read()
            if variables[name].has_magnitude:
                done.magnitudes[name] = variables[name].read_magnitudes()
        elif (
            name in variables
            and same[name] not in overwritten
            and variables[name].read() != done.before[name]
        ):
            raise Unproved(f"the operand {name} is changed")
    return done


def _constant(value: Constant) -> Value:
    if isinstance(value, int):
        return value
    array = allocate(4 * len(value))
    for index, entry in enumerate(value):
        array.plus(4 * index).store(4, entry % 2**32)
    return array
