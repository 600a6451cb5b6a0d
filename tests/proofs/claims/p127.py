"""The field modulo 2^127 - 1, and the Hadamard transform, which works on its columns."""

from collections.abc import Iterator
from dataclasses import replace
from types import SimpleNamespace

from ..backend import Backend
from ..claim import Claim, Each, Form, factor, given, mask, result, words
from ..prover import Case, Polynomial
from .p25519 import zero_just_when

P = 2**127 - 1

# Whatever a caller may give as the number of bits in a column.
ANY_BITS = Each(range(129))


def carried(backend: Backend) -> Form:
    """The type f127."""
    limbs = range(backend.constant("F127_LIMBS"))
    most = [backend.constant("F127_MASK", i) + backend.constant("F127_SLACK", i) for i in limbs]
    shifts = tuple(backend.constant("F127_RADIX") * i for i in limbs)
    return Form(shifts, lambda _: most, backend.constant("LANES"))


def columns(backend: Backend) -> Form:
    """The type f127_wide, whose magnitude is a number of bits."""
    limbs, product = carried(backend), backend.constant("F127_PRODUCT_BITS")
    top_of_product = backend.constant("F127_PRODUCT_TOP_BITS")

    def most(bits: int) -> list[int]:
        top = top_of_product if bits == product else bits
        return [2**bits - 1] * (len(limbs.shifts) - 1) + [2**top - 1]

    widened, scaled = backend.constant("F127_RADIX") + 1, backend.constant("F127_SCALED_BITS")
    return replace(
        limbs,
        most=most,
        width=backend.constant("column_width"),
        magnitude_width=32,
        magnitudes=tuple(sorted({widened, product, scaled})),
    )


def hadamard(point: list[Polynomial], negated: int) -> list[Polynomial]:
    x, y, z, t = point
    if negated:
        x = -x
    return [x + y + z + t, x + y - z - t, x - y + z - t, x - y - z + t]


def claims(backend: Backend) -> Iterator[Claim]:
    f127, wide = carried(backend), columns(backend)
    r, a = result(f127), given(f127)
    for name, form in (("f127_mul", f127), ("f127_mul_wide", wide)):
        yield Claim(name, lambda c, v: c.congruent(v.r, v.a * v.b, P), r=result(form), a=a, b=a)
    for name, form in (("f127_sqr", f127), ("f127_sqr_wide", wide)):
        yield Claim(name, lambda c, v: c.congruent(v.r, v.a * v.a, P), r=result(form), a=a)
    yield Claim("f127_mul_add", lambda c, v: c.congruent(v.r, v.a * v.b + v.c, P), r=r, a=a, b=a, c=a)
    yield Claim(
        "f127_scale",
        lambda c, v: c.congruent(v.r, v.a * v.k, P),
        r=result(wide),
        a=given(wide),
        k=given(factor(64, f127.lanes)),
    )
    yield Claim("f127_widen", lambda c, v: c.equal(v.r, v.a), r=result(wide), a=a)
    yield Claim("f127_carry", lambda c, v: c.congruent(v.r, v.a, P), r=r, a=given(wide), bits=ANY_BITS)
    yield Claim(
        "f127_select",
        lambda c, v: c.equal(v.r, v.a if v.mask else v.b),
        r=r,
        mask=given(mask(f127.lanes)),
        a=a,
        b=a,
    )
    yield Claim(
        "kummer_hadamard",
        _transformed,
        r=result(replace(f127, count=4)),
        a=given(replace(wide, count=4)),
        negated=Each([0, 1]),
        bits=ANY_BITS,
    )

    two_words = words(2, f127.lanes)
    yield Claim(
        "f127_from_words",
        lambda c, v: c.equal(v.r, c.split(v.words, 127)[0]),
        r=r,
        words=given(replace(two_words, by_bits=True)),
    )
    yield Claim(
        "proof_f127_constant",
        lambda c, v: c.congruent(v.r, -1 - v.x if v.negative else v.x, P),
        r=r,
        x=given(Form((0,), lambda _: [2**63 - 1], lanes=1, by_value=True, by_bits=True)),
        negative=Each([0, 1]),
    )
    canonical = result(replace(two_words, below=P))
    yield Claim("f127_to_words", lambda c, v: c.congruent(v.words, v.a, P), words=canonical, a=a)
    yield Claim("proof_f127_is_zero", _is_zero, words=canonical, a=a, returned=result(mask(f127.lanes)))


def _transformed(c: Case, v: SimpleNamespace) -> None:
    for r, expected in zip(v.r, hadamard(v.a, v.negated), strict=True):
        c.congruent(r, expected, P)


def _is_zero(c: Case, v: SimpleNamespace) -> None:
    c.congruent(v.words, v.a, P)
    zero_just_when(c, v.returned, v.words)
