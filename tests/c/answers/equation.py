"""The entry points of lc_equation. Their points are compared by their encodings."""

import functools
import itertools
import random

from support import ed25519_cases as cases

from lanecurve.reference import _curve

from . import groups
from .ed25519 import challenge, integer, little, signed
from .program import PAST_A_BLOCK, Output, cycled


def residue(a, cofactored):
    return 0 if cofactored else (a + 4) % 8 - 4


def difference(left, products):
    """left minus the products, whose integers may be negative."""
    terms = [(abs(n), _curve.negate(point) if n > 0 else point) for n, point in products]
    return _curve.combine([(1, left), *terms])


@functools.cache
def points_of(left, products, s, cofactored):
    """T and the defect, for the claim that left = the products + sB."""
    term = difference(left, [(residue(a, cofactored), point) for a, point in products])
    return term, difference(left, [*products, (s, _curve.BASE)])


def claim_of(row):
    key, commitment = (_curve.decode(data[:32], canonical=False) for data in (row.public_key, row.signature))
    return commitment, ((challenge(row), _curve.negate(key)),), integer(row.signature[32:])


def expected_sums(claims, weights, bits, cofactored):
    terms, defects = zip(*(points_of(*claim, cofactored) for claim in claims), strict=True)
    wrong = [(8 * z, d) for z, d in zip(weights, defects, strict=True) if not _curve.has_small_order(d)]
    chosen = ([term for term, z in zip(terms, weights, strict=True) if z >> bit & 1] for bit in range(bits))
    total = functools.reduce(_curve.add, (_curve.multiply(*pair) for pair in wrong), _curve.IDENTITY)
    return [total], [functools.reduce(_curve.add, points, _curve.IDENTITY) for points in chosen]


def summand(p, scalars, terms=None, index=None):
    return p.struct(
        "lc_summand", scalars=f"*{groups.column(p, scalars)}", terms=terms, index=index and p.integers(index)
    )


def write_signatures(p, rows, ranges, bits, rules, **options):
    cofactored, claims = rules == "zip215", list(map(claim_of, rows))
    columns, keys = signed(p, rows)
    left, key_terms = (p.memory(f"{count} * b->term_size") for count in (len(rows), keys))
    p.call("ed25519.terms_vartime", left, key_terms, columns, len(rows), keys, cofactored, "scratch")
    runs = itertools.groupby(row.public_key for row in rows)
    key_index = [index for index, (_, own) in enumerate(runs) for _ in own]
    summands = [
        summand(p, list(map(challenge, rows)), key_terms, key_index),
        summand(p, [s for _, _, s in claims]),
    ]
    write_sums(p, claims, left, summands, ranges, bits, cofactored, **options)


