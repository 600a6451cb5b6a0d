"""Runs a function once for a whole range of an input."""

from collections.abc import Mapping

from .case import Case, for_every_case
from .circuit import Gate, circuit_of
from .errors import Unproved
from .llvm import Module
from .machine import Machine
from .meaning import evaluate
from .memory import Value


class RangedMachine(Machine):
    """Knows the least and the greatest value of some unknown words. So it can follow a branch, and fail a
    CHECK, that comes out the same for all their values."""

    def __init__(self, module: Module, ranges: Mapping[Gate, tuple[int, int]]) -> None:
        super().__init__(module)
        self._ranges = ranges

    def decide(self, condition: Value) -> Value:
        if not isinstance(condition, Gate) or not self._ranges:
            return condition
        try:
            outcomes = self._outcomes(condition)
        except Unproved:  # it depends on other words too
            return condition
        return outcomes.pop() if len(outcomes) == 1 else condition

    def _outcomes(self, condition: Gate) -> set[int]:
        """One value if the condition has no other, and otherwise several."""
        circuit = circuit_of(list(self._ranges), [condition])
        outcomes: set[int] = set()

        def note(case: Case) -> None:
            values = [case.unknown(most - least) + least for least, most in self._ranges.values()]
            (value,) = evaluate(case, circuit, dict(zip(circuit.inputs, values, strict=True)))
            outcomes.update(case.span(value))

        for_every_case(note)
        return outcomes
