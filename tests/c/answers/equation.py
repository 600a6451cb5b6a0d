"""The entry points of lc_equation. Their points are compared by their encodings."""

import functools
import random

from support import ed25519_cases as cases

from lanecurve.reference import _curve

from .ed25519 import RULES, challenge, integer, little, signed
from .program import PAST_A_BLOCK, Output, cycled


@functools.cache
def points_of(row, rules):
    """The row's T = R + cA, and its defect R + hA - SB."""
    key, commitment = (_curve.decode(data[:32], canonical=False) for data in (row.public_key, row.signature))
    h, s = challenge(row), integer(row.signature[32:])
    c = 0 if rules == "zip215" else (h + 4) % 8 - 4
    term = _curve.combine([(1, commitment), (abs(c), key if c >= 0 else _curve.negate(key))])
    return term, _curve.combine([(1, commitment), (h, key), (cases.L - s, _curve.BASE)])


def expected_sums(rows, weights, bits, rules):
    terms, defects = zip(*(points_of(row, rules) for row in rows), strict=True)
    wrong = [(8 * z, d) for z, d in zip(weights, defects, strict=True) if not _curve.has_small_order(d)]
    chosen = ([term for term, z in zip(terms, weights, strict=True) if z >> bit & 1] for bit in range(bits))
    total = functools.reduce(_curve.add, (_curve.multiply(*pair) for pair in wrong), _curve.IDENTITY)
    return [total], [functools.reduce(_curve.add, points, _curve.IDENTITY) for points in chosen]


def write_sums(p, rows, ranges, bits, rules, *, wanted=(True, True), weights=None):
    rng = random.Random(len(rows))
    weights = weights or [rng.getrandbits(bits) for _ in rows]
    columns, keys = signed(p, rows)
    terms = [p.memory(f"{count} * b->term_size") for count in (len(rows), keys)]
    p.call("equation.terms_vartime", *terms, columns, len(rows), keys, RULES[rules], "scratch")
    weighted = p.struct(
        "lc_weighted",
        rows=f"*{columns}",
        row_terms=terms[0],
        key_terms=terms[1],
        weights=b"".join(map(little, weights)),
        weight_bits=bits,
        rules=RULES[rules],
    )
    sums = [expected_sums(rows[start:stop], weights[start:stop], bits, rules) for start, stop in ranges]
    expected = [[point for own in sums for point in own[part]] for part in (0, 1)]
    outputs = [p.memory(f"{len(expected[i])} * sizeof(lc_point)") if wanted[i] else None for i in (0, 1)]
    ends = [p.integers(column) for column in zip(*ranges, strict=True)]
    p.call("equation.sums_vartime", *outputs, weighted, *ends, len(ranges), "public_base", "buckets")
    for output, points in zip(outputs, expected, strict=True):
        if output:
            column = p.struct("lc_column", rows=output, stride="sizeof(lc_point)")
            encodings = Output(b"".join(map(_curve.encode, points)))
            p.call("edwards25519.encode", encodings, column, len(points), "scratch")


def write(p):
    frequent = cases.honest(6, signer=cases.signer(torsion=3))
    valid = [*cases.rows("mixed_order_both", 5), *frequent, *cases.honest(12)]
    rows = [*cases.cancelling_scalars(), *valid, *cases.cancelling_torsion()]
    for rules in ("strict", "zip215"):
        write_sums(p, rows, [(0, len(rows))], 128, rules)
        write_sums(p, rows[:1], [(0, 1)], 128, rules, weights=[2**128 - 1])
    write_sums(p, rows, [(i, 3 * i + 1) for i in range(9)], 16, "strict")
    write_sums(p, rows, [(1, 9), (9, 12)], 16, "strict", wanted=(True, False))
    write_sums(p, rows, [(1, 9), (9, 12)], 16, "strict", wanted=(False, True))
    # Equal weights put every row in one bucket, which all the lanes then share.
    write_sums(p, cycled(rows, 77), [(0, 77)], 16, "strict", weights=[0xA5C3] * 77)
    for count in p.counts(PAST_A_BLOCK):
        write_sums(p, cycled(rows, count), [(0, count)], 16, "strict")
