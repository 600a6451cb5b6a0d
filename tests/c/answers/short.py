"""The entry points of lc_short, and the signer of lc_ed25519."""

import functools
import hashlib
import hmac
import itertools
import operator
import random

from nacl import bindings
from support import ed25519_cases as cases
from support import oracles

from lanecurve.reference import _curve, _ristretto, kummer
from lanecurve.reference import ed25519 as reference

from .ed25519 import LENGTHS, POLL, RULES, domain, key_tables, little, messages
from .exchange import SEED, kummer_rows, written, x25519_checked, x25519_rows
from .groups import (
    EVEN,
    POINTS,
    PRIME,
    SCALARS,
    SMALL,
    add,
    as_bytes,
    encode,
    expect_points,
    multiply,
    packed,
    ristretto_encode,
    room,
)
from .program import Output, cycled, mingled

MOST_ROWS = 256
COUNTS = (1, 2, 5, MOST_ROWS)
TORSION_FREE = set(filter(_curve.is_torsion_free, POINTS))


def fixed(values):
    """A column of one width. If its rows are all equal, it is passed as one value."""
    return (values[0], 0) if len(set(values)) == 1 else (b"".join(values), len(values[0]))


def ragged(p, values):
    """The same for a column of any lengths."""
    if len(set(values)) == 1:
        return values[0], None, len(values[0])
    return b"".join(values), p.integers(list(map(len, values))), 0


def each(function, *columns):
    return Output(b"".join(map(functools.cache(function), *columns)))


def verify(p, rows, rules, *, tables=None, prefix=b"", verdicts=None, weights=None, declines=False):
    keys, texts, signatures = cases.columns(rows)
    verdicts = verdicts or oracles.quick_reasons(rows, rules).tolist()
    out = p.memory(len(rows)) if declines else None if len(rows) == 1 else Output(bytes(verdicts))
    inputs = len(rows), *fixed(keys), *ragged(p, texts), *fixed(signatures), prefix, len(prefix), RULES[rules]
    if weights is None:
        entry, arguments = "verify_vartime", (out, *inputs, tables)
    else:
        entry, arguments = "verify_together_vartime", ("buckets", out, *inputs, weights, len(weights))
    status = 0 if declines else 1 + verdicts[0]
    p.call(f"short_path.{entry}", "scratch", "public_base", *arguments, returns=status)


def write_verifying(p):
    kinds = [row for kind in cases.KINDS for row in cases.rows(kind, 1)]
    rows = mingled(cases.honest(17), kinds)
    for batch, rules in zip(p.batches(rows, MOST_ROWS), itertools.cycle(RULES)):
        verify(p, batch, rules)
    for row, rules in itertools.product([*cases.honest(5), *kinds], ("strict", "zip215")):
        verify(p, [row], rules)
    passing = [*cases.honest(6), *cases.rows("commitment_off_curve", 1), *cases.rows("mixed_order_both", 2)]
    for odd in ((), cases.cancelling_torsion(), cases.cancelling_scalars()):
        batch = [*passing, *odd, *passing[::3]]  # with equal keys apart
        verify(p, batch, "strict", weights=random.Random(1).randbytes(64 + 16 * len(batch)))
    verify(p, passing, "strict", weights=bytes(16 * len(passing)), declines=True)
    verify(p, rows[:1] * 24, "strict")
    verify(p, rows[:1] * 25, "strict", declines=True)
    signature = reference.sign(bytes(32), b"yes", variant="ctx", context=b"poll")
    in_context = cases.Row(oracles.public_key(bytes(32)), b"yes", signature)
    verify(p, [in_context], "strict", prefix=POLL, verdicts=[0])
    verify(p, [*rows[:17], *cases.honest(2, seed=7)], "zip215", tables=key_tables(p, rows[:17], 4)[0])