def write_relations(p, count, ranges, bits, cofactored):
    """Claims with B, a column of points and a single point, of any orders. Two in three are true."""
    a, b, s = (cycled(groups.SCALARS, count, start) for start in (0, 3, 7))
    points, single = cycled(groups.POINTS, count), groups.POINTS[-2]
    claims = []
    for i in range(count):
        products = (a[i], points[i]), (b[i], single)
        error = groups.POINTS[(i + i // 3) % len(groups.POINTS)] if i % 3 == 1 else _curve.IDENTITY
        parts = (groups.multiply(*pair) for pair in (*products, (s[i], _curve.BASE)))
        claims.append((functools.reduce(groups.add, parts, error), products, s[i]))

    def terms_of(rows):
        terms = p.memory(f"{len(rows)} * b->term_size")
        p.call("group.msm_terms", terms, groups.column(p, rows), len(rows), "scratch")
        return terms

    left = terms_of([claim[0] for claim in claims])
    summands = [
        summand(p, a, terms_of(points), list(range(count))),
        summand(p, b, terms_of([single]), [0] * count),
    ]
    for own in [] if cofactored else summands:
        p.call("equation.subtract_residues_vartime", left, own, count, "scratch")
    write_sums(p, claims, left, [summand(p, s), *summands], ranges, bits, cofactored)


def write_holds(p):
    """Each range in turn has a total that is not the identity, and then a bit sum with torsion."""
    for count, bits in ((1, 1), (3, 8), (5, 7), (2, 19)):
        for spoiled in range(count):
            flags, good = Output(bytes(i != spoiled for i in range(count))), Output(bytes([1]) * count)
            totals, bit_sums = [_curve.Point(0, 5, 5, 0)] * count, cycled(groups.PRIME, count * bits)
            sound = groups.packed(totals), groups.packed(bit_sums)
            totals[spoiled] = (groups.SMALL[4], groups.PRIME[0], _curve.Point(0, 0, 0, 0))[spoiled % 3]
            at = spoiled * bits + (bits - 1 if spoiled % 2 else 0)
            bit_sums[at] = groups.add(bit_sums[at], groups.SMALL[4 >> spoiled % 3])
            p.call("equation.holds_vartime", good, *sound, bits, count)
            for other in (0, 1):
                p.call(
                    "equation.holds_vartime",
                    flags,
                    groups.packed(totals),
                    sound[1] if other else None,
                    bits,
                    count,
                )
                p.call(
                    "equation.holds_vartime",
                    flags,
                    sound[0] if other else None,
                    groups.packed(bit_sums),
                    bits,
                    count,
                )


def write_sums(p, claims, left, summands, ranges, bits, cofactored, *, wanted=(True, True), weights=None):
    rng = random.Random(len(claims))
    weights = weights or [rng.getrandbits(bits) for _ in claims]
    weighted = p.struct(
        "lc_weighted",
        left=left,
        summands=f"(lc_summand[]){{{', '.join(f'*{own}' for own in summands)}}}",
        summand_count=len(summands),
        weights=b"".join(map(little, weights)),
        weight_bits=bits,
        cofactored=cofactored,
    )
    sums = [
        expected_sums(claims[start:stop], weights[start:stop], bits, cofactored) for start, stop in ranges
    ]
    expected = [[point for own in sums for point in own[part]] for part in (0, 1)]
    outputs = [p.memory(f"{len(expected[i])} * sizeof(lc_point)") if wanted[i] else None for i in (0, 1)]
    ends = [p.integers(column) for column in zip(*ranges, strict=True)]
    p.call("equation.sums_vartime", *outputs, weighted, *ends, len(ranges), "public_base", "buckets")
    for output, points in zip(outputs, expected, strict=True):
        if output:
            column = p.struct("lc_column", rows=output, stride="sizeof(lc_point)")
            encodings = Output(b"".join(map(_curve.encode, points)))
            p.call("edwards25519.encode", encodings, column, len(points), "scratch")


# Fifteen ranges of 1 to 5 rows, out of order. They share the lanes eight, four, two and one at a time.
UNEVEN = [(5 * (7 * i % 15), 5 * (7 * i % 15) + 1 + i % 5) for i in range(15)]
UNEVEN_ROWS = 75


def write(p):
    frequent = cases.honest(6, signer=cases.signer(torsion=3))
    valid = [*cases.rows("mixed_order_both", 5), *frequent, *cases.honest(12)]
    rows = [*cases.cancelling_scalars(), *valid, *cases.cancelling_torsion()]
    for rules in ("strict", "zip215"):
        write_signatures(p, rows, [(0, len(rows))], 128, rules)
        write_signatures(p, rows[:1], [(0, 1)], 128, rules, weights=[2**128 - 1])
    write_signatures(p, cycled(rows, UNEVEN_ROWS), UNEVEN, 16, "strict")
    write_signatures(p, rows, [(1, 9), (9, 12)], 16, "strict", wanted=(True, False))
    write_signatures(p, rows, [(1, 9), (9, 12)], 16, "strict", wanted=(False, True))
    # Equal weights put every row in one bucket, and leave all the others empty.
    write_signatures(p, cycled(rows, 77), [(0, 77)], 16, "strict", weights=[0xA5C3] * 77)
    for count in p.counts(PAST_A_BLOCK):
        write_signatures(p, cycled(rows, count), [(0, count)], 16, "strict")
        write_relations(p, count, [(0, count)], 8, False)
    for cofactored in (False, True):
        write_relations(p, 19, [(0, 19)], 128, cofactored)
        write_relations(p, UNEVEN_ROWS, UNEVEN, 8, cofactored)
    write_holds(p)
