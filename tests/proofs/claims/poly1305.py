"""Poly1305's arithmetic modulo 2^130 - 5."""

from collections.abc import Iterator
from dataclasses import replace
from types import SimpleNamespace

from ..backend import Backend
from ..claim import Claim, Form, given, result, updated, words
from ..prover import Case

P = 2**130 - 5


def claims(backend: Backend) -> Iterator[Claim]:
    lanes, full = backend.constant("LANES"), 2**26 - 1
    limbs = Form((0, 26, 52, 78, 104), lambda _: [full] * 5, lanes)
    running_sum = replace(limbs, most=lambda _: [full, full + 2**10, full, full, full])
    word = replace(words(1, lanes), by_value=True, by_bits=True)
    yield Claim(
        "poly1305_split",
        lambda c, v: c.equal(v.limbs, v.low + 2**64 * v.high + 2**128 * v.top),
        limbs=result(limbs),
        low=given(word),
        high=given(word),
        top=given(replace(word, most=lambda _: [1])),
    )
    yield Claim(
        "poly1305_absorb",
        lambda c, v: c.congruent(v.h, (v.old_h + v.block) * v.r, P),
        h=updated(running_sum),
        block=given(limbs),
        r=given(limbs),
    )
    yield Claim("poly1305_tag", _tag, words=result(words(2, lanes)), h=given(running_sum), s=given(limbs))


def _tag(c: Case, v: SimpleNamespace) -> None:
    reduced = v.h - P * c.choose(c.split(v.h + 5, 130)[1])
    c.at_least(reduced, 0)
    c.at_most(reduced, P - 1)
    c.congruent(v.words, reduced + v.s, 2**128)
