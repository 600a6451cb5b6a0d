"""The sums and shuffles of the single-row kernels, which work across four lanes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

from ..backend import Backend
from ..claim import Claim, Each, given, result
from ..prover import Case, Instruction, Machine, Pointer, Polynomial, Unproved, Value, allocate
from ..prover.circuit import signed
from ..prover.llvm import Operand
from ..prover.memory import as_known, as_pointer
from . import p127, p25519

# Room for any operand of a function that calls quad_sum or quad_shuffle.
_OPERAND_SIZE = 4096


def claims(backend: Backend) -> Iterator[Claim]:
    if not backend.has("quad_sum"):
        return
    fe = p25519.element(backend)
    r, a, any_lane = result(fe), given(fe), Each(range(4))
    sums, shuffles = _tables_in_use(backend)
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


def _tables_in_use(backend: Backend) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    """The constants that the kernels give to quad_sum and to quad_shuffle.

    Each function that calls either is run on zeros, and each of its calls must be seen."""
    module = backend.shipped.module
    term = module.struct("%struct.quad_term")
    sums, shuffles, calls_seen = set(), set(), set()

    def see_sum(call: Instruction, arguments: list[Value]) -> None:
        terms, count = as_pointer(arguments[1]), as_known(arguments[2], "the number of terms")
        starts = [terms.plus(t * term.size + offset) for t in range(count) for offset in term.offsets[1:]]
        sums.add(tuple(entry for start in starts for entry in _four_ints(start)))
        calls_seen.add(call)

    def see_shuffle(call: Instruction, arguments: list[Value]) -> None:
        shuffles.add(_four_ints(as_pointer(arguments[3])))
        calls_seen.add(call)

    machine = Machine(module)
    machine.watchers = {"quad_sum": see_sum, "quad_shuffle": see_shuffle}
    calls = 0
    for function in module.functions.values():
        own = sum(callee in machine.watchers for callee in function.callees)
        if own and function.file.startswith("csrc/"):
            calls += own
            with suppress(Unproved):  # what comes after the calls need not be within the prover's reach
                machine.run(function.name, [_zeros(parameter) for parameter in function.parameters])
    if len(calls_seen) != calls:
        raise Unproved(f"only {len(calls_seen)} of {calls} calls of quad_sum and quad_shuffle were reached")
    return sorted(sums), sorted(shuffles)


def _four_ints(start: Pointer) -> tuple[int, ...]:
    return tuple(signed(as_known(start.plus(4 * i).load(4), "a lane or a sign"), 32) for i in range(4))


def _zeros(parameter: Operand) -> Value:
    if parameter.type.kind != "pointer":
        return parameter.type.filled(0)
    memory = allocate(_OPERAND_SIZE)
    for offset in range(0, _OPERAND_SIZE, 8):
        memory.plus(offset).store(8, 0)
    return memory
