"""The field modulo 2^255 - 19."""

from collections.abc import Iterator
from dataclasses import replace
from types import SimpleNamespace

from ..backend import Backend
from ..claim import Claim, Each, Form, factor, given, mask, result, updated, words
from ..prover import Case, Polynomial

P = 2**255 - 19


def element(backend: Backend) -> Form:
    """The type fe."""
    limbs = range(backend.constant("FE_LIMBS"))
    units = [backend.constant("FE_UNIT", i) for i in limbs]
    loose = backend.constant("FE_LOOSE_MAG")
    multiples = range(1, backend.constant("FE_MAX_MAG") // loose + 1)
    return Form(
        shifts=tuple(backend.constant("FE_SHIFT", i) for i in limbs),
        most=lambda magnitude: [magnitude * unit for unit in units],
        lanes=backend.constant("LANES"),
        magnitude_width=64,
        magnitudes=tuple(sorted({*multiples, *(loose * multiple for multiple in multiples)})),
    )


def claims(backend: Backend) -> Iterator[Claim]:
    fe = element(backend)
    yield from _products(backend, fe)
    yield from _sums(fe)
    yield from _reading(fe)
    yield from _full_reduction(fe)


def _products(backend: Backend, fe: Form) -> Iterator[Claim]:
    r, a = result(fe), given(fe)
    for name in ("fe_mul_apart", "fe_mul", "fe_times", "proof_fe_mul_loose"):
        yield Claim(name, lambda c, v: c.congruent(v.r, v.a * v.b, P), r=r, a=a, b=a)
    for name in ("fe_sqr_apart", "fe_sqr", "proof_fe_sqr_loose"):
        yield Claim(name, lambda c, v: c.congruent(v.r, v.a * v.a, P), r=r, a=a)
    yield Claim(
        "fe_sqr_sub",
        lambda c, v: c.congruent(v.r, (1 + v.twice) * v.a * v.a - v.c, P),
        r=r,
        a=a,
        twice=Each([0, 1]),
        c=a,
    )
    yield Claim(
        "fe_mul_small_add",
        lambda c, v: c.congruent(v.r, v.a * v.k + v.c, P),
        r=r,
        a=a,
        k=given(factor(32, lanes=1)),
        c=a,
    )
    chains = replace(fe, count=backend.constant("FE_CHAINS"))
    yield Claim("fe_sqr_in_registers", _squares, r=result(chains), a=given(chains), squarings=Each([1]))


def _squares(c: Case, v: SimpleNamespace) -> None:
    for r, a in zip(v.r, v.a, strict=True):
        c.congruent(r, a * a, P)


def _sums(fe: Form) -> Iterator[Claim]:
    r, a, chosen = result(fe), given(fe), given(mask(fe.lanes))
    for name in ("fe_add", "fe_plus"):
        yield Claim(name, lambda c, v: c.congruent(v.r, v.a + v.b, P), r=r, a=a, b=a)
    for name in ("fe_sub", "fe_minus"):
        yield Claim(name, lambda c, v: c.congruent(v.r, v.a - v.b, P), r=r, a=a, b=a)
    for name in ("fe_carry", "fe_settle", "fe_tighten"):
        yield Claim(name, lambda c, v: c.congruent(v.r, v.old_r, P), r=updated(fe))
    for name in ("fe_negate_if", "fe_flip_if"):
        yield Claim(
            name,
            lambda c, v: c.congruent(v.r, -v.old_r if v.mask else v.old_r, P),
            r=updated(fe),
            mask=chosen,
        )
    yield Claim("fe_select", lambda c, v: c.equal(v.r, v.a if v.mask else v.b), r=r, mask=chosen, a=a, b=a)
    yield Claim(
        "fe_take_if", lambda c, v: c.equal(v.r, v.a if v.mask else v.old_r), r=updated(fe), mask=chosen, a=a
    )
    yield Claim("fe_swap_if", _swapped, a=updated(fe), b=updated(fe), mask=chosen)


def _swapped(c: Case, v: SimpleNamespace) -> None:
    c.equal(v.a, v.old_b if v.mask else v.old_a)
    c.equal(v.b, v.old_a if v.mask else v.old_b)


def _reading(fe: Form) -> Iterator[Claim]:
    def low_255_bits(c: Case, v: SimpleNamespace) -> None:
        c.equal(v.r, c.split(v.words, 255)[0])

    r, bits = result(fe), replace(words(4, fe.lanes), by_bits=True)
    yield Claim("fe_set_small", lambda c, v: c.equal(v.r, v.value), r=r, value=given(factor(32, lanes=1)))
    yield Claim("fe_from_words", low_255_bits, r=r, words=given(bits))
    yield Claim("fe_constant", low_255_bits, r=r, words=given(replace(bits, lanes=1)))
    yield Claim(
        "fe_read_rows",
        low_255_bits,
        r=r,
        words=given(replace(bits, in_rows=True)),
        stride=Each([32]),
        first=Each([0]),
        count=Each([fe.lanes]),
    )
    yield Claim("proof_fe_pack", lambda c, v: c.equal(v.r, v.a), r=r, a=given(fe))
    yield Claim("proof_fe_scatter", lambda c, v: c.equal(v.r, v.a), r=r, a=given(fe), index=Each([0, 1]))
    yield Claim(
        "proof_fe_copy_lane",
        _lane_copied,
        across_lanes=True,
        r=r,
        a=given(replace(fe, count=2)),
        lane=Each(range(fe.lanes)),
    )


def _lane_copied(c: Case, v: SimpleNamespace) -> None:
    for lane, r in enumerate(v.r):
        c.equal(r, v.a[lane == v.lane][lane])


def zero_just_when(c: Case, is_zero: bool, value: Polynomial) -> None:
    if is_zero:
        c.at_most(value, 0)
    else:
        c.at_least(value, 1)


def _full_reduction(fe: Form) -> Iterator[Claim]:
    def reduced(c: Case, v: SimpleNamespace) -> None:
        c.congruent(v.words, v.a, P)

    def is_zero(c: Case, v: SimpleNamespace) -> None:
        c.congruent(v.words, v.a, P)
        zero_just_when(c, v.returned, v.words)

    def is_equal(c: Case, v: SimpleNamespace) -> None:
        c.congruent(v.words, v.a - v.b, P)
        zero_just_when(c, v.returned, v.words)

    def is_odd(c: Case, v: SimpleNamespace) -> None:
        c.congruent(v.words, v.a, P)
        c.equal(c.split(v.words, 1)[0], v.returned)

    def made_even(c: Case, v: SimpleNamespace) -> None:
        c.congruent(v.words, v.old_r, P)
        c.congruent(v.r, -v.old_r if c.choose(c.split(v.words, 1)[0]) else v.old_r, P)

    canonical = replace(words(4, fe.lanes), below=P)
    out, a, flag = result(canonical), given(fe), result(mask(fe.lanes))
    yield Claim("fe_to_words", reduced, words=out, a=a)
    yield Claim(
        "fe_write_rows",
        reduced,
        words=result(replace(canonical, in_rows=True)),
        stride=Each([32]),
        first=Each([0]),
        count=Each([fe.lanes]),
        a=a,
    )
    yield Claim("proof_fe_is_zero", is_zero, words=out, a=a, returned=flag)
    yield Claim("proof_fe_is_odd", is_odd, words=out, a=a, returned=flag)
    yield Claim("proof_fe_equal", is_equal, words=out, a=a, b=a, returned=flag)
    yield Claim("proof_fe_abs", made_even, words=out, r=updated(fe))
