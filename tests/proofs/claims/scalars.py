"""Integers modulo the group order L."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

from ..backend import Backend
from ..claim import Claim, Each, Form, given, mask, result, updated, words
from ..prover import Case

L = 2**252 + 27742317777372353535851937790883648493

ANY = words(4, lanes=1)
REDUCED = replace(ANY, below=L)
WIDE = words(8, lanes=1)
FLAG = Form((0,), lambda _: [1], lanes=1, width=1, by_value=True)


def claims(backend: Backend) -> Iterator[Claim]:
    yield Claim(
        "words_add",
        lambda c, v: c.congruent(v.r, v.a + v.b * v.mask, 2**256),
        r=result(ANY),
        a=given(ANY),
        b=given(ANY),
        mask=given(mask(lanes=1)),
    )
    yield Claim(
        "words_sub",
        lambda c, v: c.equal(v.r - 2**256 * v.returned, v.a - v.b),
        r=result(ANY),
        a=given(ANY),
        b=given(ANY),
        returned=result(replace(FLAG, width=64)),
    )
    for m, n in product(range(1, 6), repeat=2):
        yield Claim(
            "words_mul",
            lambda c, v: c.equal(v.r, v.a * v.b),
            r=result(words(m + n, lanes=1)),
            a=given(words(m, lanes=1)),
            m=Each([m]),
            b=given(words(n, lanes=1)),
            n=Each([n]),
        )

    r, a = result(REDUCED), given(REDUCED)
    yield Claim("sc_add", lambda c, v: c.congruent(v.r, v.a + v.b, L), r=r, a=a, b=a)
    yield Claim("sc_sub", lambda c, v: c.congruent(v.r, v.a - v.b, L), r=r, a=a, b=a)
    yield Claim("sc_mul", lambda c, v: c.congruent(v.r, v.a * v.b, L), r=r, a=given(ANY), b=given(ANY))
    yield Claim("sc_reduce", lambda c, v: c.congruent(v.r, v.x, L), r=r, x=given(WIDE))
    yield Claim(
        "sc_reduce_bytes",
        lambda c, v: c.congruent(v.r, c.split(v.x, 64 * v.words)[0], L),
        r=r,
        x=given(WIDE),
        words=Each(range(1, 9)),
    )
    yield Claim("sc_is_reduced", _is_reduced, a=given(ANY), returned=result(FLAG))
    for name in ("sc_load", "sc_store"):
        yield Claim(name, lambda c, v: c.equal(v.r, v.a), apart=True, r=result(ANY), a=given(ANY))
    yield Claim("sc_clamp", _clamped, a=updated(replace(ANY, by_bits=True)))


def _is_reduced(c: Case, v: SimpleNamespace) -> None:
    if c.choose(v.returned):
        c.at_most(v.a, L - 1)
    else:
        c.at_least(v.a, L)


def _clamped(c: Case, v: SimpleNamespace) -> None:
    c.equal(v.a, 2**254 + c.split(v.old_a, 254)[0] - c.split(v.old_a, 3)[0])
