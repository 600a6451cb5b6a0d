"""The entry points of lc_ed25519."""

import functools
import hashlib
import itertools
import random

from support import ed25519_cases as cases
from support import oracles

from lanecurve.reference import _curve
from lanecurve.reference import ed25519 as reference

from .halving import awkward_scalars
from .program import PAST_A_BLOCK, TAILS, Output, mingled

RULES = {
    "strict": "LC_REFUSE_NONCANONICAL_KEY | LC_REFUSE_NONCANONICAL_COMMITMENT | LC_REFUSE_SMALL_ORDER",
    "openssl": "LC_REFUSE_NONCANONICAL_COMMITMENT",
    "rfc8032": "LC_REFUSE_NONCANONICAL_KEY | LC_REFUSE_NONCANONICAL_COMMITMENT | LC_COFACTORED",
    "zip215": "LC_COFACTORED",
}
UNDECIDED = 7
POLL = b"SigEd25519 no Ed25519 collisions\0\4poll"  # the domain of variant "ctx" with the context b"poll"
LENGTHS = (0, 1, 47, 48, 63, 64, 79, 80, 111, 112, 127, 128, 129, 700, 5)  # around the ends of hash blocks


def little(n):
    return n.to_bytes(32, "little")


def integer(data):
    return int.from_bytes(data, "little")


def challenge(row):
    return integer(hashlib.sha512(row.signature[:32] + row.public_key + row.message).digest()) % cases.L


@functools.cache
def decoded(encoding):
    """An lc_decoded."""
    point = _curve.decode(encoding, canonical=False)
    if point is None:
        return little(0) + little(1) + bytes([1])
    flaws = 2 * (_curve.encode(point) != encoding) + 4 * _curve.has_small_order(point)
    return little(point.x) + little(point.y) + bytes([flaws])


def hashed(rows, challenges=None):
    """Rows of lc_hashed."""
    pairs = zip(rows, challenges or map(challenge, rows), strict=True)
    return b"".join(row.public_key + row.signature + little(h) for row, h in pairs)


def signed(p, rows, challenges=None):
    """An lc_signed in which neighbours share their key if they can, and its number of keys."""
    runs = [(key, len(list(own))) for key, own in itertools.groupby(row.public_key for row in rows)]
    struct = p.struct(
        "lc_signed",
        rows=hashed(rows, challenges),
        key_index=p.integers([i for i, (_, length) in enumerate(runs) for _ in range(length)]),
        keys=b"".join(decoded(key) for key, _ in runs),
        commitments=b"".join(decoded(row.signature[:32]) for row in rows),
    )
    return struct, len(runs)


def int64s(values):
    return b"".join(value.to_bytes(8, "little", signed=True) for value in values)


def messages(p, values):
    lengths = [len(value) for value in values]
    starts = [0, *itertools.accumulate(lengths[:-1])]
    return p.struct(
        "lc_messages", data=b"".join(values), starts=p.integers(starts), lengths=p.integers(lengths)
    )


def domain(p, prefix=b""):
    return p.struct("lc_domain", bytes=prefix, size=len(prefix))


def write_signing(p):
    rng = random.Random("signing")
    seeds = [bytes(32), b"\xff" * 32, *(rng.randbytes(32) for _ in range(41))]
    rows = [(seed, rng.randbytes(LENGTHS[i % len(LENGTHS)])) for i, seed in enumerate(seeds)]

    def sign(batch, stride, prefix=b"", oracle=oracles.sign):
        seeds, texts = zip(*batch, strict=True)
        given = seeds if stride else seeds[:1]
        signatures = b"".join(map(oracle, seeds if stride else given * len(texts), texts))
        outputs = Output(signatures), Output(b"".join(map(oracles.public_key, given)))
        inputs = b"".join(given), stride, domain(p, prefix), messages(p, texts), len(texts)
        p.call("ed25519.sign", *outputs, *inputs, "secret_base", "scratch")

    for batch in p.batches(rows):
        seeds = [seed for seed, _ in batch]
        keys = Output(b"".join(map(oracles.public_key, seeds)))
        p.call("ed25519.public_keys", keys, bytes(32).join(seeds), 64, len(batch), "secret_base", "scratch")
        sign(batch, 32)
        sign(batch, 0)
    in_context = functools.partial(reference.sign, variant="ctx", context=b"poll")
    sign(rows[:11], 32, POLL, in_context)


