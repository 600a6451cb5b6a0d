"""The sums, shuffles and product of the single-row kernels, which work across four lanes."""

from collections.abc import Iterator
from dataclasses import replace
from types import SimpleNamespace

from ..backend import Backend
from ..claim import Claim, Each, given, result
from ..prover import Case, Instruction, Machine, Module, Pointer, Polynomial, Unproved, Value, allocate
from ..prover.circuit import signed
from ..prover.memory import as_known, as_pointer
from . import p127, p25519

# Room for any operand of a function that calls quad_sum or quad_shuffle.
_OPERAND_SIZE = 4096


def claims(backend: Backend) -> Iterator[Claim]:
    if not backend.has("quad_sum"):
        return
    fe = p25519.element(backend)
    r, a, any_lane = result(fe), given(fe), Each(range(4))
    sums, shuffles = _tables_in_use(backend.shipped.module)
    for table in sums:
        count = len(table) // 8
        yield Claim(
            "proof_quad_sum",
            _sum_of_terms,
            across_lanes=True,
            r=r,
            of=given(replace(fe, count=count)),
            table=Each([table]),
            count=Each([count]),
        )
    yield Claim("quad_mul", lambda c, v: c.congruent(v.r, v.a * v.b, p25519.P), r=r, a=a, b=a)
    yield Claim(
        "quad_shuffle",
        lambda c, v: _all_equal(c, v.r, [(v.a + v.b)[lane] for lane in v.lanes]),
        across_lanes=True,
        r=r,
        a=a,
        b=a,
        lanes=Each(shuffles),
    )
    yield Claim(
        "proof_quad_of_lane",
        lambda c, v: _all_equal(c, v.r, [part[v.lane] for part in v.parts]),
        across_lanes=True,
        r=r,
        parts=given(replace(fe, count=4)),
        lane=any_lane,
    )
    yield Claim(
        "quad_spread",
        lambda c, v: _all_equal(c, v.r, [v.a[v.lane]] * 4),
        across_lanes=True,
        apart=True,
        r=r,
        a=a,
        lane=any_lane,
    )

    f127 = p127.carried(backend)
    point = replace(f127, count=4)
    yield Claim(
        "kummer_quad_hadamard",
        _transformed,
        across_lanes=True,
        r=result(f127),
        a=given(p127.columns(backend)),
        negated=Each([0, 1]),
        bits=p127.ANY_BITS,
    )
    yield Claim(
        "kummer_quad_of",
        lambda c, v: _all_equal(c, v.r, [coordinate[0] for coordinate in v.p]),
        across_lanes=True,
        r=result(f127),
        p=given(point),
    )
    yield Claim("kummer_quad_spread", _spread, across_lanes=True, r=result(point), p=given(f127))


def _all_equal(c: Case, results: list[Polynomial], expected: list[Polynomial]) -> None:
    for a, b in zip(results, expected, strict=True):
        c.equal(a, b)


def _sum_of_terms(c: Case, v: SimpleNamespace) -> None:
    for lane in range(4):
        sources, signs = v.table[lane::8], v.table[4 + lane :: 8]
        terms = [sign * of[source] for of, source, sign in zip(v.of, sources, signs, strict=True)]
        c.congruent(v.r[lane], sum(terms), p25519.P)


def _transformed(c: Case, v: SimpleNamespace) -> None:
    """The middle two results come out exchanged."""
    first, second, third, fourth = p127.hadamard(v.a, v.negated)
    for r, expected in zip(v.r, [first, third, second, fourth], strict=True):
        c.congruent(r, expected, p127.P)


def _spread(c: Case, v: SimpleNamespace) -> None:
    for coordinate, expected in zip(v.r, v.p, strict=True):
        _all_equal(c, coordinate, [expected] * 4)


class _TableReader(Machine):
    """Runs one function with its calls left out, and notes the tables that it gives to the two below."""

    CALLEES = ("quad_sum", "quad_shuffle")

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.sums: set[tuple[int, ...]] = set()
        self.shuffles: set[tuple[int, ...]] = set()
        self.calls_seen: set[Instruction] = set()

    def call(self, call: Instruction, values: list[Value]) -> Value:
        name = call.names[0]
        if name not in self.module.functions:
            return super().call(call, values)
        if name == "quad_sum":
            term = self.module.struct("%struct.quad_term")
            terms, count = as_pointer(values[1]), as_known(values[2], "the number of terms")
            starts = [terms.plus(t * term.size + offset) for t in range(count) for offset in term.offsets[1:]]
            self.sums.add(tuple(entry for start in starts for entry in _four_ints(start)))
        elif name == "quad_shuffle":
            self.shuffles.add(_four_ints(as_pointer(values[3])))
        if name in self.CALLEES:
            self.calls_seen.add(call)
        else:  # the call that is left out could have changed a table
            for value in values:
                if isinstance(value, Pointer) and value.block.writable:
                    value.block.cells.clear()
        return call.type.unwritten()


def _tables_in_use(module: Module) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    """The lanes and signs that the kernels give to quad_sum, and the lanes that they give to quad_shuffle.

    Each caller is run with nothing known of its operands, so a table that can be read is a constant. It must
    run to its end, or a later round of a loop could give another table."""
    reader = _TableReader(module)
    for function in module.functions.values():
        calls = sum(callee in reader.CALLEES for callee in function.callees)
        if not calls or not function.file.startswith("csrc/"):
            continue
        reader.calls_seen.clear()
        operands = [
            allocate(_OPERAND_SIZE) if x.type.kind == "pointer" else x.type.unwritten()
            for x in function.parameters
        ]
        problem = f"{function.name} gives a quad lanes or signs that are not plain constants"
        try:
            reader.run(function.name, operands)
        except Unproved as error:
            raise Unproved(f"{problem} ({error}): move the call into a function of its own") from None
        if len(reader.calls_seen) != calls:
            raise Unproved(problem)
    return sorted(reader.sums), sorted(reader.shuffles)


def _four_ints(start: Pointer) -> tuple[int, ...]:
    return tuple(signed(as_known(start.plus(4 * i).load(4), "a lane or a sign"), 32) for i in range(4))
