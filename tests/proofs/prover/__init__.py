"""The prover. It knows C and integers, and nothing of fields or curves.

`machine.py` runs a compiled function on unknown words, which leaves a circuit (`circuit.py`). `meaning.py`
turns each word of the circuit into a polynomial with integer coefficients, and `case.py` proves bounds and
congruences of those.

Nothing is assumed not to overflow. The bits that a word loses become an unknown of their own, and a claim
that depends on them fails unless they are shown to be harmless. Whatever the prover does not know raises
`Unproved`.
"""

from .case import Case, for_every_case
from .circuit import Circuit, Gate, Word, circuit_of, unknown
from .errors import Refused, Unproved
from .llvm import Function, Instruction, Module
from .machine import Machine
from .meaning import evaluate
from .memory import Pointer, Value, allocate
from .polynomial import Polynomial
from .ranges import RangedMachine

__all__ = [
    "Case",
    "Circuit",
    "Function",
    "Gate",
    "Instruction",
    "Machine",
    "Module",
    "Pointer",
    "Polynomial",
    "RangedMachine",
    "Refused",
    "Unproved",
    "Value",
    "Word",
    "allocate",
    "circuit_of",
    "evaluate",
    "for_every_case",
    "unknown",
]
