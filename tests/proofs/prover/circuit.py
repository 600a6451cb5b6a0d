"""Words of a fixed width, known or not, and the operations that make one from others.

A known word is an int, from 0 to 2^width - 1. Any other word is a gate. There are few kinds of gate, and
shifts, extensions and comparisons are written with them.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from .errors import Unproved

ARITHMETIC = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


@dataclass(frozen=True, eq=False)
class Gate:
    """`kind` is one of ARITHMETIC, or one of these:

    unknown     an input, whose name is `detail`
    undefined   memory that was never written
    slice       the bits of the operand from bit detail[0] up
    join        the operands side by side, the lowest first, whose widths are `detail`
    """

    kind: str
    width: int
    operands: tuple[Word, ...]
    detail: tuple[int, ...]


Word = int | Gate


@cache
def _gate(kind: str, width: int, operands: tuple[Word, ...], detail: tuple[int, ...]) -> Gate:
    """The same operation on the same words gives the same object."""
    return Gate(kind, width, operands, detail)


def unknown(width: int, *name: int) -> Gate:
    return _gate("unknown", width, (), name)


def undefined(width: int) -> Gate:
    return _gate("undefined", width, (), ())


def signed(word: int, width: int) -> int:
    return word - (word >> (width - 1) << width)


def arithmetic(kind: str, width: int, a: Word, b: Word) -> Word:
    """The result modulo 2^width."""
    if isinstance(a, int) and isinstance(b, int):
        result: int = ARITHMETIC[kind](a, b)
        return result % (1 << width)
    return _gate(kind, width, (a, b), ())


def bits(word: Word, start: int, width: int) -> Word:
    """`width` bits of a word, from bit `start` up."""
    if isinstance(word, int):
        return (word >> start) % (1 << width)
    if width == word.width:
        return word
    if word.kind == "slice":
        return bits(word.operands[0], word.detail[0] + start, width)
    if word.kind == "join":
        position = 0
        for part, part_width in zip(word.operands, word.detail, strict=True):
            if position <= start and start + width <= position + part_width:
                return bits(part, start - position, width)
            position += part_width
    return _gate("slice", width, (word,), (start,))


def join(parts: Sequence[tuple[Word, int]]) -> Word:
    """Words side by side, the lowest first. Each comes with its width."""
    merged = [parts[0]]
    for high, high_width in parts[1:]:
        low, low_width = merged[-1]
        width = low_width + high_width
        if isinstance(low, int) and isinstance(high, int):
            merged[-1] = low | high << low_width, width
        elif isinstance(low, Gate) and isinstance(high, Gate) and _are_neighbours(low, high):
            merged[-1] = bits(low.operands[0], low.detail[0], width), width
        else:
            merged.append((high, high_width))
    words, widths = zip(*merged, strict=True)
    return merged[0][0] if len(merged) == 1 else _gate("join", sum(widths), words, widths)


def _are_neighbours(low: Gate, high: Gate) -> bool:
    """Whether these are slices of one word, and `high` starts where `low` ends."""
    return (
        low.kind == high.kind == "slice"
        and low.operands == high.operands
        and low.detail[0] + low.width == high.detail[0]
    )


def zero_extend(word: Word, width: int, wider: int) -> Word:
    return word if wider == width or isinstance(word, int) else join([(word, width), (0, wider - width)])


def sign_extend(word: Word, width: int, wider: int) -> Word:
    """Adding half the range makes a signed word unsigned. The wider word then gives that half back."""
    half = 1 << (width - 1)
    return arithmetic("sub", wider, zero_extend(arithmetic("add", width, word, half), width, wider), half)


def shift(kind: str, width: int, word: Word, count: Word) -> Word:
    """LLVM's shl, lshr or ashr."""
    if not isinstance(count, int):
        raise Unproved("the count of a shift depends on a value")
    if count >= width:
        raise Unproved(f"a word of {width} bits is shifted by {count}")
    if kind == "shl":
        return arithmetic("mul", width, word, 1 << count)
    extend = sign_extend if kind == "ashr" else zero_extend
    return extend(bits(word, count, width - count), width - count, width)


def is_below(width: int, a: Word, b: Word) -> Word:
    """One bit: the borrow of a - b."""
    if isinstance(a, int) and isinstance(b, int):
        return int(a < b)
    wider = width + 1
    difference = arithmetic("sub", wider, zero_extend(a, width, wider), zero_extend(b, width, wider))
    return bits(difference, width, 1)


def select(width: int, bit: Word, a: Word, b: Word) -> Word:
    """a if the bit is set, or else b."""
    change = arithmetic("and", width, sign_extend(bit, 1, width), arithmetic("xor", width, a, b))
    return arithmetic("xor", width, b, change)


class Step(NamedTuple):
    """A gate whose operands are the numbers of earlier steps. A known word has the kind "constant"."""

    kind: str
    width: int
    operands: tuple[int, ...]
    detail: tuple[int, ...]


class Circuit(NamedTuple):
    """Steps in order, and which of them are the inputs and the outputs. The inputs have lost their names, so
    lanes that do the same work have equal circuits."""

    steps: tuple[Step, ...]
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]


def circuit_of(inputs: Sequence[Gate], outputs: Sequence[Word]) -> Circuit:
    """The gates that lead to the outputs, which must depend on these inputs alone."""
    numbers: dict[Word, int] = {}
    steps: list[Step] = []

    def add(word: Word, step: Step) -> None:
        if word not in numbers:
            numbers[word] = len(steps)
            steps.append(step)

    for gate in inputs:
        add(gate, Step("unknown", gate.width, (), ()))
    waiting = list(reversed(outputs))
    while waiting:
        word = waiting.pop()
        if word in numbers:
            continue
        if isinstance(word, int):
            add(word, Step("constant", 0, (), (word,)))
        elif word.kind == "undefined":
            raise Unproved("a result depends on memory that was never written")
        elif word.kind == "unknown":
            raise Unproved("a result depends on another lane")
        elif missing := [operand for operand in word.operands if operand not in numbers]:
            waiting += [word, *missing]
        else:
            add(word, Step(word.kind, word.width, tuple(numbers[x] for x in word.operands), word.detail))
    return Circuit(tuple(steps), tuple(numbers[x] for x in inputs), tuple(numbers[x] for x in outputs))
