"""The entry points of lc_scalars, lc_codec and lc_group."""

import functools
import itertools
import operator
import random

from support.ed25519_cases import NONCANONICAL_LARGE, NONCANONICAL_SMALL, TORSION, L, P

from lanecurve.reference import _curve, _hashing, _ristretto

from .ed25519 import little, messages
from .program import PAST_A_BLOCK, TAILS, Output, cycled, mingled

RNG = random.Random("groups")
SCALARS = [0, 1, L - 1, 2**252, 2, 2**252 - 1, (L + 1) // 2, *(RNG.randrange(L) for _ in range(6))]
SMALL = [_curve.decode(encoding, canonical=True) for encoding in TORSION]
PRIME = [_curve.multiply(RNG.randrange(L), _curve.BASE) for _ in range(5)]
POINTS = mingled(PRIME, [*SMALL, *(_curve.add(PRIME[0], SMALL[i]) for i in (1, 2, 4))])
EVEN = [_curve.add(point, SMALL[2 * i % 8]) for i, point in enumerate([*PRIME, *PRIME[:2], *SMALL[::2]])]

multiply = functools.cache(_curve.multiply)
add = functools.cache(_curve.add)
encode = functools.cache(_curve.encode)
ristretto_encode = functools.cache(_ristretto.encode)


def as_bytes(value):
    """A scalar, an lc_point, or bytes as they are."""
    if isinstance(value, _curve.Point):
        return b"".join(map(little, value))
    return value if isinstance(value, bytes) else little(value)


def packed(values):
    return b"".join(map(as_bytes, values))


def column(p, values):
    """Equal values go as one, with a stride of 0."""
    if len(set(values)) == 1:
        return p.struct("lc_column", rows=packed(values[:1]), stride=0)
    return p.struct("lc_column", rows=packed(values), stride=len(as_bytes(values[0])))


def room(p, count):
    return p.memory(f"{count} * sizeof(lc_point)")


def expect_points(p, out, points, codec="edwards25519"):
    """Coordinates are not unique, so compare the encodings. Adding a point first brings T into them."""
    count, moved = len(points), room(p, len(points))
    rows = [p.struct("lc_column", rows=name, stride="sizeof(lc_point)") for name in (out, moved)]
    p.call("group.add", moved, rows[0], column(p, PRIME[:1]), False, count)
    expected = encode if codec == "edwards25519" else ristretto_encode
    p.call(
        f"{codec}.encode",
        Output(packed(expected(add(q, PRIME[0])) for q in points)),
        rows[1],
        count,
        "scratch",
    )


def write_scalars(p):
    wide = [0, L, 2**512 - 1, L << 259, *(RNG.getrandbits(512) for _ in range(7))]
    for batch in p.batches(mingled(SCALARS, [L, L + 1, 2**253, 2**256 - 1, 15 * L]), 30):
        p.call("scalars.are_reduced", Output(bytes(a < L for a in batch)), column(p, batch), len(batch))
        p.call("scalars.reduce", Output(packed(a % L for a in batch)), column(p, batch), 32, len(batch))
    seeds = column(p, [a.to_bytes(64, "little") for a in wide])
    p.call("scalars.reduce", Output(packed(a % L for a in wide)), seeds, 64, len(wide))
    for batch in p.batches(list(itertools.product(SCALARS, repeat=2))):
        a, b = zip(*batch, strict=True)
        for name, function in (("ADD", operator.add), ("SUBTRACT", operator.sub), ("MULTIPLY", operator.mul)):
            results = Output(packed(function(*pair) % L for pair in batch))
            p.call("scalars.combine", results, column(p, a), column(p, b), f"LC_{name}", len(batch))
        p.call("scalars.invert", Output(packed(x and pow(x, -1, L) for x in b)), column(p, b), len(batch))
    runs = [cycled(SCALARS, count, count) for count in (*TAILS, 50)]
    rows, ends = (
        column(p, list(itertools.chain(*runs))),
        p.integers(list(itertools.accumulate(map(len, runs)))),
    )
    p.call("scalars.sum", Output(packed(sum(run) % L for run in runs)), rows, ends, len(runs))


def write_decimal(p):
    good = [*(b"%d" % a for a in SCALARS), b"0" * 100 + b"%d" % (L - 1)]
    bad = [b"", b"/", b"1:", b"\xff1", b"1" + b"0" * 76, *(b"%d" % a for a in (L, 10**76 - 1, 2**256 + 5))]
    for batch in p.batches(mingled(good, bad), 42):
        values = Output(packed(int(text) if text in good else b"\xff" * 32 for text in batch))
        flags = Output(bytes(text in good for text in batch))
        p.call("scalars.from_decimal", values, flags, messages(p, batch), len(batch))


def write_codec(p, codec, points, spell, read, bad):
    read = functools.cache(read)
    for batch in p.batches(mingled([spell(point) for point in points], bad), 61):
        out, found = room(p, len(batch)), [read(encoding) for encoding in batch]
        flags = Output(bytes(point is not None for point in found))
        p.call(f"{codec}.decode_vartime", out, flags, column(p, batch), len(batch))
        expect_points(p, out, [point or _curve.IDENTITY for point in found], codec)
    for batch in p.batches(points):
        p.call(f"{codec}.encode", Output(packed(map(spell, batch))), column(p, batch), len(batch), "scratch")
        # Each partner is the point in other coordinates, moved by torsion, or negated.
        partners = [
            _curve.negate(q) if i % 5 == 3 else add(q, SMALL[2 * (i % 3)]) for i, q in enumerate(batch)
        ]
        same = Output(bytes(spell(a) == spell(b) for a, b in zip(batch, partners, strict=True)))
        p.call(f"{codec}.equal", same, column(p, batch), column(p, partners), len(batch))


def write_codecs(p):
    bad = [little(2), NONCANONICAL_LARGE[0], *(point.encoding for point in NONCANONICAL_SMALL)]
    write_codec(p, "edwards25519", POINTS, encode, functools.partial(_curve.decode, canonical=True), bad)
    bad = [little(s) for s in (1, 2, 8, P - 1, P, P + 3, 2**255, 2**256 - 1)]
    write_codec(p, "ristretto255", EVEN, ristretto_encode, _ristretto.decode, bad)
    torsion_free = functools.cache(_curve.is_torsion_free)
    for batch in p.batches(POINTS, len(POINTS)):
        p.call("group.is_torsion_free", Output(bytes(map(torsion_free, batch))), column(p, batch), len(batch))
    image = functools.cache(_ristretto.elligator)
    for batch in p.batches([bytes(64), b"\xff" * 64, *(RNG.randbytes(64) for _ in range(9))], 11):
        out = room(p, len(batch))
        p.call("group.from_uniform", out, column(p, batch), len(batch))
        expect_points(p, out, [add(image(seed[:32]), image(seed[32:])) for seed in batch], "ristretto255")


def write_hashing(p):
    texts = [RNG.randbytes(size) for size in (0, 1, 3, 66, 67, 68, 84, 127, 128, 129, 300)]
    settings = itertools.cycle([(96, 40), (48, 1), (64, 255), (200, 46), (1, 45)])
    for batch in p.batches(texts, 131):
        size, tag_size = next(settings)
        tag = RNG.randbytes(tag_size)
        uniform = Output(packed(_hashing.expand(text, tag, size) for text in batch))
        p.call("group.expand", uniform, size, messages(p, batch), tag, tag_size, len(batch), "scratch")
    # 0 and P are the one input for which the map to the Edwards curve has a special case.
    numbers = [0, 1, P, P - 1, 2**192, 2**255, 2**384 - 1, *(RNG.getrandbits(384) for _ in range(6))]
    halves = [number.to_bytes(48, "big") for number in numbers]
    to_edwards = functools.cache(_hashing.to_edwards)
    for seeds in (halves, [bytes(96), *map(operator.add, halves, halves[::-1])]):
        for batch in p.batches(seeds, len(seeds)):
            out = room(p, len(batch))
            p.call("group.elligator", out, column(p, batch), len(batch[0]), len(batch))
            expect_points(p, out, list(map(to_edwards, batch)))


def write_select(p):
    for batch in p.batches(POINTS, len(POINTS)):
        flags, others = [bytes([i % 3 == 0]) for i in range(len(batch))], batch[::-1]
        chosen = packed(a if flag[0] else b for flag, a, b in zip(flags, batch, others, strict=True))
        p.call(
            "group.select", Output(chosen), column(p, flags), column(p, batch), column(p, others), len(batch)
        )


def write_sums(p):
    for index, batch in enumerate(p.batches(POINTS, len(POINTS))):
        out, others, subtract = room(p, len(batch)), batch[::-1], index % 2 == 1
        p.call("group.add", out, column(p, batch), column(p, others), subtract, len(batch))
        expect_points(p, out, list(map(add, batch, map(_curve.negate, others) if subtract else others)))
    runs = [cycled(POINTS, count, count) for count in (*TAILS, 50)]
    out, ends = room(p, len(runs)), p.integers(list(itertools.accumulate(map(len, runs))))
    p.call("group.sum", out, column(p, list(itertools.chain(*runs))), ends, len(runs))
    expect_points(p, out, [functools.reduce(_curve.add, run) for run in runs])


def write_msm(p, rows):
    scalars, points = zip(*rows, strict=True)
    out, terms = room(p, 1), p.memory(f"{len(rows)} * b->term_size")
    p.call("group.msm_terms", terms, column(p, points), len(rows), "scratch")
    p.call("group.msm_vartime", out, terms, packed(scalars), len(rows), "buckets")
    expect_points(p, out, [functools.reduce(_curve.add, map(multiply, scalars, points))])


def write_products(p):
    rows = list(zip(cycled(SCALARS, len(POINTS)), POINTS, strict=True))
    mixed = POINTS[-2]
    secret_table, table = p.memory("b->secret_base_size"), p.memory(p.expression("comb_table_size", 5))
    p.call("group.secret_table", secret_table, as_bytes(mixed), "scratch")
    p.call("group.public_table_vartime", table, as_bytes(mixed), 5, "scratch")
    for batch in p.batches(rows):
        (scalars, points), count = zip(*batch, strict=True), len(batch)
        out = room(p, count)
        p.call("group.mul", out, column(p, scalars), column(p, points), count, "scratch")
        expect_points(p, out, list(map(multiply, scalars, points)))
        p.call("group.mul_tabled", out, column(p, scalars), secret_table, count)
        expect_points(p, out, [multiply(k, mixed) for k in scalars])
    for count in p.counts(1, TAILS[-1], PAST_A_BLOCK):
        write_msm(p, cycled(rows, count, 5))

    def term(kind, batch):
        """An lc_product, and its value in each row."""
        scalars, points = zip(*batch, strict=True)
        if kind == "points":
            fields = {"points": column(p, points)}
        else:
            fields = {"table": table, "width": 5} if kind == "table" else {}
            points = [mixed if fields else _curve.BASE] * len(batch)
        return p.struct("lc_product", scalars=column(p, scalars), **fields), map(multiply, scalars, points)

    ways = [(strategy, "base", "points") for strategy in ("WINDOW", "NAF", "JSF", "SEPARATE")]
    ways += [("WINDOW", *pair) for pair in (("points", "points"), ("table", "points"), ("base", "table"))]
    for strategy, *kinds in ways:
        # These two invert once for a block, which is shorter than the usual one.
        longest = 267 if strategy in ("NAF", "JSF") else 19
        for count in p.counts(1, 7, 11, longest):
            (left, a), (right, b) = (
                term(kind, cycled(rows, count, count + 7 * i)) for i, kind in enumerate(kinds)
            )
            out = room(p, count)
            p.call(
                "group.double_mul_vartime",
                out,
                left,
                right,
                f"LC_{strategy}",
                count,
                "public_base",
                "scratch",
            )
            expect_points(p, out, list(map(add, a, b)))

    for kind in ("base", "points", "table"):
        (alone, products), out = term(kind, rows[:11]), room(p, 11)
        p.call("group.double_mul_vartime", out, alone, None, "LC_WINDOW", 11, "public_base", "scratch")
        expect_points(p, out, list(products))

    for count, uses, kind in ((1, 1, "base"), (7, 3, "table"), (11, 2, "base")):
        points = [point for _, point in cycled(rows, count, count)]
        scalars = [k for k, _ in cycled(rows, uses * count, 3)]
        shared = p.struct("lc_product", scalars=column(p, scalars), points=column(p, points))
        tabled, addends = term(kind, cycled(rows, uses * count))
        out = room(p, uses * count)
        p.call("group.mul_shared_vartime", out, shared, tabled, 1, uses, count, "public_base", "scratch")
        expect_points(p, out, list(map(add, map(multiply, scalars, points * uses), addends)))


def write(p):
    write_scalars(p)
    write_decimal(p)
    write_codecs(p)
    write_hashing(p)
    write_select(p)
    write_sums(p)
    write_products(p)