def write_signing(p):
    rng = random.Random("short")
    seeds, texts = [rng.randbytes(32) for _ in range(7)], [rng.randbytes(length) for length in LENGTHS]
    pair = {seed: seed + oracles.public_key(seed) for seed in seeds}
    signer = hashlib.sha512(seeds[0]).digest() + oracles.public_key(seeds[0])

    def sign(entry, out, secrets, texts, prefix=b"", returns=1):
        inputs = len(texts), *fixed(secrets), *ragged(p, texts), prefix, len(prefix)
        p.call(f"short_path.{entry}", "scratch", "secret_base", out, *inputs, returns=returns)

    def x25519_public_key(seed):
        return oracles.x25519(seed, (9).to_bytes(32, "little"))

    for count in p.counts(*COUNTS):
        own, signed = cycled(seeds, count), cycled(texts, count, count)
        for name, oracle in (("ed25519", oracles.public_key), ("x25519", x25519_public_key)):
            arguments = "scratch", "secret_base", each(oracle, own), count, *fixed(own)
            p.call(f"short_path.{name}_public_keys", *arguments, returns=1)
        for secrets in (own, own[:1] * count):
            expected, pairs = each(oracles.sign, secrets, signed), [pair[seed] for seed in secrets]
            sign("sign", expected, secrets, signed)
            sign("sign_with_pairs", expected, pairs, signed)
            pairs[-1] = pairs[-1][:63] + bytes([pairs[-1][63] ^ 1])
            sign("sign_with_pairs", p.memory(64 * count), pairs, signed, returns=0)
        sign("sign_with_signer", expected, [signer], signed)
    sign("sign_with_signer", p.memory(128), [signer, bytes(96)], texts[:2], returns=0)
    in_context = Output(reference.sign(seeds[0], b"yes", variant="ctx", context=b"poll"))
    for entry, secret in (
        ("sign", seeds[0]),
        ("sign_with_pairs", pair[seeds[0]]),
        ("sign_with_signer", signer),
    ):
        sign(entry, in_context, [secret], [b"yes"], POLL)
    for batch in p.batches(texts):
        inputs = signer, domain(p), messages(p, batch), len(batch), "secret_base", "scratch"
        p.call("ed25519.sign_with_signer", each(oracles.sign, seeds[:1] * len(batch), batch), *inputs)


def write_exchanges(p, name, rows, exchange):
    exchange = functools.cache(exchange)
    for batch in (*([row] for row in rows[:7] + rows[7::3]), rows[1:6]):
        count, results = len(batch), [exchange(*row) for row in batch]
        values = Output(b"".join(written(result, i, count) for i, result in enumerate(results)))
        flags = None if count == 1 else Output(bytes(ok for _, ok in results))
        secrets, peers = zip(*batch, strict=True)
        inputs = count, *fixed(secrets), *fixed(peers), SEED
        p.call(f"short_path.{name}", "scratch", values, flags, *inputs, returns=1 + results[0][1])


def group(p, operation, out, *columns, returns=1):
    """Each column is a list of scalars, points or bytes."""
    vartime = operation.startswith(("DOUBLE_MUL", "DECODE_E", "DECODE_R", "CONVERT_PUBLIC"))
    base = {"MUL_BASE": "secret_base", "DOUBLE_MUL_BASE": "public_base"}.get(operation)
    inputs = [item for column in columns for item in fixed(list(map(as_bytes, column)))]
    inputs += (None, 0) * (4 - len(columns))
    arguments = "scratch", base, f"LC_{operation}", out, len(columns[0]), *inputs
    p.call("short_path.group" + "_vartime" * vartime, *arguments, returns=returns)


def write_scalars(p, count):
    a, b, order = cycled(SCALARS, count, count), cycled(SCALARS, count, 3), cases.L
    for name, function in (("ADD", operator.add), ("SUBTRACT", operator.sub), ("MULTIPLY", operator.mul)):
        group(p, name, Output(packed(value % order for value in map(function, a, b))), a, b)
    group(p, "INVERT", Output(packed(x and pow(x, -1, order) for x in a)), a)
    group(p, "SUM_SCALARS", Output(little(sum(a) % order)), a)
    group(p, "DECODE_SCALARS", Output(packed(a)), a)
    group(p, "REDUCE_32", Output(packed(a)), [x + 14 * order for x in a])
    group(p, "REDUCE_64", Output(packed(a)), [(x + (order << 259)).to_bytes(64, "little") for x in a])


def write_points(p, count):
    a, b = cycled(SCALARS, count, count), cycled(SCALARS, count, 3)
    left, right, out = cycled(POINTS, count, count), cycled(POINTS, count, 2), room(p, count)
    on_base, on_left = [multiply(k, _curve.BASE) for k in a], list(map(multiply, a, left))
    on_right, flags = list(map(multiply, b, right)), [bytes([i % 2]) for i in range(count)]
    seed = bytes(range(64))
    for operation, columns, expected in (
        ("MUL_BASE", (a,), on_base),
        ("MUL_POINTS", (a, left), on_left),
        ("DOUBLE_MUL_BASE", (a, b, right), map(add, on_base, on_right)),
        ("DOUBLE_MUL", (a, b, right, left), map(add, on_left, on_right)),
        ("ADD_POINTS", (left, right), map(add, left, right)),
        ("SUBTRACT_POINTS", (left, right), map(add, left, map(_curve.negate, right))),
        ("TIMES_EIGHT", (left,), [multiply(8, point) for point in left]),
        ("SUM_POINTS", (left,), [functools.reduce(_curve.add, left)]),
        ("SELECT_POINTS", (flags, left, right), [(right, left)[i % 2][i] for i in range(count)]),
        ("DECODE_EDWARDS25519", (list(map(encode, left)),), left),
    ):
        group(p, operation, out, *columns)
        expect_points(p, out, list(expected))
    group(p, "IS_TORSION_FREE", Output(bytes(point in TORSION_FREE for point in left)), left)
    even = cycled(EVEN, count)
    moved = [add(point, SMALL[2 * (i % 3)]) if i % 2 else PRIME[0] for i, point in enumerate(even)]
    for name, spell in (("EDWARDS25519", encode), ("RISTRETTO255", ristretto_encode)):
        group(p, f"ENCODE_{name}", Output(packed(map(spell, even))), even)
        same = bytes(map(operator.eq, map(spell, even), map(spell, moved)))
        group(p, f"EQUAL_{name}", Output(same), even, moved)
    group(p, "DECODE_RISTRETTO255", out, list(map(ristretto_encode, even)))
    expect_points(p, out, even, "ristretto255")
    group(p, "FROM_UNIFORM", out, [seed] * count)
    image = add(_ristretto.elligator(seed[:32]), _ristretto.elligator(seed[32:]))
    expect_points(p, out, [image] * count, "ristretto255")
    keys, secrets = list(map(encode, cycled(PRIME, count))), [little(k) + bytes(32) for k in a]
    group(p, "CONVERT_PUBLIC_KEYS", each(bindings.crypto_sign_ed25519_pk_to_curve25519, keys), keys)
    group(p, "CONVERT_SECRET_KEYS", each(bindings.crypto_sign_ed25519_sk_to_curve25519, secrets), secrets)


