"""Turns each word of a circuit into a polynomial that equals it modulo 2^width.

Sums and products need no more than that, so a partial sum may wrap. A word's exact value is worked out only
where its bits are read.
"""

import re
from collections.abc import Mapping

from .case import Case, trailing_zeros
from .circuit import ARITHMETIC, Circuit, Step
from .polynomial import Polynomial


def evaluate(case: Case, circuit: Circuit, inputs: Mapping[int, Polynomial]) -> list[Polynomial]:
    """The exact value of each output. `inputs` has a value for each step that is an input."""
    meaning = _Meaning(case)
    values: list[Polynomial] = []
    for number, step in enumerate(circuit.steps):
        operands = [values[earlier] for earlier in step.operands]
        values.append(inputs[number] if step.kind == "unknown" else meaning.of(step, operands))
    return [
        values[x] if circuit.steps[x].kind == "constant" else meaning.exact(values[x], circuit.steps[x].width)
        for x in circuit.outputs
    ]


class _Meaning:
    def __init__(self, case: Case) -> None:
        self._case = case
        # Knowing one side of an xor, (a ^ b, a) gives b.
        self._other_side: dict[tuple[Polynomial, Polynomial], Polynomial] = {}

    def exact(self, value: Polynomial, width: int) -> Polynomial:
        low = self._case.split(value, width)[0]
        least, most = self._case.span(low)
        return Polynomial.of(least) if least == most else low

    def of(self, step: Step, operands: list[Polynomial]) -> Polynomial:
        if step.kind == "constant":
            return Polynomial.of(step.detail[0])
        if step.kind == "slice":
            return self._case.split(operands[0], step.detail[0])[1] if step.detail[0] else operands[0]
        if step.kind == "join":
            total, position = Polynomial(), 0
            for part, width in zip(operands, step.detail, strict=True):
                total += self.exact(part, width) * 2**position
                position += width
            return total
        a, b = operands
        if step.kind in ("add", "sub", "mul"):
            result: Polynomial = ARITHMETIC[step.kind](a, b)
            return result
        return self._bitwise(step.kind, step.width, a, b)

    def _bitwise(self, kind: str, width: int, a: Polynomial, b: Polynomial) -> Polynomial:
        for word, other in ((a, b), (b, a)):
            if not word.unknowns():
                mask = word.constant_term() % 2**width
                return _from_and(kind, other, Polynomial.of(mask), self._masked(other, mask, width))
        a, b = self.exact(a, width), self.exact(b, width)
        if not a.unknowns() or not b.unknowns():
            return self._bitwise(kind, width, a, b)
        if a == b:
            return _from_and(kind, a, b, a)
        if self._share_no_bit(a, b) or self._share_no_bit(b, a):
            return _from_and(kind, a, b, Polynomial())
        for word, other in ((a, b), (b, a)):
            if kind == "xor" and (word, other) in self._other_side:
                return self._other_side[word, other]
        for word, other in ((a, b), (b, a)):
            if self._case.depends_on_one_bit(word):
                return self._bitwise(kind, width, Polynomial.of(self._case.choose(word)), other)
        return self._any_bits(kind, width, a, b)

    def _masked(self, value: Polynomial, mask: int, width: int) -> Polynomial:
        """value & mask, as a sum over the mask's runs of ones."""
        total = Polynomial()
        for run in re.finditer("1+", f"{mask:b}"[::-1]):
            start, end = run.span()
            part = self._case.split(value, start)[1] if start else value
            total += (part if end == width else self.exact(part, end - start)) * 2**start
        return total

    def _share_no_bit(self, low: Polynomial, high: Polynomial) -> bool:
        return self._case.span(low)[1] < 1 << trailing_zeros(high)

    def _any_bits(self, kind: str, width: int, a: Polynomial, b: Polynomial) -> Polynomial:
        """Where little is known: a & b is at most a and at most b, and a | b fits the word."""
        case, most = self._case, 2**width - 1
        both = case.unknown(min(case.span(a)[1], case.span(b)[1], most))
        for value in (a - both, b - both, a + b - both):
            case.assume(value, 0, most)
        if kind == "and":
            return both
        result = case.name(_from_and(kind, a, b, both), most)
        if kind == "xor":
            self._other_side[result, a], self._other_side[result, b] = b, a
        return result


def _from_and(kind: str, a: Polynomial, b: Polynomial, both: Polynomial) -> Polynomial:
    """a & b, a | b or a ^ b, given the first. A bit that a and b share counts twice in their sum."""
    return {"and": both, "or": a + b - both, "xor": a + b - 2 * both}[kind]
