"""The entry points of lc_field."""

import operator
import random

from support.ed25519_cases import P

from lanecurve.reference import _field

from .groups import column, packed
from .program import PAST_A_BLOCK, Output, cycled, mingled

RNG = random.Random("field")
# Every third row is 0, or has limbs that are all full.
VALUES = mingled(
    [1, 2, 4, *(RNG.randrange(P) for _ in range(8))], [0, P - 1, P, 2**255 - 1, 0, 2**254 - 1, 0]
)
OPERATIONS = {"LC_ADD": operator.add, "LC_SUBTRACT": operator.sub, "LC_MULTIPLY": operator.mul}


def room(p, count):
    return p.memory(f"({count} + b->lanes - 1) / b->lanes * b->field_vector_size")


def vectors(p, memory, stretched=False):
    return p.struct("lc_column", rows=memory, stride=0 if stretched else "b->field_vector_size")


def sliced(p, values):
    """Read values into the lanes. One value stretches."""
    out = room(p, len(values))
    p.call("field.read", out, Output(bytes(a < P for a in values)), column(p, values), len(values))
    return vectors(p, out, stretched=len(values) == 1)


def expect(p, out, values):
    p.call("field.write", Output(packed(a % P for a in values)), vectors(p, out), len(values))


def write_arithmetic(p, left, right):
    count, a, b = len(left), sliced(p, left), sliced(p, right)
    pairs, out = list(zip(left, cycled(right, count), strict=True)), room(p, count)
    for name, operation in OPERATIONS.items():
        p.call("field.combine", out, a, b, name, count)
        expect(p, out, [operation(x, y) for x, y in pairs])
    for exponent in (2, 0x1A5):
        p.call("field.power", out, a, exponent.to_bytes(2, "little"), exponent.bit_length(), count)
        expect(p, out, [pow(x, exponent, P) for x in left])
    squares, roots = zip(*(_field.sqrt_ratio(x, y) for x, y in pairs), strict=True)
    p.call("field.sqrt_ratio", out, Output(bytes(squares)), a, b, count)
    expect(p, out, roots)
    p.call("field.is_negative", Output(bytes(x % P % 2 for x in left)), a, count)

    flags = [RNG.randrange(2) for _ in left]
    chosen = [x if flag else y for flag, (x, y) in zip(flags, pairs, strict=True)]
    p.call("field.select", out, column(p, [bytes([flag]) for flag in flags]), a, b, count)
    expect(p, out, chosen)
    same = bytes((x - y) % P == 0 for x, y in zip(left, chosen, strict=True))
    p.call("field.equal", Output(same), a, vectors(p, out), count)


def write_chain(p):
    """Each operation takes the results of each other, so that the checked build sees any growth of a limb."""
    values = VALUES[:9]
    a = sliced(p, values)
    for name in [*OPERATIONS, *reversed(OPERATIONS), *["LC_ADD"] * 9, "LC_MULTIPLY"]:
        out, given = room(p, 9), VALUES[9:18]
        p.call("field.combine", out, sliced(p, given), a, name, 9)
        a, values = vectors(p, out), [OPERATIONS[name](x, y) % P for x, y in zip(given, values, strict=True)]
    expect(p, out, values)


def write(p):
    for batch in p.batches(VALUES, 30):
        write_arithmetic(p, batch, cycled(VALUES, len(batch), RNG.randrange(len(VALUES))))
    write_arithmetic(p, VALUES[:9], VALUES[5:6])
    write_chain(p)
    for batch in p.batches(VALUES, PAST_A_BLOCK):
        out, invertible = room(p, len(batch)), Output(bytes(a % P != 0 for a in batch))
        p.call("field.invert", out, invertible, sliced(p, batch), len(batch), "scratch")
        expect(p, out, [_field.invert(a) or 1 for a in batch])
    sliced(p, [2**255, 2**255 + 1, 2**256 - 1, P - 1])