def write_declined(p, count):
    good, points, out = cycled(SCALARS, count), cycled(PRIME, count), room(p, count)
    for large in (cases.L, 2**256 - 1):
        bad = [*good[:-1], large]
        for operation in ("INVERT", "SUM_SCALARS", "DECODE_SCALARS", "MUL_BASE"):
            group(p, operation, out, bad, returns=0)
        group(p, "MUL_POINTS", out, bad, points, returns=0)
        for pair, operation in itertools.product(
            ((good, bad), (bad, good)), ("ADD", "MULTIPLY", "DOUBLE_MUL")
        ):
            group(p, operation, out, *pair, points, points, returns=0)
    for operation, spell in (
        ("DECODE_EDWARDS25519", encode),
        ("DECODE_RISTRETTO255", ristretto_encode),
        ("CONVERT_PUBLIC_KEYS", encode),
    ):
        group(p, operation, out, [*map(spell, points[:-1]), little(2)], returns=0)


def write_groups(p):
    for count in p.counts(1, 5, MOST_ROWS):
        write_scalars(p, count)
        write_points(p, count)
        write_declined(p, count)


def hkdf(secret, salt, info, *, name):
    """The first 70 bytes."""
    key, blocks = hmac.digest(salt, secret, name), [b""]
    for counter in (1, 2, 3):
        blocks.append(hmac.digest(key, blocks[-1] + info + bytes([counter]), name))
    return b"".join(blocks)[:70]


def write_hashes(p):
    rng = random.Random("short hashes")
    all_texts, all_keys = list(map(rng.randbytes, LENGTHS)), list(map(rng.randbytes, (64, 0, 1, 33)))

    def call(name, out, columns, *options, returns=1):
        inputs = itertools.chain.from_iterable(ragged(p, column) for column in columns)
        p.call(f"short_path.{name}", "scratch", out, len(columns[0]), *inputs, *options, returns=returns)

    for count in p.counts(*COUNTS):
        texts, keys, infos = cycled(all_texts, count, count), cycled(all_keys, count), [b"info"] * count
        keyed = each(lambda key, text: hashlib.blake2b(text, digest_size=33, key=key).digest(), keys, texts)
        call("blake2b", keyed, (keys, texts), 33)
        for name, size in (("sha256", 32), ("sha512", 64)):
            call("sha2", Output(b"".join(hashlib.new(name, t).digest() for t in texts)), (texts,), size, 0)
            call(
                "hmac", each(functools.partial(hmac.digest, digest=name), keys, texts), (keys, texts), size, 0
            )
            derived = each(functools.partial(hkdf, name=name), texts, keys, infos)
            call("hkdf", derived, (texts, keys, infos), 70, size, 0)
    empty, out = [b""], p.memory(1)
    call("sha2", out, (empty,), 48, 0, returns=0)
    call("hmac", out, (empty, empty), 48, 0, returns=0)
    call("blake2b", out, (empty, empty), 65, returns=0)
    call("blake2b", out, ([bytes(65)], empty), 1, returns=0)
    call("hkdf", out, (empty,) * 3, 255 * 32 + 1, 32, 0, returns=0)


def write(p):
    write_verifying(p)
    write_signing(p)
    write_exchanges(p, "x25519", x25519_rows(), x25519_checked)
    write_exchanges(p, "box_keys", x25519_rows()[:6], oracles.box_key)
    write_exchanges(p, "kummer", kummer_rows(), kummer.exchange)
    write_groups(p)
    write_hashes(p)