def write_decoding(p, rows):
    for batch in p.batches(rows):
        keys, texts, signatures = cases.columns(batch)
        columns = (
            p.struct("lc_column", rows=b"".join(own), stride=len(own[0])) for own in (keys, signatures)
        )
        inputs = *columns, domain(p), messages(p, texts), len(batch)
        p.call("ed25519.hash_rows", Output(hashed(batch)), *inputs, "scratch")
        numbers = [list(dict.fromkeys(keys)).index(key) for key in keys]
        order = sorted(range(len(batch)), key=numbers.__getitem__)
        outputs = Output(int64s(order)), Output(int64s(sorted(numbers)))
        inputs = hashed(batch), len(batch), random.Random(1).randbytes(64), "buckets"
        p.call("ed25519.group_keys_vartime", *outputs, *inputs, returns=len(set(keys)))
        for stride, encodings in ((32, [r.public_key for r in batch]), (64, [r.signature for r in batch])):
            points = Output(b"".join(decoded(encoding[:32]) for encoding in encodings))
            p.call("ed25519.decode_vartime", points, b"".join(encodings), stride, len(batch))


def verify_halved(p, verdicts, columns, rules):
    arguments = columns, len(verdicts), RULES[rules], "public_base", "scratch"
    p.call("ed25519.verify_halved_vartime", Output(bytes(verdicts)), *arguments)


def write_halved(p, rows, rules):
    for batch in p.batches(rows, len(rows) + 1):
        reasons = oracles.quick_reasons(batch, rules).tolist()
        screened = bytes(
            UNDECIDED if reason in (0, reference.Verdict.MISMATCH) else reason for reason in reasons
        )
        p.call("ed25519.screen_vartime", Output(screened), signed(p, batch)[0], len(batch), RULES[rules])
        verify_halved(p, reasons, signed(p, batch)[0], rules)


def write_long_halves(p):
    """No hash gives an awkward h, but the kernel can be handed one. The key has mixed order, so that a pair
    that is right only modulo L shows. Every third row is wrong, by torsion alone."""
    secret, nonce = 3**150, 5**100
    torsion = _curve.decode(cases.TORSION[1], canonical=True)
    key = _curve.encode(_curve.add(_curve.multiply(secret, _curve.BASE), torsion))
    commitment = _curve.multiply(nonce, _curve.BASE)
    commitments = [_curve.encode(_curve.add(commitment, _curve.multiply(i, torsion))) for i in range(8)]
    scalars = awkward_scalars()
    scalars = scalars[:9] + scalars[9::5]
    errors = [(1 + i % 7) * (i % 3 == 1) for i in range(len(scalars))]
    rows = [
        cases.Row(key, b"", commitments[(error - h) % 8] + little((nonce + h * secret) % cases.L))
        for h, error in zip(scalars, errors, strict=True)
    ]
    verdicts = [reference.Verdict.MISMATCH if error else 0 for error in errors]
    verify_halved(p, verdicts, signed(p, rows, scalars)[0], "strict")


def tabled_verdict(row, rules):
    reason = oracles.quick_reasons([row], rules)[0]
    if reason not in (0, reference.Verdict.BAD_COMMITMENT, reference.Verdict.MISMATCH):
        return reason
    # `openssl` accepts exactly the rows whose R is the encoding of SB - hA.
    return reason if oracles.cryptography_accepts(*row) else UNDECIDED


def key_tables(p, rows, width):
    """An lc_key_tables for the keys of the rows, and those keys in its order."""
    keys = sorted({row.public_key for row in rows})
    points = b"".join(map(decoded, keys))
    memory = p.memory(f"{len(keys)} * {p.expression('comb_table_size', width)}")
    p.call("ed25519.key_tables_vartime", memory, points, len(keys), width, "scratch")
    fields = {"points": points, "encodings": b"".join(keys), "count": len(keys), "width": width}
    return p.struct("lc_key_tables", tables=memory, **fields), keys


def write_tabled(p, rows, width, rule_sets, longest):
    tables, keys = key_tables(p, rows, width)
    for batch, rules in zip(p.batches(rows, longest), itertools.cycle(rule_sets)):
        index = [keys.index(row.public_key) for row in batch]
        verdicts = Output(bytes(tabled_verdict(row, rules) for row in batch))
        inputs = hashed(batch), p.integers(index), len(batch), tables, RULES[rules]
        p.call("ed25519.verify_tabled_vartime", verdicts, *inputs, "public_base", "scratch")
    mixed = [*rows[:17], *cases.honest(2, seed=7)]
    index = [keys.index(row.public_key) if row.public_key in keys else -1 for row in mixed]
    p.call("ed25519.find_keys_vartime", Output(int64s(index)), hashed(mixed), len(mixed), tables)


def write(p):
    write_signing(p)
    rows = mingled(cases.honest(17), [row for kind in cases.KINDS for row in cases.rows(kind, 1)])
    write_decoding(p, rows)
    for rules in RULES:
        write_halved(p, rows, rules)
    write_long_halves(p)
    signer = cases.signer(torsion=1)
    bad = [cases.rows(kind, 1, signer=signer)[0] for kind in cases.KINDS]
    write_tabled(p, mingled(cases.honest(17, signer=signer), bad), 4, RULES, PAST_A_BLOCK)
    own = [row for row in bad if row.public_key == signer.encoding]
    for width in (7, 10):
        write_tabled(p, mingled(cases.honest(5, signer=signer), own), width, ["strict"], TAILS[-1])
