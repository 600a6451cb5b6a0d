"""The terms in which a claim is written."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace

from .prover import Case


@dataclass(frozen=True)
class Form:
    """How a C type holds a number, and the bounds that are assumed of an input and proved of an output."""

    shifts: tuple[int, ...]  # limb i has the weight 2^shifts[i]
    most: Callable[[int], Sequence[int]]  # the largest value of each limb, at a magnitude
    lanes: int
    width: int = 64  # of a limb, in bits
    below: int | None = None  # a bound on the whole number

    # The checked build may keep a magnitude after the limbs, in a word of this width. A result must have one
    # of the magnitudes that are tried as inputs, so by induction no other can arise.
    magnitude_width: int = 0
    magnitudes: tuple[int, ...] = (0,)

    count: int | None = None  # an array of so many
    by_value: bool = False
    in_rows: bool = False  # each lane's limbs lie together, as in a row of bytes
    by_bits: bool = False  # each bit of an input is an unknown, which suits code that only moves bits
    is_mask: bool = False  # all ones or zero. A statement gets it as a bool
    is_factor: bool = False  # a single word, whose magnitude is its largest value


def words(count: int, lanes: int) -> Form:
    """Any 64-bit words, least significant first."""
    return Form(tuple(range(0, 64 * count, 64)), lambda _: [2**64 - 1] * count, lanes)


def mask(lanes: int) -> Form:
    return Form((0,), lambda _: [2**64 - 1], lanes, by_value=True, is_mask=True)


def factor(width: int, lanes: int) -> Form:
    """A word, from 0 to the largest value that the checked build accepts."""
    return Form((0,), lambda most: [most], lanes, width, by_value=True, is_factor=True)


@dataclass(frozen=True)
class Operand:
    form: Form
    is_read: bool
    is_written: bool


def given(form: Form) -> Operand:
    return Operand(form, is_read=True, is_written=False)


def result(form: Form) -> Operand:
    return Operand(form, is_read=False, is_written=True)


def updated(form: Form) -> Operand:
    """A statement gets the operand x as `x` after the call, and as `old_x` before it."""
    return Operand(form, is_read=True, is_written=True)


# An integer, or an array of C ints.
Constant = int | tuple[int, ...]


@dataclass(frozen=True)
class Each:
    """A parameter that callers give as a constant. The claim is proved for each of these that the checked
    build accepts."""

    choices: Sequence[Constant]


# It gets each parameter under its name: a polynomial, or a list of them for an array.
Statement = Callable[[Case, SimpleNamespace], None]


class Claim:
    """What a function computes. The parameters are in the order of the C function's, and the value that it
    returns is named `returned`.

    Each lane's result must depend on that lane alone, unless the claim is `across_lanes`: then the statement
    gets a list of lanes in place of each number. A result may be the same object as any operand of its form,
    unless one of them is declared restrict or the claim says `apart`.
    """

    def __init__(
        self,
        function: str,
        statement: Statement,
        *,
        across_lanes: bool = False,
        apart: bool = False,
        **parameters: Operand | Each,
    ) -> None:
        self.function, self.statement = function, statement
        self.across_lanes, self.apart = across_lanes, apart
        self.parameters = parameters
        self.operands = {name: x for name, x in parameters.items() if isinstance(x, Operand)}
        self.constants = {name: x for name, x in parameters.items() if isinstance(x, Each)}
